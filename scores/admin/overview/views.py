"""What is happening?"""

from typing import Any, NamedTuple

from django.db.models import Q
from django.http import HttpRequest
from django.utils.timesince import timesince

from scores.admin.boards import board_search
from scores.admin.overview import queries as overview
from scores.admin.shared import charts
from scores.admin.shared.base import allowed, page_number, search_text
from scores.models import Webhook, Window
from scores.queries import status, waits
from scores.queries.versions import out_of_range
from scores.rules.windows.times import DAY, HOUR, MINUTE, SECOND, Micros, to_datetime
from stores import clock

BOARDS_PER_PAGE = 24
SILENCE = 15 * SECOND
"""Each process reports every second."""
SPANS = {"hour": (MINUTE, 60), "day": (30 * MINUTE, 48), "week": (DAY // 8, 56)}
PROCESSES: dict[status.Process, str] = {"persist": "Persist worker", "jobs": "Job worker", "beat": "Beat"}


class StatusLine(NamedTuple):
    name: str
    tone: str
    state: str


def dashboard(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    """Unfold calls this for the admin's index."""
    context |= {"title": "Overview", "status_lines": [_status_lines(), _wait_lines()]}
    context["stuck_webhooks"] = Webhook.objects.filter(Q(paused=True) | Q(failures__gt=0))
    if not allowed(request, "scores.view_board"):
        return context
    span = request.GET.get("span", "")
    span = span if span in SPANS else "hour"
    starts, page, text = overview.last_steps(*SPANS[span]), page_number(request), search_text(request)
    boards = board_search.busiest_first(text, (page - 1) * BOARDS_PER_PAGE, BOARDS_PER_PAGE + 1)
    spelling = "%a %H:%M" if starts.step > HOUR else "%H:%M"
    counts = [(to_datetime(at).strftime(spelling), count) for at, count in overview.activity(starts)]
    summaries = overview.summaries(boards[:BOARDS_PER_PAGE], starts)
    return context | {
        "page": page,
        "has_more": len(boards) > BOARDS_PER_PAGE,
        "text": text,
        "summaries": [(summary, charts.sparkline(summary.activity)) for summary in summaries],
        "out_of_range": out_of_range.windows(),
        "spans": SPANS,
        "span": span,
        "chart": charts.bars(counts),
        "is_empty": not Window.objects.exists(),
        "scores_url": request.build_absolute_uri("/v1/scores"),
    }


def silent_processes() -> list[status.Process]:
    """None of them while Redis is down, since nobody can tell then."""
    return [process for process, at in (status.heartbeats() or {}).items() if not _is_recent(at)]


def _is_recent(heartbeat: Micros | None) -> bool:
    return clock.now() - (heartbeat or 0) < SILENCE


def _status_lines() -> list[StatusLine]:
    lines = [StatusLine("SQL", "good", "up")]  # this page's session came from there
    if (heard := status.heartbeats()) is None:
        unknown = [StatusLine(name, "", "unknown") for name in PROCESSES.values()]
        return [*lines, StatusLine("Redis", "bad", "down"), *unknown]
    lines.append(StatusLine("Redis", "good", "up"))
    for process, name in PROCESSES.items():
        alive = _is_recent(heard[process])
        lines.append(StatusLine(name, "good", "running") if alive else StatusLine(name, "bad", "silent"))
    return lines


def _wait_lines() -> list[StatusLine]:
    return [
        StatusLine(name.title(), "bad" if age > waits.WORK[name].late_after else "good", _behind(age))
        for name, age in (waits.ages() or {}).items()
    ]


def _behind(age: Micros) -> str:
    if age < SILENCE:
        return "on time"
    seconds = f"{age // SECOND} seconds"
    return f"{seconds if age < MINUTE else timesince(to_datetime(clock.now() - age), depth=1)} behind"
