"""Finds players and events for staff. Each search reads a bounded stretch of one index."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from django.db.models import Max, Q

from leaderboard_site.stores import bulk
from players.models import Player
from scores.models import Event
from scores.models.ledger import ERASED_PREFIX
from scores.queries.per_board import ARMS, for_each_board
from scores.rules.boards import BoardRules
from scores.rules.events import event_digest
from scores.rules.times import END_OF_TIME

NEWEST_PLAYERS = 20_000
"""No index finds the middle of a name, so only this many players are searched that way."""


class EventPage(NamedTuple):
    events: list[Event]
    next_from: int | None = None
    """The `start` of the page of older events."""


def players(text: str, limit: int) -> list[Player]:
    """By the start of an id or name, and then by any part of them. An exact id comes first."""
    everyone = Player.objects.all()
    last_pk = everyone.aggregate(last=Max("pk"))["last"] or 0
    newest = everyone.filter(pk__gt=last_pk - NEWEST_PLAYERS)
    searches = [
        everyone.filter(user_id__range=(text, f"{text}\U0010ffff")).order_by("user_id"),
        everyone.filter(name__istartswith=text).order_by("name"),
        newest.filter(Q(name__icontains=text) | Q(user_id__icontains=text)).order_by("-pk"),
    ]
    found = dict.fromkeys(player for search in searches for player in search[:limit])
    return sorted(found, key=lambda p: (p.user_id != text, (p.name or "").lower() != text.lower()))[:limit]


def newest_events(board_pks: Collection[int], limit: int, start: int | None = None) -> EventPage:
    return _page(board_pks, "event_by_arrival", "position", "", [], limit, start)


def events_of(player: Player, board_pks: Collection[int], limit: int, start: int | None = None) -> EventPage:
    return _page(board_pks, "event_by_player", "position", "AND player_id = %s", [player.pk], limit, start)


def events_in_state(
    state: int, board_pks: Collection[int], limit: int, start: int | None = None
) -> EventPage:
    return _page(board_pks, "event_by_state", "id", "AND state = %s", [state], limit, start)


def events_with_proof(
    proof: str, board_pks: Collection[int], limit: int, start: int | None = None
) -> EventPage:
    return _page(board_pks, "event_by_proof", "id", "AND proof_ref = %s", [proof], limit, start)


def events_with_id(event_id: str, boards: Sequence[BoardRules]) -> EventPage:
    """`history.find`, on every board at once."""
    found: list[Event] = []
    for chunk in bulk.chunks(boards, ARMS):
        wanted = Q()
        for board in chunk:
            wanted |= Q(board=board.id, digest=event_digest(board, event_id))
            if event_id.startswith(ERASED_PREFIX):
                wanted |= Q(board=board.id, digest=event_id.removeprefix(ERASED_PREFIX), event_id=None)
        found += Event.objects.filter(wanted).prefetch_related("player")
    return EventPage(found)


def _page(
    board_pks: Collection[int],
    index: str,
    key: str,
    condition: str,
    params: list[Any],
    limit: int,
    start: int | None,
) -> EventPage:
    query = (
        f"SELECT {key} AS sort_key, id FROM scores_event {bulk.by_index(index)}"
        f" WHERE board_id = {{board}} {condition} AND {key} <= %s ORDER BY {key} DESC LIMIT {limit + 1}"
    )
    rows = sorted(for_each_board(query, board_pks, [*params, start or END_OF_TIME]), reverse=True)
    next_from = None
    if len(rows) > limit:
        # Positions from different clocks can be equal. Such events stay together, on the next page.
        next_from = min(rows[limit][0], rows[0][0] - 1)
        rows = [row for row in rows if row[0] > next_from]
    found = Event.objects.prefetch_related("player").in_bulk([pk for _, pk in rows])
    return EventPage([found[pk] for _, pk in rows if pk in found], next_from)
