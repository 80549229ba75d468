"""Brings a file of events into the ledger: checked in full, then stored, then ranked and published once."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import PurePath
from typing import IO

from leaderboard_site.stores import bulk, clock, sql
from leaderboard_site.stores.breaker import Unavailable
from players import profiles
from scores.actions import leases, ledger, rotate
from scores.actions.persist import catch_up
from scores.actions.progress import Progress, no_progress, part_of
from scores.actions.publish import publish_if_due
from scores.actions.repair import serve_marks
from scores.files.dates import DateOrder
from scores.files.events import EventReader
from scores.files.staging import Staging
from scores.files.tables import read_table
from scores.models import AuditEntry
from scores.queries.import_check import Report, check, published_among
from scores.rules.boards import BoardRules

CHUNK_SIZE = 5_000
WAIT_SECONDS = 600
"""For another import into the board, or a worker that is publishing one of its windows."""


def check_file(
    board: BoardRules,
    file: IO[bytes],
    filename: str,
    window: str | None = None,
    progress: Progress = no_progress,
    *,
    date_order: DateOrder | None = None,
) -> Report:
    """What importing the file would do. Stores nothing."""
    with _checked(board, file, filename, window, date_order, progress) as (report, _):
        return report


def import_file(
    board: BoardRules,
    file: IO[bytes],
    filename: str,
    actor: str,
    window: str | None = None,
    progress: Progress = no_progress,
    *,
    date_order: DateOrder | None = None,
) -> Report:
    with (
        _checked(board, file, filename, window, date_order, part_of(progress, 0, 0.3)) as (report, staging),
        leases.hold(leases.of_import(board), wait_seconds=WAIT_SECONDS) as lease,
    ):
        _store(board, staging, report, lease, actor, PurePath(filename).name, part_of(progress, 0.3, 0.7))
        ranked = _rank(board)
    if not (ranked and _publish(board, part_of(progress, 0.85, 1))):
        report.notes.append(
            "The events are stored. Ranks follow by themselves once the service can rank them."
        )
    if published := sorted(set(published_among(board, report.windows)) - set(report.already_published)):
        report.notes.append(f"Published: {listed(published)}.")
    progress(1)
    return report


def listed(window_ids: Sequence[str], most: int = 12) -> str:
    more = f" and {len(window_ids) - most:,} more" if len(window_ids) > most else ""
    return ", ".join(window_ids[:most]) + more


@contextmanager
def _checked(
    board: BoardRules,
    file: IO[bytes],
    filename: str,
    window: str | None,
    date_order: DateOrder | None,
    progress: Progress,
) -> Iterator[tuple[Report, Staging]]:
    now = clock.now()
    span = None if window is None else board.find_span(window, now)
    with suppress(Unavailable):  # a journal that is out of reach meets the ledger's unique ids later
        catch_up(board.all_partitions())
    with closing(Staging()) as staging, closing(read_table(file, filename, progress)) as rows:
        report = check(
            board, EventReader(board, rows, span, date_order, now, staging.count_copy), span, staging
        )
        if report.already_published:
            outcome = (
                "A new version follows by itself, as the board's corrections are automatic."
                if board.corrections == "automatic"
                else "The standings stay as they are until staff review and publish the changes."
            )
            report.notes.append(f"Already published: {listed(report.already_published)}. {outcome}")
        yield report, staging


def _store(
    board: BoardRules,
    staging: Staging,
    report: Report,
    lease: leases.Held,
    actor: str,
    filename: str,
    progress: Progress,
) -> None:
    if not (expected := report.new):
        return
    # First, so that an import which is cut short is on record too.
    details = {
        "file": filename[:200],
        "rows": report.rows,
        "new": expected,
        "windows": listed(report.windows),
    }
    AuditEntry.objects.create(
        actor=actor, action=AuditEntry.Action.IMPORT, board_id=board.id, details=details
    )
    done = conflicts = 0
    try:
        for entries in bulk.chunks(staging.entries(), CHUNK_SIZE):
            with bulk.taking_turns():
                lease.confirm()
                earlier = ledger.store_directly(board, entries, history=True)
            for entry, original in zip(entries, earlier, strict=True):
                if original:  # it arrived after the check
                    report.new, report.duplicates = report.new - 1, report.duplicates + 1
                    conflicts += original.conflict_with(entry) is not None
            done += len(entries)
            progress(done / expected)
    except (Unavailable, *sql.ERRORS) as error:
        advice = "Import the same file again to store the rest; no row will count twice."
        raise Unavailable(f"Stopped after {done:,} of {expected:,} new events ({error}). {advice}") from error
    if conflicts:
        report.notes.append(
            f"Left out {conflicts:,} rows whose event_id another event took during the import."
        )


def _rank(board: BoardRules) -> bool:
    with suppress(Unavailable):
        for partition in board.all_partitions():
            serve_marks(partition)
        profiles.refresh_stale()
        return True
    return False


def _publish(board: BoardRules, progress: Progress) -> bool:
    """Unlike the rotation, this waits for a window that a worker took first."""
    windows = list(rotate.unsettled_windows().filter(board_id=board.id).order_by("-end"))
    with suppress(Unavailable):
        for done, window in enumerate(windows, 1):
            if rotate.needs_work(board, window, clock.now(), wait_for_quiet=False):
                publish_if_due(board, window.pk, wait_for_quiet=False, wait_seconds=WAIT_SECONDS)
            progress(done / len(windows))
        return True
    return False
