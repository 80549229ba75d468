"""Bring history in."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from scores.actions.accounts.account_audit import actor
from scores.actions.moderation import import_undoing
from scores.admin.jobs.import_forms import RecheckForm, UploadForm
from scores.admin.jobs.views import show_job, shown_of
from scores.admin.shared.base import board_crumbs, posted, show, url
from scores.admin.shared.confirmation import ReasonForm, confirm
from scores.background import jobs
from scores.imports.unfinished import abandon_import
from scores.models import Board, ImportRun, Job
from scores.queries.history.unfinished_imports import of_all_boards, of_board

LISTED_IMPORTS = 50


def upload(request: HttpRequest, pk: int) -> HttpResponse:
    board = get_object_or_404(Board, pk=pk)
    form = UploadForm(board.rules, posted(request), request.FILES or None)
    if form.is_valid():
        file = form.cleaned_data["file"]
        job = jobs.start_file_check(board, file, file.name, actor(request), size=file.size, **form.options())
        return redirect(url("scores_job_change", job.pk))
    context = {"unfinished": of_board(pk), "imports": import_undoing.imports_of(pk, LISTED_IMPORTS)}
    return show(request, "import", "Import", board_crumbs(board), board=board, form=form, **context)


@require_POST
def confirm_import(request: HttpRequest, pk: int) -> HttpResponse:
    """Only what the preview showed. If its form has been changed, the file is checked again instead."""
    job = get_object_or_404(Job, pk=pk, board__deleted_at=None)
    asks_for_check = "check_again" in request.POST
    has_form = asks_for_check or "has_options" in request.POST
    form = RecheckForm(job, request.POST) if has_form else None
    if shown_of(request, job).is_stale:
        return show_job(request, job, form)
    if form is None or not (asks_for_check or form.has_changed()):
        jobs.confirm_import(job, actor(request))
    elif job.state in Job.WAITING_FOR_STAFF:
        if not asks_for_check:
            messages.warning(request, "Nothing was imported, since you changed how the file is read.")
        if not form.is_valid():
            return show_job(request, job, form)
        jobs.check_again(job, **form.options())
    return redirect(url("scores_job_change", pk))


def undo(request: HttpRequest, pk: int) -> HttpResponse:
    board = get_object_or_404(ImportRun, pk=pk, resumes=None, board__deleted_at=None).board
    (found,) = (each for each in import_undoing.imports_of(board.pk) if each.run.pk == pk)

    def take_back(reason: str) -> str:
        job = import_undoing.start(board.rules, pk, reason, actor(request))
        return f"Job {job.pk} was started to undo import {pk}."

    return confirm(
        request,
        ReasonForm(posted(request)),
        take_back,
        title="Undo import",
        subject=found.filename or pk,
        crumbs=board_crumbs(board),
        back=url("scores_board_import", board.pk),
        obstacle=import_undoing.obstacle(board.rules, pk),
        lines=[
            "Its events are revoked for good, and the file can be imported again.",
            "A published window changes with its next version, as after any correction.",
        ],
        danger=True,
    )


def abandon(request: HttpRequest, pk: int) -> HttpResponse:
    unfinished = get_object_or_404(of_all_boards(), pk=pk)

    def give_up(reason: str) -> str:
        abandon_import(unfinished, reason, actor(request))
        return "The import is abandoned, and its windows no longer wait."

    return confirm(
        request,
        ReasonForm(posted(request)),
        give_up,
        title="Abandon import",
        subject=unfinished.filename,
        crumbs=board_crumbs(unfinished.board),
        back=url("scores_board_windows", unfinished.board_id),
        lines=[
            "The rows that it stored stay and count. Its windows are published without the rest.",
            "To finish it instead, import the same file again.",
        ],
        danger=True,
    )
