"""Computes a combined window from nothing, to verify it and to try out new rules.

It shares no arithmetic with the code that maintains the totals: sources are ranked as for publishing,
and results are added up as events are.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import partial, reduce
from heapq import merge
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from django.db.backends.base.base import BaseDatabaseWrapper

from scores.ledger import totals, window_scores
from scores.ledger.combining import sources
from scores.models import Total, Window
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.segments import WHOLE_BOARD
from scores.rules.progress import Progress
from scores.rules.scoring.numbers import from_units
from scores.rules.scoring.score import Score, combine, score_of_event
from scores.rules.scoring.tally import Tally, WindowRow
from scores.rules.windows.periods import span_at
from scores.rules.windows.times import END_OF_TIME, Micros
from stores import bulk


class Mismatch(NamedTuple):
    window: str
    player_pk: int
    stored: Score | None
    right: Score | None


def mismatches(board: BoardRules, snapshot: BaseDatabaseWrapper, progress: Progress) -> Iterator[Mismatch]:
    """The snapshot must have no work pending for the board."""
    boards, today = list(sources.boards_of(board).values()), sources.today_of(board)
    own = dict(Window.objects.filter(board=board.id).values_list("key", "pk"))
    theirs = Window.objects.filter(
        board__dependants__board=board.id,
        period__in=board.periods,
        end__gt=board.starts_at or 0,
        start__lt=board.ends_at or END_OF_TIME,
    )
    keys = sorted({*own, *(["all"] if today else theirs.values_list("key", flat=True))})
    for done, key in enumerate(keys, 1):
        right = ((pk, "right", score) for pk, score in scores(board, boards, key, today, snapshot))
        both = merge(right, _stored(board, own.get(key, 0), snapshot), key=itemgetter(0))
        for pk, sides in groupby(both, itemgetter(0)):
            found = {side: score for _, side, score in sides}
            if _as_ranked(board, found.get("stored")) != _as_ranked(board, found.get("right")):
                yield Mismatch(key, pk, found.get("stored"), found.get("right"))
        progress(done / len(keys))


def scores(
    board: BoardRules, boards: list[BoardRules], key: str, today: Micros, snapshot: BaseDatabaseWrapper
) -> Iterator[tuple[int, Score]]:
    """Of those who are not banned, in the order of their primary keys. The tail is left out."""
    assert board.sources
    points, best, rankings = board.sources.points, board.sources.best, set[tuple[int, str]]()
    with closing(sqlite3.connect("")) as file:
        file.execute("CREATE TABLE results (player, units TEXT, at)")
        for source, window in _source_windows(board, boards, key, today):
            for rows in _ranked_rows(board, source, window, snapshot):
                rankings.update((window.pk, row.segment) for row in rows)
                results = (
                    (row, points[row.rank - 1] if points else from_units(row.score, source.decimals))
                    for row in rows
                    if not points or row.rank <= len(points)
                )
                file.executemany(
                    "INSERT INTO results VALUES (?, ?, ?)",
                    (
                        (row.player_pk, str(int(value * 10**board.decimals)), max(row.reached, window.start))
                        for row, value in results
                    ),
                )
        wants_all = board.operator == "sum" and board.order == "asc"
        for pk, theirs in groupby(file.execute("SELECT * FROM results ORDER BY player"), itemgetter(0)):
            ordered = sorted((board.sign * int(units), at) for _, units, at in theirs)
            if not wants_all or len(ordered) >= min(len(rankings), best or len(rankings)):
                # Of two at one time, the better result decides.
                arrival = -1 if board.scoring.prefers_later else 1
                events = [
                    score_of_event(board, board.sign * each, (), at, arrival * place)
                    for place, (each, at) in enumerate(ordered[:best])
                ]
                score = reduce(partial(combine, board.scoring), events)
                score.events = len(ordered)
                yield pk, score


def _source_windows(
    board: BoardRules, boards: list[BoardRules], key: str, today: Micros
) -> Iterator[tuple[BoardRules, Window]]:
    assert board.sources
    keys, at = [] if board.sources.days else [key], today
    for _ in range(board.sources.days or 0):
        day = span_at("daily", board.calendar, at)
        keys.append(day.id)
        at = day.start - 1
    for source in boards:
        yield from ((source, window) for window in Window.objects.filter(board=source.id, key__in=keys))


def _ranked_rows(
    board: BoardRules, source: BoardRules, window: Window, snapshot: BaseDatabaseWrapper
) -> Iterator[list[WindowRow]]:
    assert board.sources
    family, tally = board.sources.family, Tally(source)
    everyone = window_scores.WindowScores(snapshot, source, window, {})
    with closing(everyone.rows(None if family else WHOLE_BOARD)) as rows:
        for chunk in bulk.chunks(rows, bulk.FETCH_SIZE):
            tally.add(chunk)
            yield [row for row in chunk if row.rank and (not family or row.segment.startswith(f"{family}:"))]


def _stored(board: BoardRules, window_pk: int, snapshot: BaseDatabaseWrapper) -> Iterator[tuple]:
    query = (
        f"{totals.select(Total, board)} {bulk.join_in_order()} players_player p ON p.id = t.player_id"
        " WHERE t.window_id = %s AND NOT p.banned ORDER BY t.player_id"
    )
    with closing(bulk.stream(query, [window_pk], snapshot)) as rows:
        yield from ((row[2], "stored", totals.score_of_row(board, row)) for row in rows)


def _as_ranked(board: BoardRules, score: Score | None) -> tuple | None:
    return totals.stored_values(board, score)[:3] if score else None
