"""Export and erasure for someone who is no player, since none of their events reached the ledger."""

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect

from players.models import Player
from scores.actions.accounts.account_audit import actor
from scores.actions.moderation import bans, erasure
from scores.admin.players import views
from scores.admin.shared.base import posted, url
from scores.admin.shared.confirmation import TypeItForm, confirm
from scores.queries.history import refused_events
from scores.rules.api.refusals import Refusal


def export(request: HttpRequest) -> StreamingHttpResponse:
    user_id = request.GET.get("user_id", "")
    return views.download_of(_registered(user_id) or _stand_in(user_id))


def erase(request: HttpRequest) -> HttpResponse:
    user_id = request.GET.get("user_id", "")
    if player := _registered(user_id):  # since the link was shown
        return redirect(url("players_player_erase", player.pk))
    _stand_in(user_id)
    players = url("players_player_changelist")

    def forget(confirm: str) -> str:
        erasure.erase_unregistered(user_id, actor(request))
        return "All that was held about them is erased."

    return confirm(
        request,
        TypeItForm(posted(request), user_id),
        forget,
        title="Erase",
        subject=user_id,
        crumbs=[("Players", players)],
        back=url("players_player_changelist", q=user_id),
        done=players,
        danger=True,
        lines=["Their events that were refused or set aside are deleted for good. Nothing else is held."],
    )


def _registered(user_id: str) -> Player | None:
    try:
        return bans.persist_and_get_player(user_id)
    except Refusal:
        return None


def _stand_in(user_id: str) -> Player:
    if player := refused_events.unregistered(user_id):
        return player
    raise Http404
