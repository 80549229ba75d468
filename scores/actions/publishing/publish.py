"""Turns windows of the ledger into their next versions."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial

from django.db import transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.utils import timezone

from players.models import Player
from scores.actions.publishing import obstacles, range_check, requests
from scores.actions.publishing.delete_versions import delete_versions
from scores.actions.publishing.standings import CheckFailed, write_standings
from scores.actions.sync.checkpoints import run_fenced
from scores.actions.sync.share_catalog import share_catalog
from scores.background import leases
from scores.ledger import changes, folding, history, window_scores
from scores.ledger.combining import sources
from scores.ledger.combining.versions import VersionScores
from scores.ledger.totals import Totals
from scores.ledger.window_scores import WindowScores
from scores.live import busy, state
from scores.models import AuditEntry, Catalog, Change, Standing, Version, Window
from scores.models.standings import next_versions
from scores.queries.history import unfinished_imports
from scores.rules.api.refusals import Code, Refusal
from scores.rules.scoring.tally import OutOfRange
from scores.rules.windows import publish_timing
from scores.rules.windows.times import HOUR, Micros, to_datetime
from stores import bulk, clock, sql
from stores.outages import skipped_in_outage

logger = logging.getLogger(__name__)


def publish_if_due(group: Sequence[Window], *, wait_for_quiet: bool = True, wait_seconds: float = 0) -> None:
    """One window, or several small ones of any boards, which then share a snapshot and their commits.

    Safe to call at any time and from anywhere: the lease holder decides from what SQL says now.
    """
    names = {window.pk: leases.of_publish(window.board.rules, window.period) for window in group}
    with leases.hold_any(names.values(), wait_seconds=wait_seconds) as lease:
        mine = [pk for pk, name in names.items() if name in lease.names]
        windows = Window.objects.filter(pk__in=mine, board__deleted_at=None).select_related("board")
        free_to_go = windows.exclude(unfinished_imports.is_waiting() | sources.awaits_a_source()).exclude(
            range_check.HOLDS_BACK
        )
        now = clock.now()
        if due := [
            each
            for each in free_to_go.order_by("-end")
            if publish_timing.is_due(each.board.rules, each, now, wait_for_quiet=wait_for_quiet)
        ]:
            _publish(due, lease)
        _free(list(windows.filter(version__gt=0, live=True)))


def _publish(windows: Sequence[Window], lease: leases.Held) -> None:
    began = clock.now()
    windows = obstacles.closed(obstacles.persisted(obstacles.settled(windows)))
    folding.fold_tail()
    windows = obstacles.seated(windows)
    abandoned = list(Version.objects.filter(window__in=windows, number=None).values_list("pk", flat=True))
    lease.confirm()  # after listing them, or one might be the work of a publisher who took over
    delete_versions(Version.objects.filter(pk__in=abandoned))

    drafts, failures, jobs = [], {}, requests.waiting(windows)
    requests.report([job for window in windows for job in jobs[window.pk]], 0)
    with bulk.snapshot() as snapshot, ExitStack() as one_transaction:
        windows = obstacles.wholly_imported(windows, snapshot)
        query = "SELECT id, revision, fingerprint FROM scores_window WHERE id IN ({})"
        seen = {row[0]: row[1:] for row in bulk.select_in(query, [w.pk for w in windows], source=snapshot)}
        boards = {window.board.rules for window in windows}
        positions = {board: history.newest_position(board, snapshot) for board in boards}
        tails = window_scores.unfolded(snapshot, boards)
        if len(windows) > 1:
            one_transaction.enter_context(bulk.letting_others_write())
            one_transaction.enter_context(transaction.atomic())
        for window in windows:
            board, (window.revision, window.fingerprint) = window.board.rules, seen[window.pk]
            draft = Version.objects.create(
                window=window, revision=window.revision, computed_through=positions[board]
            )
            try:
                with _scores_of(draft, snapshot, tails[board].get(window.key, {})) as source:
                    write_standings(board, draft, source, lease, partial(requests.report, jobs[window.pk]))
                drafts.append(draft)
            except (CheckFailed, OutOfRange) as failure:
                failures[draft] = failure
    for draft, cause in failures.items():
        _give_up(draft, lease, cause)
    for draft in _make_visible(drafts, lease, began) if drafts else ():
        window = draft.window
        logger.info("Published version %s of window %s of %s.", draft.number, window.key, window.board.slug)
    skipped_in_outage(share_catalog)()  # so that a restore knows the numbers
    delete_versions(Version.objects.filter(pk__in=[draft.pk for draft in drafts if not draft.number]))


@contextmanager
def _scores_of(
    draft: Version, snapshot: BaseDatabaseWrapper, tail: Totals
) -> Iterator[WindowScores | VersionScores]:
    if not (board := draft.window.board.rules).sources:
        yield WindowScores(snapshot, board, draft.window, tail)
        return
    with closing(VersionScores(snapshot, board, draft.window.key)) as scores:
        made_from = scores.versions.by_pk
        draft.sources = sorted(made_from)
        draft.computed_through = max((each.computed_through for each in made_from.values()), default=0)
        draft.save(update_fields=["sources", "computed_through"])
        scores.note_players()
        yield scores


def _give_up(draft: Version, lease: leases.Held, failure: Exception) -> None:
    lease.confirm()  # or a successor has deleted the draft
    logger.error("Not publishing window %s of %s: %s", draft.window.key, draft.window.board.slug, failure)
    delete_versions(Version.objects.filter(pk=draft.pk))
    if isinstance(failure, OutOfRange):
        range_check.check(draft.window_id)
        _refuse(draft, failure, rest=0)
    else:
        cause = "The version failed its check, and the worker has logged why."
        _refuse(draft, Refusal(Code.INTERNAL_ERROR, cause), publish_timing.REST_AFTER_FAILURE)


@sql.own_transaction
def _refuse(draft: Version, refusal: Refusal, rest: Micros) -> None:
    window = Window.objects.select_for_update().get(pk=draft.window_id)
    if (window.requested_revision or 0) <= draft.revision:  # or the next try answers them all
        requests.fail(requests.waiting([window])[window.pk], refusal)
        Window.objects.filter(pk=window.pk).update(requested_revision=None, rest_until=clock.now() + rest)


@sql.own_transaction
def _make_visible(drafts: Sequence[Version], lease: leases.Held, began: Micros) -> list[Version]:
    """A draft's `window` is as the snapshot had it."""
    lease.confirm()
    Catalog.lock()  # which an erasure holds until it commits, and so does the audit log's follower
    if with_metadata := [draft for draft in drafts if draft.window.board.rules.row_metadata]:
        _remove_metadata_of_the_newly_erased(with_metadata, began)
    changes.lock()
    windows = Window.objects.select_for_update().in_bulk([draft.window_id for draft in drafts])
    unhindered = obstacles.wholly_imported(obstacles.settled([draft.window for draft in drafts]))
    drafts, now = [draft for draft in drafts if draft.window in unhindered], clock.now()
    jobs, numbers = requests.waiting(windows.values()), next_versions(windows.values())
    entries, happened = [], []
    for draft in drafts:
        window, board = windows[draft.window_id], draft.window.board
        is_served = (window.requested_revision or 0) <= draft.revision
        still_requested = None if is_served else window.requested_revision
        draft.number = (
            numbers[window.pk] if requests.answer(jobs[window.pk], draft, numbers[window.pk]) else None
        )
        if not draft.number:
            Window.objects.filter(pk=window.pk).update(requested_revision=still_requested, due_at=0)
            continue
        Window.objects.filter(pk=window.pk).update(
            version=draft.number,
            published_fingerprint=draft.window.fingerprint,
            changed=window.fingerprint != draft.window.fingerprint,
            changed_since=now,
            rest_until=now + publish_timing.REST_FACTOR * (now - began),
            requested_revision=still_requested,
            needs_review=False,
            held=False,
            due_at=0,
        )
        draft.published_at = timezone.now()
        draft.save(update_fields=["number", "total", "digest", "published_at"])
        facts = {
            "board": board,
            "details": {
                "window": window.key,
                "version": draft.number,
                "total": draft.total,
                "digest": draft.digest,
            },
        }
        entries.append(AuditEntry(actor="service", action=AuditEntry.Action.PUBLISH, **facts))
        happened.append(Change(type=Change.Type.WINDOW_PUBLISHED, slug=board.slug, **facts))
    AuditEntry.objects.bulk_create(entries)
    changes.record(happened)
    published = [draft for draft in drafts if draft.number]
    sources.touch_dependants((draft.window.board_id, draft.window.key) for draft in published)
    return published


def _remove_metadata_of_the_newly_erased(drafts: Sequence[Version], began: Micros) -> None:
    """The snapshot may date from before an erasure."""
    erasures = AuditEntry.objects.filter(action=AuditEntry.Action.ERASE, at__gte=to_datetime(began - HOUR))
    for player in Player.objects.filter(pk__in=erasures.values("player")):
        for draft in drafts:
            theirs = draft.rankings.filter(
                segment__in=history.segments_of(player.current, draft.window.board.rules)
            )
            Standing.objects.filter(ranking__in=list(theirs), player=player).update(metadata="{}")


def _free(windows: Sequence[Window]) -> None:
    if not windows:
        return
    window_ids = defaultdict(list)
    for window in windows:
        window_ids[window.board_id].append(window.key)
    partitions = dict.fromkeys(obstacles.partitions_of(windows))
    freed = run_fenced(partitions, partial(state.free_windows, window_ids=window_ids))
    busy.add(partitions.keys() - freed)
    state.free_open_rankings(freed, window_ids)
    done = [window.pk for window in windows if freed.issuperset(window.board.rules.all_partitions())]
    Window.objects.filter(pk__in=done).update(live=False)
