"""Fills an empty partition of a plain board from its totals, faster than repairs would.

It leaves out the tail: the rebuild has just folded, and each event since has a repair mark.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from operator import itemgetter

from msgspec.structs import replace

from scores.actions.sync.checkpoints import fenced
from scores.actions.sync.repair import MOST_PLAYERS
from scores.ledger import player_scores
from scores.ledger.player_scores import LAST_PLAYER, Keys, PlayerRange
from scores.live import repairs
from scores.rules.boards.board_rules import BoardRules, Partition
from scores.rules.scoring.numbers import out_of_range
from scores.rules.scoring.score import clamp
from stores import bulk

RANGES_PER_RUN = 64
"""Redis adds to a huge set twice as fast when the rows arrive in long sorted runs."""
RANGES_PER_STEP = 2
"""Each step costs a commit, and its script holds Redis for up to 15 milliseconds a range."""


def suits(board: BoardRules) -> bool:
    return not (board.keeps_details or board.segments or board.teams or board.ties == "dense")


def load(
    partition: Partition, epoch: int, ranges: Iterator[PlayerRange], reached: Callable[[PlayerRange], None]
) -> list[PlayerRange]:
    """While Redis takes one run, the next is read. Returns the ranges that still need a repair.

    Those are the last, which is all that a small board has, and any that were on their way while someone
    else repaired a player, since what was read may be older than that repair.
    """
    players, left, next_fence = next(ranges), list[PlayerRange](), None
    reading, sending = list[PlayerRange](), list[PlayerRange]()
    rows: Keys = defaultdict(list)
    scripts: list[Keys] = []
    with ThreadPoolExecutor(1) as redis_thread:
        while (has_more := players.last < LAST_PLAYER) or reading or scripts:
            if not scripts and (len(reading) >= RANGES_PER_RUN or not has_more):
                scripts, sending = _sort_into_scripts(rows), reading
                rows, reading = defaultdict(list), []
            with bulk.letting_others_write(), fenced(partition, epoch=epoch) as fence:
                if fence != next_fence:
                    left += sending * bool(scripts) + reading
                    rows, reading, scripts = defaultdict(list), [], []
                next_fence = replace(fence, token=fence.token + 1)
                script = redis_thread.submit(repairs.load, partition, fence, scripts.pop() if scripts else {})
                enough = min(len(reading) + RANGES_PER_STEP, RANGES_PER_RUN)
                while players.last < LAST_PLAYER and len(reading) < enough:
                    for ranking, share in player_scores.keys_of_totals(partition, players).items():
                        rows[ranking] += share
                    reading.append(players)
                    players = next(ranges)
                script.result()
            reached(players)
    return [*left, players]


def _sort_into_scripts(rows: Keys) -> list[Keys]:
    parts, size = [], RANGES_PER_STEP * MOST_PLAYERS
    for ranking, share in rows.items():
        share.sort(key=itemgetter(0))
        for part in bulk.chunks(share, size):
            if out_of_range(part[0][0], part[-1][0]):
                part[:] = [(clamp(key), user_id) for key, user_id in part]
            parts.append(((ranking, part), len(part)))
    return [dict(chunk) for chunk in bulk.chunks_by_weight(parts, size)]
