"""Brings combined boards up to date with the totals of their sources."""

import math
import random
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial

from scores.background import leases
from scores.ledger import damage, folding
from scores.ledger.amend import Amendment, amend
from scores.ledger.combining import check, pending, sources
from scores.models import Board
from scores.rules.api.refusals import BoardReplaced
from scores.rules.boards.board_rules import BoardRules
from scores.rules.progress import Progress
from stores import bulk, sql
from stores.errors import MustWait, Unavailable

ATTEMPTS = 50
MANY_PLAYERS = 2_000


def combine_due_boards(seconds: float = math.inf) -> None:
    """A step of each in turn. One that fails on a board's data sets that board aside."""
    deadline = time.monotonic() + seconds
    while due := pending.boards_due():
        random.shuffle(due)  # so that none is always left for the next turn
        stepped = [_try_step(board_pk) for board_pk in due if time.monotonic() < deadline]
        if not any(stepped):
            return


def compute_again(board: BoardRules) -> None:
    """Every total. The changes that come meanwhile are the worker's."""
    pending.start_over([board.id])
    finish_recounts(board)


def finish_recounts(board: BoardRules) -> None:
    """Before live rankings are built from its totals. A board without sources has none."""
    while pending.has_recounts(board):
        _step(board.id)


def fill(boards: Sequence[BoardRules], seconds: float) -> list[BoardRules]:
    """Computes new boards for so long. Returns those that are left for a worker to finish."""
    deadline, left = time.monotonic() + seconds, []
    for board in (each for each in boards if each.sources):
        while pending.has_recounts(board):
            with sql.long_timeout():
                if time.monotonic() >= deadline or not _try_step(board.id):
                    left.append(board)
                    break
    return left


def verify(board: BoardRules, progress: Progress) -> Iterator[check.Mismatch]:
    """On a snapshot in which the board has caught up, which holding up the worker's folding allows."""
    folding.fold_tail()
    for _ in range(ATTEMPTS):
        with ExitStack() as stack:
            with leases.hold(leases.OF_FOLDING, wait_seconds=math.inf):
                while board.id in pending.boards_with_work():
                    _step(board.id)
                snapshot = stack.enter_context(bulk.snapshot())
                is_behind = board.id in pending.boards_with_work(snapshot)
            if not is_behind:
                damage.require_whole_totals([board, *sources.boards_of(board).values()], snapshot)
                yield from check.mismatches(board, snapshot, progress)
                return
    raise MustWait(f"The sources of {board.slug} are changing too fast for it to be verified.")


def _try_step(board_pk: int) -> bool:
    try:
        _step(board_pk)
    except (BoardReplaced, Unavailable):  # if that is damage, it is a source's
        return False
    except Exception as fault:
        if not damage.is_damage(fault):
            raise
        damage.set_aside(Board.including_deleted.get(pk=board_pk), fault)
        return False
    return True


def _step(board_pk: int) -> None:
    amend(partial(_edit, board_pk), actor="service")


def _edit(board_pk: int, amendment: Amendment) -> None:
    if not (board := damage.rules_of([board_pk]).get(board_pk)):
        raise BoardReplaced
    damage.require_stored_under(board)
    amendment.combine(board)
    if sum(map(len, amendment.to_repair.values())) > MANY_PLAYERS:
        amendment.to_repair.clear()  # the other worker serves their marks, beside the next step
