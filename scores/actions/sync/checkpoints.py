"""A partition's lock, and the comparison of what Redis and SQL each remember of it."""

import math
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import Enum, auto

from django.db import connection, transaction

from scores.ledger import leader_checks
from scores.live import journal
from scores.live.scripts import NotReady
from scores.live.state import Fence, State
from scores.models import Checkpoint
from scores.rules.api.refusals import BoardReplaced
from scores.rules.boards.board_rules import Partition
from stores import bulk
from stores.errors import Damaged

POLL_SECONDS = 0.0004
"""MySQL cannot limit the wait for a lock to less than a second, so a shorter wait asks again and again."""
_COLUMNS = ("tag", "board_id", "epoch", "position", "token", "ledger_behind")


class Agreement(Enum):
    IN_STEP = auto()
    REDIS_BEHIND = auto()
    LEDGER_BEHIND = auto()


class LedgerBehind(Damaged):
    def __init__(self, partition: Partition) -> None:
        slug = partition.board.slug
        super().__init__(
            f"The ledger of {slug} is older than its live ranking, as after restoring a backup. Redis may"
            " hold the only copy of some scores, so nothing is repaired or published. To save them to a file"
            " and go on, run: finish_restore"
        )


def compare(live: State, checkpoint: Checkpoint) -> Agreement:
    """`live` must have been inspected at the checkpoint's position, under its lock."""
    if not live.epoch or live.epoch < checkpoint.epoch:
        return Agreement.REDIS_BEHIND
    if (
        live.epoch > checkpoint.epoch
        or live.persisted > checkpoint.position
        or live.confirmed > checkpoint.token
    ):
        return Agreement.LEDGER_BEHIND
    # A journal is trimmed after the commit, so it may still hold the last event persisted.
    if live.token < checkpoint.token or (live.persisted < checkpoint.position and not live.holds_checkpoint):
        return Agreement.REDIS_BEHIND
    return Agreement.REDIS_BEHIND if live.is_outdated else Agreement.IN_STEP


def is_ledger_behind(partition: Partition) -> bool:
    return Checkpoint.objects.filter(tag=partition.tag, ledger_behind=True).exists()


def require_whole_ledger(partitions: Iterable[Partition]) -> None:
    tagged = {partition.tag: partition for partition in partitions}
    query = "SELECT tag FROM scores_checkpoint WHERE ledger_behind AND tag IN ({})"
    for (tag,) in list(bulk.select_in(query, tagged)):
        raise LedgerBehind(tagged[tag])


@contextmanager
def locked(
    partitions: Collection[Partition], *, wait_seconds: float = math.inf
) -> Iterator[dict[Partition, Checkpoint]]:
    """Leaves out those that are gone, and those that somebody holds. Only a lone one is waited for."""
    tagged = {partition.tag: partition for partition in partitions}
    deadline = time.monotonic() + wait_seconds if len(tagged) == 1 else 0
    waits_in_sql = deadline == math.inf
    with transaction.atomic(durable=True):
        lock = "" if connection.vendor == "sqlite" else " FOR UPDATE" + " SKIP LOCKED" * (not waits_in_sql)
        query = f"SELECT {', '.join(_COLUMNS)} FROM scores_checkpoint WHERE tag IN ({{}}){lock}"
        while not (rows := list(bulk.select_in(query, tagged))) and time.monotonic() < deadline:
            if waits_in_sql:
                raise BoardReplaced
            time.sleep(POLL_SECONDS)
        yield {tagged[row[0]]: Checkpoint.from_db(None, _COLUMNS, row) for row in rows}


def is_any_locked(partitions: Collection[Partition]) -> bool:
    with locked(partitions, wait_seconds=0) as free:
        return Checkpoint.objects.filter(
            tag__in=[each.tag for each in partitions if each not in free]
        ).exists()


def save(checkpoints: Iterable[Checkpoint]) -> None:
    """Under their locks."""
    rows = [tuple([getattr(checkpoint, name) for name in _COLUMNS]) for checkpoint in checkpoints]
    bulk.upsert(
        Checkpoint, _COLUMNS, rows, ", ".join(f"{name} = {{{name}}}" for name in _COLUMNS[2:]), later=True
    )


def lock_all(partitions: list[Partition]) -> None:
    """Holds off persist and repair until the caller's transaction ends."""
    tags = [partition.tag for partition in partitions]
    list(Checkpoint.objects.select_for_update().filter(tag__in=tags).order_by("tag"))


@contextmanager
def fenced(partition: Partition, *, epoch: int | None = None) -> Iterator[Fence]:
    """For a block that reads the ledger and then changes Redis. A rebuild names its `epoch`."""
    with all_fenced({partition: epoch}) as fences:
        yield fences[partition]


def run_fenced(
    epochs: Mapping[Partition, int | None],
    script: Callable[[Mapping[Partition, Fence]], Collection[Partition]],
    *,
    overwrites: bool = True,
) -> set[Partition]:
    """As `fenced`, for many. Like the script, it returns those that Redis took, and raises if none was."""
    with all_fenced(epochs, overwrites=overwrites) as fences:
        for refused in fences.keys() - script(fences):
            del fences[refused]
    return set(fences)


@contextmanager
def all_fenced(
    epochs: Mapping[Partition, int | None], *, overwrites: bool = True
) -> Iterator[dict[Partition, Fence]]:
    """Leaves out those that are locked or out of step, and raises if all are."""
    with locked(epochs) as checkpoints:
        pages = journal.read({partition: found.position for partition, found in checkpoints.items()}, limit=0)
        fences, obstacle = {}, None
        for partition, (live, _) in pages.items():
            checkpoint = checkpoints[partition]
            if overwrites and checkpoint.ledger_behind:
                obstacle = LedgerBehind(partition)
            elif compare(live, checkpoint) is Agreement.IN_STEP and epochs[partition] in (None, live.epoch):
                fences[partition] = Fence(live.run_id, live.epoch, live.token, checkpoint.position)
        if epochs and not fences:
            raise obstacle or NotReady(next(iter(epochs)))
        yield fences
        # From here on, a Redis restored to before this change is seen to be behind.
        for partition, fence in fences.items():
            checkpoints[partition].token = fence.token + 1
        save(checkpoints[partition] for partition in fences)
        leader_checks.ask(partition.board for partition in fences)
    journal.trim(
        {
            partition: (pages[partition].live, fence.position, fence.token + 1)
            for partition, fence in fences.items()
        }
    )
