"""Ranks a whole window, as its rows go by."""

from collections.abc import Iterable
from itertools import chain, groupby, islice
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

from scores.rules.api.refusals import Code, Refusal
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.segments import TEAMS, WHOLE_BOARD
from scores.rules.limits import MAX_SCORE
from scores.rules.scoring.digests import Digest, checksum
from scores.rules.scoring.numbers import out_of_range
from scores.rules.scoring.score import NEVER
from scores.rules.scoring.ties import Ranker
from scores.rules.windows.times import Micros

LISTED_SUMS = 10


class WindowRow(Struct, gc=False):
    """One player in one segment. Values are in units."""

    segment: str
    player_pk: int
    score: int
    reached: Micros
    events: int
    # Of the deciding event, on a board whose rows show it:
    occurred_at: Micros | None
    metadata: str | None
    user_id: str
    former_checksum: str | None
    tiebreaks: tuple[int, ...] = ()
    lacks_results: bool = False
    """On a combined board that needs more of them than its `min_events`."""
    # A `Tally` sets these, unless the player has too few events:
    rank: int = 0
    place: int = 0
    ahead: int = 0


class SegmentTally(Struct, gc=False):
    """Of its players who rank."""

    name: str
    ranker: Ranker
    total: int = 0
    score: int = 0
    reached: Micros = NEVER
    """For a team under `first`: when the last of them reached their score."""


class Beyond(NamedTuple):
    """A sum that is out of range. Without a player, it is that of the segment's team."""

    segment: str
    player_pk: int | None


class OutOfRange(Refusal):
    def __init__(self) -> None:
        cause = f"has a sum beyond ±{MAX_SCORE} units, and gets no version until a correction mends that"
        super().__init__(Code.SCORE_OUT_OF_RANGE, cause, "window")


class Tally:
    def __init__(self, board: BoardRules) -> None:
        self._board, self._digest = board, Digest()
        self.beyond: list[Beyond] = []
        """The first that were found."""
        self._timed_teams: dict[str, SegmentTally] = {}
        self.whole_board = self._segment = SegmentTally(WHOLE_BOARD, Ranker(board.ties))

    def add(self, rows: Iterable[WindowRow]) -> list[tuple[SegmentTally, list[WindowRow]]]:
        """Ranks the next rows, which come by segment and then in board order. A segment may span calls."""
        shares, needed = [], self._board.min_events
        for name, group in groupby(rows, key=attrgetter("segment")):
            if name != self._segment.name:
                self.end_segment()
                self._segment = SegmentTally(name, Ranker(self._board.ties))
            segment, ranker, share = self._segment, self._segment.ranker, list(group)
            ranked = [row for row in share if row.events >= needed and not row.lacks_results]
            for place, row in enumerate(ranked, segment.total):
                row.rank, row.place, row.ahead = ranker.rank((row.score, row.tiebreaks)), place, ranker.ahead
            segment.total += len(ranked)
            segment.score += sum(map(attrgetter("score"), ranked))
            if self._board.ties == "first" and name.startswith(TEAMS):
                segment.reached = max([segment.reached, *map(attrgetter("reached"), ranked)])
                self._timed_teams[name] = segment
            self._digest.add(
                (name, row.rank, row.former_checksum or checksum(row.user_id), row.score, row.tiebreaks)
                for row in ranked
            )
            # They are in order, so the ends have the extreme scores, though not the extreme tie-breaks.
            if _is_beyond(share if self._board.tiebreaks else [share[0], share[-1]]):
                self._note(Beyond(name, row.player_pk) for row in share if _is_beyond([row]))
            shares.append((segment, share))
        return shares

    def end_segment(self) -> None:
        """Call it after the last row. Until its end, a team's sum may still come back into range."""
        if self._segment.name.startswith(TEAMS) and out_of_range(self._segment.score):
            self._note([Beyond(self._segment.name, None)])

    def digest(self) -> str:
        """After the last row. It refuses standings that cannot be a version."""
        self.end_segment()
        if self.beyond:
            raise OutOfRange
        self._add_order_of_equal_teams()
        return self._digest.text(self._board.uid)

    def _add_order_of_equal_teams(self) -> None:
        """All other ranks of teams follow from the players' rows."""
        for _, equal in groupby(teams_in_order(self._timed_teams.values()), key=attrgetter("score")):
            self._digest.add((TEAMS, behind, team.name, 0, ()) for behind, team in enumerate(equal) if behind)
        self._timed_teams.clear()

    def _note(self, found: Iterable[Beyond]) -> None:
        self.beyond += islice(found, LISTED_SUMS - len(self.beyond))


def teams_in_order(teams: Iterable[SegmentTally]) -> list[SegmentTally]:
    return sorted(
        (team for team in teams if team.total), key=lambda team: (-team.score, team.reached, team.name)
    )


def _is_beyond(rows: list[WindowRow]) -> bool:
    values = chain(map(attrgetter("score"), rows), chain.from_iterable(map(attrgetter("tiebreaks"), rows)))
    return out_of_range(*values)
