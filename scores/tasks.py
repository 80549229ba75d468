"""Every Celery task. Each finds its work by looking at the stores, so none depends on a message arriving.

A task takes plain ids or tags, and may run late, twice, or beside itself.
"""

import math
from typing import Any

from celery import shared_task
from django.dispatch import receiver

from players import profile_cache, profiles
from players.models import StaleProfile
from scores.actions.combining import combine
from scores.actions.history import prune
from scores.actions.leagues import seating
from scores.actions.publishing import leaders, range_check, schedule
from scores.actions.setup import catalog_changes, purge
from scores.actions.submit import refused_events
from scores.actions.sync import mend_totals, recover, restore_ids, sweep
from scores.actions.sync.busy_partitions import catch_up
from scores.actions.sync.persist import GROUP_SIZE, persist
from scores.actions.sync.share_catalog import is_unshared
from scores.background import jobs, leases, registry, ticks
from scores.background.registry import Queue, once_if, periodic
from scores.ledger import folding, leader_checks, pruning, seat_requests
from scores.ledger.combining import pending
from scores.models import Activity, Board, DamagedBoard
from scores.queries import status
from scores.queries.boards import partitions
from scores.rules.boards.board_rules import Partition
from scores.rules.windows.times import DAY
from scores.webhooks import delivery, expiry
from stores import bulk, clock

TURN_SECONDS = 1
"""After this long a task gives up its thread, and the next tick continues it."""
COMBINING_SECONDS = 60
"""Each turn ends in a wait for the next tick, which a large recount can ill afford."""
PERSIST_SHARES = 4
ACTIVITY_KEPT = 8 * DAY


@shared_task
def tick(queue: Queue) -> None:
    """Beat sends each queue one at least every second."""
    registry.send_work(queue)


@receiver(ticks.beat_ticked)
def _after_tick(delivered: bool, **_: Any) -> None:
    status.record_heartbeat("beat")
    if not delivered:
        # No worker will hear of it, and a full Redis needs its journals persisted more than ever.
        registry.attempt(lambda: persist(partitions.busy_now(), TURN_SECONDS))


def _shares_of_partitions_in_use() -> list[list[str]]:
    """One for each thread of the worker, or more if that would make a transaction too large."""
    tags = partitions.tags_in_use()
    count = max(min(len(tags), PERSIST_SHARES), math.ceil(len(tags) / GROUP_SIZE))
    return [sorted(tags)[first::count] for first in range(count)]


def _stopped_partitions_in_use() -> list[Partition]:
    """Without those of boards that are set aside, which may stay stopped for long."""
    stopped = recover.needing_recovery(partitions.tagged(partitions.tags_in_use()))
    set_aside = set(DamagedBoard.objects.values_list("board", flat=True)) if stopped else ()
    return [partition for partition in stopped if partition.board.id not in set_aside]


@periodic("persist", once_if(is_unshared))
def share_catalog() -> None:
    catalog_changes.share()


@periodic("persist", _shares_of_partitions_in_use)
def persist_partitions(*tags: str) -> None:
    catch_up(tags, TURN_SECONDS)


@periodic("jobs", once_if(_stopped_partitions_in_use))
def recover_partitions() -> None:
    recover.recover(_stopped_partitions_in_use(), TURN_SECONDS)


def _boards_in_use_without_ids() -> set[tuple[int]]:
    """Not while reads still wait for any other board's rebuild."""
    found = restore_ids.lacking(partitions.tagged(partitions.tags_in_use()))
    return {(each.board.id,) for each in found} if found and not _stopped_partitions_in_use() else set()


@periodic("jobs", _boards_in_use_without_ids)
def restore_recent_ids(board_pk: int) -> None:
    restore_ids.restore(partitions.board_with_id(board_pk))


@periodic("jobs", once_if(lambda: True))
def sweep_partitions() -> None:
    sweep.sweep(TURN_SECONDS)


@periodic("jobs", once_if(folding.waiting_since))
def fold_totals() -> None:
    with leases.hold(leases.OF_FOLDING):
        folding.fold_tail(TURN_SECONDS)
    if seat_requests.lines_that_can_move():
        seat_players.run()
    if pending.boards_with_work():
        combine_boards.run()


@periodic("jobs", once_if(pending.boards_due))
def combine_boards() -> None:
    with leases.hold("combine boards"):
        combine.combine_due_boards(COMBINING_SECONDS)


@periodic("jobs", mend_totals.boards_due)
def mend_damaged_board(board_pk: int) -> None:
    mend_totals.try_to_bring_back(board_pk)


@periodic("jobs", once_if(seat_requests.lines_that_can_move))
def seat_players() -> None:
    with leases.hold("seat players"):
        seating.seat_waiting_players(TURN_SECONDS)


@periodic("jobs", lambda: pruning.due().values_list("board"))
def prune_board(board_pk: int) -> None:
    prune.apply_retention(partitions.board_with_id(board_pk), TURN_SECONDS)


@periodic("jobs", once_if(lambda: range_check.due().exists()))
def check_large_sums() -> None:
    with leases.hold("check large sums"):
        range_check.check_due_windows(TURN_SECONDS)


@periodic("jobs", once_if(lambda: schedule.to_look_at().exists()))
def publish_due_windows() -> None:
    schedule.publish_due_windows(seconds=TURN_SECONDS)


@periodic(
    "jobs", lambda: Board.including_deleted.filter(deleted_at__isnull=False).order_by().values_list("pk")
)
def purge_deleted_board(board_pk: int) -> None:
    purge.purge_board(board_pk)


@periodic("jobs", once_if(lambda: StaleProfile.objects.exists()))
def refresh_changed_profiles() -> None:
    with leases.hold("refresh profiles"):
        profiles.refresh_stale()


@periodic("jobs", once_if(profile_cache.discard_if_stale))
def load_profiles() -> None:
    # Rankings come first after a loss: reads wait for them, while SQL can stand in for the names.
    if not (sweep.is_urgent() or _stopped_partitions_in_use()) and (
        stamps := profile_cache.discard_if_stale()
    ):
        with leases.hold("load profiles"):
            persist(partitions.busy_now())  # names that were discarded may be only in a journal
            profiles.load_cache()
            profile_cache.declare_complete(stamps)


@periodic("jobs", lambda: [(job_pk,) for job_pk in jobs.due()])
def run_job(job_pk: int) -> None:
    jobs.run_job(job_pk)


@periodic("jobs", once_if(lambda: jobs.stale().exists()))
def delete_old_jobs() -> None:
    jobs.stale().delete()


@periodic(
    "jobs", once_if(lambda: Activity.objects.filter(minute__lt=clock.now() - ACTIVITY_KEPT - DAY).exists())
)
def delete_old_activity() -> None:
    Activity.objects.filter(minute__lt=clock.now() - ACTIVITY_KEPT).delete()


@periodic("jobs", once_if(lambda: refused_events.expired().exists()))
def delete_old_refused_events() -> None:
    bulk.delete_in_chunks(refused_events.expired())


@periodic("jobs", once_if(leader_checks.waiting_since))
def announce_leaders() -> None:
    with leases.hold("announce leaders") as lease:
        leaders.announce(lease)


@periodic("jobs", once_if(delivery.has_work))
def deliver_webhooks() -> None:
    delivery.start_work()


@periodic("jobs", once_if(expiry.has_expired_changes))
def delete_old_changes() -> None:
    expiry.delete_expired_changes()
