"""Rows of players and of teams, as the text that the page shows."""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scores.models.ledger import ERASED_PREFIX
from scores.pages.query import PageQuery
from scores.queries.ranks.results import Shown
from scores.rules.api.fields import is_visible
from scores.rules.api.replies import LeagueRow
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.leagues import Zone
from scores.rules.scoring.rankings import Compared, Row, TeamRow
from scores.rules.scoring.score_text import ABSENT, metadata_details, score_text, tiebreak_details

HUES = 12
"""The style sheet has a class for each."""
LONG_SCORE, LONG_RANK = 13, 10_000
MOST_COLUMNS = 4
"""Further details go below the name, as all of them do on a narrow screen."""


@dataclass
class Cell:
    label: str
    text: str
    is_number: bool

    @property
    def is_absent(self) -> bool:
        return self.text == ABSENT


class Move(NamedTuple):
    """Since the previous window."""

    kind: str
    text: str
    words: str


@dataclass
class TableRow:
    key: str
    rank: int
    name: str
    score: str
    cells: list[Cell]
    avatar: str | None = None
    link: str | None = None
    move: Move | None = None
    zone: Zone | None = None
    is_chosen: bool = False

    @property
    def rank_text(self) -> str:
        return f"{self.rank:,}"

    @property
    def columns(self) -> list[Cell]:
        return self.cells[:MOST_COLUMNS]

    @property
    def hue(self) -> int:
        return zlib.crc32(self.key.encode()) % HUES

    @property
    def initials(self) -> str:
        letters = [word[0].upper()[0] for word in re.findall(r"[^\W_]+", self.name) if is_visible(word[0])]
        return "".join(letters[:2]) or "\N{BLACK STAR}"


@dataclass
class Table:
    kind: str
    score_heading: str
    rows: list[TableRow]

    @property
    def has_long_scores(self) -> bool:
        """A phone must then make room for the names."""
        return any(len(row.score) > LONG_SCORE for row in self.rows)

    @property
    def has_long_ranks(self) -> bool:
        return any(row.rank >= LONG_RANK for row in self.rows)

    @property
    def has_moves(self) -> bool:
        return any(row.move for row in self.rows)

    @property
    def chosen(self) -> TableRow | None:
        return next((row for row in self.rows if row.is_chosen), None)

    def choose(self, key: str | None) -> None:
        for row in self.rows:
            row.is_chosen = row.key == key

    def show_moves(self, before: Mapping[str, Compared]) -> None:
        """Unless none of these ranked then, as in a board's first window."""
        for row in self.rows if any(row.key in before for row in self.rows) else ():
            row.move = _move(before[row.key].rank - row.rank if row.key in before else None)


class ResultRow(NamedTuple):
    title: str
    details: str
    rank: int
    result: str
    counts: bool


def of_results(board: BoardRules, results: Sequence[Shown]) -> list[ResultRow]:
    """The details are the day and the score, where the rest does not say them."""
    assert board.sources
    rows = []
    for each in results:
        day = each.source.window if board.sources.days else ""
        score = score_text(each.score, each.source.board) if board.sources.points else ""
        details = " · ".join(filter(None, [day, score]))
        rows.append(ResultRow(each.title, details, each.rank, score_text(each.result, board), each.counts))
    return rows


def _move(places_up: int | None) -> Move:
    if places_up is None:
        return Move("new", "New", "Not ranked last time")
    if not places_up:
        return Move("same", "", "Same rank as last time")
    kind, places = "up" if places_up > 0 else "down", abs(places_up)
    unit, letter = (10**6, "M") if places >= 10**6 else (1_000, "k") if places >= 1_000 else (1, "")
    return Move(kind, f"{places // unit}{letter}", f"{kind.title()} {places:,} since last time")


def of_players(board: BoardRules, rows: Sequence[Row], query: PageQuery) -> Table:
    return Table("player", _score_heading(board), [_player_row(board, row, query) for row in rows])


def of_group(board: BoardRules, rows: Sequence[LeagueRow], query: PageQuery) -> Table:
    table = of_players(board, rows, query)
    for shown, row in zip(table.rows, rows, strict=True):
        shown.rank, shown.zone = row.group_rank, row.zone
    return table


def of_teams(board: BoardRules, rows: Sequence[TeamRow], query: PageQuery) -> Table:
    return Table("team", _score_heading(board), [_team_row(board, row, query) for row in rows])


def in_words(name: str) -> str:
    """goal_difference as Goal difference."""
    return name[:1].upper() + name[1:].replace("_", " ")


def _score_heading(board: BoardRules) -> str:
    return "Time" if board.format == "duration" else "Score"


def _player_row(board: BoardRules, row: Row, query: PageQuery) -> TableRow:
    cells = [Cell(in_words(label), text, True) for label, text in tiebreak_details(board, row.tiebreaks)]
    cells += [Cell(in_words(label), text, False) for label, text in metadata_details(board, row.metadata)]
    name = row.name or ("Anonymous" if row.user_id.startswith(ERASED_PREFIX) else row.user_id)
    link = query.link(player=row.user_id)
    return TableRow(row.user_id, row.rank, name, score_text(row.score, board), cells, row.avatar, link)


def _team_row(board: BoardRules, row: TeamRow, query: PageQuery) -> TableRow:
    cells = [Cell("Players", f"{row.players:,}", True)]
    members = query.link(team=row.team, view=None, player=None)
    return TableRow(row.team, row.rank, row.team, score_text(row.score, board), cells, link=members)
