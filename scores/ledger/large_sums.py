"""Notes the windows in which a sum may be out of range, so that no other needs to be checked for that."""

from collections.abc import Mapping

from scores.models import LargeSums
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.segments import TEAMS
from scores.rules.limits import MAX_SCORE
from scores.rules.scoring.numbers import out_of_range
from scores.rules.scoring.score import Score
from stores import bulk

LARGE_FOR_A_TEAM = MAX_SCORE >> 20
"""It takes over a million members with less to pass the range. Publishing would still notice."""


def note(windows: Mapping[tuple[BoardRules, int], Mapping[tuple[int, int, str], Score]]) -> None:
    """With totals that are being written."""
    large = [
        (window_pk,)
        for (board, window_pk), totals in windows.items()
        if (board.scoring.adds or board.teams)
        and any(_is_large(segment, score) for (_, _, segment), score in totals.items())
    ]
    bulk.upsert(LargeSums, ("window_id",), sorted(large), "window_id = window_id")


def _is_large(segment: str, score: Score) -> bool:
    if abs(score.key) > (LARGE_FOR_A_TEAM if segment and segment.startswith(TEAMS) else MAX_SCORE):
        return True
    return bool(score.tiebreak_keys) and out_of_range(*score.tiebreak_keys)
