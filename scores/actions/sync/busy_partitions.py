"""What each tick does for the partitions that are in use."""

import math
from collections.abc import Sequence
from contextlib import suppress

from scores.actions.sync.checkpoints import is_ledger_behind
from scores.actions.sync.persist import persist
from scores.actions.sync.repair import repair_marked_players
from scores.ledger import leader_checks
from scores.live import busy, state
from scores.models import RepairMark
from scores.queries.boards import partitions as queries
from scores.rules.api.refusals import BoardReplaced
from scores.rules.boards.board_rules import Partition
from stores.outages import skipped_in_outage


def catch_up(tags: Sequence[str], seconds: float = math.inf) -> None:
    """Persists, repairs, and takes the idle ones off the busy list. `seconds` are for each long one."""
    added_at, partitions = busy.read(), queries.tagged(tags)
    states = state.inspect_reachable(partitions)
    in_use = [partition for partition, live in states.items() if live.backlog or live.ready]
    try:
        skipped_in_outage(persist)(in_use, seconds, even_if_empty=True)
    finally:  # one partition's fault must not keep the others from their repairs
        marks = RepairMark.objects.filter(board_id__in={partition.board.id for partition in partitions})
        for partition in queries.marked(marks):
            if partition in states and states[partition].ready:
                _repair(partition, seconds)

    states = state.inspect_reachable(partitions)
    promises = state.durability_of(states)
    idle = [each for each, live in states.items() if live.is_ready_with(promises[each]) and not live.backlog]
    unfinished = {partition.tag for partition in set(partitions).difference(idle)}
    leader_checks.ask(partition.board for partition, live in states.items() if live.ready)
    busy.remove({tag: added_at[tag] for tag in tags if tag in added_at and tag not in unfinished})


@skipped_in_outage
def _repair(partition: Partition, seconds: float) -> None:
    with suppress(BoardReplaced):
        if not is_ledger_behind(partition):
            repair_marked_players(partition, seconds)
