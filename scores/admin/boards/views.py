"""Set up: boards."""

import math

from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from scores.actions.accounts.account_audit import actor
from scores.actions.history import replay
from scores.actions.setup import boards
from scores.actions.sync.persist import persist
from scores.admin.boards import board_search
from scores.admin.boards.board_form import PRESETS, BoardForm, in_form_words
from scores.admin.shared.base import (
    add_refusal,
    allowed,
    board_crumbs,
    number,
    posted,
    require,
    search_text,
    show,
    url,
)
from scores.admin.shared.confirmation import TypeItForm, confirm
from scores.admin.shared.stale import Shown
from scores.ledger import pruning, search
from scores.ledger.combining import sources
from scores.models import ApiKey, Board, Job, Version
from scores.rules import limits
from scores.rules.api.refusals import Refusal
from scores.rules.boards import combined
from scores.rules.boards.board_rules import MAIN_BOARD
from scores.rules.boards.board_settings import NOW, BoardSettings, NeedsReplay
from scores.rules.boards.sources import MOST_BOARDS, Sources
from scores.rules.text.lists import listed
from scores.rules.windows.times import DAY, to_datetime, to_readable
from stores import clock
from stores.outages import skipped_in_outage

MOST_COUNTED = 100_000
PAGE_SIZE = 50
MATCHES_SHOWN = 12


def board_list(request: HttpRequest) -> HttpResponse:
    text, key, among = search_text(request), None, None
    if key_pk := number(request.GET.get("key")):
        require(request, "scores.view_apikey")
        key = get_object_or_404(ApiKey, pk=key_pk, all_boards=False)
        among = key.boards.values_list("pk", flat=True)
    found = board_search.by_slug(text, search_text(request, "after"), PAGE_SIZE + 1, among)
    after = found[PAGE_SIZE - 1].slug if len(found) > PAGE_SIZE else None
    rules = [board.rules for board in found[:PAGE_SIZE]]
    return show(request, "boards", "Boards", boards=rules, text=text, after=after, key=key)


def add(request: HttpRequest) -> HttpResponse:
    preset = PRESETS.get(request.GET.get("preset", ""), PRESETS["ladder"])
    typed = {name: request.GET.get(name, "") for name in ("slug", "name")}  # before the preset was picked
    form = BoardForm(posted(request), start=preset.values | typed, needed=preset.needed)
    if form.is_valid():
        try:
            board = boards.create_board(form.settings(), actor(request))
        except Refusal as refusal:
            add_refusal(form, in_form_words(refusal))
        else:
            messages.success(request, "Created the board.")
            return redirect(url("scores_board_ranking", board.pk))
    return show(request, "board_form", "New board", board_crumbs(), form=form, presets=PRESETS, preset=preset)


def matching_sources(request: HttpRequest) -> HttpResponse:
    """For the form as it is being typed. Those that do not fit come first."""
    typed = request.GET.copy()
    typed["slug"] = "any"
    form = BoardForm(typed)
    try:
        wanted = BoardSettings.of_new_board(form.settings()) if form.is_valid() else None
    except Refusal:
        wanted = None
    named = Sources.model_construct(boards=form.cleaned_data.get("sources_boards", [])[:MOST_BOARDS])
    found = [
        (board, wanted and wanted.sources and combined.misfit(wanted, board.rules))
        for board in sources.matching(named)
        if not board.fault
    ]
    context = {"total": len(found), "matches": sorted(found, key=lambda pair: not pair[1])[:MATCHES_SHOWN]}
    return render(request, "console/parts/matching_boards.html", context)


def change(request: HttpRequest, pk: int) -> HttpResponse:
    board = get_object_or_404(Board, pk=pk)
    _persist_first_event(board)
    form = BoardForm(posted(request), board)
    rules = "fixed by the first score" if form.is_fixed else "free to change"
    shown = Shown(posted(request), {"The scoring": rules}, edits=form)
    if form.is_bound:
        require(request, "scores.change_board")
    elif not allowed(request, "scores.change_board"):
        for field in form.fields.values():
            field.disabled = True
    is_ready = not shown.is_stale and form.is_valid()
    loss = _unconfirmed_loss(request, board, form) if is_ready else None
    if is_ready and not loss:
        try:
            boards.change_board(pk, form.settings(), actor(request))
        except NeedsReplay:
            trial = replay.request(board.rules, form.settings(), actor(request), dry_run=True)
            return redirect(url("scores_job_change", trial.pk))
        except Refusal as refusal:
            add_refusal(form, in_form_words(refusal))
        else:
            messages.success(request, "Saved. Every server follows within five seconds.")
            return redirect(request.path)
    context = {
        "form": form,
        "board": board,
        "shown": shown,
        "loss": loss,
        "dependants": sources.dependants_of(pk),
        "in_season": board.rules.in_season(clock.now()),
        "pruned_before": pruning.pruned_before(board.rules),
    }
    return show(request, "board_form", "Settings", board_crumbs(board), **context)


def _persist_first_event(board: Board) -> None:
    """It fixes the rules, even while it is only in the journal."""
    if not board.windows.exists():
        skipped_in_outage(persist)(board.rules.all_partitions(), seconds=0)


def _unconfirmed_loss(request: HttpRequest, board: Board, form: BoardForm) -> dict[str, int] | None:
    """What a shorter retention would delete, until staff have agreed to that very number of days."""
    days, before = form.cleaned_data["retention_days"], board.rules.retention_days or math.inf
    if not (days and 0 < days < before and days <= limits.RETENTION_DAYS):
        return None
    if request.POST.get("confirmed_days") == str(days):
        return None
    cutoff = clock.now() - days * DAY
    return {"days": days, "cutoff": cutoff, "events": pruning.count_before(board.rules, cutoff)}


def end_season(request: HttpRequest, pk: int) -> HttpResponse:
    board = get_object_or_404(Board, pk=pk)
    rules, now = board.rules, clock.now()

    def end(confirm: str) -> str:
        boards.change_board(pk, {"ends_at": NOW}, actor(request))
        return "The season has ended."

    obstacle = None
    if not rules.in_season(now):
        obstacle = (
            "The season has not begun." if now < (rules.starts_at or 0) else "The season has ended already."
        )
    then = "waits for staff to publish it" if rules.publishing == "review" else "is published by itself"
    open_windows = listed([span.id for span in rules.spans_at(now)])
    return confirm(
        request,
        TypeItForm(posted(request), board.slug),
        end,
        title="End the season now",
        crumbs=board_crumbs(board),
        back=url("scores_board_change", pk),
        subject=board.name,
        facts={
            "The season's end": to_readable(to_datetime(rules.ends_at)) if rules.ends_at else "not set",
            "Open windows": open_windows,
            "Each then": then,
        },
        lines=[
            "Scores that happen from now on are refused, and no new window opens.",
            f"The open windows ({open_windows}) close after a grace of {rules.grace_seconds:,} seconds."
            f" Each then {then}.",
            "Once the board has a score, only a replay can undo this. A new season needs a new board.",
        ],
        obstacle=obstacle,
        danger=True,
    )


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    board = get_object_or_404(Board, pk=pk)

    def remove(confirm: str) -> str:
        boards.delete_board(board.rules, actor(request))
        return "The board is deleted. Its data goes in the background."

    _persist_first_event(board)
    events = search.count_up_to(board.rules, MOST_COUNTED + 1)
    counted = f"more than {MOST_COUNTED:,}" if events > MOST_COUNTED else f"{events:,}"
    windows = board.windows.count()
    versions = Version.objects.filter(window__board=board, number__isnull=False).count()
    keys = _keys_for_this_board_alone(board)
    scores = [f"{counted} event{pluralize(events)}"]
    if search.has_pruned_totals(board.rules):
        scores = [*scores[:events], "the totals of all its pruned events"]
    lines = [
        f"This deletes {', '.join(scores)}, {windows:,} window{pluralize(windows)} and"
        f" {versions:,} published version{pluralize(versions)} for good. Players remain.",
        f"These keys cover no other board, and stop working: {keys}."
        if keys
        else "No key covers only this board.",
    ]
    if dependants := listed([each.name for each in sources.dependants_of(pk)]):
        lines.append(f"These combined boards lose its results, also in their next versions: {dependants}.")
    if board.slug == MAIN_BOARD:
        lines.append(
            "/v1/scores and the other routes that name no board go too, and answer 404 to every game."
        )
    return confirm(
        request,
        TypeItForm(posted(request), board.slug),
        remove,
        title="Delete board",
        crumbs=board_crumbs(board),
        back=url("scores_board_change", pk),
        done=url("scores_board_changelist"),
        subject=board.name,
        facts={
            "The board": "in use" if windows else "empty",
            "Published versions": f"{versions:,}",
            "Keys that stop working": keys or "none",
            "Boards made from it": dependants or "none",
        },
        lines=lines,
        danger=True,
    )


def _keys_for_this_board_alone(board: Board) -> str:
    others = Board.objects.filter(keys=OuterRef("pk")).exclude(pk=board.pk)
    keys = board.keys.filter(~Exists(others), revoked_at=None, all_boards=False)
    return listed([key.name for key in keys.order_by("name") if not key.prefixes])


@require_POST
def start_job(request: HttpRequest, pk: int, kind: Job.Kind) -> HttpResponse:
    job = Job.start(kind, get_object_or_404(Board, pk=pk).pk, actor(request))
    return redirect(url("scores_job_change", job.pk))
