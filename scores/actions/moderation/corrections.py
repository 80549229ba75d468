"""Revokes, restores and confirms events while the caller waits. `bulk_corrections` has the jobs."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from operator import attrgetter
from typing import cast

from django.db import transaction

from players import merges, profiles, registration
from scores.actions.sync.persist import persist
from scores.ledger import event_rows, history, selection
from scores.ledger.amend import Amendment, amend
from scores.ledger.edit import release_ids, set_verdicts
from scores.ledger.selection import EventState, Found
from scores.models import Change, Correction, Event
from scores.rules.api.refusals import Code, Refusal
from scores.rules.boards.board_rules import BoardRules
from scores.rules.scoring.corrections import STATES_CHANGED, Action, Verdict, Where
from scores.rules.scoring.events import latest_of
from stores import bulk

STEP_EVENTS, STEP_PLAYERS = 5_000, 2_500

CHANGE_TYPES = {
    "revoke": Change.Type.EVENT_REVOKED,
    "restore": Change.Type.EVENT_RESTORED,
    "confirm": Change.Type.EVENT_CONFIRMED,
}


def persist_and_get_event(board: BoardRules, event_id: str) -> Event:
    """Persists first if need be. Unavailable if Redis is down, since its journal may have the event."""
    if event := history.find(board, event_id):
        return event
    persist(board.all_partitions())
    if event := history.find(board, event_id):
        return event
    raise Refusal(Code.EVENT_NOT_FOUND, f"board {board.slug} has no such event", "event_id")


def correct_one(board: BoardRules, event_id: str, action: Action, reason: str, actor: str) -> Event:
    """Returns the event as it is afterwards."""
    event = persist_and_get_event(board, event_id)
    if event.state in STATES_CHANGED[action]:
        correct(board, [Found(event.player_id, event.pk)], action, reason, actor)
        event = persist_and_get_event(board, event_id)
    if action == "confirm" and event.state == Event.State.REVOKED:
        raise Refusal(Code.EVENT_REVOKED, "is revoked; restore it before confirming it", "event_id")
    if action == "restore" and selection.revoked_for_good([event.pk]):
        raise Refusal(Code.EVENT_REVOKED, "came with an import that was undone; import it again", "event_id")
    return event


def correct_all(board: BoardRules, where: Where, action: Action, reason: str, actor: str) -> Correction:
    persist(board.all_partitions())
    events = selection.matching(
        board, where, player_named_in(where), STATES_CHANGED[action], event_rows.newest_id()
    )
    return correct(board, list(selection.by_player(events)), action, reason, actor)


def correct(
    board: BoardRules, events: Sequence[Found], action: Action, reason: str, actor: str
) -> Correction:
    """All or none. Open windows show it on return, or as soon as Redis is back."""

    def edit(amendment: Amendment) -> Correction:
        correction = Correction.objects.create(board_id=board.id, action=action)
        for step in in_steps(sorted(events)):
            for event in apply_step(amendment, board, correction, step):
                amendment.record(
                    action, CHANGE_TYPES[action], board=board, player_pk=event.player_id, event=event
                )
        correction.save()
        return correction

    return amend(edit, actor, reason)


def player_named_in(where: Where) -> int | None:
    """The primary key, or 0 for an id that nobody has."""
    if where.user_id is None:
        return None
    return player.pk if (player := merges.find(where.user_id)) else 0


def in_steps(by_player: Iterable[Found]) -> Iterator[list[Found]]:
    """A player's events stay in one step, since a step may count all of its players' events again."""
    players = (list(events) for _, events in groupby(by_player, attrgetter("player_pk")))
    weighed = ((events, max(len(events), STEP_EVENTS // STEP_PLAYERS)) for events in players)
    return (list(chain.from_iterable(step)) for step in bulk.chunks_by_weight(weighed, STEP_EVENTS))


def changes_of(
    board: BoardRules, correction: Correction, events: Sequence[Found]
) -> list[tuple[EventState, Verdict]]:
    """Those of the events that it would change now, each with what it would make of it."""
    found = list(selection.states(board, sorted(each.event_pk for each in events)))
    if correction.undoes_import:  # also what is revoked already, so that no earlier correction brings it back
        return [(event, event.verdict.after("revoke", sent_verified=event.verified)) for event in found]
    for_good = selection.revoked_for_good(event.id for event in found if event.state == Event.State.REVOKED)
    found = [event for event in found if event.id not in for_good]
    if correction.undoes_id:
        verdicts = selection.verdicts_before(correction.undoes_id, (event.id for event in found))
    else:
        action = cast(Action, correction.action)
        verdicts = {event.id: event.verdict.after(action, sent_verified=event.verified) for event in found}
    return [
        (event, new) for event in found if (new := verdicts.get(event.id, event.verdict)) != event.verdict
    ]


def apply_step(
    amendment: Amendment, board: BoardRules, correction: Correction, events: Sequence[Found]
) -> list[EventState]:
    """Returns the events that changed, and adds them to the correction's counts, which the caller saves."""
    changes = changes_of(board, correction, events)
    player_pks = {event.player_id for event, _ in changes}
    amendment.correction_pk = correction.pk
    with amendment.changing_events(board, player_pks, [event.id for event, _ in changes]):
        set_verdicts(board, correction.pk, changes)
    if correction.undoes_import:
        release_ids(board, [event for event, _ in changes])
    _take_names([event.id for event, new in changes if new.confirmed and not event.confirmed])
    correction.changed += len(changes)
    correction.players += len(player_pks)
    return [event for event, _ in changes]


def _take_names(event_pks: Sequence[int]) -> None:
    """An unverified event renames its player only when it is confirmed."""
    if names := latest_of(selection.names_in(event_pks)):
        registration.register(names, names, cached=False)
        transaction.on_commit(lambda: profiles.refresh_stale(names))
