"""A league, by tier and group."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from scores.admin.players.player_search import find_players
from scores.admin.rankings.scope import as_query, noting_failure, selection_of, window_context
from scores.admin.shared.base import board_crumbs, number, search_text, show, url
from scores.ledger import seats
from scores.models import Board, Seating, Window
from scores.queries.ranks import leagues, rankings
from scores.queries.ranks.rankings import Selection
from scores.rules import limits
from scores.rules.api.refusals import Refusal

LISTED = 24
CANDIDATES = 200


def league(request: HttpRequest, pk: int) -> HttpResponse:
    board = get_object_or_404(Board, pk=pk)
    selection = selection_of(request, board)._replace(segment=None, team=None)
    try:
        leagues.find_span(selection)
    except Refusal as refusal:
        raise Http404 from refusal
    context = window_context("league", board, selection)
    context["top_url"] = url("scores_board_league", pk, **as_query(selection))
    with noting_failure(context):
        context["head"] = rankings.page(selection, limit=1)
        if seating := seats.seating_of(context["window"]):
            context |= _groups(request, selection, context["window"], seating)
    return show(request, "league", "League", board_crumbs(board), **context)


def _groups(request: HttpRequest, selection: Selection, window: Window, seating: Seating) -> dict[str, Any]:
    newest = {int(tier): group for tier, (group, _) in seating.filling.items()}
    if not newest:
        return {}
    context = _sought(request, window, seating.groups)
    members = (
        next(iter(seats.groups(window.pk, [context["number"]])), None) if context.get("number") else None
    )
    tier = members[1] if members else number(request.GET.get("tier"))
    tier = tier if tier is not None and tier in newest else max(newest)
    first = number(request.GET.get("from")) or 1
    numbers = seats.groups_of_tier(window, tier, first, newest[tier], LISTED + 1)
    if members and members[0] not in numbers[:LISTED]:
        first = members[0]
        numbers = seats.groups_of_tier(window, tier, first, newest[tier], LISTED + 1)
    members = members or next(iter(seats.groups(window.pk, numbers[:1] or [newest[tier]])), None)
    names = leagues.league_of(selection.board).tiers
    return context | {
        "tiers": [(each, names[each], each in newest) for each in reversed(range(len(names)))],
        "tier": tier,
        "groups": seating.groups,
        "first": first,
        "numbers": numbers[:LISTED],
        "next_from": numbers[LISTED] if len(numbers) > LISTED else None,
        "group": members and leagues.group(selection, members),
        "seated": members and len(members[2]),
    }


def _sought(request: HttpRequest, window: Window, groups: int) -> dict[str, Any]:
    """The number of the group that the address asks for, or why there is none."""
    if text := search_text(request)[: limits.NAME_LENGTH]:
        players = [player.pk for player in find_players(text, CANDIDATES, seats.is_seated_in(window))]
        found = seats.of_players(window.board_id, players).filter(start=window.start)
        matches = sorted(found, key=lambda seat: players.index(seat.player_id))
        if not matches:
            return {"note": "Nobody with a seat in this window has that id or name."}
        return {"number": matches[0].group, "marked": matches[0].player.user_id, "others": matches[1:LISTED]}
    wanted = number(request.GET.get("group"))
    if wanted and wanted > groups:
        return {"note": f"There is no group {wanted:,}. The last is {groups:,}."}
    return {"number": wanted, "marked": request.GET.get("player")}
