from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from scores.api import urls as api
from scores.pages.views import board_page

admin.autodiscover()

urlpatterns = [
    # In place of Unfold's own search, which would keep its results in Redis.
    path("admin/search/", RedirectView.as_view(pattern_name="admin:players_player_changelist")),
    path("admin/", include("scores.admin.sign_in.urls")),
    path("admin/", admin.site.urls),
    path("boards/<path:slug>", board_page, name="board-page"),
    path("", include("scores.api.reference.urls")),
    *api.urlpatterns,
    api.fallback,
]
