"""The audit log."""

from datetime import UTC, datetime, time
from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse

from players.models import Player
from players.searching import containing
from scores.admin.boards import board_search
from scores.admin.players.player_search import find_players
from scores.admin.shared.base import newest_page, number, picked_board, show
from scores.ledger import search
from scores.models import AuditEntry, Board
from scores.rules.boards.board_rules import BoardRules

PAGE_SIZE = 50
PLAYERS_TRIED = 2_000


class FilterForm(forms.Form):
    q = forms.CharField(
        label="Search",
        required=False,
        max_length=200,
        widget=forms.SearchInput({"placeholder": "Reason, player, event, board or key"}),
    )
    actor = forms.CharField(label="Who", required=False, max_length=200)
    action = forms.ChoiceField(
        label="What",
        required=False,
        choices=[("", "Anything"), *((key, label.capitalize()) for key, label in AuditEntry.Action.choices)],
    )
    since = forms.DateField(label="First day", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="Last day", required=False, widget=forms.DateInput({"type": "date"}))


def audit_log(request: HttpRequest) -> HttpResponse:
    form, picked = FilterForm(request.GET), picked_board(request)
    entries, left_out = AuditEntry.objects.none(), False
    if form.is_valid():
        text = form.cleaned_data.pop("q")
        entries = _filtered(picked, **form.cleaned_data)
        if text:
            boards, left_out = board_search.for_event_ids(picked)
            entries = entries.filter(_mentions(text, boards))
    if player_pk := number(request.GET.get("player")):
        merged = Player.objects.filter(merged_into=player_pk).values_list("pk", flat=True)
        entries = entries.filter(player__in=[player_pk, *merged])
    found, next_from = newest_page(request, entries.prefetch_related("board", "player", "event"), PAGE_SIZE)
    context: dict[str, Any] = {
        "form": form,
        "picked": picked,
        "id_boards": left_out and board_search.SEARCHED_BY_EVENT_ID,
        "next_from": next_from,
        "player": player_pk and Player.objects.filter(pk=player_pk).first(),
    }
    return show(request, "audit", "Audit log", history=found, **context)


def _filtered(board: Board | None, actor: str, action: str, since: Any, until: Any) -> QuerySet[AuditEntry]:
    conditions = {
        "action": action,
        "board": board,
        "at__gte": since and datetime.combine(since, time.min, UTC),
        "at__lte": until and datetime.combine(until, time.max, UTC),
    }
    entries = AuditEntry.objects.filter(containing(actor, "actor") if actor else Q())
    return entries.filter(**{lookup: value for lookup, value in conditions.items() if value})


def _mentions(text: str, boards: list[BoardRules]) -> Q:
    named = Board.including_deleted.filter(containing(text, "name") | Q(slug=text), pk=OuterRef("board"))
    has_entries = Q(pk__in=AuditEntry.objects.filter(player=OuterRef("pk")).values("player"))
    return (
        containing(text, "reason", "actor", "deleted_board")
        | containing(text, "details", is_json=True)
        | Q(Exists(named))
        | Q(player__in=find_players(text, PLAYERS_TRIED, has_entries))
        | Q(event__in=search.events_with_id(text, boards).events)
    )
