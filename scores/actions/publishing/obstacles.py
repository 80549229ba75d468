"""What can keep a window that is due from being published.

Each check returns the windows that pass it. If none does, it raises the cause.
"""

from collections.abc import Callable, Sequence
from operator import attrgetter

from django.db.backends.base.base import BaseDatabaseWrapper

from scores.actions.leagues import seating
from scores.actions.sync.checkpoints import LedgerBehind
from scores.actions.sync.persist import persist, try_to_persist
from scores.background import leases
from scores.ledger.combining import sources
from scores.live import state
from scores.models import Checkpoint, Window
from scores.queries.history import unfinished_imports
from scores.rules.boards.board_rules import BoardRules, Partition
from stores import bulk, clock
from stores.errors import MustWait, Outage, Unavailable
from stores.outages import skipped_in_outage


def partitions_of(windows: Sequence[Window]) -> list[Partition]:
    boards = dict.fromkeys(window.board.rules for window in windows)
    return [partition for board in boards for partition in board.all_partitions()]


def settled(windows: Sequence[Window]) -> list[Window]:
    """Their board is not being rebuilt, and its ledger has lost nothing."""
    rebuilding = leases.held_among(map(leases.of_rebuild, partitions_of(windows)))
    checkpoints = Checkpoint.objects.filter(board__in={window.board_id for window in windows})
    behind = set(checkpoints.filter(ledger_behind=True).values_list("tag", flat=True))

    def obstacle(window: Window, partition: Partition) -> Unavailable | None:
        if leases.of_rebuild(partition) in rebuilding:
            return leases.Taken(f"Board {partition.board.slug} is being rebuilt.")
        return LedgerBehind(partition) if partition.tag in behind else None

    return _passing(windows, obstacle)


def persisted(windows: Sequence[Window]) -> list[Window]:
    windows = _passing(windows, lambda _, each: _persist_sources(each.board) if each.board.sources else None)
    unfinished = try_to_persist(partitions_of(windows)).unfinished
    failed = [each for each in unfinished if not skipped_in_outage(persist)([each], even_if_empty=True)]
    return _passing(
        windows, lambda _, each: Outage(f"{each} could not be persisted.") if each in failed else None
    )


def _persist_sources(board: BoardRules) -> Unavailable | None:
    """Any of them may turn out to have events in the window. A fault of theirs must stop no other board."""
    try:
        persist([each for source in sources.boards_of(board).values() for each in source.all_partitions()])
    except Unavailable as fault:
        return fault
    return None


def closed(windows: Sequence[Window]) -> list[Window]:
    """One clock that jumps ahead must not close a window, and only a ready journal is known to be whole."""
    states, sql_now = state.inspect_reachable(partitions_of(windows)), clock.sql_now()

    def obstacle(window: Window, partition: Partition) -> Unavailable | None:
        if partition not in states or not states[partition].ready:
            return state.not_ready([partition])
        if not window.version and min(sql_now, states[partition].now) < partition.board.closes_at(
            window.span
        ):
            return MustWait(f"The clocks of Redis and SQL do not both say that {window.key} is over.")
        return None

    return _passing(windows, obstacle)


def seated(windows: Sequence[Window]) -> list[Window]:
    """A league's groups are part of its versions, so all who are to have a seat must have it first."""
    waiting = [window for window in sorted(windows, key=attrgetter("start")) if not seating.close(window)]
    cause = "Window {} waits for a version of an earlier one, which decides some players' tiers."
    return _passing(windows, lambda each, _: MustWait(cause.format(each.key)) if each in waiting else None)


def wholly_imported(windows: Sequence[Window], snapshot: BaseDatabaseWrapper | None = None) -> list[Window]:
    is_waiting = unfinished_imports.is_waiting() | sources.awaits_a_source()
    rows = Window.objects.filter(is_waiting, pk__in=[window.pk for window in windows])
    waiting = {pk for (pk,) in bulk.stream(*rows.values_list("pk").query.sql_with_params(), snapshot)}
    return _passing(
        windows,
        lambda each, _: (
            leases.Taken(f"Window {each.key} waits for an import, a correction or a source.")
            if each.pk in waiting
            else None
        ),
    )


def _passing(
    windows: Sequence[Window], obstacle: Callable[[Window, Partition], Unavailable | None]
) -> list[Window]:
    found = {
        window: cause
        for window in windows
        for partition in window.board.rules.all_partitions()
        if (cause := obstacle(window, partition))
    }
    if len(found) == len(windows):
        raise found[windows[0]]
    return [window for window in windows if window not in found]
