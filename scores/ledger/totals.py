"""Folds rows of the ledger into totals, and reads and writes those.

A player's score is their total, plus their events since: the tail, which is normally a second long.
"""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from operator import mul

from msgspec import DecodeError

from scores.ledger import large_sums, windows
from scores.ledger.event_rows import EventRow
from scores.ledger.per_board import ARMS
from scores.models import Event, FoldState, Total
from scores.models.tiebreaks import tiebreak_columns
from scores.models.totals import BaseTotal, UncountedPlayer
from scores.rules.boards import segments
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.segments import WHOLE_BOARD
from scores.rules.scoring.membership import parts_of
from scores.rules.scoring.score import Score, combine, score_of_event
from stores import bulk
from stores.bulk import Source

logger = logging.getLogger(__name__)

LARGEST_SUM = 2**62
"""Far past the range of a score, which only events that bypass Redis can leave."""
_KEY = ("window_id", "partition", "player_id", "segment")
VALUES = ("score", "reached", "events", "occurred_at", "position", "metadata", "last_event", "membership")

Key = tuple[int, int, str]
"""A partition, a player's primary key and a segment."""
Totals = dict[Key, Score]
"""Of one window."""
BoardWindow = tuple[BoardRules, int]
"""A board, and the primary key of one of its windows."""
Windows = dict[BoardWindow, Totals]


def fold(board: BoardRules, events: Iterable[EventRow]) -> dict[str, Totals]:
    """By window id. Events that do not count are passed over."""
    by_window: dict[str, Totals] = defaultdict(dict)
    operator, width, counted = board.scoring, len(board.tiebreaks), Event.State.COUNTED.value
    shows_metadata, moves_players = board.row_metadata is not None, board.moves_players
    valid_from = valid_until = 0
    skipping = None
    for event in events:
        if event.state != counted:
            continue
        # Most events share their windows with the one before.
        at = event.occurred_at
        if not valid_from <= at < valid_until or event.skipped_periods != skipping:
            spans, skipping = board.spans_at(at, event.skipped_periods), event.skipped_periods
            valid_from, valid_until = max(span.start for span in spans), min(span.end for span in spans)
            targets = [by_window[span.id] for span in spans]
        shown = _shown_metadata(board, event) if shows_metadata else None
        tiebreaks = event.tiebreaks[:width] if width else ()
        score = score_of_event(
            board, event.points, tiebreaks, at, event.position, shown, event.id, event.segment
        )
        is_split = event.segment and not moves_players
        for part in (WHOLE_BOARD, *segments.split(event.segment)) if is_split else (WHOLE_BOARD,):
            key = event.partition, event.player_id, part
            for totals in targets:
                totals[key] = combine(operator, totals[key], score) if key in totals else score
    if moves_players:
        by_window.update({window_id: merge(board, {}, totals) for window_id, totals in by_window.items()})
    return by_window


def fold_boards(events: Mapping[BoardRules, Iterable[EventRow]], source: Source = None) -> Windows:
    folded = {(board, key): totals for board in events for key, totals in fold(board, events[board]).items()}
    pks = windows.primary_keys({(board.id, key) for board, key in folded}, source)
    return {(board, pks[board.id, key]): totals for (board, key), totals in folded.items()}


def _shown_metadata(board: BoardRules, event: EventRow) -> str | None:
    try:
        return board.shown_metadata(event.metadata)
    except DecodeError:
        logger.error("Event %s of %s has damaged metadata. It counts without it.", event.id, board.slug)
        return "{}"


def merge(board: BoardRules, totals: Totals, more: Totals) -> Totals:
    """Adds to the first, and returns it."""
    for key, score in more.items():
        if not board.moves_players:
            totals[key] = combine(board.scoring, totals[key], score) if key in totals else score
        elif key[2] == WHOLE_BOARD:
            if old := totals.get(key):
                score = combine(board.scoring, old, score)
            for part in parts_of(old) if old else ():
                totals.pop((key[0], key[1], part), None)
            totals.update({(key[0], key[1], part): score for part in parts_of(score)})
    return totals


def last_folded(source: Source = None) -> int:
    rows = bulk.fetch("SELECT last_event FROM scores_foldstate", [], source)
    return rows[0][0] if rows else 0


def lock() -> FoldState:
    """Until the caller's transaction ends, nobody else changes a total or an event's state. Take it first."""
    return FoldState.objects.select_for_update().get_or_create(pk=1)[0]


def read(
    table: type[BaseTotal], wanted: Mapping[BoardWindow, Iterable[Key]], source: Source = None
) -> Windows:
    """The rows of these keys' players, in all segments."""
    arms: dict[BoardRules, list[str]] = defaultdict(list)
    for (board, window_pk), keys in wanted.items():
        players = defaultdict(set)
        for partition, player, _ in keys:
            players[partition].add(player)
        arms[board] += (
            f"window_id = {window_pk} AND `partition` = {partition} AND player_id IN ({', '.join(chunk)})"
            for partition, pks in players.items()
            for chunk in bulk.chunks(map(str, sorted(pks)), bulk.IN_LIST_SIZE)
        )
    widest = max(arms, key=lambda board: len(board.tiebreaks), default=None)
    queries = (f"{select(table, widest or board)} WHERE {arm}" for board in arms for arm in arms[board])
    places, found = {place[1]: place for place in wanted}, {place: Totals() for place in wanted}
    for chunk in bulk.chunks(queries, ARMS):
        for row in bulk.stream(" UNION ALL ".join(chunk), [], source):
            place = places[row[0]]
            found[place][row[1:4]] = score_of_row(place[0], row)
    return found


def add(table: type[BaseTotal], more: Windows) -> Windows:
    """Of any number of boards, in a few queries. Returns the totals that their players had before."""
    before = read(table, more)
    for place, stored in before.items():
        merge(place[0], more[place], {key: stored[key] for key in stored.keys() & more[place].keys()})
    moving = [place for place in before if place[0].moves_players]
    delete([(place[1], *key) for place in moving for key in before[place].keys() - more[place].keys()], table)
    write(table, more)
    return before


def write(table: type[BaseTotal], scores: Windows) -> None:
    rows: dict[tuple[str, ...], list[bulk.Row]] = defaultdict(list)
    for (board, window_pk), totals in scores.items():
        rows[(*VALUES, *tiebreak_columns(board))] += (
            (window_pk, *key, board.id, *stored_values(board, totals[key])) for key in sorted(totals)
        )
    for values, share in rows.items():
        updates = ", ".join(f"{name} = {{{name}}}" for name in values)
        bulk.upsert(table, (*_KEY, "board_id", *values), share, updates, later=True)
    large_sums.note(scores)


def note_uncounted(events: Iterable[tuple[int, int, str]]) -> None:
    """Events that may leave no total, each as the primary keys of its player and board, and its segments."""
    rows = {
        (player, board, part)
        for player, board, stored in events
        for part in (WHOLE_BOARD, *segments.split(stored))
    }
    bulk.upsert(UncountedPlayer, ("player_id", "board_id", "segment"), sorted(rows), "board_id = board_id")


def delete(keys: Sequence[tuple[int, int, int, str]], table: type[BaseTotal] = Total) -> None:
    """Each is a window's primary key, and then a `Key`."""
    bulk.delete(table, _KEY, keys)


def columns(board: BoardRules) -> str:
    """What `score_of_row` needs of the table `t`. The key comes first."""
    return ", ".join(f"t.`{name}`" for name in (*_KEY, *VALUES, *tiebreak_columns(board)))


def select(table: type[BaseTotal], board: BoardRules) -> str:
    return f"SELECT {columns(board)} FROM {table._meta.db_table} t {bulk.by_primary_key(table)}"


def score_of_row(board: BoardRules, row: bulk.Row) -> Score:
    tiebreak_keys = board.tiebreak_signs and tuple(map(mul, row[12:], board.tiebreak_signs))
    return Score(board.sign * row[4], tiebreak_keys, row[5], row[6], row[7], row[8], row[9], row[10], row[11])


def score_of_total(board: BoardRules, total: BaseTotal) -> Score:
    return score_of_row(board, (*(getattr(total, name) for name in (*_KEY, *VALUES)), *total.tiebreaks))


def stored_values(board: BoardRules, score: Score) -> tuple:
    rest = (
        score.reached,
        score.events,
        score.occurred_at,
        score.position,
        score.metadata,
        score.last_event,
        score.membership,
    )
    if not score.tiebreak_keys and -LARGEST_SUM < score.key < LARGEST_SUM:
        return board.sign * score.key, *rest
    keys = zip((score.key, *score.tiebreak_keys), (board.sign, *board.tiebreak_signs), strict=True)
    first, *tiebreaks = (sign * max(-LARGEST_SUM, min(key, LARGEST_SUM)) for key, sign in keys)
    return first, *rest, *tiebreaks


def of_players(
    table: type[BaseTotal],
    selected: str,
    board_pks: Collection[int],
    player_pks: Collection[int],
    source: Source = None,
) -> Iterator[bulk.Row]:
    """These columns of the table `t`, in every window."""
    query = f"SELECT {selected} FROM {table._meta.db_table} t {bulk.by_index(table._meta.indexes[0].name)}"
    for boards in bulk.listed(board_pks):
        yield from bulk.select_in(
            f"{query} WHERE board_id IN ({boards}) AND player_id IN ({{}})",
            player_pks,
            source=source,
            many=True,
        )
