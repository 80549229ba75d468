"""A replay's preview, its confirmation and its progress."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from scores.actions.accounts.account_audit import actor
from scores.actions.history import replay
from scores.admin.audit.audit_sentences import changed_settings
from scores.admin.boards.board_form import in_form_words
from scores.admin.shared.base import add_refusal, allowed, board_crumbs, posted, require, show, url
from scores.admin.shared.confirmation import ReasonForm
from scores.models import Job
from scores.queries.boards import replay_trials
from scores.rules.api.refusals import Code, Refusal
from scores.rules.boards.board_settings import SETTINGS


def show_job(request: HttpRequest, job: Job, form: ReasonForm | None = None) -> HttpResponse:
    if not (may_act := allowed(request, "scores.change_board")):
        require(request, "scores.view_job")
    context: dict[str, Any] = {"job": job, "board": job.board, "may_act": may_act}
    if job.state == Job.State.FAILED:
        job.error = _in_words(job.error)
    if job.kind == Job.Kind.TRY_REPLAY and job.state == Job.State.DONE:
        before, after = replay_trials.sides(job).values()
        old_ranks = {row.user_id: row.rank for row in before.rows}
        kept = {each.name for each in after.board.tiebreaks}
        context |= {
            "changes": changed_settings(after.board.differences(before.board)),
            "dropped": [each.name for each in before.board.tiebreaks if each.name not in kept],
            "sides": [
                ("Now", before.board, [(row, row.rank) for row in before.rows]),
                ("After the replay", after.board, [(row, old_ranks.get(row.user_id)) for row in after.rows]),
            ],
            "is_outdated": _is_outdated(job),
            "form": form or ReasonForm(),
        }
    return show(request, "replay", job.get_kind_display(), board_crumbs(job.board), **context)


def confirm(request: HttpRequest, pk: int) -> HttpResponse:
    """Replays with the settings of this preview, unless the board has changed since."""
    previews = Job.objects.filter(kind=Job.Kind.TRY_REPLAY, state=Job.State.DONE, board__deleted_at=None)
    job, form = get_object_or_404(previews, pk=pk), ReasonForm(posted(request))
    if form.is_valid() and not _is_outdated(job):
        try:
            started = replay.request(
                job.board.rules, job.options["settings"], actor(request), **form.cleaned_data
            )
        except Refusal as refusal:
            add_refusal(form, in_form_words(refusal))
        else:
            messages.success(request, "You asked for the replay.")
            return redirect(url("scores_job_change", started.pk))
    return show_job(request, job, form)


def _is_outdated(job: Job) -> bool:
    rules = job.board.rules
    return rules != rules.with_settings(job.result["before"]["settings"], rules.revision)


def _in_words(error: str) -> str:
    name, _, cause = error.partition(": ")
    if name in SETTINGS:
        return f"“{SETTINGS[name].label}” {cause}."
    return in_form_words(Refusal(Code.REPLAY_IMPOSSIBLE, error)).cause
