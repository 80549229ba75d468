"""Tags and filters that every template has: numbers, times and states in plain words."""

import json
from datetime import datetime
from itertools import zip_longest
from typing import Any

from django import template
from django.urls import get_script_prefix
from django.utils.html import format_html, format_html_join

from scores.admin.audit.audit_sentences import sentence
from scores.admin.layout import SIDEBAR
from scores.admin.shared.base import url
from scores.ledger.per_board import COUNT_CAP
from scores.models import AuditEntry, Board, Event, Job, UnfinishedImport
from scores.queries.versions.version_changes import Move
from scores.rules.boards.board_rules import BoardRules
from scores.rules.scoring.rankings import Row
from scores.rules.scoring.score_text import (
    ABSENT,
    Detail,
    metadata_details,
    score_text,
    tiebreak_details,
    units_text,
)
from scores.rules.text.lists import listed
from scores.rules.windows.periods import Span
from scores.rules.windows.times import DAY, HOUR, MINUTE, SECOND, Micros, to_datetime, to_readable
from stores import clock

register = template.Library()
register.simple_tag(url, name="address")
register.filter("score", score_text)
register.filter("stored_score", units_text)
register.filter("audit_sentence", sentence)
register.filter("closing", BoardRules.closes_at)

REFRESH_TIMEOUT_MS = 20_000
UNITS = {"day": DAY, "hour": HOUR, "minute": MINUTE, "second": SECOND}
JOB_TONES: dict[str, str] = {
    "done": "good",
    "failed": "bad",
    "refused": "bad",
    "checked": "warn",
    "running": "info",
}


@register.filter
def grouped(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else ABSENT


@register.filter
def row_tiebreaks(row: Row, board: BoardRules) -> list[Detail]:
    return tiebreak_details(board, row.tiebreaks)


@register.filter
def row_metadata(row: Row, board: BoardRules) -> list[Detail]:
    return metadata_details(board, row.metadata)


@register.filter
def row_details(row: Row, board: BoardRules) -> list[Detail]:
    return row_tiebreaks(row, board) + row_metadata(row, board)


@register.filter
def event_tiebreaks(event: Event, board: BoardRules) -> list[Detail]:
    return tiebreak_details(board, board.named_tiebreaks(event.tiebreaks))


@register.filter
def event_details(event: Event, board: BoardRules) -> list[Detail]:
    return event_tiebreaks(event, board) + metadata_details(board, event.metadata)


@register.simple_tag
def tiebreak_moves(move: Move, old_rules: BoardRules, board: BoardRules) -> list[tuple[str, str, str]]:
    """The name of each tie-break, and its old and new value."""
    old = {
        each.name: units_text(units, each)
        for each, units in zip_longest(old_rules.tiebreaks, move.old_tiebreaks)
    }
    columns = zip_longest(board.tiebreaks, move.new_tiebreaks)
    return [(each.name, old.get(each.name, ABSENT), units_text(new, each)) for each, new in columns]


@register.filter
def capped(count: int | None) -> str:
    return f"{COUNT_CAP:,}+" if count and count >= COUNT_CAP else grouped(count)


@register.filter
def moment(at: Micros | datetime | str) -> str:
    at = datetime.fromisoformat(at) if isinstance(at, str) else at
    when = to_datetime(at) if isinstance(at, int) else at
    return format_html('<time datetime="{0}" title="{0}">{1}</time>', when.isoformat(), to_readable(when))


@register.filter
def has_begun(board: BoardRules, span: Span) -> bool:
    return (board.start_of(span) or 0) <= clock.now()


@register.filter
def has_ended(board: BoardRules, span: Span) -> bool:
    return (end := board.end_of(span)) is not None and end <= clock.now()


@register.filter
def time_left(board: BoardRules, span: Span) -> str:
    if not has_begun(board, span):
        return f"Starts in {_rough((board.start_of(span) or 0) - clock.now())}"
    if (end := board.end_of(span)) is None:
        return "No end"
    return f"{_rough(end - clock.now())} left" if end > clock.now() else "Ended"


def _rough(time: Micros) -> str:
    unit = next((unit for unit, length in UNITS.items() if time >= 2 * length), None)
    return f"{time // UNITS[unit]:,} {unit}s" if unit else "1 second"


@register.simple_tag(takes_context=True)
def refresh(context: template.Context, seconds: int, address: str = "") -> str:
    """The attributes with which `#live` replaces itself. `console.js` says so whenever it falls behind."""
    return format_html(
        'data-refresh="{0}" hx-get="{1}" hx-select="#live" hx-swap="outerHTML" hx-request="{2}"'
        ' hx-trigger="every {0}s [mayRefresh()], visibilitychange[mayRefresh()] from:document"',
        seconds,
        address or context["request"].get_full_path(),
        json.dumps({"timeout": REFRESH_TIMEOUT_MS}),
    )


@register.inclusion_tag("console/parts/crumbs.html", takes_context=True)
def stock_crumbs(context: template.Context) -> dict[str, Any]:
    """For a page of Django's own: its list as the sidebar names it, and then the page."""
    lists = [(name, url(page)) for items in SIDEBAR.values() for name, _, page, needs in items if needs]
    crumbs = [(name, link) for name, link in lists if context["request"].path.startswith(link)]
    if crumbs and "cl" in context:
        return {"title": crumbs[0][0]}
    return {"crumbs": crumbs, "title": context.get("subtitle") or context.get("title")}


@register.filter
def spoken(word: str) -> str:
    return "all time" if word == "all" else word.replace("_", " ")


@register.filter
def scoring(board: BoardRules) -> str:
    then = "".join(f", then {tiebreak.name}" for tiebreak in board.tiebreaks)
    counted = "results" if board.sources else "events"
    needed = f"; ranked after {board.min_events:,} {counted}" if board.min_events > 1 else ""
    needed += f"; from {board.sources.in_words()}" if board.sources else ""
    return f"{board.scoring.label}, {'highest' if board.order == 'desc' else 'lowest'} first{then}{needed}"


@register.filter
def minus(first: int, second: int) -> int:
    return first - second


def link(text: object, name: str, *args: Any) -> str:
    return format_html('<a class="link" href="{}"><bdi>{}</bdi></a>', url(name, *args), text)


def board_link(board: Board) -> str:
    if board.deleted_at:
        return format_html("<bdi>{}</bdi> (deleted)", board.name)
    name = board.name if board.name == board.slug else f"{board.name} ({board.slug})"
    return link(name, "scores_board_ranking", board.pk)


@register.filter
def public_page(board: BoardRules) -> str:
    return f"{get_script_prefix()}boards/{board.slug}"


def badge(text: str, tone: str) -> str:
    return format_html('<span class="badge {}">{}</span>', tone, text)


@register.filter
def job_badge(job: Job) -> str:
    if job.kind == Job.Kind.VERIFY and job.result.get("count"):
        return badge("Found differences", "bad")
    return badge(job.get_state_display(), JOB_TONES.get(job.state, ""))


@register.filter
def audit_subject(entry: AuditEntry) -> str:
    parts = []
    if entry.board:
        parts.append(board_link(entry.board))
    elif name := entry.deleted_board:
        parts.append(format_html("<bdi>{}</bdi> (deleted)", name))
    if player := entry.player:
        parts.append(link(player.name or player.user_id, "players_player_change", player.pk))
    if event := entry.event:
        parts.append(link(event.shown_id, "scores_event_change", event.pk))
    return format_html_join(" · ", "{}", zip(parts))


@register.filter
def waiting_windows(unfinished: UnfinishedImport) -> str:
    return listed(list(unfinished.windows.order_by("key").values_list("key", flat=True)))
