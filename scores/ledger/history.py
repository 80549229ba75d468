"""Reads one board's events back."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce

from players.models import Player
from scores.ledger import damage, event_rows, totals
from scores.ledger.per_board import for_each_board
from scores.models import (
    CorrectedEvent,
    Event,
    PrunedTotal,
    Ranking,
    Total,
    UncountedEvent,
    UncountedPlayer,
)
from scores.models.ledger import ERASED_PREFIX
from scores.rules import limits
from scores.rules.boards import segments
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.segments import WHOLE_BOARD
from scores.rules.scoring.events import event_digest
from scores.rules.windows.periods import Span
from scores.rules.windows.times import END_OF_TIME, Micros
from stores import bulk
from stores.bulk import Source


def find(board: BoardRules, event_id: str) -> Event | None:
    """By the id it was sent with, or the one that it shows after an erasure."""
    _require_rewritten(board)
    events = Event.objects.filter(digest__in=digests_of(board, event_id))
    return min(
        filter(is_named(board, event_id), events), key=lambda event: event.event_id is None, default=None
    )


def _require_rewritten(board: BoardRules) -> None:
    if board.revision:
        damage.require_stored_under(board)


def digests_of(board: BoardRules, event_id: str) -> list[str]:
    shown = re.fullmatch(f"{ERASED_PREFIX}([0-9a-f]{{24}})", event_id)
    return [event_digest(board, event_id), *(shown.groups() if shown else ())]


def is_named(board: BoardRules, event_id: str) -> Callable[[Event], bool]:
    digest = event_digest(board, event_id)
    return lambda event: event.board_id == board.id and (event.digest == digest or event.shown_id == event_id)


def newest_first(
    board: BoardRules, player_pk: int | None, limit: int, start: int | None, except_pks: Collection[int]
) -> list[Event]:
    """From `start` on, if it is given: see `sort_key`."""
    _require_rewritten(board)
    index, key = ("event_of_board", "position") if player_pk is None else ("event_of_player", "id")
    query = f"SELECT id FROM scores_event {bulk.by_index(index)} WHERE board_id = %s AND {key} <= %s"
    query += "" if player_pk is None else f" AND player_id = {player_pk:d}"
    rows = bulk.stream(
        f"{query} ORDER BY {key} DESC LIMIT {limit + len(except_pks)}", [board.id, start or END_OF_TIME]
    )
    return in_order([pk for (pk,) in rows if pk not in except_pks][:limit])


def sort_key(event: Event, player_pk: int | None) -> int:
    """A board's events are listed by position, and one player's in the order that the ledger took them."""
    return event.position if player_pk is None else event.pk


def in_order(pks: Sequence[int]) -> list[Event]:
    """With their players. Any that has been pruned just now is left out."""
    found = Event.objects.select_related("player").in_bulk(pks)
    return [found[pk] for pk in pks if pk in found]


def oldest_first(board: BoardRules, start: Micros, end: Micros) -> Iterator[list[Event]]:
    """In chunks, those that occurred from `start` until just before `end`."""
    _require_rewritten(board)
    query = (
        f"SELECT id FROM scores_event {bulk.by_index('event_of_board')} WHERE board_id = %s"
        " AND position >= %s AND occurred_at >= %s AND occurred_at < %s ORDER BY position, id"
    )
    params = [board.id, start - 2 * limits.CLOCK_SKEW, start, end]
    with bulk.snapshot() as snapshot, closing(bulk.stream(query, params, snapshot)) as rows:
        yield from map(in_order, bulk.chunks((pk for (pk,) in rows), bulk.IN_LIST_SIZE))


def names_sent_for(player: Player, after: int = 0) -> set[str]:
    """In their events past this id, whether those count or not."""
    query = (
        f"SELECT name FROM scores_event {bulk.by_index('event_of_player')}"
        " WHERE player_id = %s AND id > %s AND name IS NOT NULL AND board_id IN ({})"
    )
    return {name for (name,) in bulk.select_in(query, boards_of(player), player.pk, after, many=True)}


def newest_position(board: BoardRules, source: Source = None) -> int:
    query = (
        "SELECT (SELECT MAX(position) FROM scores_event WHERE board_id = %s),"
        " (SELECT newest_position FROM scores_prunestate WHERE board_id = %s)"
    )
    ((kept, pruned),) = bulk.stream(query, [board.id, board.id], source)
    return max(kept or 0, pruned or 0)


def boards_of(player: Player) -> set[int]:
    """Those with an event of theirs, whether it counts or not, and whether it is kept or not."""
    # One statement, since folding and corrections move a player from one of these to another.
    query = (
        f"SELECT board_id FROM scores_event {bulk.by_primary_key(Event)} WHERE id > %s AND player_id = %s"
        " UNION SELECT DISTINCT board_id FROM scores_total WHERE player_id = %s"
        " UNION SELECT board_id FROM scores_uncountedplayer WHERE player_id = %s"
        " UNION SELECT board_id FROM scores_damagedboard d WHERE EXISTS"
        " (SELECT 1 FROM scores_event WHERE board_id = d.board_id AND player_id = %s)"
    )
    # MariaDB makes decimals of a union of signed and unsigned columns.
    return {int(board_pk) for (board_pk,) in bulk.fetch(query, [totals.last_folded(), *[player.pk] * 4])}


def segments_of(player: Player, board: BoardRules) -> set[str]:
    """Those in which an event of theirs may ever have counted, with the whole board."""
    tail = event_rows.of_players([board.id], [player.pk], after=totals.last_folded())
    found = {WHOLE_BOARD, *(segment for row in tail for segment in segments.split(row.segment))}
    totalled, uncounted = (
        table.objects.filter(player=player, board=board.id).values_list("segment")
        for table in (Total, UncountedPlayer)
    )
    return found | {segment for (segment,) in totalled.union(uncounted)}


def rankings_of(player: Player, board: BoardRules) -> Iterator[Ranking]:
    """The published rankings, and drafts, that may have a row of theirs."""
    for chunk in bulk.chunks(sorted(segments_of(player, board)), bulk.IN_LIST_SIZE):
        rankings = Ranking.objects.filter(version__window__board=board.id, segment__in=chunk)
        yield from rankings.select_related("version__window").order_by("pk")


def boards_played(player: Player, among: Collection[int]) -> list[int]:
    """The most recently played first, and last those on which all their events have been pruned."""
    played = boards_of(player).intersection(among)
    query = (
        f"SELECT id, board_id FROM scores_event {bulk.by_index('event_of_player')}"
        " WHERE board_id = {board} AND player_id = %s ORDER BY id DESC LIMIT 1"
    )
    kept = [pk for _, pk in sorted(for_each_board(query, played, [player.pk]), reverse=True)]
    return list(dict.fromkeys([*kept, *sorted(played)]))


def ids_starting_with(board: BoardRules, user_ids: Collection[str], prefix: str) -> Iterator[tuple[str, int]]:
    """Among these players' events, each with its position."""
    events = Event.objects.filter(board=board.id, player__user_id__in=user_ids, event_id__startswith=prefix)
    return ((str(name), position) for name, position in events.values_list("event_id", "position").iterator())


def revoked_events(board: BoardRules, user_ids: Collection[str]) -> Iterator[Event]:
    listed = UncountedEvent.objects.filter(
        board=board.id, state=Event.State.REVOKED, event__player__user_id__in=user_ids
    )
    listed = listed.exclude(Exists(CorrectedEvent.of_undone_imports().filter(event=OuterRef("event"))))
    return (each.event for each in listed.select_related("event__player"))


def at_positions(board: BoardRules, positions: Collection[int]) -> QuerySet[Event]:
    return Event.objects.filter(board=board.id, position__in=positions)


def of_players_in(board: BoardRules, span: Span, user_ids: Collection[str]) -> QuerySet[Event]:
    return _in_window(board, span).filter(player__user_id__in=user_ids)


def pruned_totals(board: BoardRules, player: Player) -> QuerySet[PrunedTotal]:
    return PrunedTotal.objects.filter(player=player, board=board.id).select_related("window")


def counted_after(board: BoardRules, span: Span, position: int) -> QuerySet[Event]:
    return _in_window(board, span).filter(position__gt=position, state=Event.State.COUNTED)


def has_event_in(board: BoardRules, span: Span) -> Exists:
    """A condition for a table with an `event`."""
    return Exists(_in_window(board, span).filter(pk=OuterRef("event")))


def corrections_in(board: BoardRules, span: Span, player_pks: Collection[int]) -> QuerySet[CorrectedEvent]:
    return CorrectedEvent.objects.filter(event__in=_in_window(board, span).filter(player__in=player_pks))


def digests_of_player(player: Player, among: Collection[str]) -> set[str]:
    chunks = bulk.chunks(among, bulk.IN_LIST_SIZE)
    rows = (
        row
        for chunk in chunks
        for row in Event.objects.filter(digest__in=chunk).values_list("digest", "player")
    )
    return {digest for digest, player_pk in rows if player_pk == player.pk}


def _in_window(board: BoardRules, span: Span) -> QuerySet[Event]:
    events = Event.objects.filter(board=board.id, occurred_at__gte=span.start, occurred_at__lt=span.end)
    skips_it = Coalesce("skipped_periods", 0).bitand(1 << board.periods.index(span.period))
    return events.alias(skips_it=skips_it).filter(skips_it=0)
