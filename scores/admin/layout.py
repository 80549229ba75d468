"""What surrounds every page: the sidebar, the alarms, and the pages for an outage and a missing thing."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.template.loader import render_to_string
from django.urls import reverse

from scores.actions.accounts.account_audit import console_request
from scores.admin.overview.views import silent_processes
from scores.admin.shared.base import allowed, show, url
from scores.admin.sign_in import sessions
from scores.models import Checkpoint
from scores.queries import status
from scores.rules.api.refusals import Refusal
from stores import lanes, redis, sql
from stores.downloads import download
from stores.errors import Unavailable

NAMED_IN_ALARM = 10
SIDEBAR: dict[str, list[tuple[str, str, str, str | None]]] = {
    "": [
        ("Overview", "monitoring", "index", None),
        ("Boards", "leaderboard", "scores_board_changelist", "scores.view_board"),
        ("Players", "person_search", "players_player_changelist", "players.view_player"),
        ("Events", "receipt_long", "scores_event_changelist", "scores.view_event"),
        ("Review", "fact_check", "scores_window_changelist", "scores.view_board"),
    ],
    "Operations": [
        ("Jobs", "pending_actions", "scores_job_changelist", "scores.view_job"),
        ("Audit log", "history", "scores_auditentry_changelist", "scores.view_auditentry"),
        ("API keys", "key", "scores_apikey_changelist", "scores.view_apikey"),
        ("Webhooks", "webhook", "scores_webhook_changelist", "scores.view_webhook"),
    ],
    "Staff": [
        ("Accounts", "badge", "auth_user_changelist", "auth.view_user"),
        ("Groups", "group", "auth_group_changelist", "auth.view_group"),
        ("Failed logins", "lock_clock", "axes_accessattempt_changelist", "axes.view_accessattempt"),
        ("Sign-in policy", "policy", "auth_user_require_factor", "auth.change_user"),
        ("Your second factor", "phonelink_lock", "sign_in:second_factor", None),
    ],
}


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    return [
        {
            "title": title,
            "items": [
                {"title": name, "icon": icon, "link": reverse(page) if ":" in page else url(page)}
                for name, icon, page, permission in items
                if permission is None or allowed(request, permission)
            ],
        }
        for title, items in SIDEBAR.items()
    ]


def alarms(request: HttpRequest) -> dict[str, Any]:
    if not request.user.is_staff:
        return {}
    # For `ledger_behind=True` Django writes a bare column, which SQLite does not look up in an index.
    checkpoints = Checkpoint.objects.filter(ledger_behind__in=[True]).values_list("board__slug", flat=True)
    slugs = list(checkpoints[: NAMED_IN_ALARM + 1])
    behind = ", ".join(sorted(set(slugs[:NAMED_IN_ALARM]))) + " and more" * (len(slugs) > NAMED_IN_ALARM)
    return {
        "redis_is_down": not redis.all_answer(),
        "boards_behind": behind,
        "damaged": status.damaged_boards(),
        "silent": silent_processes(),
    }


class ConsoleMiddleware:
    """Lends each page of the console a SQL connection and notes who acts, or says why it cannot be shown."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not request.path_info.startswith("/admin/"):
            return self.get_response(request)
        serving = console_request.set(request)
        try:
            with _turn_for(request), sql.for_a_page():
                response = self.get_response(request)
            if type(response) is StreamingHttpResponse:
                response.streaming_content = download(response.streaming_content)
            return response
        except Unavailable as outage:
            return _outage_page(outage)
        finally:
            console_request.reset(serving)

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        """Here, so that no page can be added without the check of a second factor."""
        try:
            return sessions.detour(request) if request.path_info.startswith("/admin/") else None
        except Exception as error:  # Django gives `process_exception` only the errors of views
            if page := self.process_exception(request, error):
                return page
            raise

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Http404) and request.path_info.startswith("/admin/") and request.user.is_staff:
            return _not_found_page(request, error)
        if isinstance(error, sql.ERRORS):
            error = sql.unavailable(error)
        return _outage_page(error) if isinstance(error, Unavailable) else None


def _turn_for(request: HttpRequest) -> AbstractContextManager[None]:
    if not request.path_info.startswith("/admin/login/sso/"):
        return nullcontext()
    lanes.step_aside()
    return lanes.PROVIDER


def _not_found_page(request: HttpRequest, error: Http404) -> HttpResponse:
    """`raise Http404 from refusal` puts the refusal's words on it."""
    cause = error.__cause__.cause if isinstance(error.__cause__, Refusal) else None
    page = show(request, "not_found", "Not found", cause=cause)
    page.status_code = 404
    return page


def _outage_page(outage: Unavailable) -> HttpResponse:
    # Without the request, whose user is in SQL.
    page = render_to_string("console/outage.html", {"cause": outage})
    return HttpResponse(page, status=503, headers={"Retry-After": "5"})
