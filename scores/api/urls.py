from django.urls import path

from scores.api import boards, events, health, players, prometheus, scores, windows
from scores.rules.boards import MAIN_BOARD

# An id is always last and may hold slashes, since the server decodes %2F before routing.
BOARD_ROUTES = {
    "scores": scores.Scores,
    "scores/<path:user_id>": scores.PlayerScore,
    "events": events.Events,
    "events/<path:event_id>": events.Event,
    "lookup": scores.Lookup,
    "distribution": scores.Distribution,
    "corrections": events.Corrections,
    "windows": windows.Windows,
    "windows/<str:window>": windows.Window,
    "windows/<str:window>/publish": windows.Publish,
}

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
    path("v1/players/<path:user_id>", players.Player.as_view()),
    path("healthz", health.alive),
    path("readyz", health.ready),
    path("metrics", prometheus.Metrics.as_view()),
]
