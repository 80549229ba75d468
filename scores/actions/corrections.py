"""Revokes, restores and confirms events."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from typing import Literal

from django.db import transaction

from leaderboard_site.stores import bulk, sql
from leaderboard_site.stores.breaker import Unavailable
from scores.actions import ledger
from scores.actions.persist import catch_up
from scores.actions.repair import repair
from scores.models import AuditEntry, Event
from scores.queries import history
from scores.rules.boards import BoardRules
from scores.rules.refusals import Code, Refusal

Correction = Literal["revoke", "restore", "confirm"]
State = Event.State


def acknowledged_event(board: BoardRules, event_id: str) -> Event:
    """Persists first if need be. Unavailable if Redis is down, since its journal may have the event."""
    if event := history.find(board, event_id):
        return event
    catch_up(board.all_partitions())
    if event := history.find(board, event_id):
        return event
    raise Refusal(Code.EVENT_NOT_FOUND, f"board {board.slug} has no such event", "event_id")


def correct(
    board: BoardRules, event_pks: Collection[int], action: Correction, reason: str, actor: str
) -> int:
    """How many of the events changed. Open windows show it on return, or as soon as Redis is back."""
    changed, players = 0, defaultdict(set)
    for chunk in bulk.chunks(sorted(event_pks), 500):
        for event in _apply(board, chunk, action, reason, actor):
            changed += 1
            players[board.partition_of(event.player.user_id)].add(event.player.user_id)
    for partition, user_ids in players.items():
        with suppress(Unavailable):
            repair(partition, user_ids)
    return changed


@sql.retry_races
@transaction.atomic(durable=True)
def _apply(
    board: BoardRules, event_pks: list[int], action: Correction, reason: str, actor: str
) -> list[Event]:
    # The players are locked too, so that an erasure cannot change the ids that go into the marks.
    found = Event.objects.select_for_update().select_related("player").filter(pk__in=event_pks)
    changed, recounted = [], []
    for event in found:
        before, after = event.state, _state_after(action, event)
        if event.board_id == board.id and after != before:
            event.state, event.confirmed = after, event.confirmed or action == "confirm"
            event.save(update_fields=["state", "confirmed"])
            changed.append(event)
            if State.COUNTED in (before, after):
                recounted.append(event)

    AuditEntry.objects.bulk_create(
        AuditEntry(
            actor=actor, action=action, reason=reason, board_id=board.id, player=event.player, event=event
        )
        for event in changed
    )
    ledger.mark_for_repair(board, {(event.player.user_id, None) for event in recounted})
    ledger.touch_windows(board, [event.occurred_at for event in recounted])
    return changed


def _state_after(action: Correction, event: Event) -> int:
    if action == "revoke":
        return State.REVOKED
    if action == "restore":
        return State.COUNTED if event.verified or event.confirmed else State.UNVERIFIED
    if event.state == State.REVOKED:
        raise Refusal(Code.EVENT_REVOKED, "is revoked; restore it before confirming it", "event_id")
    return State.COUNTED
