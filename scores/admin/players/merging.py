"""Merging a player into another: first whom, then what becomes of their scores."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from players import merges
from players.models import Player
from scores.actions.accounts.account_audit import actor
from scores.actions.moderation import merging
from scores.admin.players.views import DECISIONS
from scores.admin.shared.base import add_refusal, posted, show, url
from scores.admin.shared.confirmation import ReasonForm, TypeItForm, confirm
from scores.admin.shared.stale import last_action
from scores.models import AuditEntry
from scores.queries.boards import catalog
from scores.rules import limits
from scores.rules.api.fields import parse_id
from scores.rules.api.refusals import Refusal

TITLE = "Merge player"


class IntoForm(forms.Form):
    into = forms.CharField(
        label="Merge into",
        strip=False,
        help_text="The id that is to stay. If nobody has it yet, the player's id changes to it.",
    )

    def clean_into(self) -> str:
        try:
            return parse_id(self.cleaned_data["into"], limits.USER_ID_LENGTH)
        except ValueError as error:
            raise forms.ValidationError(f"It {error}.") from None


class MergeForm(TypeItForm, ReasonForm):
    pass


def merge(request: HttpRequest, pk: int) -> HttpResponse:
    player, back = get_object_or_404(Player, pk=pk), url("players_player_change", pk)
    name, asked = player.name or player.user_id, IntoForm(request.GET if "into" in request.GET else None)
    crumbs = [("Players", url("players_player_changelist")), (name, back)]
    try:
        boards = (
            merging.preview(player, player.user_id, asked.cleaned_data["into"]) if asked.is_valid() else []
        )
    except Refusal as refusal:
        add_refusal(asked, refusal)
    if not asked.is_valid():
        return show(request, "merge", TITLE, crumbs, form=asked, subject=name, back=back)

    into = merges.find(asked.cleaned_data["into"])
    into_id = into.user_id if into else asked.cleaned_data["into"]

    def do(reason: str, confirm: str) -> str:
        merging.merge(player, player.user_id, into_id, reason, actor(request))
        return "The players are merged."

    is_banned = player.banned or bool(into and into.banned)
    whom = f"{into_id} ({into.name})" if into and into.name else into_id
    lines = [
        f"All events of {player.user_id} count for {whom} from now on, and either id finds them.",
        *([f"Nobody has the id {into_id} yet, so this changes the player's id."] if into is None else []),
        *(["One of the two is banned, so the merged player is too."] if is_banned else []),
        "Published versions keep their rows. A merge cannot be undone.",
    ]
    rules = catalog.undamaged([each.board for each in boards])
    return confirm(
        request,
        MergeForm(posted(request), player.user_id),
        do,
        title=TITLE,
        crumbs=crumbs,
        back=back,
        facts={
            "The id that stays": into_id,
            "The merged player": "banned" if is_banned else "not banned",
            "The last decision about either": last_action(
                AuditEntry.objects.filter(player__in=[player, into or player], action__in=DECISIONS)
            ),
        },
        obstacle="The player has been merged already." if player.merged_into_id else None,
        subject=name,
        lines=lines,
        danger=True,
        merged_ids=(player.user_id, into_id),
        merged_boards=[(rules[each.board], each) for each in boards if each.board in rules],
    )
