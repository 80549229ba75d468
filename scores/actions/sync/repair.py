"""Sets players' live entries to what the ledger says. Safe beside writes: see lua/write/repair.lua."""

import math
import time
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from django.db.models import Max

from scores.actions.sync.checkpoints import all_fenced
from scores.actions.sync.persist import persist, try_to_persist
from scores.ledger import duplicates, player_scores
from scores.live import repairs, state
from scores.live.repairs import Difference
from scores.models import RepairMark
from scores.rules.api.refusals import BoardReplaced
from scores.rules.boards.board_rules import Partition
from stores import bulk, sql
from stores.errors import Unavailable

MOST_PLAYERS = 3_900
"""In one script, which then holds Redis for some tens of milliseconds at most."""
MOST_VISITS = 100_000
"""The script visits each player in each ranking, and Redis serves nobody else meanwhile."""
MOST_MARKS = 10_000
FEW_PLAYERS = 20
"""So many fit in one script, however many rankings there are."""
GROUP_SIZE = 50
"""Partitions that are locked together. Their persisting waits meanwhile."""


class Mark(NamedTuple):
    user_id: str
    id: int
    digest: str | None


def chunk_size(partition: Partition, most: int = MOST_PLAYERS) -> int:
    (live,) = state.inspect([partition])
    if partition.board.has_open_segments:  # whose rows each take several commands
        most //= 8
    if partition.board.moves_players:  # one script sets a player's score in all their segments
        most //= 5
    return max(min(most, MOST_VISITS // max(live.rankings, 1)), FEW_PLAYERS)


def repair(partition: Partition, user_ids: Collection[str]) -> None:
    persist([partition], even_if_empty=True)
    for chunk in bulk.chunks(user_ids, chunk_size(partition, bulk.IN_LIST_SIZE)):
        with bulk.letting_others_write():
            repair_chunk(partition, chunk, write=True)


def repair_marked_players(partition: Partition, seconds: float = math.inf) -> None:
    """Every mark made before the call, unless `seconds` run out first."""
    deadline = time.monotonic() + seconds
    marks = RepairMark.objects.filter(board_id=partition.board.id, partition=partition.number)
    last = marks.aggregate(last=Max("id"))["last"] or 0
    earlier = marks.filter(id__lte=last).order_by("id")
    while oldest := earlier.values_list("id", flat=True).first():
        # InnoDB would pass the deleted ones again each time.
        earlier = marks.filter(id__range=(oldest, last)).order_by("id")
        persist([partition], even_if_empty=True)
        # It is read only under the lock, so that callers side by side do not repair the same players.
        first = earlier.values_list("user_id", flat=True)[: chunk_size(partition, 2 * bulk.IN_LIST_SIZE)]
        with bulk.letting_others_write():
            repair_chunk(partition, first, write=True)
        if time.monotonic() > deadline:
            return


def repair_each(wanted: Mapping[Partition, Collection[str]]) -> None:
    """As far as can be done now. Partitions with few players to repair share their transactions."""
    repaired = set[Partition]()
    for group in bulk.chunks([each for each in wanted if len(wanted[each]) <= FEW_PLAYERS], GROUP_SIZE):
        if len(group) > 1:
            with suppress(Unavailable), bulk.letting_others_write():
                left = set(try_to_persist(group).unfinished)
                chunks = {partition: wanted[partition] for partition in group if partition not in left}
                repaired.update(_repair_chunks(chunks, write=True))
    for partition in wanted.keys() - repaired:
        with suppress(Unavailable, BoardReplaced):
            repair(partition, wanted[partition])


def repair_chunk(partition: Partition, user_ids: Iterable[str], *, write: bool) -> list[Difference]:
    """One script's worth of players. Only writing serves their marks."""
    return _repair_chunks({partition: user_ids}, write=write)[partition]


@sql.retry_races
def _repair_chunks(
    wanted: Mapping[Partition, Iterable[str]], *, write: bool
) -> dict[Partition, list[Difference]]:
    with all_fenced(dict.fromkeys(wanted)) as fences:
        chunks = {partition: set(wanted[partition]) for partition in fences}
        # Read before the ledger, so that a change which this repair misses keeps its mark.
        marks = _marks(chunks, MOST_MARKS)
        differences = {}
        for partition, right in player_scores.of_users(chunks).items():
            right.first_uses = duplicates.find({mark.digest for mark in marks[partition] if mark.digest})
            right.head = max([right.head, *(first_use.position for first_use in right.first_uses.values())])
            differences[partition] = repairs.apply(partition, fences[partition], right, write=write)
        differences = unmarked(differences)
        served = (mark.id for found in marks.values() for mark in found if write)
        for listed in bulk.listed(served):
            bulk.execute_later(f"DELETE FROM scores_repairmark WHERE id IN ({listed})")
    return differences


def unmarked(differences: Mapping[Partition, list[Difference]]) -> dict[Partition, list[Difference]]:
    """Leaves out players who await repair. Under the fence's lock, their marks cannot have been served."""
    marks = _marks({partition: {each.user_id for each in found} for partition, found in differences.items()})
    marked = {(partition, mark.user_id) for partition, found in marks.items() for mark in found}
    return {
        partition: [each for each in found if (partition, each.user_id) not in marked]
        for partition, found in differences.items()
    }


def _marks(chunks: Mapping[Partition, Collection[str]], most: int = 2**62) -> dict[Partition, list[Mark]]:
    places = {(each.board.id, each.number, user_id): each for each in chunks for user_id in chunks[each]}
    boards = ", ".join({str(partition.board.id) for partition in chunks})
    query = (
        "SELECT board_id, `partition`, user_id, id, digest FROM scores_repairmark"
        f" WHERE board_id + 0 IN ({boards}) AND user_id IN ({{}}) LIMIT {most}"
    )
    marks: dict[Partition, list[Mark]] = {partition: [] for partition in chunks}
    for row in bulk.select_in(query, set().union(*chunks.values())):
        if partition := places.get(row[:3]):
            marks[partition].append(Mark(*row[2:]))
    return marks
