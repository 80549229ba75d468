"""What one event did to its player's rank, in the main window of the whole board."""

from msgspec import Struct
from msgspec.structs import replace

from scores.actions.submit.results import Result
from scores.live.ranking import LiveRanking, WindowPublished
from scores.queries.ranks.rankings import add_names
from scores.rules.boards.board_rules import BoardRules, RankingId
from scores.rules.scoring.numbers import Number
from scores.rules.scoring.rankings import Row
from stores import lanes
from stores.errors import Unavailable


class RankChange(Struct, gc=False):
    score: Number | None = None
    rank: int | None = None
    previous_score: Number | None = None
    previous_rank: int | None = None
    overtaken: list[Row] = []


@lanes.on_thread_if_need_be
def rank_change(board: BoardRules, result: Result, overtaken: int = 0) -> RankChange:
    """`overtaken` is how many rows to list. What Redis cannot tell stays empty."""
    # Copies, since the other partitions are added to them, and this may be begun again.
    before, after = result.before and replace(result.before), result.after and replace(result.after)
    change = RankChange()
    try:
        if result.status == "duplicate":
            for row in _ranking(board, result).lookup([result.event.user_id]).rows:
                change.score, change.rank = row.score, row.rank
        if result.status != "accepted" or after is None:
            return change
        if board.partitions > 1:
            _ranking(board, result).add_other_partitions([after, before] if before else [after])
        change.score, change.rank = board.score_of_key(after.key), after.ahead + 1
        if before:
            change.previous_score, change.previous_rank = board.score_of_key(before.key), before.ahead + 1
        if before and overtaken:
            passed = _ranking(board, result).overtaken(before, after, overtaken)
            if not passed.named:
                add_names(passed.rows)
            change.overtaken = passed.rows
    except (WindowPublished, Unavailable):
        return RankChange()
    return change


def _ranking(board: BoardRules, result: Result) -> LiveRanking:
    return LiveRanking(RankingId(board, board.spans_at(result.occurred_at)[0].id))
