"""How far behind each kind of background work is. /metrics, the alerts and the Overview all list these."""

from collections.abc import Callable
from typing import NamedTuple

from django.db.models import Min

from scores.ledger import folding, leader_checks, pruning, seat_requests
from scores.ledger.combining import pending, sources
from scores.models import Job, RepairMark, Window
from scores.queries.boards import partitions
from scores.rules.windows import publish_timing
from scores.rules.windows.times import HOUR, MINUTE, SECOND, Micros, to_micros
from stores import clock, sql
from stores.outages import none_in_outage

OVERDUE_AFTER = 15 * SECOND
MOST_OVERDUE = 1_000


class Work(NamedTuple):
    waiting_since: Callable[[], Micros | None]
    """When the oldest piece of it that is left became due."""
    late_after: Micros


def overdue_windows() -> dict[Window, Micros]:
    """Each with the time since which it has been due for a version."""
    since = clock.now() - OVERDUE_AFTER
    late = Window.objects.filter(~sources.awaits_a_source(), due_at__lte=since, changed_since__lte=since)
    due = list(late[:MOST_OVERDUE])
    boards = partitions.boards_with_ids(window.board_id for window in due)
    return {
        window: max(window.changed_since, window.due_at, min(board.closes_at(window.span), since))
        for window in due
        if (board := boards.get(window.board_id))
        and publish_timing.is_due(board, window, since, wait_for_quiet=False)
    }


def _oldest_mark() -> Micros | None:
    return RepairMark.objects.order_by("pk").values_list("marked_at", flat=True).first()


def _oldest_job() -> Micros | None:
    started = Job.objects.filter(state__in=Job.UNDER_WAY).aggregate(first=Min("created_at"))["first"]
    return started and to_micros(started)


WORK = {
    "folding": Work(folding.waiting_since, 5 * MINUTE),
    "combining": Work(pending.waiting_since, 5 * MINUTE),
    "repairing": Work(_oldest_mark, 15 * MINUTE),
    "seating": Work(seat_requests.waiting_since, 5 * MINUTE),
    "announcing": Work(leader_checks.waiting_since, 15 * MINUTE),
    "publishing": Work(lambda: min(overdue_windows().values(), default=None), 15 * MINUTE),
    "pruning": Work(pruning.waiting_since, 12 * HOUR),
    "jobs": Work(_oldest_job, 3 * HOUR),
}


@none_in_outage
def ages() -> dict[str, Micros]:
    with sql.short_timeout():
        now = clock.now()
        return {name: max(now - (work.waiting_since() or now), 0) for name, work in WORK.items()}
