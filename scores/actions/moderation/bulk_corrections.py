"""Corrections of all events that meet some conditions, and the undoing of any correction. Each is a job."""

import heapq
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db.models import Max, Q, QuerySet

from players.models import Player
from scores.actions.moderation.corrections import apply_step, changes_of, in_steps, player_named_in
from scores.actions.sync.persist import persist
from scores.actions.sync.repair import repair_marked_players
from scores.ledger import damage, event_rows, recount, selection
from scores.ledger.amend import Amendment, amend
from scores.ledger.selection import Found
from scores.models import AuditEntry, Change, Correction, Event, Job
from scores.rules.api.refusals import BoardReplaced, Code, Refusal
from scores.rules.boards.board_rules import BoardRules
from scores.rules.progress import Progress
from scores.rules.scoring.corrections import STATES_CHANGED, Action, Where
from scores.rules.scoring.score import clamp
from stores import bulk, sql
from stores.errors import MustWait
from stores.outages import skipped_in_outage

MOVERS = 10

Plan = dict[str, Any]
"""A job's options: the `action`, and what it `undoes`, an `import`, or `where`, `player` and `last_event`."""


def plan_correction(board: BoardRules, where: Where, action: Action) -> Plan:
    """It is for the events that have been acknowledged by now."""
    where.check(board)
    persist(board.all_partitions())
    conditions = where.described()
    conditions.pop("user_id", None)  # an erasure would have to find it
    return {
        "action": action,
        "where": conditions,
        "player": player_named_in(where),
        "last_event": event_rows.newest_id(),
    }


def plan_undo(board: BoardRules, correction_pk: int) -> Plan:
    if not (correction := Correction.objects.filter(board=board.id, pk=correction_pk).first()):
        raise Refusal(
            Code.CORRECTION_NOT_FOUND, f"board {board.slug} has no such correction", "correction_id"
        )
    if correction.undoes_import:
        raise Refusal(Code.INVALID, "undid an import; import the file again instead", "correction_id")
    return {"action": Correction.Action.UNDO, "undoes": correction_pk}


def start_dry_run(board: BoardRules, plan: Plan, actor: str) -> Job:
    return Job.objects.create(board_id=board.id, kind=Job.Kind.DRY_RUN, actor=actor, options=plan)


@sql.own_transaction
def start(board: BoardRules, plan: Plan, reason: str, actor: str) -> Job:
    return enter(board, plan, reason, actor)


def enter(board: BoardRules, plan: Plan, reason: str, actor: str) -> Job:
    """As `start`, in the caller's transaction."""
    correction = _unsaved(board, plan)
    correction.save()
    AuditEntry.objects.create(
        actor=actor,
        action=AuditEntry.Action.UNDO if correction.undoes_id else AuditEntry.Action.CORRECT_IN_BULK,
        reason=reason,
        board_id=board.id,
        player_id=plan.get("player") or None,
        correction=correction,
        details={name: plan[name] for name in ("action", "where", "undoes", "import") if name in plan},
    )
    options = plan | {"correction": correction.pk}
    return Job.objects.create(board_id=board.id, kind=Job.Kind.CORRECT, actor=actor, options=options)


def run(job: Job, board: BoardRules, progress: Progress) -> dict[str, Any]:
    """It goes on from the last step that was committed."""
    if Job.objects.filter(board=board.id, kind=job.kind, state__in=Job.UNDER_WAY, pk__lt=job.pk).exists():
        raise MustWait("An earlier correction of this board must end first.")
    correction = _on_existing_board(job.options["correction"])
    if correction.after_player is not None:
        with _steps(board, job.options, correction.after_player, progress) as steps:
            for step in steps:
                amend(partial(_step, board, correction.pk, step), job.actor)
        correction = amend(partial(_finish, board, correction.pk), job.actor)
    for partition in board.all_partitions():
        skipped_in_outage(repair_marked_players)(partition)
    return {"correction": correction.pk, "changed": correction.changed, "players": correction.players}


def dry_run(job: Job, board: BoardRules, progress: Progress) -> dict[str, Any]:
    """The counts, and what becomes of the players with the most events in it."""
    changed = players = 0
    heaviest: list[list[Found]] = []
    with _steps(board, job.options, 0, progress) as steps:
        for step in steps:
            by_player = [list(events) for _, events in groupby(step, attrgetter("player_pk"))]
            changed, players = changed + len(step), players + len(by_player)
            heaviest = heapq.nlargest(MOVERS, heaviest + by_player, key=len)
    movers = [mover for events in heaviest for mover in _moves(board, _unsaved(board, job.options), events)]
    return {"changed": changed, "players": players, "movers": movers}


def is_outdated(preview: Job) -> bool:
    """Whether it would now change an event that was corrected since. An undoing leaves those alone."""
    if not preview.options.keys() >= {"where", "player"}:
        return False
    since = AuditEntry.objects.filter(board=preview.board_id, at__gte=preview.created_at)
    events = _matching(preview.board.rules, preview.options)
    return selection.any_changed_by(events, since.values("correction"))


def require_none_pending(player: Player, boards: dict[int, BoardRules]) -> None:
    """That is still to find events of theirs by a proof or by metadata, which an erasure removes."""
    for job in Job.objects.filter(kind=Job.Kind.CORRECT, state__in=Job.UNDER_WAY):
        plan, board = job.options, boards.get(job.board_id)
        where = Where.from_description(plan.get("where", {}))
        if board and (where.proof_ref is not None or where.metadata) and plan["player"] in (None, player.pk):
            events = selection.matching(board, where, player.pk, Event.State.values, plan["last_event"])
            if list(selection.by_player(events, metadata=where.metadata)):
                raise MustWait(f"Job {job.pk} is correcting this player's events, and must end first.")


def _on_existing_board(correction_pk: int) -> Correction:
    if correction := Correction.objects.filter(pk=correction_pk, board__deleted_at=None).first():
        return correction
    raise BoardReplaced


def _unsaved(board: BoardRules, plan: Plan) -> Correction:
    return Correction(
        board_id=board.id,
        action=plan["action"],
        undoes_id=plan.get("undoes"),
        undoes_import=plan.get("import"),
        after_player=0,
    )


@contextmanager
def _steps(
    board: BoardRules, plan: Plan, after_player: int, progress: Progress
) -> Iterator[Iterator[list[Found]]]:
    """From one snapshot. Each step looks at its events again, under the lock."""
    where = Where.from_description(plan.get("where", {}))
    if "undoes" in plan:
        events = selection.last_changed_by(plan["undoes"])
    elif "import" in plan:
        events = selection.of_import(board, plan["import"])
    else:
        events = _matching(board, plan)
    last_player = Player.objects.aggregate(last=Max("pk"))["last"]

    def reporting(found: Generator[Found]) -> Iterator[list[Found]]:
        for step in in_steps(found):
            yield step
            progress(min(step[-1].player_pk / last_player, 1))

    with (
        bulk.snapshot() as snapshot,
        closing(selection.by_player(events, after_player, where.metadata, snapshot)) as found,
    ):
        damage.require_stored_under(board, snapshot)
        yield reporting(found)


def _matching(board: BoardRules, plan: Plan) -> QuerySet[Event]:
    player_pk = plan["player"] and Player.objects.get(pk=plan["player"]).current.pk
    where, states = Where.from_description(plan["where"]), STATES_CHANGED[plan["action"]]
    return selection.matching(board, where, player_pk, states, plan["last_event"])


def _step(board: BoardRules, correction_pk: int, events: list[Found], amendment: Amendment) -> None:
    correction = _on_existing_board(correction_pk)
    if correction.after_player is None or correction.after_player >= events[0].player_pk:
        raise MustWait("Another worker has taken this job over.")
    apply_step(amendment, board, correction, events)
    amendment.to_repair.clear()  # the persist worker serves the marks meanwhile
    correction.after_player = events[-1].player_pk
    correction.save()


def _finish(board: BoardRules, correction_pk: int, amendment: Amendment) -> Correction:
    correction = _on_existing_board(correction_pk)
    # Undoing is also the way out of a correction whose job has failed halfway, and ends an earlier try.
    undone = correction.undoes_id or 0
    ended = Q(pk__in=[correction.pk, undone]) | Q(undoes=undone, pk__lt=correction.pk)
    if Correction.unfinished().filter(ended).update(after_player=None):
        details = {"correction": correction.pk, "action": correction.action, "changed": correction.changed}
        amendment.record(None, Change.Type.CORRECTION_APPLIED, board=board, details=details)
    return correction


def _moves(board: BoardRules, correction: Correction, events: list[Found]) -> list[dict[str, Any]]:
    """The player's score before and after, in the newest window of the main period in which it differs."""
    player_pk, states = (
        events[0].player_pk,
        {event.id: new.state for event, new in changes_of(board, correction, events)},
    )
    before, after = (recount.main_scores_if(board, player_pk, each) for each in ({}, states))
    differing = [
        window for window in sorted(before.keys() | after.keys()) if before.get(window) != after.get(window)
    ]
    return [
        {"player": player_pk, "events": len(events), "window": window}
        | {
            when: str(board.score_of_key(clamp(scores[window].key))) if window in scores else None
            for when, scores in (("before", before), ("after", after))
        }
        for window in differing[-1:]
    ]
