"""Makes a board's totals agree with its events again, and so brings back a board that was set aside."""

import time
from contextlib import suppress
from functools import partial
from itertools import groupby
from operator import attrgetter

from django.db.models import QuerySet

from scores.actions.combining import combine
from scores.actions.sync.share_catalog import share_mended
from scores.background import leases
from scores.ledger import damage, folding, recount
from scores.ledger.amend import Amendment, amend
from scores.models import Board, DamagedBoard
from scores.rules.boards.board_rules import BoardRules
from scores.rules.progress import Progress, no_progress
from scores.rules.windows.times import SECOND
from stores import bulk, clock

LEAST_REST_SECONDS, REST_FACTOR = 5, 10
"""After a try that failed, since one may read all of the board's events."""


def mend_totals(board: BoardRules, progress: Progress = no_progress) -> None:
    folding.fold_tail()  # so that no step which met the damage is still to come
    known = DamagedBoard.objects.filter(board=board.id).values_list("faults", flat=True).first()
    if board.sources:
        combine.compute_again(board)
    else:
        wrong = (pk for pk, _ in groupby(map(attrgetter("player_pk"), recount.check(board, progress))))
        for player_pks in bulk.chunks(wrong, bulk.IN_LIST_SIZE):
            amend(partial(_count_again, board, set(player_pks)), actor="service")
    if known:
        folding.make_up_for_damage(board)
        share_mended(board.id)
        damage.bring_back(board, known)


def boards_due() -> QuerySet:
    return DamagedBoard.objects.filter(retry_at__lte=clock.now(), board__deleted_at=None).values_list("board")


def try_to_bring_back(board_pk: int) -> None:
    """It succeeds once somebody has put the stored data right."""
    with suppress(Board.DoesNotExist), leases.hold(f"mend:{board_pk}"):
        board, began = Board.objects.get(pk=board_pk), time.monotonic()
        try:
            mend_totals(board.rules)
        except Exception as fault:
            if not damage.is_damage(fault):
                raise
            damage.set_aside(board, fault)
        rest = max((time.monotonic() - began) * REST_FACTOR, LEAST_REST_SECONDS)
        DamagedBoard.objects.filter(board=board).update(retry_at=clock.now() + int(rest * SECOND))


def _count_again(board: BoardRules, player_pks: set[int], amendment: Amendment) -> None:
    with amendment.changing_events(board, player_pks):
        pass
