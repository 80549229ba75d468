"""Correcting in bulk, and undoing: conditions, then a preview, a confirmation and progress."""

from decimal import Decimal
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from players.models import Player
from scores.actions.accounts.account_audit import actor
from scores.actions.moderation import bulk_corrections
from scores.admin.audit.audit_sentences import events_of
from scores.admin.events.bulk_form import BulkCorrectionForm
from scores.admin.shared.base import (
    Crumb,
    add_refusal,
    allowed,
    newest_page,
    picked_board,
    posted,
    show,
    url,
)
from scores.admin.shared.confirmation import ReasonForm
from scores.ledger.per_board import for_each_board
from scores.models import AuditEntry, Board, Correction, Job
from scores.rules.api.refusals import Refusal

PAGE_SIZE = 50


def correction_list(request: HttpRequest) -> HttpResponse:
    picked = picked_board(request)
    corrections = Correction.objects.filter(board__deleted_at=None).exclude(changed=0, after_player=None)
    corrections = corrections.filter(board=picked) if picked else corrections
    found, next_from = newest_page(request, corrections.prefetch_related("board", "undone_by"), PAGE_SIZE)
    # A correction may have an entry for each of its events, and any one says who made it and why.
    first = "SELECT id FROM scores_auditentry WHERE correction_id = {board} LIMIT 1"
    pks = [pk for (pk,) in for_each_board(first, [each.pk for each in found])]
    entries = AuditEntry.objects.filter(pk__in=pks).prefetch_related("player")
    by_correction = {entry.correction_id: entry for entry in entries}
    rows = [(each, by_correction.get(each.pk)) for each in found]
    return show(
        request, "corrections", "Corrections", _crumbs()[:1], rows=rows, next_from=next_from, picked=picked
    )


def choose(request: HttpRequest, pk: int) -> HttpResponse:
    board = get_object_or_404(Board, pk=pk)
    form = BulkCorrectionForm(board.rules, posted(request), request.GET.dict())
    if form.is_valid():
        try:
            plan = bulk_corrections.plan_correction(board.rules, form.where(), form.cleaned_data["action"])
            return _to_job(bulk_corrections.start_dry_run(board.rules, plan, actor(request)))
        except Refusal as refusal:
            refusal.field = refusal.field and refusal.field.removeprefix("where.")
            add_refusal(form, refusal)
    return show(request, "bulk_correction", "Correct in bulk", _crumbs(), board=board, form=form)


@require_POST
def preview_undo(request: HttpRequest, pk: int) -> HttpResponse:
    board = get_object_or_404(Correction, pk=pk, undoes_import=None, board__deleted_at=None).board.rules
    return _to_job(
        bulk_corrections.start_dry_run(board, bulk_corrections.plan_undo(board, pk), actor(request))
    )


@require_POST
def confirm(request: HttpRequest, pk: int) -> HttpResponse:
    """It takes the preview's plan, so no event that has arrived since is touched."""
    preview = get_object_or_404(Job, pk=pk, kind=Job.Kind.DRY_RUN, board__deleted_at=None)
    if (started := _started_from(preview)) or preview.state != Job.State.DONE:
        return _to_job(started or preview)
    if not (form := ReasonForm(request.POST)).is_valid():
        return show_job(request, preview, form)
    if bulk_corrections.is_outdated(preview):
        messages.warning(request, "Nothing was done, since some of the events were corrected. Look again.")
        return _to_job(bulk_corrections.start_dry_run(preview.board.rules, preview.options, actor(request)))
    plan = preview.options | {"preview": preview.pk}
    return _to_job(
        bulk_corrections.start(preview.board.rules, plan, form.cleaned_data["reason"], actor(request))
    )


def show_job(request: HttpRequest, job: Job, form: ReasonForm | None = None) -> HttpResponse:
    movers = job.result.get("movers", [])
    players = Player.objects.in_bulk([job.options.get("player") or 0, *(mover["player"] for mover in movers)])
    plan = job.options
    if job.kind == Job.Kind.CORRECT:
        plan = AuditEntry.objects.get(correction=plan["correction"]).details
    context: dict[str, Any] = {
        "what": events_of(plan),
        "player": players.get(job.options.get("player")),
        "movers": [
            mover
            | {"player": players[mover["player"]]}
            | {when: mover[when] and Decimal(mover[when]) for when in ("before", "after")}
            for mover in movers
        ],
        "started": _started_from(job),
        "form": form or ReasonForm(),
        "may_act": allowed(request, "scores.correct_event"),
    }
    return show(request, "correction_job", str(job), _crumbs(), job=job, **context)


def _started_from(preview: Job) -> Job | None:
    return preview.board.jobs.filter(kind=Job.Kind.CORRECT, options__preview=preview.pk).first()


def _to_job(job: Job) -> HttpResponse:
    return redirect(url("scores_job_change", job.pk))


def _crumbs() -> list[Crumb]:
    return [("Events", url("scores_event_changelist")), ("Corrections", url("scores_event_corrections"))]
