"""Long work for staff. A page writes the row; a tick finds it, and a worker runs it under a lease."""

import logging
import time
from datetime import timedelta
from itertools import islice
from typing import IO, Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from players.models import Player
from scores.actions.history import replay
from scores.actions.moderation import bulk_corrections
from scores.actions.sync import rebuild
from scores.actions.sync.checkpoints import LedgerBehind
from scores.actions.sync.rebuild import record_verify
from scores.background import leases
from scores.imports import store, uploads
from scores.imports.check import Report
from scores.imports.sources import Source
from scores.ledger import folding
from scores.live.repairs import Difference
from scores.models import Board, Job
from scores.queries.versions import version_changes
from scores.rules.api.refusals import Code, Refusal
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.segments import TEAMS
from scores.rules.progress import Progress, no_progress
from scores.rules.text.lists import listed
from stores import clock, sql
from stores.errors import Unavailable

logger = logging.getLogger(__name__)
Kind, State = Job.Kind, Job.State

AT_ONCE = 4
"""The worker's other threads are left to publishing and recovery."""
PROGRESS_SECONDS = 0.5
ABANDONED_AFTER = timedelta(hours=2)
KEPT = timedelta(days=30)
LISTED_DIFFERENCES = 100


class Cancelled(Exception):
    pass


def start_file_check(board: Board, file: IO[bytes], filename: str, actor: str, **options: Any) -> Job:
    job = board.jobs.create(
        kind=Kind.CHECK_FILE, state=State.UPLOADING, actor=actor, filename=filename, options=options
    )
    uploads.store(job, file)
    return job


def confirm_import(job: Job, actor: str) -> None:
    Job.objects.filter(pk=job.pk, state=State.CHECKED).update(
        kind=Kind.IMPORT, state=State.WAITING, progress=0, actor=actor, sample=[], headings=[], sheets=[]
    )


def check_again(job: Job, **options: Any) -> None:
    """The same file, with these options changed."""
    Job.objects.filter(pk=job.pk, state__in=Job.WAITING_FOR_STAFF).update(
        state=State.WAITING, options=job.options | options, progress=0, result={}, sample=[], error=""
    )


def cancel(job: Job) -> None:
    cancellable = Job.objects.filter(pk=job.pk, state__in=Job.UNFINISHED).exclude(kind__in=Job.IRREVOCABLE)
    uploads.end_jobs(cancellable, State.CANCELLED)


def due() -> list[int]:
    """One for each free thread. A job that had to stop, or lost its worker, goes to the back of the line."""
    line = Job.objects.filter(state__in=Job.UNDER_WAY, kind__in=_RUNNERS) | uploads.unscreened()
    # Those at work are the ones that were taken up and are not waiting again.
    taken_up = line.exclude(state=State.WAITING).values_list("pk", flat=True)
    at_work = [pk for pk in taken_up if leases.any_held([_lease(pk)])]
    next_in_line = line.exclude(pk__in=at_work).order_by("tried_at", "pk").values_list("pk", flat=True)
    return list(next_in_line[: max(AT_ONCE - len(at_work), 0)])


def run_job(job_pk: int, progress: Progress = no_progress) -> None:
    this = Job.objects.filter(pk=job_pk)
    with leases.hold(_lease(job_pk)) as lease:
        this.update(tried_at=clock.now())
        if not this.filter(state__in=Job.UNDER_WAY).update(state=State.RUNNING):
            uploads.screen(this & uploads.unscreened())
            return
        running = this.filter(state=State.RUNNING)
        job = this.select_related("board").get()
        try:
            outcome = _RUNNERS[job.kind](job, job.board.rules, _reporter(running, progress))
        except Cancelled:
            return
        except (Refusal, LedgerBehind) as refusal:  # no retry mends either
            # Other options may suit a file whose headings or sheets could be read, so it is kept.
            if not running.exclude(headings=[], sheets=[]).update(state=State.REFUSED, error=str(refusal)):
                code = refusal.code if isinstance(refusal, Refusal) else Code.UNAVAILABLE
                uploads.end_jobs(running, State.FAILED, error=str(refusal), error_code=code)
        except (Unavailable, *sql.ERRORS) as outage:  # every job is safe to run again, by a later tick
            lease.confirm()  # or the job is another worker's by now
            running.update(state=State.WAITING, error=_why_it_waits(outage))
            raise
        except Exception:
            logger.exception("Job %s failed.", job_pk)
            uploads.end_jobs(running, State.FAILED, error="The job failed, and the worker has logged why.")
        else:
            if job.kind == Kind.CHECK_FILE and (outcome["result"]["new"] or outcome["result"]["resumes"]):
                running.update(state=State.CHECKED, progress=1, error="", **outcome)
            else:
                uploads.end_jobs(running, State.DONE, progress=1, error="", **outcome)


def stale() -> QuerySet[Job]:
    now = timezone.now()
    abandoned = Q(state__in=[State.UPLOADING, *Job.WAITING_FOR_STAFF], created_at__lt=now - ABANDONED_AFTER)
    must_end = Q(kind__in=[Kind.PUBLISH, Kind.CORRECT, Kind.REPLAY], state__in=Job.UNDER_WAY)
    return Job.objects.filter(abandoned | Q(created_at__lt=now - KEPT)).exclude(must_end)


def _why_it_waits(outage: Exception) -> str:
    if isinstance(outage, leases.Taken):
        return "Another import or rebuild of this board must end first."
    return str(outage) if isinstance(outage, Unavailable) else "SQL did not answer."


def _lease(job_pk: int) -> str:
    return f"job:{job_pk}"


def _reporter(running: QuerySet[Job], also: Progress) -> Progress:
    next_report = 0.0

    def report(share: float) -> None:
        nonlocal next_report
        also(share)
        if time.monotonic() >= next_report:
            next_report = time.monotonic() + PROGRESS_SECONDS
            if not running.update(progress=share):
                raise Cancelled

    return report


def _verify(job: Job, board: BoardRules, progress: Progress) -> dict[str, Any]:
    differences = rebuild.verify(board, progress)
    first = list(islice(differences, LISTED_DIFFERENCES))
    count = len(first) + sum(1 for _ in differences)
    record_verify(board, job.actor, count)
    known = Player.objects.filter(user_id__in=[found.user_id for found in first])
    pks = dict(known.values_list("user_id", "pk"))
    rows = [
        (None, f"{found.ranking.window}, team {found.user_id}", found.live_score, found.ledger_score)
        if found.ranking.segment == TEAMS
        else (pks.get(found.user_id), _place(found), found.live_score, found.ledger_score)
        for found in first
    ]
    return {"result": {"count": count, "differences": rows}}


def _place(found: Difference) -> str:
    return (
        found.place.replace(f"/{TEAMS}", ", team ", 1)
        if found.ranking.segment.startswith(TEAMS)
        else found.place
    )


def _rebuild(job: Job, board: BoardRules, progress: Progress) -> dict[str, Any]:
    if leases.any_held(map(leases.of_rebuild, board.all_partitions())):
        raise leases.Taken  # rather than wait in a thread that other jobs need
    rebuild.rebuild(board, job.actor, progress, recount_totals=True)
    return {}


def _check_file(job: Job, board: BoardRules, progress: Progress) -> dict[str, Any]:
    """The columns that it settles on join the job's options, so the import reads what the preview did."""
    running = Job.objects.filter(pk=job.pk, state=State.RUNNING)
    try:
        with uploads.fetched(job) as file:
            source = Source(board, file, job.filename, uploads.options_of(job))
            try:
                if columns := source.remembered_columns() or source.proposed_columns():
                    job.options["columns"] = columns
                    source = source.with_columns(columns)
                running.update(headings=source.read_header()[1], options=job.options)
            finally:
                running.update(sheets=source.table.sheets if len(source.table.sheets) > 1 else [])
            report = store.check_file(board, file, job.filename, source.options, progress)
    finally:  # before a sample or an error can quote the file
        uploads.screen(uploads.unscreened().filter(pk=job.pk))
    return _outcome_of(report)


def _import_file(job: Job, board: BoardRules, progress: Progress) -> dict[str, Any]:
    with uploads.fetched(job) as file:
        report = store.import_file(
            board, file, job.filename, job.actor, uploads.options_of(job), progress, job=job
        )
    return _outcome_of(report)


def _outcome_of(report: Report) -> dict[str, Any]:
    names = ("rows", "new", "duplicates", "notes", "resumes", "number")
    result = {name: getattr(report, name) for name in names}
    return {
        "result": result | {"windows": listed(report.windows)},
        "sample": [row._asdict() for row in report.sample],
    }


def _preview(job: Job, board: BoardRules, progress: Progress) -> dict[str, Any]:
    folding.fold_tail()
    return {
        "result": version_changes.preview(board, job.board.windows.get(pk=job.options["window"]), progress)
    }


def _compare(job: Job, board: BoardRules, progress: Progress) -> dict[str, Any]:
    old_pk, new_pk = job.options["rankings"]
    return {"result": version_changes.changed_scores(old_pk, new_pk, job.options.get("offset", 0))}


_RUNNERS: dict[str, Any] = {
    Kind.VERIFY: _verify,
    Kind.REBUILD: _rebuild,
    Kind.TRY_REPLAY: lambda *given: {"result": replay.dry_run(*given)},
    Kind.REPLAY: lambda *given: {"result": replay.run(*given)},
    Kind.CHECK_FILE: _check_file,
    Kind.IMPORT: _import_file,
    Kind.PREVIEW: _preview,
    Kind.COMPARE: _compare,
    Kind.DRY_RUN: lambda *given: {"result": bulk_corrections.dry_run(*given)},
    Kind.CORRECT: lambda *given: {"result": bulk_corrections.run(*given)},
}
