"""Reads events by the thousand, with just what scoring needs."""

from collections.abc import Collection, Generator, Iterable, Iterator
from itertools import starmap

from django.db.models import Max
from msgspec import Struct

from scores.models import Event
from scores.rules.windows.times import Micros
from stores import bulk
from stores.bulk import Source

MANY_PLAYERS = 100


class EventRow(Struct, gc=False):
    id: int
    board_id: int
    state: int
    partition: int
    player_id: int
    segment: str
    occurred_at: Micros
    received_at: Micros
    position: int
    skipped_periods: int | None
    points: int
    proof_ref: str | None
    metadata: str | None
    # Null past the board's last.
    tiebreak_1: int
    tiebreak_2: int
    tiebreak_3: int
    tiebreak_4: int

    @property
    def tiebreaks(self) -> tuple[int, ...]:
        return self.tiebreak_1, self.tiebreak_2, self.tiebreak_3, self.tiebreak_4


_SELECT = f"SELECT {', '.join(f'e.`{name}`' for name in EventRow.__struct_fields__)} FROM"


def select(rest_of_query: str, source: Source = None) -> Iterator[EventRow]:
    """The rest follows FROM, and calls the table of events `e`."""
    return starmap(EventRow, bulk.stream(f"{_SELECT} {rest_of_query}", [], source))


def newest_id() -> int:
    return Event.objects.aggregate(newest=Max("id"))["newest"] or 0


def between(after: int, last: int) -> Iterator[EventRow]:
    return select(
        f"scores_event e {bulk.by_primary_key(Event)} WHERE id > {after} AND id <= {last} ORDER BY id"
    )


def of_boards(board_pks: Iterable[int], after: int, source: Source = None) -> Iterator[EventRow]:
    query = f"{_SELECT} scores_event e {bulk.by_primary_key(Event)} WHERE id > %s AND board_id IN ({{}})"
    return starmap(EventRow, bulk.select_in(query, board_pks, after, source=source, many=True))


def in_order_of_arrival(board_pk: int, source: Source) -> Generator[EventRow]:
    query = f"scores_event e {bulk.by_index('event_of_board')} WHERE board_id = {board_pk} ORDER BY position"
    yield from select(query, source)


def of_players(
    board_pks: Collection[int], player_pks: Collection[int], after: int = 0, source: Source = None
) -> Generator[EventRow]:
    query = f"{_SELECT} scores_event e {bulk.by_index('event_of_player')} WHERE id > %s"
    for boards in bulk.listed(board_pks):
        of_these = f"{query} AND board_id IN ({boards}) AND player_id IN ({{}})"
        yield from starmap(EventRow, bulk.select_in(of_these, player_pks, after, source=source, many=True))


def tail_of_players(
    board_pks: Collection[int], player_pks: Collection[int], after: int
) -> Iterator[EventRow]:
    """The index walks through all of each player's events, so for many players a short tail is read whole."""
    if len(player_pks) >= MANY_PLAYERS and newest_id() - after <= len(player_pks):
        wanted = set(player_pks)
        return (event for event in of_boards(board_pks, after) if event.player_id in wanted)
    return of_players(board_pks, player_pks, after)


def of_range(board_pk: int, above: int, last: int, after: int) -> Iterator[EventRow]:
    """Of the players in a range of primary keys."""
    return select(
        f"scores_event e {bulk.by_index('event_of_player')} WHERE board_id = {board_pk}"
        f" AND player_id > {above} AND player_id <= {last} AND id > {after}"
    )


def counted_among(event_pks: Iterable[int]) -> Iterator[EventRow]:
    query = f"{_SELECT} scores_event e {bulk.by_primary_key(Event)} WHERE state = %s AND id IN ({{}})"
    return starmap(EventRow, bulk.select_in(query, event_pks, Event.State.COUNTED.value))


def with_digests(digests: Iterable[bytes]) -> Iterator[EventRow]:
    return starmap(EventRow, bulk.select_in(f"{_SELECT} scores_event e WHERE digest IN ({{}})", digests))
