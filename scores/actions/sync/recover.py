"""Brings partitions into service: new ones, and those that a restart or a loss of Redis has stopped."""

import logging
import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from django.db.models import Count

from players import profile_cache, profiles
from scores.actions.combining import combine
from scores.actions.sync import rebuild_scan
from scores.actions.sync.checkpoints import LedgerBehind, is_ledger_behind, locked, run_fenced, save
from scores.actions.sync.persist import GROUP_SIZE, persist, try_to_persist
from scores.actions.sync.repair import repair_marked_players
from scores.actions.sync.share_catalog import share_catalog
from scores.background import leases
from scores.ledger import damage, history, pruning
from scores.ledger.combining import pending
from scores.live import state
from scores.models import RepairMark, Window
from scores.queries.boards import partitions as queries
from scores.rules.api.refusals import BoardReplaced
from scores.rules.boards.board_rules import Partition
from scores.rules.progress import Progress, no_progress
from stores import bulk
from stores.outages import skipped_in_outage

logger = logging.getLogger(__name__)

FEW_MARKS = 2_000
"""A group serves no more than these, so that one long repair holds up no other partition."""
MARKED_IN_GROUP = 40


def needing_recovery(partitions: Sequence[Partition]) -> list[Partition]:
    """Those that are not ready, or whose Redis has been set up differently since they were made ready."""
    states = state.inspect_reachable(partitions)
    promises = state.durability_of(states)
    return [partition for partition, live in states.items() if not live.is_ready_with(promises[partition])]


def recover(partitions: Sequence[Partition], seconds: float = math.inf, wait_seconds: float = 0) -> None:
    """Rebuilds one only if Redis lacks something. It starts no more rebuilds once `seconds` have passed."""
    deadline = time.monotonic() + seconds
    for partition in resume(partitions):
        if _recover_if_possible(partition, wait_seconds) and time.monotonic() > deadline:
            return


def resume(partitions: Sequence[Partition]) -> list[Partition]:
    """Makes ready, many at a time, those that need no rebuild and few repairs. Returns the others."""
    ready: set[Partition] = set()
    for group in _groups(partitions):
        _resume_group(group, ready)
    return [partition for partition in partitions if partition not in ready]


def recover_under_lease(partition: Partition, progress: Progress = no_progress) -> bool:
    """Whether it had to be built from nothing."""
    # This takes a Redis that is behind out of service, and saves its journal.
    persist([partition], even_if_empty=True)
    _prepare_shared_keys()
    (live,) = state.inspect([partition])
    if live.damage:
        logger.error("Redis holds a damaged key of %s: %s", partition, live.damage)
        state.clear_damage(partition)
    epoch = live.epoch if live.built else _build_from_nothing(partition, live.epoch, progress)
    _make_ready({partition: epoch}, take_writes=live.takes_writes)
    return not live.built


def free_published_windows(partition: Partition) -> None:
    published = Window.objects.filter(board_id=partition.board.id, version__gt=0)
    for window_ids in bulk.chunks(published.values_list("key", flat=True), 2_000):
        by_board = {partition.board.id: window_ids}
        freed = run_fenced({partition: None}, partial(state.free_windows, window_ids=by_board))
        state.free_open_rankings(freed, by_board)


@skipped_in_outage
def _recover_if_possible(partition: Partition, wait_seconds: float) -> None:
    with suppress(BoardReplaced), leases.hold(leases.of_rebuild(partition), wait_seconds=wait_seconds):
        if needing_recovery([partition]):
            recover_under_lease(partition)


def _groups(partitions: Sequence[Partition]) -> Iterator[list[Partition]]:
    for chunk in bulk.chunks(partitions, GROUP_SIZE):
        rows = RepairMark.objects.filter(board_id__in={partition.board.id for partition in chunk})
        marks = dict(rows.values_list("board_id").annotate(Count("pk")))
        if unmarked := [partition for partition in chunk if partition.board.id not in marks]:
            yield unmarked
        marked = (partition for partition in chunk if 0 < marks.get(partition.board.id, 0) <= FEW_MARKS)
        yield from bulk.chunks(marked, MARKED_IN_GROUP)


@skipped_in_outage
def _resume_group(partitions: Sequence[Partition], ready: set[Partition]) -> None:
    with suppress(BoardReplaced), leases.hold_any(list(map(leases.of_rebuild, partitions))) as held:
        mine = [partition for partition in partitions if leases.of_rebuild(partition) in held.names]
        slow = try_to_persist(mine).unfinished
        _prepare_shared_keys()
        states = state.inspect_reachable([partition for partition in mine if partition not in slow])
        absent = [partition for partition, live in states.items() if not (live.epoch or live.damage)]
        with_events = Window.objects.filter(board_id__in={partition.board.id for partition in absent})
        used = pending.with_recounts(partition.board for partition in absent)
        used |= set(with_events.values_list("board_id", flat=True).distinct())
        epochs = {partition: live.epoch for partition, live in states.items() if live.built}
        if unused := [partition for partition in absent if partition.board.id not in used]:
            epochs |= _begin_epochs(dict.fromkeys(unused, 0))
        if epochs:
            ready |= _make_ready(epochs, take_writes=all(live.takes_writes for live in states.values()))


def _prepare_shared_keys() -> None:
    """Before events arrive again: they need the bans, and bring new names."""
    skipped_in_outage(share_catalog)()
    skipped_in_outage(profile_cache.discard_if_stale)()


def _make_ready(epochs: Mapping[Partition, int], *, take_writes: bool) -> set[Partition]:
    """Writes are queued until the first round ends, so reads wait for one more round of marks."""
    promises, board_pks = state.durability_of(epochs), {partition.board.id for partition in epochs}
    for is_last in (True,) if take_writes else (False, True):
        states = state.inspect_reachable(list(epochs)) if is_last else {}
        settled = {partition: live.settling for partition, live in states.items()}
        for partition in queries.marked(RepairMark.objects.filter(board_id__in=board_pks)):
            if partition in epochs and not is_ledger_behind(partition):
                repair_marked_players(partition)
        profiles.refresh_stale()
        taken = run_fenced(
            epochs,
            lambda fences, settled=settled: state.mark_ready(  # type: ignore[misc]
                fences, promises, pruning.cutoffs(board_pks), settled
            ),
            overwrites=False,
        )
        epochs = {partition: epochs[partition] for partition in taken}
    return set(epochs)


def _begin_epochs(heads: Mapping[Partition, int]) -> dict[Partition, int]:
    """With empty rankings. A head is the greatest position in the board's ledger."""
    with locked(heads) as checkpoints:
        for checkpoint in checkpoints.values():
            checkpoint.epoch += 1
            checkpoint.ledger_behind = False
        save(checkpoints.values())
    starts = {
        partition: state.Start(checkpoint.epoch, checkpoint.position, checkpoint.token, heads[partition])
        for partition, checkpoint in checkpoints.items()
    }
    return {partition: starts[partition].epoch for partition in state.begin_rebuild(starts)}


def _build_from_nothing(partition: Partition, live_epoch: int, progress: Progress) -> int:
    if live_epoch and is_ledger_behind(partition):
        raise LedgerBehind(partition)
    damage.require_whole_totals([partition.board])
    combine.finish_recounts(partition.board)
    began = time.monotonic()
    head = history.newest_position(partition.board)
    if head:
        logger.warning("Redis lacks the live ranking of %s; rebuilding it from the ledger.", partition)
    epoch = _begin_epochs({partition: head})[partition]
    free_published_windows(partition)
    rebuild_scan.from_nothing(partition, epoch, progress)
    if head:
        logger.warning("Rebuilt %s in %.1f seconds.", partition, time.monotonic() - began)
    return epoch
