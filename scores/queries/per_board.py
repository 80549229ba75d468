from collections.abc import Iterable, Sequence
from typing import Any

from leaderboard_site.stores import bulk

ARMS = 200
"""Boards in one query. SQLite limits the length of a UNION, and of a chain of ORs."""


def for_each_board(query: str, board_pks: Iterable[int], params: Sequence[Any] = ()) -> list[bulk.Row]:
    """The rows of a query with a LIMIT, asked of each `{board}` in one round trip.

    The indexes of the big tables start with the board, so one query over all boards would scan.
    """
    rows: list[bulk.Row] = []
    for chunk in bulk.chunks(board_pks, ARMS):
        arms = [f"SELECT * FROM ({query.format(board=int(pk))}) AS arm" for pk in chunk]
        rows += bulk.stream(" UNION ALL ".join(arms), [*params] * len(chunk))
    return rows
