"""Reads of a window's live ranking of teams."""

from collections.abc import Sequence
from typing import Any

from scores.live import read_replies, scripts
from scores.live.ranking import LiveRanking
from scores.rules.boards.board_rules import Partition, RankingId
from scores.rules.boards.segments import TEAMS
from scores.rules.scoring.rankings import RankedRows, Row, TeamRow


class LiveTeams:
    def __init__(self, ranking: RankingId) -> None:
        self.board = ranking.board.team_rules
        self._ranking = LiveRanking(RankingId(self.board, ranking.window, TEAMS))

    def page(self, limit: int, offset: int = 0, resume: list | None = None) -> RankedRows[TeamRow]:
        pivot = {"key": resume[0], "member": resume[1]} if resume else {"offset": offset}
        return self._slice(**pivot, before=0, count=limit)

    def around(self, team: str, reach: int) -> RankedRows[TeamRow]:
        return self._slice(user=team, before=reach, count=reach + 1)

    def lookup(self, teams: Sequence[str]) -> list[Row]:
        """Each with its team as the `user_id`."""
        return self._ranking.lookup(teams).rows

    def _slice(self, **args: Any) -> RankedRows[TeamRow]:
        (reply,) = self._ranking.ask(scripts.TEAM_SLICE, [(Partition(self.board, 0), args)])
        found, sizes = read_replies.decode_teams(reply)
        ranked = self._ranking.rank(found, None)
        pairs = zip(ranked.rows, sizes, strict=True)
        ranked.rows, ranked.named = (
            [TeamRow(row.rank, row.user_id, row.score, size) for row, size in pairs],
            True,
        )
        if sizes and found.start + len(sizes) < found.total:
            ranked.resume = [found.keys[-1], found.members[-1]]
        return ranked
