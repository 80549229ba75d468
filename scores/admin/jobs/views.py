"""A background job's progress and result."""

from decimal import Decimal

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from players.models import Player
from scores.admin.boards import replays
from scores.admin.events import bulk
from scores.admin.jobs.import_forms import RecheckForm, in_console_words
from scores.admin.shared.base import allowed, posted, require, show, url
from scores.admin.shared.stale import Shown, fingerprint
from scores.background import jobs
from scores.imports.uploads import FILE_JOBS
from scores.models import Job

Kind = Job.Kind
PERMISSIONS: dict[str, str] = {
    Kind.VERIFY: "scores.rebuild_board",
    Kind.REBUILD: "scores.rebuild_board",
    Kind.CHECK_FILE: "scores.import_event",
    Kind.IMPORT: "scores.import_event",
    Kind.PREVIEW: "scores.publish_window",
    Kind.PUBLISH: "scores.publish_window",
    Kind.COMPARE: "scores.view_board",
    Kind.DRY_RUN: "scores.correct_event",
    Kind.CORRECT: "scores.correct_event",
    Kind.TRY_REPLAY: "scores.change_board",
    Kind.REPLAY: "scores.change_board",
}
"""Who may start a job of each kind, and so also cancel it."""


def job_page(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job.objects.select_related("board"), pk=pk, board__deleted_at=None)
    options = job.options
    if job.kind in (Kind.PREVIEW, Kind.PUBLISH):
        return redirect(url("scores_window_change", options["window"]))
    if job.kind == Kind.COMPARE:
        versions = {name: options.get(name) for name in ("old", "new", "segment", "team", "offset")}
        return redirect(url("scores_window_compare", options["window"], **versions))
    if job.kind in (Kind.DRY_RUN, Kind.CORRECT):
        require(request, "scores.view_event")
        return bulk.show_job(request, job)
    if job.kind in (Kind.TRY_REPLAY, Kind.REPLAY):
        return replays.show_job(request, job)
    return show_job(request, job)


def shown_of(request: HttpRequest, job: Job) -> Shown:
    facts: dict[str, str | int] = {
        "The job": f"{job.get_kind_display()}, {job.get_state_display()}".lower(),
        "How the file is read": fingerprint(job.options),
    }
    return Shown(posted(request), facts)


def show_job(request: HttpRequest, job: Job, form: RecheckForm | None = None) -> HttpResponse:
    form = (form or RecheckForm(job)) if job.state in Job.WAITING_FOR_STAFF else None
    if not (may_act := allowed(request, PERMISSIONS[job.kind])):
        require(request, "scores.view_job")
    if job.kind in FILE_JOBS:
        job.error = in_console_words(job.error)
        job.result["notes"] = list(map(in_console_words, job.result.get("notes", ())))
    rows = job.result.get("differences", [])
    players = Player.objects.in_bulk([row[0] for row in rows if row[0]])
    differences = [
        (players.get(player_pk), ranking, *(score and Decimal(score) for score in scores))
        for player_pk, ranking, *scores in rows
    ]
    crumbs = [("Jobs", url("scores_job_changelist"))]
    context = {"may_act": may_act, "differences": differences, "form": form, "shown": shown_of(request, job)}
    return show(request, "job", str(job), crumbs, job=job, **context)


@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    require(request, PERMISSIONS[job.kind])
    if not job.can_be_cancelled:
        messages.warning(request, "Nothing was cancelled: the job has ended, or can no longer be stopped.")
    jobs.cancel(job)
    return redirect(url("scores_job_change", pk))
