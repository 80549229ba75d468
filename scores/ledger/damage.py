"""Sets a board aside when its stored data cannot be used, so that the fault stops no other board."""

import logging
from collections.abc import Collection, Iterable, Iterator

from django.db.models import F

from scores.models import Board, DamagedBoard
from scores.rules.boards.board_rules import BoardRules
from stores import bulk, clock, sql
from stores.bulk import Source
from stores.errors import Damaged, Rebuilding, Unavailable

logger = logging.getLogger(__name__)


def is_damage(fault: Exception) -> bool:
    """As against an obstacle that passes by itself, or a race that is lost."""
    return isinstance(fault, Damaged) or not (
        isinstance(fault, Unavailable) or sql.is_outage(fault) or sql.lost_a_race(fault)
    )


def set_aside(board: Board, fault: Exception) -> None:
    """Its totals are not trusted from now on, until they have been counted again."""
    cause = str(fault) if isinstance(fault, Damaged) else f"Its events cannot be added up: {fault!a}"
    if not DamagedBoard.objects.filter(board=board).update(cause=cause, faults=F("faults") + 1):
        row = (board.pk, cause, clock.now())
        bulk.upsert(DamagedBoard, ("board_id", "cause", "since"), [row], "faults = faults + 1")
        traceback = None if isinstance(fault, Damaged) else fault
        logger.error("Board %s is set aside until it is mended. %s", board.slug, cause, exc_info=traceback)


def bring_back(board: BoardRules, faults: int) -> None:
    """After its totals were counted again, unless it has had more `faults` since that began."""
    if DamagedBoard.objects.filter(board=board.id, faults=faults).delete()[0]:
        logger.warning("Board %s is mended.", board.slug)


def with_valid_rules(boards: Iterable[Board]) -> Iterator[Board]:
    """It sets the others aside."""
    for board in boards:
        try:
            _ = board.rules
        except Damaged as fault:
            set_aside(board, fault)
        else:
            yield board


def rules_of(board_pks: Iterable[int]) -> dict[int, BoardRules]:
    """Of those that exist and are valid."""
    return {board.pk: board.rules for board in with_valid_rules(Board.objects.in_bulk(board_pks).values())}


def require_valid(board_pks: Collection[int]) -> None:
    """Raises Damaged for any of these boards whose settings are."""
    for board in Board.objects.in_bulk(board_pks).values():
        _ = board.rules


def require_whole_totals(boards: Collection[BoardRules], source: Source = None) -> None:
    """After reading how far folding has come, since a step sets a board aside as it passes its events by."""
    for board, cause in _causes(boards, source).items():
        if cause is not None:
            raise Damaged(f"Board {board.slug} is set aside until it is mended. {cause}")


def require_stored_under(board: BoardRules, source: Source = None) -> None:
    """That all the board's events and totals are in the terms of these rules, which a replay changes."""
    _causes([board], source)


def is_set_aside(board: BoardRules) -> bool:
    """It raises as `require_stored_under` does."""
    return _causes([board], None).get(board) is not None


def _causes(boards: Collection[BoardRules], source: Source) -> dict[BoardRules, str | None]:
    query = (
        "SELECT b.id, b.revision, r.board_id, d.cause FROM scores_board b"
        " LEFT JOIN scores_replay r ON r.board_id = b.id"
        " LEFT JOIN scores_damagedboard d ON d.board_id = b.id WHERE b.id IN ({})"
    )
    by_pk, causes = {board.id: board for board in boards}, {}
    for pk, revision, replay, cause in list(bulk.select_in(query, by_pk, source=source)):
        if replay or revision != by_pk[pk].revision:
            raise Rebuilding(f"Board {by_pk[pk].slug} is being replayed under new rules.")
        causes[by_pk[pk]] = cause
    return causes
