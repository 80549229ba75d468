"""Changes the rules of a board that has events, so that it answers as if it had always had them.

1. Everything stored is checked against the new rules, while the board goes on as it was.
2. The board leaves service, so that writes are queued. One transaction gives it the new rules under a new
   revision, and from then on no event is stored under the old ones.
3. Its events and totals are rewritten, some players at a time. A `Replay` row says how far that has come.
4. Its live rankings are built from nothing, under the keys of the new revision.

A job that stops before the transaction has changed nothing. One that stops after it goes on.
"""

import json
import logging
import math
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction

from scores.actions.combining import links
from scores.actions.setup import boards, catalog_changes
from scores.actions.sync.checkpoints import lock_all, require_whole_ledger
from scores.actions.sync.persist import persist
from scores.actions.sync.recover import recover_under_lease
from scores.background import leases
from scores.ledger import append, damage, event_rows, folding, totals, window_scores
from scores.ledger.amend import Amendment, amend
from scores.ledger.combining import pending, placings, sources
from scores.ledger.player_scores import LAST_PLAYER
from scores.ledger.replay import check, rewrite, trial
from scores.live import state
from scores.models import AuditEntry, Board, Catalog, Change, Correction, Job, Replay, Version, Window
from scores.queries.boards import partitions
from scores.queries.history import unfinished_imports
from scores.rules.api.refusals import BoardReplaced, invalid
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.board_settings import NEVER_REPLAYED
from scores.rules.boards.conversion import Conversion
from scores.rules.progress import Progress, no_progress, part_of
from scores.rules.scoring.tally import Tally
from stores import bulk, clock, sql
from stores.errors import Damaged, MustWait, Unavailable
from stores.outages import skipped_in_outage

logger = logging.getLogger(__name__)

LEASE_WAIT_SECONDS = 10


def request(
    board: BoardRules, given: Mapping[str, Any], actor: str, reason: str = "", *, dry_run: bool = False
) -> Job:
    described = _new_rules(board, given).describe()
    settings = _as_json({name: described[name] for name in given if name in described})
    if not settings:
        raise invalid("settings", "must name a setting to change")
    if dry_run:
        return Job.start(Job.Kind.TRY_REPLAY, board.id, actor, settings=settings)
    with transaction.atomic():  # the reason goes where an erasure looks for it
        job = Job.start(Job.Kind.REPLAY, board.id, actor, settings=settings)
        AuditEntry.objects.create(
            actor=actor,
            reason=reason,
            action=AuditEntry.Action.REQUEST_REPLAY,
            board_id=board.id,
            details=_new_rules(board, settings).differences(board),
        )
    return job


def dry_run(job: Job, board: BoardRules, progress: Progress) -> dict[str, Any]:
    """`queries.boards.replay_trials` reads the result."""
    with leases.hold(leases.of_prune(board), wait_seconds=LEASE_WAIT_SECONDS):
        change = Conversion(board, _new_rules(board, job.options["settings"]))
        persist(board.all_partitions())
        _check(change)
        folding.fold_tail()
        result = {
            side: {
                "settings": each.new.describe(),
                "leaders": trial.leaders(each, part_of(progress, at, at + 0.5)),
            }
            for side, each, at in (("before", Conversion(board, board), 0), ("after", change, 0.5))
        }
        damage.require_whole_totals([board])
    return result


def run(job: Job, board: BoardRules, progress: Progress) -> dict[str, Any]:
    if "revision" not in job.options:
        if job.board.jobs.filter(kind=job.kind, state__in=Job.UNDER_WAY, pk__lt=job.pk).exists():
            raise MustWait("An earlier replay of this board must end first.")
        _begin(job, Conversion(board, _new_rules(board, job.options["settings"])))
    try:
        _go_on(job, progress)
    except (Unavailable, BoardReplaced, *sql.ERRORS):
        raise
    except Exception as fault:  # the job must not end, since the board is of no use until it is done
        logger.exception("The replay of %s met a fault.", board.slug)
        raise Damaged("The replay met a fault, and the worker has logged why.") from fault
    return {"settings": job.options["settings"]}


def _new_rules(board: BoardRules, given: Mapping[str, Any]) -> BoardRules:
    settings = board.changed(given, clock.now())
    for name in NEVER_REPLAYED:
        if getattr(settings, name) != getattr(board, name):
            raise invalid(name, "cannot be changed by a replay")
    if bool(settings.sources) != bool(board.sources):
        raise invalid("sources", "can be neither added nor removed by a replay; make a new board")
    links.check(settings, board)
    return board.with_settings(settings.describe(), board.revision + 1)


def _as_json(content: Any) -> Any:
    return json.loads(json.dumps(content, cls=DjangoJSONEncoder))


def _check(change: Conversion) -> int:
    """Returns an id up to which every event has been checked."""
    damage.require_whole_totals([change.old])
    check.check_board(change)
    checked = event_rows.newest_id()
    folding.wait_for_appends()
    with bulk.snapshot() as snapshot:
        check.check_events(change, source=snapshot)
        check.check_pruned_totals(change, snapshot)
    return checked


def _begin(job: Job, change: Conversion) -> None:
    old = change.old
    with _holding(leases.of_prune(old), leases.of_import(old)) as held:
        _require_no_other_work(old)
        persist(old.all_partitions(), even_if_empty=True)
        require_whole_ledger(old.all_partitions())
        checked = _check(change)
        folding.fold_tail()
        state.drop(change.new)  # a revision comes round again if a backup from before it was restored
        publishing = (leases.of_publish(old, period) for period in old.periods)
        with _holding(*publishing, *map(leases.of_rebuild, old.all_partitions())) as more:
            for partition in old.all_partitions():
                state.mark_not_ready(partition)
            persist(old.all_partitions(), even_if_empty=True)
            folding.fold_tail()
            try:
                job.options = amend(partial(_switch, job, change, checked, [*held, *more]), job.actor)
            except Exception:
                skipped_in_outage(state.not_ready)(old.all_partitions())  # so that it is recovered next
                raise


@contextmanager
def _holding(*names: str) -> Iterator[list[leases.Held]]:
    with ExitStack() as stack:
        held, missing = [], set(names)
        while missing:
            held.append(stack.enter_context(leases.hold_any(missing, wait_seconds=LEASE_WAIT_SECONDS)))
            missing = missing.difference(held[-1].names)
        yield held


def _require_no_other_work(board: BoardRules) -> None:
    """Each was asked for under the old rules."""
    for work, rows in (
        ("An import", unfinished_imports.of_board(board.id)),
        ("A correction", Correction.unfinished().filter(board=board.id)),
        ("Publishing", Window.objects.filter(board=board.id, requested_revision__isnull=False)),
    ):
        if rows.exists():
            raise MustWait(f"{work} on this board must end first.")


def _switch(
    job: Job, change: Conversion, checked: int, held: list[leases.Held], amendment: Amendment
) -> dict:
    """Returns the job's options, which now say that it has begun."""
    old, new = change.old, change.new
    for lease in held:
        lease.confirm()
    Catalog.lock().raise_revision()
    lock_all(old.all_partitions())
    append.hold_appends()
    board = Board.objects.select_for_update().filter(pk=old.id).first()
    if board is None or board.rules != old:
        raise MustWait("The board was changed while its events were being checked.")
    _require_no_other_work(old)
    links.check(new, old)
    check.check_board(change)
    check.check_events(change, after=checked)

    settings = _as_json(old.describe())
    Version.objects.filter(window__in=board.windows.all(), settings__isnull=True).update(settings=settings)
    Replay.objects.create(board=board, old_settings=settings, last_event=event_rows.newest_id())
    board.jobs.filter(kind=Job.Kind.PREVIEW).delete()  # their scores are in the old units
    board.checkpoints.all().delete()
    board.marks.all().delete()
    board.revision = new.revision
    boards.save_settings(board, new)
    placings.forget(new.id)

    tail = event_rows.of_boards([new.id], totals.last_folded())
    _, made = rewrite.make_windows(new, {span for event in tail for span in new.spans_at(event.occurred_at)})
    amendment.hold_for_review(new, made | rewrite.move_windows(change))
    amendment.record(AuditEntry.Action.REPLAY, board=new, details=_as_json(new.differences(old)))
    options = job.options | {"revision": new.revision}
    Job.objects.filter(pk=job.pk).update(options=options)
    return options


def _go_on(job: Job, progress: Progress) -> None:
    catalog_changes.share()
    for replay in Replay.objects.filter(board=job.board_id, board__revision=job.options["revision"]):
        _rewrite(job, replay.conversion, part_of(progress, 0, 0.8))
    board, progress = partitions.board_with_id(job.board_id), part_of(progress, 0.8, 1)
    for partition in board.all_partitions() if board.revision == job.options["revision"] else ():
        done = partition.number / board.partitions
        with leases.hold(leases.of_rebuild(partition), wait_seconds=math.inf):
            recover_under_lease(partition, part_of(progress, done, done + 1 / board.partitions))


def finish_rewriting() -> None:
    """For a backup that was taken during a replay, whose board cannot be rebuilt before this."""
    replays = Replay.objects.filter(board__deleted_at=None)
    for replay in sorted(replays, key=lambda each: bool(each.board.rules.sources)):
        job = replay.board.jobs.get(kind=Job.Kind.REPLAY, options__revision=replay.board.revision)
        _rewrite(job, replay.conversion, no_progress)


def _rewrite(job: Job, change: Conversion, progress: Progress) -> None:
    state.drop(change.old)
    last_player = rewrite.last_player()
    while (reached := amend(partial(_step, job, change), job.actor)) < LAST_PLAYER:
        progress(min(reached / last_player, 1))
    while change.new.sources and pending.has_recounts(change.new):
        amend(partial(_combine, job, change), job.actor)
    amend(partial(_finish, job, change, _reordered_windows(change)), job.actor)


def _mine(job: Job) -> Replay:
    """A worker that froze may come back to find that another has finished."""
    of_board = Replay.objects.filter(board=job.board_id, board__revision=job.options["revision"])
    if (replay := of_board.select_related("board").first()) is None:
        raise MustWait("Another worker has taken the replay over.")
    if replay.board.deleted_at:
        raise BoardReplaced
    return replay


def _step(job: Job, change: Conversion, amendment: Amendment) -> int:
    """Returns the last player who has been rewritten."""
    replay = _mine(job)
    players = rewrite.next_players(change.new, replay.after_player)
    amendment.rewrite_players(change, players, replay.last_event)
    Replay.objects.filter(pk=replay.pk).update(after_player=players.last)
    return players.last


def _combine(job: Job, change: Conversion, amendment: Amendment) -> None:
    _mine(job)
    amendment.combine(change.new, before_replay=change.old)


def _reordered_windows(change: Conversion) -> set[int]:
    """The past ones whose totals are as they were, but rank in another way."""
    new = change.new
    ended = Window.objects.filter(board=new.id, held=False, period__in=new.periods)
    past = [window for window in ended if new.has_ended(window.span, clock.now())]
    if change.changes_comparisons:
        return {window.pk for window in past}
    ranked_as_before = {name: getattr(change.old, name) for name in ("order", "ties", "min_events")}
    if not change.changes(*ranked_as_before):
        return set()
    old = new.with_settings(ranked_as_before, new.revision)
    return {window.pk for window in past if _placings(old, window) != _placings(new, window)}


def _placings(board: BoardRules, window: Window) -> int:
    """A hash of who has which rank."""
    tally, found = Tally(board), 0
    with (
        bulk.snapshot() as snapshot,
        closing(window_scores.WindowScores(snapshot, board, window, {}).rows()) as rows,
    ):
        for chunk in bulk.chunks(rows, bulk.FETCH_SIZE):
            tally.add(chunk)
            found += sum(
                zlib.crc32(f"{row.segment} {row.player_pk} {row.rank}".encode()) ** 2
                for row in chunk
                if row.rank
            )
    return found


def _finish(job: Job, change: Conversion, reordered: set[int], amendment: Amendment) -> None:
    replay = _mine(job)
    if change.changes_windows:
        append.hold_appends()
        rewrite.delete_empty_windows(change.new)
    amendment.hold_for_review(change.new, reordered)
    amendment.record(
        None, Change.Type.BOARD_REPLAYED, board=change.new, details={"settings": job.options["settings"]}
    )
    pending.start_over(sources.dependants_of(change.new.id).values_list("pk", flat=True))
    replay.delete()
