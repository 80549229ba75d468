"""Review and publish."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from players.models import Player
from scores.actions.accounts.account_audit import actor
from scores.actions.moderation import set_aside
from scores.actions.publishing import previews, requests
from scores.admin.events import rejects
from scores.admin.overview import queries as overview
from scores.admin.rankings.scope import part_of
from scores.admin.review import causes
from scores.admin.shared.base import (
    Crumb,
    allowed,
    board_crumbs,
    number,
    page_number,
    picked_board,
    posted,
    show,
    url,
)
from scores.admin.shared.confirmation import ReasonForm, confirm
from scores.ledger import search, seat_requests
from scores.models import AuditEntry, Event, Job, SetAside, Standing, Version, Window
from scores.queries.history import event_status, refused_events, unfinished_imports
from scores.queries.ranks import rankings
from scores.queries.versions import out_of_range, version_changes, windows
from scores.rules.api.refusals import Refusal
from scores.rules.scoring.rankings import Row
from scores.rules.scoring.score_text import Detail, metadata_details
from scores.rules.windows import publish_timing
from stores import clock
from stores.errors import Unavailable
from stores.outages import none_in_outage

LISTED = 50
REFUSALS = LEADERS = 10
EVENTS_OF_A_LEADER = 3


def queue(request: HttpRequest) -> HttpResponse:
    picked, page = picked_board(request), page_number(request)
    only = Q(board=picked) if picked else Q()
    changed = overview.windows_to_review().filter(only).order_by("changed_since", "pk")
    found = list(changed.prefetch_related("board")[(page - 1) * LISTED : page * LISTED + 1])
    context: dict[str, Any] = {
        "windows": found[:LISTED],
        "page": page,
        "has_more": len(found) > LISTED,
        "picked": picked,
        "listed": LISTED,
        "out_of_range": out_of_range.windows(Q(window__board=picked) if picked else Q()),
        "unfinished": unfinished_imports.of_all_boards().filter(only)[:LISTED],
    }
    if allowed(request, "scores.view_event"):
        unverified = search.events_in_state(
            Event.State.UNVERIFIED, picked.pk if picked else None, LISTED // 2
        )
        context |= {
            "statuses": event_status.explain(unverified.events),
            "more_unverified": unverified.next_from,
            "set_aside": rejects.set_aside(overview.undismissed().filter(only)),
            "refused": rejects.refused(refused_events.newest_first().filter(only), REFUSALS),
        }
    return show(request, "review", "Review", **context)


@require_POST
def dismiss(request: HttpRequest, pk: int) -> HttpResponse:
    set_aside.dismiss(get_object_or_404(SetAside, pk=pk), actor(request))
    messages.success(request, "Dismissed.")
    return redirect(url("scores_window_changelist"))


def window_page(request: HttpRequest, pk: int) -> HttpResponse:
    window = _window(pk)
    rules, versions = window.board.rules, list(_versions(window).order_by("-number")[:LISTED])
    job = _last_job(window, Job.Kind.PREVIEW, version=window.version) if window.has_changes else None
    context: dict[str, Any] = {
        "board": window.board,
        "window": window,
        "status": windows.describe(rules, window.span, window).status,
        "is_held": not window.version and publish_timing.needs_review(rules, window, clock.now()),
        "unfinished": unfinished_imports.of_board(window.board_id, window.key),
        "awaited": seat_requests.awaited_by(window),
        "versions": _with_requests(window, versions),
        "newest": versions[0] if versions else None,
        "job": job,
        "request_job": _last_job(
            window, Job.Kind.PUBLISH, next_version=(next_version := window.next_version)
        ),
        "next_version": next_version,
        "seen": job.options["revision"] if job and job.state == Job.State.DONE else window.revision,
        "out_of_range": out_of_range.windows(Q(window=window)),
        "top": version_changes.TOP,
    }
    if context["is_held"]:
        page = none_in_outage(rankings.page)(rankings.Selection(rules, window.key), LEADERS)
        context["leaders"] = page and _with_events(request, window, page.items)
    if job and job.state == Job.State.DONE:
        context |= {
            "moves": _explained(window, job.result["moves"], "", versions[0], None),
            "old_rules": versions[0].rules(rules),
            "rules": rules,
            "outdated": job.options["revision"] != window.revision,
        }
        if allowed(request, "scores.view_event"):
            late = search.events_with_pks(job.result["late"])
            actions = AuditEntry.objects.filter(pk__in=job.result["actions"]).order_by("-pk")
            context["statuses"] = event_status.explain(late)
            context["history"] = actions.prefetch_related("board", "player", "event")
    return show(request, "window", window.key, board_crumbs(window.board), **context)


@require_POST
def start_preview(request: HttpRequest, pk: int) -> HttpResponse:
    window = _window(pk)
    if window.has_changes:
        previews.start(window, actor(request))
    return redirect(url("scores_window_change", pk))


def publish(request: HttpRequest, pk: int) -> HttpResponse:
    """The version is made only if its digest is that of the standings which this page shows."""
    window, preview, obstacle, is_computing = _window(pk), None, None, False
    rules, version, seen = window.board.rules, window.next_version, number(request.GET.get("seen"))
    if window.requested_revision is not None:
        obstacle = f"Version {version} has been asked for already, and is on its way."
    elif window.version and not window.changed:
        obstacle = f"This window has no unpublished changes: version {window.version} has them all."
    else:
        try:
            preview = previews.preview(rules, window.key, LEADERS, actor(request))
        except Refusal as refusal:
            obstacle = f"Nothing can be published: {refusal.detail.replace(':', '', 1)}."
        except Unavailable as wait:
            obstacle, is_computing = f"{wait} This page tries again by itself.", True
        window.refresh_from_db(fields=["revision"])
        if seen not in (None, window.revision):
            obstacle = "The window has changed since you were shown it. Go back, and look again."

    def ask(reason: str) -> str:
        digest = preview.digest if preview else None
        requests.request_publish(rules, window.key, reason, actor(request), version, digest)
        return f"You asked for version {version}."

    response = confirm(
        request,
        ReasonForm(posted(request)),
        ask,
        title=f"Publish version {version}",
        subject=f"{window.board.name}, {window.key}",
        crumbs=_crumbs(window),
        back=url("scores_window_change", pk),
        facts={"The next version": str(version), "The standings": int(preview.digest, 16) if preview else 0},
        obstacle=obstacle,
        lines=[
            "It will have the leaders below, or will not be made if any rank or score changes first.",
            "Players see the new version as soon as it is computed. Older versions stay as they are.",
        ],
        board=window.board,
        preview=preview,
        leaders=preview and _with_events(request, window, preview.items),
    )
    if is_computing:
        response["Refresh"] = 2
    return response


def compare(request: HttpRequest, pk: int) -> HttpResponse:
    """A POST asks for a page of the changed scores, which takes a job."""
    window = _window(pk)
    name, team = part_of(request, window.board.rules)
    segment = window.board.rules.find_segment(name, team)
    new = get_object_or_404(_versions(window), number=number(request.GET.get("new")) or window.version)
    numbers = list(_versions(window).order_by("-number").values_list("number", flat=True))
    before = number(request.GET.get("old")) or next(
        (each for each in numbers if each < new.number), new.number
    )
    old = get_object_or_404(_versions(window), number=before)
    pair = [version.ranking_of(segment)[0] for version in (old, new)]
    offset = number(request.GET.get("offset")) or 0
    options = {"old": old.number, "new": new.number, "segment": name or "", "team": team, "offset": offset}
    if request.method == "POST":
        Job.start(Job.Kind.COMPARE, window.board.pk, actor(request), window=pk, rankings=pair, **options)
        return redirect(url("scores_window_compare", pk, **options))
    job = _last_job(window, Job.Kind.COMPARE, **options)
    first, last = sorted((old.number, new.number))
    between = _versions(window).filter(number__gt=first, number__lte=last).order_by("-number")
    context = {
        "board": window.board,
        "window": window,
        "numbers": numbers,
        "old_rules": old.rules(window.board.rules),
        "rules": new.rules(window.board.rules),
        "is_backwards": new.number < old.number,
        "old": old,
        "new": new,
        "selection": rankings.Selection(window.board.rules, window.key, name, new.number, team),
        "here": url("scores_window_compare", pk, **options),
        "versions": _with_requests(window, between[:LISTED]),
        "moves": _explained(window, version_changes.moves_near_top(*pair), segment, old, new),
        "top": version_changes.TOP,
        "job": job,
        "rescored": _explained(window, job.result.get("moves", []), segment, old, new) if job else [],
        "offset": offset,
        "previous_offset": max(offset - version_changes.LISTED, 0),
        "next_offset": offset + version_changes.LISTED,
    }
    return show(request, "compare", "Compare versions", _crumbs(window), **context)


def _window(pk: int) -> Window:
    return get_object_or_404(Window.objects.select_related("board"), pk=pk, board__deleted_at=None)


def _versions(window: Window) -> Any:
    return Version.objects.filter(window=window, number__isnull=False)


def _last_job(window: Window, kind: Job.Kind, **options: Any) -> Job | None:
    recent = window.board.jobs.filter(kind=kind, options__window=window.pk).defer("result").order_by("-pk")
    return next((job for job in recent[:LISTED] if options.items() <= job.options.items()), None)


def _with_requests(window: Window, versions: Iterable[Version]) -> list[tuple[Version, list[AuditEntry]]]:
    requests = causes.requests_by_version(window)
    return [(version, requests.get(version.number or 0, [])) for version in versions]


def _with_events(request: HttpRequest, window: Window, rows: list[Row]) -> list[tuple[Row, list[Event]]]:
    limit = EVENTS_OF_A_LEADER if allowed(request, "scores.view_event") else 0
    return [(row, search.weightiest(window.board.rules, window.span, row.user_id, limit)) for row in rows]


def _explained(
    window: Window, rows: Sequence[Sequence[Any]], segment: str, old: Version, new: Version | None
) -> list[tuple[Player, version_changes.Move, list[Detail], causes.Causes | None]]:
    """Each move with its player, the metadata of their row in the new version, and its causes."""
    board = new.rules(window.board.rules) if new else window.board.rules
    moves = [version_changes.Move(*row) for row in rows]
    players = Player.objects.in_bulk([move.player_pk for move in moves])
    shown = {}
    if new and board.row_metadata:
        ranking_pk, _ = new.ranking_of(segment)
        standings = Standing.objects.filter(ranking=ranking_pk, player__in=list(players))
        shown = {standing.player_id: metadata_details(board, standing.metadata) for standing in standings}
    if new and new.pk < old.pk:
        old, new = new, old
    why = causes.of_players(window, segment, [move.player_pk for move in moves if move.is_rescored], old, new)
    return [(players[m.player_pk], m, shown.get(m.player_pk, []), why.get(m.player_pk)) for m in moves]


def _crumbs(window: Window) -> list[Crumb]:
    return [*board_crumbs(window.board), (window.key, url("scores_window_change", window.pk))]
