"""The rows that an address asks for: the first, those around a player or a team, or a league group."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from scores.actions.leagues.groups import seat_and_get_group
from scores.pages import tables
from scores.pages.query import PageQuery
from scores.queries.ranks import movement, rankings, teams
from scores.queries.ranks.rankings import Selection
from scores.rules.api.refusals import Code, Refusal, invalid
from scores.rules.api.replies import RankingHeader
from scores.rules.windows.periods import Span
from stores.outages import none_in_outage

# None repeats the id, or the author of a link could speak under the board's name.
NOT_RANKED = "That {} has no rank here."
NO_GROUP = {
    Code.NOT_RANKED: "That player has no group here.",
    Code.LEAGUE_PENDING: "Groups will be drawn as soon as the last results are final.",
}


@dataclass
class Shown:
    header: RankingHeader
    table: tables.Table
    top_percent: float | None = None
    """If the rows are those around the chosen one."""
    group: str = ""
    note: str = ""
    """Why these are the first rows instead."""


def read(selection: Selection, span: Span, query: PageQuery) -> Shown:
    if query.view != "players" and (query.segment or (query.team and query.view == "group")):
        raise invalid("view", f"{query.view} cannot be combined with segment or team")
    shown = {"players": _players, "teams": _teams, "group": _group}[query.view](selection, query)
    if not shown.group:
        add_moves(shown.table, selection, span)
    return shown


@none_in_outage  # the page goes on without arrows
def add_moves(table: tables.Table, selection: Selection, span: Span) -> None:
    board, keys = selection.board, [row.key for row in table.rows]
    if keys and (before := board.span_before(span)):
        if table.kind == "team":
            table.show_moves(movement.of_teams(board, before, keys))
        else:
            segment = board.find_segment(selection.segment, selection.team)
            table.show_moves(movement.of_players(board, before, segment, keys))


def _players(selection: Selection, query: PageQuery) -> Shown:
    if query.player and (own := _if_ranked(rankings.player, selection, query.player, query.reach)):
        table = tables.of_players(rankings.rules_of(selection.board, own), own.neighbours, query)
        table.choose(own.user_id)
        return Shown(own, table, own.top_percent)
    page = rankings.page(selection, query.rows)
    table = tables.of_players(rankings.rules_of(selection.board, page), page.items, query)
    return Shown(page, table, note=NOT_RANKED.format("player") if query.player else "")


def _teams(selection: Selection, query: PageQuery) -> Shown:
    if query.team and (own := _if_ranked(teams.team, selection, query.team, query.reach)):
        table = tables.of_teams(selection.board, own.neighbours, query)
        table.choose(own.team)
        return Shown(own, table, own.top_percent)
    page = teams.page(selection, query.rows)
    table = tables.of_teams(selection.board, page.items, query)
    return Shown(page, table, note=NOT_RANKED.format("team") if query.team else "")


def _group(selection: Selection, query: PageQuery) -> Shown:
    if not query.player:
        raise invalid("player", "is needed to show a group")
    try:
        group = seat_and_get_group(selection, query.player)
    except Refusal as refusal:
        if refusal.code not in NO_GROUP:
            raise
        return replace(_players(selection, query), note=NO_GROUP[refusal.code])
    table = tables.of_group(rankings.rules_of(selection.board, group), group.items, query)
    table.choose(query.player)
    if not table.chosen and (own := _if_ranked(rankings.player, selection, query.player, 0)):  # a merged id
        table.choose(own.user_id)
    if query.is_overlay:
        del table.rows[query.rows :]
    return Shown(group, table, group=f"{tables.in_words(group.tier)} · Group {group.group:,}")


def _if_ranked(find: Callable[[Selection, str, int], Any], selection: Selection, key: str, reach: int) -> Any:
    try:
        return find(selection, key, reach)
    except Refusal as refusal:
        if refusal.code != Code.NOT_RANKED:
            raise
        return None
