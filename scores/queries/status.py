"""How the service is doing: its stores, its processes and each board."""

from collections import Counter
from collections.abc import Sequence
from heapq import nlargest
from typing import Literal, NamedTuple, get_args

from django.core.cache import cache
from django.db import connection
from django.db.models import Count

from scores.ledger import folding, pruning
from scores.ledger.combining import pending, sources
from scores.live import busy, state
from scores.models import Checkpoint, DamagedBoard, RepairMark, Replay, Window
from scores.queries import waits
from scores.queries.boards import catalog, partitions
from scores.queries.versions import out_of_range
from scores.rules.boards.board_rules import BoardRules
from scores.rules.windows.times import SECOND, Micros
from stores import clock, redis, sql
from stores.outages import none_in_outage, skipped_in_outage

Process = Literal["beat", "persist", "jobs"]
REPORTED = 50
"""So many boards are always reported, and so many more for each kind of trouble."""


class LiveStatus(NamedTuple):
    backlog_events: int
    backlog_age_seconds: float
    board_not_ready: bool


class LedgerStatus(NamedTuple):
    backlog_repairs: int
    windows_overdue: int
    windows_awaiting_review: int
    ledger_behind: bool
    windows_out_of_range: int


@none_in_outage
def backlog(board: BoardRules) -> int:
    """Events acknowledged and not yet in SQL, plus players who are to be repaired or combined."""
    with sql.for_a_reader():
        # In this order: persisting an event may add a mark, and must not hide both.
        boards = sources.boards_of(board) if board.sources else {board.id: board}
        states = state.inspect([partition for each in boards.values() for partition in each.all_partitions()])
        waiting = sum(found.backlog for found in states)
        if board.sources:
            waiting += folding.count_unfolded(boards)
            for table in (Replay, DamagedBoard):  # folding passes their events by
                waiting += table.objects.filter(board__in=[board.id, *boards]).count()
            waiting += pending.count(board)
            waiting += sum(not found.ready for found in state.inspect(board.all_partitions()))
        return waiting + RepairMark.objects.filter(board_id=board.id).values("user_id").distinct().count()


def pruned_before(board: BoardRules) -> Micros:
    """From SQL, or from Redis while that is away."""
    in_sql = _pruned_before_in_sql(board)
    return state.inspect(board.all_partitions()[:1])[0].pruned_before if in_sql is None else in_sql


@none_in_outage
def _pruned_before_in_sql(board: BoardRules) -> Micros:
    with sql.for_a_reader():
        return pruning.pruned_before(board)


def readiness() -> tuple[bool, dict[str, bool]]:
    """Whether writes can be taken, and which stores take them."""
    working = {"redis": redis.all_answer(), "sql": bool(_sql_takes_writes())}
    takes_writes = working["sql"] or (working["redis"] and _journals_take_writes())
    return bool(takes_writes) and not redis.missing_permission(), working


@none_in_outage
def _sql_takes_writes() -> bool:
    with sql.short_timeout():
        sql.check_writable(connection)
    return not sql.write_breaker.failed_lately  # a full disk may refuse only the writes that need room


@none_in_outage
def _journals_take_writes() -> bool:
    """Whether events can be acknowledged with no help from SQL."""
    sample = catalog.undamaged(catalog.all_slugs()[:REPORTED]).values()
    states = state.inspect([partition for board in sample for partition in board.all_partitions()])
    return all(live.takes_writes and live.durable and not live.journal_is_full for live in states)


@skipped_in_outage
def record_heartbeat(process: Process) -> None:
    with redis.guarded(cache.make_key(f"heartbeat:{process}")):
        cache.set(f"heartbeat:{process}", clock.now(), timeout=None)


@none_in_outage
def heartbeats() -> dict[Process, Micros | None]:
    """When beat and each worker last ran a tick."""
    heard = {}
    for process in get_args(Process):
        with redis.guarded(cache.make_key(f"heartbeat:{process}")):
            heard[process] = cache.get(f"heartbeat:{process}")
    return heard


def boards_to_report() -> list[BoardRules]:
    first = catalog.undamaged(catalog.all_slugs()[:REPORTED]).values()
    return list(dict.fromkeys([*first, *(_worst_in_redis() or ()), *(_worst_in_sql() or ())]))


@none_in_outage
def _worst_in_redis() -> list[BoardRules]:
    boards = list(catalog.boards_with_uids({tag.partition(".")[0] for tag in busy.read()}))
    statuses = boards_in_redis(boards)
    found = [(board, statuses[board.slug]) for board in boards if board.slug in statuses]
    return [
        board
        for field in LiveStatus._fields
        for board, live in nlargest(REPORTED, found, key=lambda pair: getattr(pair[1], field))
        if getattr(live, field)
    ]


@none_in_outage
def _worst_in_sql() -> list[BoardRules]:
    with sql.for_a_reader():
        worst = (pk for counts in _troubles_in_sql() for pk, _ in counts.most_common(REPORTED))
        return list(partitions.boards_with_ids(worst).values())


@none_in_outage
def damaged_boards() -> dict[str, str]:
    """Why each of the first few was set aside, by its slug."""
    with sql.short_timeout():
        damaged = DamagedBoard.objects.filter(board__deleted_at=None).order_by("board")
        return dict(damaged.values_list("board__slug", "cause")[:REPORTED])


def boards_in_redis(boards: Sequence[BoardRules]) -> dict[str, LiveStatus]:
    states = state.inspect_reachable([partition for board in boards for partition in board.all_partitions()])
    statuses = {}
    for board in boards:
        own = [states[partition] for partition in board.all_partitions() if partition in states]
        if len(own) < board.partitions:
            continue
        age = max(0, *(live.now - (live.oldest or live.now) for live in own))
        ready = all(live.ready for live in own)
        statuses[board.slug] = LiveStatus(sum(live.backlog for live in own), age / SECOND, not ready)
    return statuses


@none_in_outage
def boards_in_sql(boards: Sequence[BoardRules]) -> dict[str, LedgerStatus]:
    with sql.for_a_reader():
        marks, overdue, awaiting, behind, beyond = _troubles_in_sql()
    return {
        board.slug: LedgerStatus(
            marks[board.id], overdue[board.id], awaiting[board.id], board.id in behind, beyond[board.id]
        )
        for board in boards
    }


def _troubles_in_sql() -> list[Counter[int]]:
    """By board, in the order of LedgerStatus."""
    overdue = Counter(window.board_id for window in waits.overdue_windows())
    # For `needs_review=True` Django writes a bare column, which SQLite does not look up in an index.
    awaiting = Counter(Window.objects.filter(needs_review__in=[True]).values_list("board_id", flat=True))
    behind = Counter(Checkpoint.objects.filter(ledger_behind__in=[True]).values_list("board_id", flat=True))
    marks = Counter(dict(RepairMark.objects.values_list("board_id").annotate(Count("pk"))))
    beyond = Counter(out_of_range.found().values_list("window__board", flat=True))
    return [marks, overdue, awaiting, behind, beyond]
