"""Redis's memory of recent event ids.

An id's first use is kept in its player's partition. On a partitioned board it is also claimed in the one
that its own digest picks, where a second player's use of it is bound to meet the first.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec import msgpack

from scores.live import scripts
from scores.rules.boards.board_rules import BoardRules, Partition
from scores.rules.scoring.events import EventFingerprint, JournalEvent

_decode = msgpack.Decoder(list[EventFingerprint | bool]).decode

Slot = tuple[int, str]
"""A partition's number, and a field of its `seen` hashes."""


def recall(board: BoardRules, events: Sequence[JournalEvent]) -> list[EventFingerprint | None]:
    return _visit(board, [(board.partition_of(event.user_id).number, event.digest) for event in events])


def claim(board: BoardRules, events: Sequence[JournalEvent], *, asked: bool) -> list[EventFingerprint | None]:
    """Each id's earlier claim, if it has one. Just after a rebuild, the ledger must have been `asked`."""
    slots = [claim_slot(board, event.digest) for event in events]
    return _visit(board, slots, [EventFingerprint.of(event) for event in events], asked=asked)


def release(board: BoardRules, events: Sequence[JournalEvent]) -> None:
    _visit(board, [claim_slot(board, event.digest) for event in events], forget=True)


def restore(board: BoardRules, first_uses: dict[Slot, EventFingerprint]) -> None:
    _visit(board, list(first_uses), list(first_uses.values()))


def mark_restored(epochs: Mapping[Partition, int]) -> None:
    scripts.IDS_RESTORED.run_all(
        [scripts.call(partition, epoch=epoch) for partition, epoch in epochs.items()]
    )


def claim_slot(board: BoardRules, digest: str) -> Slot:
    return board.partition_of(digest).number, f"claim:{digest}"


def _visit(
    board: BoardRules,
    slots: Sequence[Slot],
    first_uses: Sequence[EventFingerprint] = (),
    forget: bool = False,
    asked: bool = True,
) -> list[EventFingerprint | None]:
    indexes = defaultdict(list)
    for index, (number, _) in enumerate(slots):
        indexes[number].append(index)
    calls = [
        scripts.call(
            Partition(board, number),
            digests=[slots[index][1] for index in share],
            first_uses=[first_uses[index] for index in share] if first_uses else None,
            forget=forget,
            asked=asked,
        )
        for number, share in indexes.items()
    ]
    found: list[EventFingerprint | None] = [None] * len(slots)
    for share, reply in zip(indexes.values(), scripts.RECENT_IDS.run_all(calls), strict=True):
        if reply == 0:
            raise scripts.NotReady(Partition(board, slots[share[0]][0]))
        for index, first_use in zip(share, _decode(reply) if reply else (), strict=False):
            found[index] = first_use if isinstance(first_use, EventFingerprint) else None
    return found
