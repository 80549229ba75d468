"""Staff's long jobs. A page writes the row; a tick finds it, and a worker runs it under a lease."""

import logging
import time
from datetime import timedelta
from itertools import islice
from typing import IO, Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from leaderboard_site.stores import sql
from leaderboard_site.stores.breaker import Unavailable
from players.models import Player
from scores.actions import imports, leases, rebuild, uploads
from scores.actions.progress import Progress
from scores.models import Board, Job
from scores.queries import changes
from scores.rules.boards import BoardRules
from scores.rules.refusals import Refusal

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


def start(kind: Job.Kind, board: Board, actor: str, **options: Any) -> Job:
    """Or joins the same job, if it is under way."""
    under_way = board.jobs.filter(kind=kind, state__in=Job.UNDER_WAY)
    same = [job for job in under_way if job.options == options]
    return same[0] if same else board.jobs.create(kind=kind, actor=actor, options=options)


def start_file_check(board: Board, file: IO[bytes], filename: str, actor: str, **options: Any) -> Job:
    job = board.jobs.create(
        kind=Kind.CHECK_FILE, state=State.UPLOADING, actor=actor, filename=filename, options=options
    )
    uploads.store(job, file)
    return job


def confirm_import(job: Job, actor: str) -> None:
    Job.objects.filter(pk=job.pk, state=State.CHECKED).update(
        kind=Kind.IMPORT, state=State.WAITING, progress=0, actor=actor, sample=[]
    )


def cancel(job: Job) -> None:
    _end(Job.objects.filter(pk=job.pk, state__in=Job.UNFINISHED).exclude(kind=Kind.IMPORT), State.CANCELLED)


def due() -> list[int]:
    """A running job is due again once its worker has lost the lease."""
    oldest = Job.objects.filter(state__in=Job.UNDER_WAY).order_by("pk").values_list("pk", flat=True)
    return [pk for pk in oldest[:AT_ONCE] if not leases.any_held([_lease(pk)])]


def run_job(job_pk: int) -> None:
    with leases.hold(_lease(job_pk)):
        if not Job.objects.filter(pk=job_pk, state__in=Job.UNDER_WAY).update(state=State.RUNNING):
            return
        running = Job.objects.filter(pk=job_pk, state=State.RUNNING)
        job = Job.objects.select_related("board").get(pk=job_pk)
        try:
            outcome = _RUNNERS[job.kind](job, job.board.rules, _reporter(running))
        except Cancelled:
            return
        except (Unavailable, *sql.ERRORS) as outage:
            if not isinstance(outage, leases.Taken):  # every job is safe to run again, by a later tick
                running.update(state=State.WAITING, error=str(outage) if type(outage) is Unavailable else "")
            raise
        except Refusal as refusal:
            _end(running, State.FAILED, error=refusal.detail)
        except Exception:
            logger.exception("Job %s failed.", job_pk)
            _end(running, State.FAILED, error="The job failed, and the worker has logged why.")
        else:
            if job.kind == Kind.CHECK_FILE and outcome["result"]["new"]:
                running.update(state=State.CHECKED, progress=1, error="", **outcome)
            else:
                _end(running, State.DONE, progress=1, error="", **outcome | {"sample": []})


def stale() -> QuerySet[Job]:
    now = timezone.now()
    abandoned = Q(state__in=[State.UPLOADING, State.CHECKED], created_at__lt=now - ABANDONED_AFTER)
    return Job.objects.filter(abandoned | Q(created_at__lt=now - KEPT))


def tidy_jobs() -> None:
    stale().delete()


@transaction.atomic
def _end(jobs: QuerySet[Job], state: Job.State, **fields: Any) -> None:
    uploads.discard(jobs.select_for_update())
    jobs.update(state=state, **{"sample": []} | fields)


def _lease(job_pk: int) -> str:
    return f"job:{job_pk}"


def _reporter(running: QuerySet[Job]) -> Progress:
    next_report = 0.0

    def report(share: float) -> None:
        nonlocal next_report
        if time.monotonic() >= next_report:
            next_report = time.monotonic() + PROGRESS_SECONDS
            if not running.update(progress=share):
                raise Cancelled

    return report


def _verify(job: Job, board: BoardRules, progress: Progress) -> dict[str, Any]:
    differences = rebuild.verify(board, progress)
    listed = list(islice(differences, LISTED_DIFFERENCES))
    count = len(listed) + sum(1 for _ in differences)
    known = Player.objects.filter(user_id__in=[difference.user_id for difference in listed])
    pks = dict(known.values_list("user_id", "pk"))
    rows = [(pks.get(found.user_id), found.ranking, found.live_score, found.ledger_score) for found in listed]
    return {"result": {"count": count, "differences": rows}}


def _rebuild(job: Job, board: BoardRules, progress: Progress) -> dict[str, Any]:
    rebuild.rebuild(board, job.actor, progress)
    return {}


def _read_file(job: Job, board: BoardRules, progress: Progress) -> dict[str, Any]:
    window, date_order = job.options["window"], job.options["date_order"]
    with uploads.fetched(job) as file:
        if job.kind == Kind.IMPORT:
            report = imports.import_file(
                board, file, job.filename, job.actor, window, progress, date_order=date_order
            )
        else:
            report = imports.check_file(board, file, job.filename, window, progress, date_order=date_order)
    result = {name: getattr(report, name) for name in ("rows", "new", "duplicates", "notes")}
    return {
        "result": result | {"windows": imports.listed(report.windows)},
        "sample": [row._asdict() for row in report.sample],
    }


def _preview(job: Job, board: BoardRules, progress: Progress) -> dict[str, Any]:
    return {"result": changes.preview(board, job.board.windows.get(pk=job.options["window"]), progress)}


def _compare(job: Job, board: BoardRules, progress: Progress) -> dict[str, Any]:
    return {"result": changes.changed_scores(*job.options["rankings"])}


_RUNNERS: dict[str, Any] = {
    Kind.VERIFY: _verify,
    Kind.REBUILD: _rebuild,
    Kind.CHECK_FILE: _read_file,
    Kind.IMPORT: _read_file,
    Kind.PREVIEW: _preview,
    Kind.COMPARE: _compare,
}
