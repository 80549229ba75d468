"""What Redis is told at once: after an amendment, and when it is back after an outage."""

from contextlib import suppress
from typing import Any

from django.dispatch import receiver

from scores.actions.sync.persist import persist
from scores.actions.sync.repair import repair_each
from scores.actions.sync.share_catalog import share_catalog
from scores.ledger.amend import Amendment, amended
from scores.live import state
from scores.models import RepairMark
from scores.queries.boards import partitions
from scores.rules.boards.board_rules import Partition
from stores import sql
from stores.errors import Unavailable
from stores.outages import skipped_in_outage
from stores.redis import node_returning


@receiver(amended)
def show_at_once(amendment: Amendment, **_: Any) -> None:
    """Before the amendment's caller goes on. What cannot be done now, a worker does later."""
    if user_ids := amendment.on_every_board:
        with suppress(Unavailable):
            share_catalog()
        with suppress(Unavailable):
            persist(partitions.busy_for(*user_ids))  # which marks them on any board that is new to them
        marks = RepairMark.objects.filter(user_id__in=user_ids).values_list("board", "partition", "user_id")
        boards = partitions.boards_with_ids(board_pk for board_pk, _, _ in marks)
        for board_pk, number, user_id in marks:
            if board_pk in boards:
                amendment.to_repair[Partition(boards[board_pk], number)].add(user_id)
    repair_each(amendment.to_repair)


@receiver(node_returning)
@skipped_in_outage
def hold_reads_that_would_miss_changes(**_: Any) -> None:
    """A Redis that only hung still counts as in step, though events were queued in SQL meanwhile."""
    with sql.short_timeout():
        state.hold_reads(partitions.marked())
