"""A partition's state in Redis, and the steps of its life: rebuilt, ready, not ready, dropped."""

import functools
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct, msgpack

from scores.live import busy, scripts
from scores.live.durability import Durability, assess
from scores.rules import limits
from scores.rules.boards.board_rules import BoardRules, Partition
from scores.rules.windows.times import Micros
from stores import bulk
from stores.errors import Unavailable
from stores.redis import Node, node_of


class State(Struct, frozen=True, kw_only=True):
    """`lua/lib/partition.lua` explains the stored fields."""

    run_id: str
    now: Micros
    ready_in: str | None = None
    settling: int = 0
    epoch: int = 0
    built: int = 0
    head: int = 0
    token: int = 0
    persisted: int = 0
    confirmed: int = 0
    trimmed_at: Micros = 0
    durable: int = 0
    limit: int = 0
    memory_limit: int = 0
    pruned_before: Micros = 0
    lacks_ids_until: Micros = 0
    damage: str | None = None
    journal_is_full: bool
    backlog: int
    oldest: int | None = None
    """The position of the oldest journal entry."""
    rankings: int
    holds_checkpoint: bool
    """Whether the journal has the entry at the position asked about."""
    rotation_due: bool
    is_outdated: bool
    """It has open segments as format 2 kept them, and needs a rebuild."""

    @property
    def takes_writes(self) -> bool:
        return self.ready_in == self.run_id

    @property
    def ready(self) -> bool:
        return self.takes_writes and not self.settling

    def is_ready_with(self, durability: Durability) -> bool:
        promised = (durability.journal_acknowledges, durability.journal_limit, durability.memory_limit)
        return self.ready and (self.durable, self.limit, self.memory_limit) == promised


class Fence(Struct):
    """What a change computed from the ledger relied on. Redis refuses the change if any of it has moved.

    Each script raises Redis's token, so a change that takes several raises this one between them.
    """

    run_id: str
    epoch: int
    token: int
    position: int


decode_state = msgpack.Decoder(State).decode


def inspect(partitions: Sequence[Partition]) -> list[State]:
    calls = [scripts.call(partition, after=0, limit=0) for partition in partitions]
    return [decode_state(reply[0]) for reply in scripts.INSPECT.run_all(calls)]


def inspect_reachable(partitions: Sequence[Partition]) -> dict[Partition, State]:
    """For work on many boards, which one board or one node of a cluster must not stop."""
    replies = scripts.INSPECT.try_all([scripts.call(partition, after=0, limit=0) for partition in partitions])
    return {
        partition: decode_state(reply[0])
        for partition, reply in zip(partitions, replies, strict=True)
        if not isinstance(reply, Unavailable)
    }


def not_ready(partitions: Sequence[Partition]) -> scripts.NotReady:
    """What to raise for these. They are then the next to be recovered."""
    busy.add(partitions)
    return scripts.NotReady(partitions[0])


def require_ready(partitions: Sequence[Partition]) -> None:
    states = zip(partitions, inspect(partitions), strict=True)
    if waiting := [partition for partition, live in states if not live.ready]:
        raise not_ready(waiting)


def node(partition: Partition) -> Node:
    return node_of(scripts.prefix(partition))


class Start(NamedTuple):
    """Of a rebuild from nothing: the checkpoint's numbers, and the ledger's greatest position."""

    epoch: int
    position: int
    token: int
    head: int


def begin_rebuild(starts: Mapping[Partition, Start]) -> list[Partition]:
    """Those that began."""
    recent = limits.RECENT + 2 * limits.CLOCK_SKEW
    questions = {
        partition: start._asdict() | {"lacks_ids_until": start.head + recent}
        for partition, start in starts.items()
    }
    return scripts.run_until_done(scripts.BEGIN_REBUILD, questions)


def mark_ready(
    fences: Mapping[Partition, Fence],
    promises: Mapping[Partition, Durability],
    pruned_before: Mapping[int, Micros],
    settled: Mapping[Partition, int],
) -> Collection[Partition]:
    """Those that Redis took. The reads of one that is not in `settled` go on waiting."""
    questions = {
        partition: {
            "fence": fence,
            "settled": settled.get(partition),
            "pruned_before": pruned_before.get(partition.board.id, 0),
            "durable": int(promises[partition].journal_acknowledges),
            "limit": promises[partition].journal_limit,
            "memory_limit": promises[partition].memory_limit,
        }
        for partition, fence in fences.items()
    }
    return scripts.run_each(scripts.MARK_READY, questions)


def durability_of(partitions: Collection[Partition]) -> dict[Partition, Durability]:
    """Each node is asked once."""
    of_node = functools.cache(assess)
    return {partition: of_node(node(partition)) for partition in partitions}


def refuse_events_before(board: BoardRules, time: Micros, *, may_lower: bool = False) -> None:
    scripts.REFUSE_EVENTS_BEFORE.run_all(
        [scripts.call(partition, time=time, may_lower=may_lower) for partition in board.all_partitions()]
    )


def hold_reads(partitions: Sequence[Partition]) -> None:
    scripts.HOLD_READS.try_all([scripts.call(partition) for partition in partitions])


def clear_damage(partition: Partition) -> None:
    """By a scan, since the list of its rankings may be the very key that is damaged."""
    home = node(partition)
    with home.guarded():
        keys = list(home.client.scan_iter(f"{scripts.prefix(partition)}*", count=10_000))
    for chunk in bulk.chunks(keys, 1_000):
        scripts.run(scripts.CLEAR_DAMAGE, partition, keys=[key.decode(errors="replace") for key in chunk])


def mark_not_ready(partition: Partition, *, only_if_unused: bool = False) -> bool:
    return bool(scripts.MARK_NOT_READY.run_all([scripts.call(partition, only_if_unused=only_if_unused)])[0])


def free_windows(
    fences: Mapping[Partition, Fence], window_ids: Mapping[int, Sequence[str]]
) -> Collection[Partition]:
    """The windows are by board. Returns the partitions that Redis took."""
    questions = {
        partition: {"fence": fence, "windows": window_ids[partition.board.id]}
        for partition, fence in fences.items()
    }
    return scripts.run_each(scripts.FREE_WINDOWS, questions)


def free_open_rankings(partitions: Collection[Partition], window_ids: Mapping[int, Sequence[str]]) -> None:
    """After `free_windows`."""
    for partition in partitions:
        if partition.board.has_open_segments:
            question = {"windows": window_ids[partition.board.id]}
            scripts.run_until_done(scripts.FREE_OPEN_RANKINGS, {partition: question})


def drop(board: BoardRules) -> None:
    for partition in board.all_partitions():
        try:
            scripts.run_until_done(scripts.DROP_PARTITION, {partition: {}})
        except Unavailable:
            clear_damage(partition)
            scripts.run_until_done(scripts.DROP_PARTITION, {partition: {}})
