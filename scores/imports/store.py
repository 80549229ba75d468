"""Brings a file of events into the ledger: checked in full, then stored, then ranked and published once."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath
from typing import IO

from django.db.models import Sum

from players import erased_ids, profiles
from scores.actions.publishing import schedule
from scores.actions.publishing.publish import publish_if_due
from scores.actions.sync.persist import persist
from scores.actions.sync.repair import repair_marked_players
from scores.background import leases
from scores.imports import unfinished, uploads
from scores.imports.check import Report, check, published_among
from scores.imports.columns import as_arguments
from scores.imports.options import Options
from scores.imports.reader import EventReader
from scores.imports.sources import Source
from scores.imports.staging import Staging
from scores.ledger import folding
from scores.ledger.amend import Amendment, amend
from scores.models import AuditEntry, Correction, ImportRun, Job
from scores.queries.history.unfinished_imports import of_board, waiting_ids
from scores.rules.boards.board_rules import BoardRules
from scores.rules.progress import Progress, no_progress, part_of
from scores.rules.scoring.events import EventFingerprint, JournalEvent, user_digest
from scores.rules.text.lists import listed
from stores import bulk, clock, sql
from stores.errors import MustWait, Unavailable
from stores.outages import skipped_in_outage

NO_OPTIONS = Options()
CHUNK_SIZE = 5_000
WAIT_SECONDS = 600
"""For another import into the board, or a worker that is publishing one of its windows."""


@dataclass
class _Import:
    board: BoardRules
    report: Report
    record: ImportRun
    filename: str
    actor: str
    lease: leases.Held
    job: Job | None


def check_file(
    board: BoardRules,
    file: IO[bytes],
    filename: str,
    options: Options = NO_OPTIONS,
    progress: Progress = no_progress,
) -> Report:
    """What importing the file would do. Stores nothing."""
    with _checked(board, file, filename, options, progress) as (report, _, _):
        if report.resumes:
            report.notes.append("Importing this file finishes an import that was cut short.")
        return report


def import_file(
    board: BoardRules,
    file: IO[bytes],
    filename: str,
    actor: str,
    options: Options = NO_OPTIONS,
    progress: Progress = no_progress,
    *,
    job: Job | None = None,
) -> Report:
    """A `job` does not wait for another import, since other jobs need its thread."""
    with (
        leases.hold(leases.of_import(board), wait_seconds=0 if job else WAIT_SECONDS) as lease,
        _checked(board, file, filename, options, part_of(progress, 0, 0.3), recall=not job) as checked,
    ):
        report, record, staging = checked
        if not (report.new or report.resumes):
            return report
        run = _Import(board, report, record, PurePath(filename).name, actor, lease, job)
        _store(run, staging, part_of(progress, 0.3, 0.7))
        published_before = set(report.already_published)
        published_before.update(published_among(board, sorted(waiting_ids(of_board(board.id)))))
        window_ids = sorted(unfinished.finish(board, report.fingerprint).union(report.windows))
        ranked = _rank(board)
    if not (ranked and _publish(board, part_of(progress, 0.85, 1))):
        report.notes.append(
            "The events are stored. Ranks follow by themselves once the service can rank them."
        )
    if published := sorted(set(published_among(board, window_ids)) - published_before):
        report.notes.append(f"Published: {listed(published)}.")
    if waiting := sorted(waiting_ids(of_board(board.id)).intersection(window_ids)):
        report.notes.append(f"Waiting until another import is finished or abandoned: {listed(waiting)}.")
    progress(1)
    return report


@contextmanager
def _checked(
    board: BoardRules,
    file: IO[bytes],
    filename: str,
    options: Options,
    progress: Progress,
    recall: bool = True,
) -> Iterator[tuple[Report, ImportRun, Staging]]:
    """The run is not saved yet. A job does not `recall` columns, since its preview has settled them."""
    if Correction.unfinished().filter(board=board.id, undoes_import__isnull=False).exists():
        raise MustWait(f"An import into board {board.slug} is being undone, which must end first.")
    source = Source(board, file, filename, options)
    if remembered := source.remembered_columns() if recall else {}:
        source = source.with_columns(remembered)
    # A journal that is out of reach meets the ledger's unique ids later.
    skipped_in_outage(persist)(board.all_partitions())
    with closing(Staging()) as staging, closing(source.table.rows(progress)) as rows:
        now = clock.now()
        reader = EventReader(source, rows, now, staging.count_copy, _rows_so_far(board))
        report = check(board, reader, options, staging)
        if used := {field: name for field, name in sorted(remembered.items()) if name}:
            report.notes.insert(0, f"Read as the last file with these headings was: {as_arguments(used)}")
        if report.already_published:
            outcome = (
                "A new version follows by itself, as the board's corrections are automatic."
                if board.corrections == "automatic"
                else "The standings stay as they are until staff review and publish the changes."
            )
            report.notes.append(f"Already published: {listed(report.already_published)}. {outcome}")
        record = ImportRun(
            board_id=board.id,
            fingerprint=report.fingerprint,
            repeats=report.repeats,
            received_at=now,
            earliest=report.earliest,
            rows=report.rows,
            headings=reader.headings_digest,
            columns={field: reader.columns.places.get(field) for field in source.fields.chosen},
            traits=report.traits,
            builds_on=sorted(report.builds_on),
        )
        yield report, record, staging


def _rows_so_far(board: BoardRules) -> int:
    """From the audit log, which has the imports of format 1 too. A resumed import dates its rows anew."""
    imports = AuditEntry.objects.filter(board_id=board.id, action=AuditEntry.Action.IMPORT)
    resumed = ImportRun.objects.filter(board_id=board.id, resumes__isnull=False).aggregate(
        rows=Sum("rows", default=0)
    )
    return resumed["rows"] + sum(
        details.get("rows", 0) for details in imports.values_list("details", flat=True)
    )


def _store(run: _Import, staging: Staging, progress: Progress) -> None:
    report, expected = run.report, run.report.new
    done = conflicts = erased = 0
    try:
        for entries in bulk.chunks(staging.entries(), CHUNK_SIZE):
            outcomes = amend(partial(_store_chunk, run, entries, not done), run.actor, only_adds=True)
            for entry, original in outcomes:
                if original:  # it arrived after the check
                    report.new, report.duplicates = report.new - 1, report.duplicates + 1
                    conflicts += original.conflict_with(entry) is not None
            erased += len(entries) - len(outcomes)
            done += len(entries)
            progress(done / expected)
    except (Unavailable, *sql.ERRORS) as error:
        advice = "Import the same file again to store the rest; no row will count twice."
        raise Unavailable(f"Stopped after {done:,} of {expected:,} new events ({error}). {advice}") from error
    if conflicts:
        report.notes.append(
            f"Left out {conflicts:,} rows whose event_id another event took during the import."
        )
    if erased:
        report.new -= erased
        report.notes.append(f"Rows left out, as their player was erased meanwhile: {erased:,}.")


def _store_chunk(
    run: _Import, entries: Sequence[JournalEvent], is_first: bool, amendment: Amendment
) -> list[tuple[JournalEvent, EventFingerprint | None]]:
    run.lease.confirm()
    if run.job:
        job = uploads.lock(run.job)
        run.filename = job.filename
        if job.erased:
            erased = set(job.erased.split())
            entries = [entry for entry in entries if user_digest(entry.user_id) not in erased]
    gone = erased_ids.among({entry.user_id for entry in entries})  # since the check
    entries = [entry for entry in entries if entry.user_id not in gone]
    earlier = amendment.add_events(run.board, entries)
    if is_first:
        _record_start(run, amendment, entries[0].position if entries else clock.now())
    return list(zip(entries, earlier, strict=True))


def _record_start(run: _Import, amendment: Amendment, position: int) -> None:
    """With the first rows, so that an import which is cut short is on record too."""
    board, report = run.board, run.report
    unfinished.begin(board, report.fingerprint, report.windows, run.filename, run.actor, run.job)
    record = run.record
    record.pk, record.position = None, position  # its transaction may be tried again
    same_file = ImportRun.standing(board.id).filter(fingerprint=report.fingerprint).order_by("pk")
    if report.resumes and (cut_short := same_file.last()):
        record.resumes = cut_short.number
    record.save()
    report.number = record.number
    if not record.resumes:
        counts = {"rows": report.rows, "new": report.new, "windows": listed(report.windows)}
        details = {"file": run.filename, "import": record.pk, **counts}
        amendment.record(AuditEntry.Action.IMPORT, board=board, details=details)


@skipped_in_outage
def _rank(board: BoardRules) -> None:
    folding.fold_tail()
    for partition in board.all_partitions():
        repair_marked_players(partition)
    profiles.refresh_stale()


@skipped_in_outage
def _publish(board: BoardRules, progress: Progress) -> None:
    """Unlike the periodic task, this waits for a window that a worker took first."""
    groups = list(schedule.due_groups(board, wait_for_quiet=False))
    for done, group in enumerate(groups, 1):
        publish_if_due(group, wait_for_quiet=False, wait_seconds=WAIT_SECONDS)
        progress(done / len(groups))
