"""Gives a rebuilt board its memory of recent event ids back. Reads do not wait, and writes ask the ledger."""

from collections.abc import Iterator, Sequence

from scores.background import leases
from scores.ledger import duplicates
from scores.live import recent_ids, state
from scores.rules import limits
from scores.rules.boards.board_rules import BoardRules, Partition
from scores.rules.scoring.events import EventFingerprint
from stores import bulk, clock


def lacking(partitions: Sequence[Partition]) -> dict[Partition, int]:
    """The epoch of each one that is in service without its ids."""
    states = state.inspect_reachable(partitions).items()
    return {each: live.epoch for each, live in states if live.ready and live.now < live.lacks_ids_until}


def restore(board: BoardRules) -> None:
    with leases.hold(f"restore ids {board.id}"):
        if epochs := lacking(board.all_partitions()):
            numbers = {partition.number for partition in epochs}
            for chunk in bulk.chunks((each for each in _recent(board) if each[0][0] in numbers), 2_000):
                recent_ids.restore(board, dict(chunk))
            recent_ids.mark_restored(epochs)


def _recent(board: BoardRules) -> Iterator[tuple[recent_ids.Slot, EventFingerprint]]:
    for digest, number, first_use in duplicates.recent(board, clock.now() - limits.RECENT):
        yield (number, digest), first_use
        if board.partitions > 1:
            yield recent_ids.claim_slot(board, digest), first_use
