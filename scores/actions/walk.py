"""The walk over a whole partition that rebuilds it, or with `write` off verifies it."""

from collections.abc import Callable, Iterator

from django.db.models import Max

from leaderboard_site.stores import bulk
from players.models import Player
from scores.actions.checkpoints import fenced
from scores.actions.persist import catch_up
from scores.actions.repair import chunk_size, reconcile
from scores.live import repairs
from scores.live.repairs import BANS, Difference
from scores.queries import truth
from scores.rules.boards import Partition

Progress = Callable[[float], None]
"""Is told what share of the work is done."""


def no_progress(share: float) -> None:
    pass


def over_ledger(partition: Partition, epoch: int, progress: Progress, *, write: bool) -> Iterator[Difference]:
    """Everyone who should be in Redis: banned players, and players with events in live windows."""
    size = chunk_size(partition)
    banned = Player.objects.filter(banned=True).values_list("user_id", flat=True)
    residents = [user_id for user_id in banned if partition.board.partition_of(user_id) == partition]
    for chunk in bulk.chunks(residents, size):
        yield from reconcile(partition, chunk, write=write)

    last_player = Player.objects.aggregate(last=Max("id"))["last"] or 1
    for players in truth.ranges(partition, size):
        catch_up([partition])  # the script replays the journal, which is best kept short
        with bulk.taking_turns(), fenced(partition, epoch=epoch) as fence:
            differences = repairs.apply(partition, fence, truth.of_range(partition, players), write=write)
        yield from differences
        progress(min(players[1] / last_player, 1))


def over_redis(partition: Partition, progress: Progress, *, write: bool) -> Iterator[Difference]:
    """Everyone who is in Redis and whom the walk over the ledger does not meet."""
    for step in repairs.sweep(partition, BANS, write=write):
        if step.user_ids:
            yield from reconcile(partition, step.user_ids, write=write)

    _, sizes = repairs.sizes(partition)
    seen, everyone = 0, sum(sizes.values()) or 1
    for ranking in sizes:
        for step in repairs.sweep(partition, ranking, write=write):
            if step.faults and not write:
                yield Difference(ranking, "", None, None)
            # Those who are only in the journal so far are cleared by the script.
            if strangers := truth.outside_ranges(partition, step.user_ids):
                yield from reconcile(partition, strangers, write=write)
            seen += len(step.user_ids)
            progress(min(seen / everyone, 1))
