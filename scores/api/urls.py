import re

from django.http import HttpRequest, HttpResponse
from django.urls import path, re_path
from django.views.decorators.csrf import csrf_exempt

from scores.api import (
    boards,
    changes,
    events,
    groups,
    health,
    jobs,
    players,
    prometheus,
    refused,
    scores,
    windows,
)
from scores.api.responses import problem
from scores.rules.api.refusals import Code
from scores.rules.boards.board_rules import MAIN_BOARD

PATHS = ("/v1", "/healthz", "/readyz", "/metrics")
NEARLY_FOR_EVENTS = re.compile("/v1/+(?:boards?/([^/]*)/+)?(?:score|event)s?/*")

# An id is always last and may hold slashes, since the server decodes %2F before routing.
BOARD_ROUTES = {
    "scores": scores.Scores,
    "scores/<path:user_id>": scores.PlayerScore,
    "events": events.Events,
    "events/<path:event_id>": events.Event,
    "lookup": scores.Lookup,
    "distribution": scores.Distribution,
    "segments": groups.Segments,
    "teams": groups.Teams,
    "teams/<path:team>": groups.Team,
    "league/<path:user_id>": groups.League,
    "corrections": events.Corrections,
    "corrections/<str:correction_id>/undo": events.Undo,
    "replay": boards.Replay,
    "windows": windows.Windows,
    "windows/<str:window>": windows.Window,
    "windows/<str:window>/preview": windows.Preview,
    "windows/<str:window>/publish": windows.Publish,
    "windows/<str:window>/diff": windows.Diff,
}


@csrf_exempt
def no_such_route(request: HttpRequest) -> HttpResponse:
    reply = problem(Code.NOT_FOUND, "There is no such route. Routes have no trailing slash.")
    if request.method == "POST" and (meant := NEARLY_FOR_EVENTS.fullmatch(request.path_info)):
        refused.note_request(request, meant[1] or MAIN_BOARD, reply, had_key=False)
    return reply


urlpatterns = [
    *(
        pattern
        for route, view in BOARD_ROUTES.items()
        for pattern in (
            path(f"v1/boards/<str:slug>/{route}", view.as_view()),
            path(f"v1/{route}", view.as_view(), {"slug": MAIN_BOARD}),
        )
    ),
    path("v1/boards", boards.Boards.as_view()),
    path("v1/boards/<str:slug>", boards.Board.as_view()),
    path("v1/players/<path:user_id>/merge", players.Merge.as_view()),
    path("v1/players/<path:user_id>", players.Player.as_view()),
    path("v1/player-data/<path:user_id>", players.PlayerData.as_view()),
    path("v1/player-tokens", scores.PlayerTokens.as_view()),
    path("v1/jobs/<str:job_id>", jobs.Job.as_view()),
    path("v1/changes", changes.Changes.as_view()),
    path("v1/webhooks", changes.Webhooks.as_view()),
    path("v1/webhooks/<str:webhook_id>", changes.Webhook.as_view()),
    path("v1/webhooks/<str:webhook_id>/resume", changes.Resume.as_view()),
    path("v1/webhooks/<str:webhook_id>/replay", changes.Replay.as_view()),
    path("v1/webhooks/<str:webhook_id>/test", changes.Test.as_view()),
    path("v1/ranks/<path:user_id>", scores.Ranks.as_view()),
    path("healthz", health.Alive.as_view()),
    path("readyz", health.Ready.as_view()),
    path("metrics", prometheus.Metrics.as_view()),
]
fallback = re_path("^(?:" + "|".join(prefix[1:] for prefix in PATHS) + ")", no_such_route)
