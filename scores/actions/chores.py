"""The units of background work. Each takes plain ids, and may run late, twice, or beside itself."""

import math

from leaderboard_site.stores import clock
from players import cache as profile_cache
from players import profiles
from scores.actions import leases
from scores.actions.checkpoints import is_ledger_behind
from scores.actions.persist import drain_all, persist
from scores.actions.rebuild import recover
from scores.actions.repair import serve_marks
from scores.actions.rotate import rotate
from scores.live import state
from scores.models import Activity
from scores.queries.catalog import board_with_id, newest
from scores.rules.boards import Partition
from scores.rules.times import DAY

TURN_SECONDS = 1
"""After this long a chore gives up its thread, and the next tick continues it."""
ACTIVITY_KEPT = 8 * DAY


def persist_partition(board_pk: int, number: int) -> None:
    partition = Partition(board_with_id(board_pk), number)
    persist(partition, TURN_SECONDS)
    (live,) = state.inspect([partition])
    if live.ready and not is_ledger_behind(partition):
        serve_marks(partition, TURN_SECONDS)


def recover_partition(board_pk: int, number: int) -> None:
    recover(Partition(board_with_id(board_pk), number))


def rotate_board(board_pk: int, wait_for_quiet: bool) -> None:
    rotate(
        board_with_id(board_pk), TURN_SECONDS if wait_for_quiet else math.inf, wait_for_quiet=wait_for_quiet
    )


def cache_profiles() -> None:
    with leases.hold("refresh profiles"):
        profiles.refresh_stale()
    # Rankings come first after a loss: reads wait for them, while SQL can stand in for the names.
    partitions = newest().partitions()
    if all(live.ready for live in state.inspect(partitions)) and (stamps := profile_cache.discard_if_stale()):
        with leases.hold("load profiles"):
            drain_all()  # names that were discarded may be only in a journal
            profiles.load_cache()
            profile_cache.declare_complete(stamps)


def prune_activity() -> None:
    Activity.objects.filter(minute__lt=clock.now() - ACTIVITY_KEPT).delete()
