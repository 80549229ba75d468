"""Every board at a glance. Counts stop at a cap, so that none of them grows with the ledger."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from django.db.models import Count, F, QuerySet, Sum

from leaderboard_site.stores import bulk, clock
from leaderboard_site.stores.breaker import Unavailable
from scores.live import state
from scores.models import Activity, Event, SetAside, Window
from scores.queries import rankings
from scores.queries.per_board import for_each_board
from scores.rules.boards import BoardRules
from scores.rules.refusals import Refusal
from scores.rules.times import Micros
from scores.rules.windows import Span

COUNT_CAP = 1_000


class Summary(NamedTuple):
    board: BoardRules
    span: Span
    top: dict[str, Any] | None
    """The head of the current window. None, like the backlog, while Redis cannot say."""
    backlog: int | None
    changed_windows: int
    unverified: int
    set_aside: int


def changed_windows() -> QuerySet[Window]:
    # For `changed=True` Django writes a bare column, which SQLite does not look up in an index.
    return Window.objects.filter(changed__in=[True], version__gt=0, board__deleted_at=None)


def undismissed() -> QuerySet[SetAside]:
    return SetAside.objects.filter(dismissed_at=None, board__deleted_at=None)


def summaries(boards: Sequence[BoardRules]) -> list[Summary]:
    pks, now = [board.id for board in boards], clock.now()
    unverified = _count(
        f"scores_event {bulk.by_index('event_by_state')}", pks, f"state = {Event.State.UNVERIFIED}"
    )
    set_aside = _count("scores_setaside", pks, "dismissed_at IS NULL")
    changed = dict(changed_windows().values_list("board_id").annotate(Count("pk")))
    backlogs = _backlogs(boards)
    return [
        Summary(
            board,
            board.find_span("current", now),
            _top(board),
            backlogs.get(board.id),
            changed.get(board.id, 0),
            unverified[board.id],
            set_aside[board.id],
        )
        for board in boards
    ]


def activity(step: Micros, steps: int) -> list[tuple[Micros, int]]:
    """Events received in each of the last steps, oldest first."""
    first = (clock.now() // step - steps + 1) * step
    minutes = Activity.objects.filter(minute__gte=first)
    counts = dict(minutes.values_list(F("minute") - F("minute") % step).annotate(Sum("events")))
    return [(start, counts.get(start, 0)) for start in range(first, first + steps * step, step)]


def _top(board: BoardRules) -> dict[str, Any] | None:
    with suppress(Unavailable, Refusal):
        return rankings.page(rankings.Selection(board), limit=3)
    return None


def _backlogs(boards: Sequence[BoardRules]) -> dict[int, int]:
    partitions = [partition for board in boards for partition in board.all_partitions()]
    backlogs = Counter(_count("scores_repairmark", [board.id for board in boards], "TRUE"))
    with suppress(Unavailable):
        for partition, live in zip(partitions, state.inspect(partitions), strict=True):
            backlogs[partition.board.id] += live.backlog
        return backlogs
    return {}


def _count(table: str, board_pks: Collection[int], condition: str) -> dict[int, int]:
    capped = f"SELECT 1 AS one FROM {table} WHERE board_id = {{board}} AND {condition} LIMIT {COUNT_CAP}"
    return dict(for_each_board(f"SELECT {{board}} AS pk, COUNT(*) AS n FROM ({capped}) AS capped", board_pks))
