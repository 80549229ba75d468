"""Finds events across boards, for staff. Each search reads a bounded stretch of one index.

Where a search takes `board_pk`, None stands for every board.
"""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from django.db.models import CharField, Count, Exists, F, Max, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Concat, StrIndex
from django.db.models.lookups import GreaterThan

from players.models import Player
from scores.ledger import history
from scores.ledger.per_board import capped_counts, for_each_board
from scores.models import Board, Event, EventWithProof, PrunedTotal, Total, UncountedEvent
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.segments import SEPARATOR
from scores.rules.windows.periods import Span
from scores.rules.windows.times import END_OF_TIME, to_datetime
from stores import bulk


class EventPage(NamedTuple):
    events: list[Event]
    next_from: int | None = None
    """The `start` of the page of older events."""


def newest_events(board_pk: int | None, limit: int, start: int | None = None) -> EventPage:
    if board_pk is None:
        return _page_of_keys(_on(None, Event.objects.all()), "id", limit, start)
    return _page([board_pk], "event_of_board", "position", {}, limit, start)


def events_of(player: Player, board_pks: Collection[int], limit: int, start: int | None = None) -> EventPage:
    return _page(board_pks, "event_of_player", "id", {"player_id": player.pk}, limit, start)


def events_in_state(state: int, board_pk: int | None, limit: int, start: int | None = None) -> EventPage:
    return _page_of_keys(_on(board_pk, UncountedEvent.objects.filter(state=state)), "event_id", limit, start)


def events_with_proof(proof: str, board_pk: int | None, limit: int, start: int | None = None) -> EventPage:
    listed = _on(board_pk, EventWithProof.objects.filter(proof_ref=proof))
    return _page_of_keys(listed, "event_id", limit, start)


def boards_of(player: Player) -> set[int]:
    """Those that still exist."""
    return history.boards_of(player).difference(_deleted_boards())


def has_played_on(board_pk: int) -> Q:
    """A condition on players. It holds for a merged id too, whose rows stay in published versions."""
    theirs = {"board": board_pk, "player": OuterRef("pk")}
    kept, pruned = Exists(Event.objects.filter(**theirs)), Exists(Total.objects.filter(**theirs))
    return Q(merged_into__isnull=False) | Q(pruned) | Q(kept)


def has_pruned_totals(board: BoardRules) -> bool:
    return PrunedTotal.objects.filter(window__board=board.id).exists()


def events_with_id(event_id: str, boards: Sequence[BoardRules]) -> EventPage:
    """`history.find`, on several boards at once. Each board gives an id another digest."""
    found: list[Event] = []
    for chunk in bulk.chunks(boards, bulk.IN_LIST_SIZE):
        digests = {digest for board in chunk for digest in history.digests_of(board, event_id)}
        events = list(Event.objects.filter(digest__in=digests).select_related("player"))
        found += [event for board in chunk for event in filter(history.is_named(board, event_id), events)]
    return EventPage(found)


def events_with_pks(pks: Collection[int]) -> list[Event]:
    return list(Event.objects.filter(pk__in=pks, board__deleted_at=None).select_related("player", "board"))


def among(
    proof: str | None, pks: Collection[int], states: Collection[int], board_pk: int | None, limit: int
) -> list[tuple[int, int, int]]:
    """Of the events with this proof, or else these keys, the key, board and player of each in the states."""
    listed = _on(board_pk, EventWithProof.objects.filter(proof_ref=proof)).values_list("event", flat=True)
    chosen = _on(None, Event.objects.filter(pk__in=listed if proof else pks, state__in=states))
    return list(chosen.values_list("pk", "board_id", "player_id")[:limit])


def count_unverified(board_pks: Collection[int]) -> dict[int, int]:
    return capped_counts("scores_uncountedevent", board_pks, f"state = {Event.State.UNVERIFIED}")


def counts_in(segment: str, column: str = "segment") -> GreaterThan:
    """A condition on an event's stored segments. Unlike LIKE, it tells upper from lower case everywhere."""
    stored = Concat(Value(SEPARATOR), column, Value(SEPARATOR), output_field=CharField())
    return GreaterThan(StrIndex(stored, Value(f"{SEPARATOR}{segment}{SEPARATOR}")), 0)


def arrived_between(
    board: BoardRules, span: Span, segment: str, player_pks: Collection[int], after: int, through: int
) -> dict[int, tuple[int, int]]:
    """For each player who has events between these positions: how many, and the key of the last."""
    events = _during(board, span).filter(player__in=player_pks, position__gt=after, position__lte=through)
    events = events.filter(counts_in(segment)) if segment else events
    rows = events.exclude(state=Event.State.UNVERIFIED).values_list("player").annotate(Count("pk"), Max("pk"))
    return {player_pk: (count, last) for player_pk, count, last in rows}


def with_digests(digests: Collection[str]) -> dict[str, Event]:
    return {
        event.digest: event for event in Event.objects.filter(digest__in=digests).select_related("player")
    }


def count_up_to(board: BoardRules, most: int) -> int:
    return Event.objects.filter(board=board.id).values("position")[:most].count()


def weightiest(board: BoardRules, span: Span, user_id: str, limit: int) -> list[Event]:
    """Those that did most for the player's score in the window."""
    by_points = "-points" if board.sign * (board.scoring.by_score or 1) < 0 else "points"
    by_time = "-occurred_at" if board.scoring.prefers_later else "occurred_at"
    order = by_time if board.scoring.by_time_alone else by_points
    events = _during(board, span).filter(player__user_id=user_id, state=Event.State.COUNTED)
    return list(events.select_related("player").order_by(order, "pk")[:limit])


def _during(board: BoardRules, span: Span) -> QuerySet[Event]:
    return Event.objects.filter(board=board.id, occurred_at__gte=span.start, occurred_at__lt=span.end)


def _deleted_boards() -> list[int]:
    """Their rows remain until a tick has purged them."""
    deleted = Board.including_deleted.filter(deleted_at__gt=to_datetime(0))
    return list(deleted.order_by().values_list("pk", flat=True))


def _on(board_pk: int | None, rows: QuerySet[Any]) -> QuerySet[Any]:
    if board_pk is not None:
        return rows.filter(board=board_pk)
    # The + 0 keeps the planner off the indexes that start with the board.
    return rows.alias(on=F("board") + 0).exclude(on__in=_deleted_boards())


def _page_of_keys(rows: QuerySet[Any], key: str, limit: int, start: int | None) -> EventPage:
    older = rows.filter(**{f"{key}__lte": start or END_OF_TIME}).order_by(f"-{key}")
    pks = list(older.values_list(key, flat=True)[: limit + 1])
    return EventPage(history.in_order(pks[:limit]), pks[limit] if len(pks) > limit else None)


def _page(
    board_pks: Collection[int], index: str, key: str, equal: dict[str, Any], limit: int, start: int | None
) -> EventPage:
    query = (
        f"SELECT {key} AS sort_key, id AS pk FROM scores_event {bulk.by_index(index)}"
        f" WHERE board_id = {{board}}{''.join(f' AND {column} = %s' for column in equal)} AND {key} <= %s"
        f" ORDER BY {key} DESC LIMIT {limit + 1}"
    )
    rows = sorted(for_each_board(query, board_pks, [*equal.values(), start or END_OF_TIME]), reverse=True)
    next_from = None
    if len(rows) > limit:
        # Positions from different clocks can be equal. Such events stay together, on the next page.
        next_from = min(rows[limit][0], rows[0][0] - 1)
        rows = [row for row in rows if row[0] > next_from]
    return EventPage(history.in_order([pk for _, pk in rows]), next_from)


def players_with_a_total(among: QuerySet, ranking: tuple[int, int, str, str], most: int) -> list[str]:
    """Their ids, from their primary keys. The ORM cannot limit a search both before and after a filter."""
    namesakes, params = among.query.sql_with_params()
    query = (
        f"SELECT (SELECT user_id FROM players_player WHERE id = n.id) FROM ({namesakes}) n WHERE"
        f" (SELECT 1 FROM scores_total t {bulk.by_index('total_by_player')}"
        " WHERE t.player_id = n.id AND t.board_id = %s"
        " AND t.window_id = (SELECT id FROM scores_window WHERE board_id = %s AND `key` = %s)"
        f" AND t.segment = %s LIMIT 1) LIMIT {most}"
    )
    return [user_id for (user_id,) in bulk.stream(query, [*params, *ranking])]
