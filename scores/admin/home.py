"""What is happening?"""

from contextlib import suppress
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.http import HttpRequest

from leaderboard_site.stores import clock
from leaderboard_site.stores.breaker import Unavailable
from scores.admin import charts
from scores.admin.pages import allowed
from scores.models import Board, Window
from scores.queries import health, overview
from scores.rules.times import DAY, HOUR, MINUTE, SECOND, to_datetime

BOARDS_PER_PAGE = 24
SILENCE = 15 * SECOND
"""Each process reports every second."""
SPANS = {"hour": (MINUTE, 60), "day": (30 * MINUTE, 48), "week": (DAY // 8, 56)}
PROCESSES: dict[health.Process, str] = {"persist": "Ledger worker", "jobs": "Job worker", "beat": "Beat"}


class Vital(NamedTuple):
    name: str
    tone: str
    state: str


def dashboard(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    """Unfold calls this for the admin's index."""
    context |= {"title": "Overview", "vitals": _vitals()}
    if not allowed(request, "scores.view_board"):
        return context
    page = Paginator(Board.objects.all(), BOARDS_PER_PAGE).get_page(request.GET.get("page"))
    span = request.GET.get("span", "")
    span = span if span in SPANS else "hour"
    step, steps = SPANS[span]
    counts = overview.activity(step, steps)
    spelling = "%a %H:%M" if step > HOUR else "%H:%M"
    return context | {
        "page": page,
        "summaries": overview.summaries([board.rules for board in page]),
        "spans": SPANS,
        "span": span,
        "received": sum(count for _, count in counts),
        "chart": charts.bars([(to_datetime(at).strftime(spelling), count) for at, count in counts]),
        "is_empty": not Window.objects.exists(),
        "scores_url": request.build_absolute_uri("/v1/scores"),
    }


def _vitals() -> list[Vital]:
    # This page's session came from SQL.
    vitals = [Vital("SQL", "good", "up")]
    with suppress(Unavailable):
        heard = health.heartbeats()
        vitals.append(Vital("Redis", "good", "up"))
        for process, name in PROCESSES.items():
            alive = clock.now() - (heard[process] or 0) < SILENCE
            vitals.append(Vital(name, "good", "running") if alive else Vital(name, "bad", "silent"))
        return vitals
    return [
        *vitals,
        Vital("Redis", "bad", "down"),
        *(Vital(name, "", "unknown") for name in PROCESSES.values()),
    ]
