"""The ledger, as callers see it."""

from typing import Any

from msgspec import Raw

from players.models import Player
from scores.models import Event
from scores.models.ledger import ERASED_PREFIX
from scores.rules.boards import BoardRules
from scores.rules.cursors import decode_cursor, encode_cursor
from scores.rules.events import event_digest
from scores.rules.times import to_text


def describe(board: BoardRules, event: Event) -> dict[str, Any]:
    return {
        "event_id": event.shown_id,
        "user_id": event.player.user_id,
        "points": event.points,
        "occurred_at": to_text(event.occurred_at),
        "name": event.name,
        "segment": event.segment or None,
        "proof_ref": event.proof_ref,
        "metadata": None if event.metadata is None else Raw(event.metadata),
        "verified": event.verified,
        "position": event.position,
        "received_at": to_text(event.received_at),
        "windows": [span.id for span in board.spans_at(event.occurred_at)],
        "state": event.get_state_display(),
    }


def find(board: BoardRules, event_id: str) -> Event | None:
    """By the id it was sent with, or the one that it shows after an erasure."""
    events = Event.objects.filter(board_id=board.id)
    found = events.filter(digest=event_digest(board, event_id)).first()
    if found is None and event_id.startswith(ERASED_PREFIX):
        return events.filter(digest=event_id.removeprefix(ERASED_PREFIX), event_id=None).first()
    return found


def page(board: BoardRules, user_id: str | None, limit: int, cursor: str | None) -> dict[str, Any]:
    """Newest first."""
    purpose, events = f"{board.uid}/events", Event.objects.filter(board_id=board.id)
    player_pk, position, listed = None, None, []
    if cursor is not None:
        # Positions from different clocks can be equal, so the cursor lists the rows it has seen at its own.
        player_pk, position, listed = decode_cursor(purpose, cursor)
        events = events.filter(position__lte=position).exclude(id__in=listed)
    elif user_id is not None:
        player_pk = Player.objects.filter(user_id=user_id).values_list("id", flat=True).first() or 0
    if player_pk is not None:
        events = events.filter(player_id=player_pk)

    found = list(events.order_by("-position").prefetch_related("player")[: limit + 1])
    items, next_cursor = found[:limit], None
    if len(found) > limit:
        last = items[-1].position
        listed = (listed if last == position else []) + [
            event.id for event in items if event.position == last
        ]
        next_cursor = encode_cursor(purpose, player_pk, last, listed)
    return {"items": [describe(board, event) for event in items], "next_cursor": next_cursor}
