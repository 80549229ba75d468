"""Standings as CSV.

A live ranking moves between two pages, so it is computed from one snapshot of the ledger instead.
"""

import codecs
import csv
import io
from collections.abc import Callable, Iterable, Iterator
from tempfile import TemporaryFile
from typing import Any

from msgspec import UNSET, json

from scores.actions.sync.persist import persist
from scores.ledger import folding, window_scores
from scores.models import Window
from scores.queries.ranks import rankings, teams
from scores.queries.ranks.rankings import Selection
from scores.rules import limits
from scores.rules.api.replies import ScorePage, TeamPage
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.board_settings import Format
from scores.rules.boards.segments import TEAMS
from scores.rules.scoring.numbers import Number, duration_text, from_units
from scores.rules.scoring.rankings import Row, TeamRow, make_row
from scores.rules.scoring.tally import SegmentTally, Tally, WindowRow, teams_in_order
from scores.rules.scoring.ties import Ranker
from scores.rules.text.spreadsheet_formulas import guard
from stores import bulk, sql


def standings_csv(selection: Selection, *, excel: bool = True) -> Iterator[bytes]:
    """A wrong selection is refused by the call itself, before a download has begun.

    Excel needs a byte order mark to read UTF-8, which a script would take for part of the first heading.
    """
    first = rankings.page(selection, limits.PAGE_SIZE)
    board = rankings.rules_of(selection.board, first)
    pages = _published(selection, rankings.page, first) if first.version else _live(selection, first.window)
    return _csv(_header(board), ([_cells(board, row) for row in page] for page in pages), excel)


def teams_csv(selection: Selection, *, excel: bool = True) -> Iterator[bytes]:
    """The same for the ranking of teams."""
    board, whole_board = selection.board, selection._replace(segment=None, team=None)
    first = teams.page(whole_board, limits.PAGE_SIZE)
    pages = _published(whole_board, teams.page, first) if first.version else _live_teams(board, first.window)
    cells = ([_team_cells(board, row) for row in page] for page in pages)
    return _csv(["rank", "team", "score", "players"], cells, excel)


def _csv(header: list[str], pages: Iterable[list[list[object]]], excel: bool) -> Iterator[bytes]:
    yield (codecs.BOM_UTF8 if excel else b"") + _lines([header], excel)
    for page in pages:
        yield _lines(page, excel)


def _published(
    selection: Selection, read: Callable[..., ScorePage | TeamPage], page: ScorePage | TeamPage
) -> Iterator[list[Any]]:
    pinned = selection._replace(version=page.version)  # a newer version may appear on the way
    yield page.items
    while page.next_cursor:
        page = read(pinned, limits.PAGE_SIZE, cursor=page.next_cursor)
        yield page.items


def _live(selection: Selection, window_id: str) -> Iterator[list[Row]]:
    """By way of a file, so that a slow download holds no snapshot."""
    board = selection.board
    with TemporaryFile() as file:
        for _, rows in _ranked(board, window_id, board.find_segment(selection.segment, selection.team)):
            for page in bulk.chunks((row for row in rows if row.rank), limits.PAGE_SIZE):
                file.write(json.encode(page) + b"\n")
        file.seek(0)
        for line in file:
            shown = [_shown(board, row) for row in json.decode(line, type=list[WindowRow])]
            rankings.add_names(shown)
            yield shown


def _live_teams(board: BoardRules, window_id: str) -> Iterator[list[TeamRow]]:
    found = {each.name: each for each, _ in _ranked(board, window_id) if each.name.startswith(TEAMS)}
    ranker = Ranker(board.team_rules.ties)
    rows = (
        TeamRow(
            ranker.rank(team.score),
            team.name.removeprefix(TEAMS),
            from_units(team.score, board.decimals),
            team.total,
        )
        for team in teams_in_order(found.values())
    )
    yield from bulk.chunks(rows, limits.PAGE_SIZE)


def _ranked(
    board: BoardRules, window_id: str, segment: str | None = None
) -> Iterator[tuple[SegmentTally, list[WindowRow]]]:
    with sql.long_timeout():
        persist(board.all_partitions())
        folding.fold_tail()
        if window := Window.objects.filter(board=board.id, key=window_id).first():
            tally = Tally(board)
            with window_scores.rows_now(window, segment) as chunks:
                for chunk in chunks:
                    yield from tally.add(chunk)


def _shown(board: BoardRules, row: WindowRow) -> Row:
    metadata = board.shown_metadata(row.metadata)
    event = None if metadata is None else (row.occurred_at or 0, metadata)
    return make_row(board, row.rank, row.user_id, row.score, row.tiebreaks, event)


def _team_cells(board: BoardRules, row: TeamRow) -> list[object]:
    return [row.rank, guard(row.team), _text(row.score, board.format), row.players]


def _header(board: BoardRules) -> list[str]:
    details = [] if board.row_metadata is None else ["occurred_at", "metadata"]
    return ["rank", "user_id", "name", "score", *(tiebreak.name for tiebreak in board.tiebreaks), *details]


def _cells(board: BoardRules, row: Row) -> list[object]:
    cells: list[object] = [
        row.rank,
        guard(row.user_id),
        guard(row.name or ""),
        _text(row.score, board.format),
    ]
    if row.tiebreaks is not UNSET:
        cells += [_text(row.tiebreaks[tiebreak.name], tiebreak.format) for tiebreak in board.tiebreaks]
    if row.metadata is not UNSET:
        # Excel may start a cell, and so a formula, after a semicolon. Escaped, it is the same JSON.
        cells += [row.occurred_at, bytes(row.metadata).decode().replace(";", r"\u003b")]
    return cells


def _text(number: Number, shown_as: Format) -> str:
    return duration_text(number) if shown_as == "duration" else str(number)


def _lines(rows: Iterable[Iterable[object]], excel: bool) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\r\n" if excel else "\n").writerows(rows)
    return text.getvalue().encode()
