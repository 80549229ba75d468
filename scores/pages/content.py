"""Reads what a board's page shows."""

from dataclasses import replace
from decimal import ROUND_UP, Decimal
from typing import Any

from scores.pages import pickers, shown, tables, timing
from scores.pages.query import PageQuery
from scores.queries.ranks import rankings, results, row_search, teams
from scores.queries.ranks.rankings import Selection
from scores.rules import limits
from scores.rules.api.replies import RankingHeader
from scores.rules.boards.board_rules import BoardRules
from stores import clock
from stores.outages import none_in_outage

REFRESH_SECONDS, FINAL_REFRESH_SECONDS = 3, 30
LEADING_TEAMS = MATCHES = 8


def board_page(board: BoardRules, query: PageQuery) -> dict[str, Any]:
    """The context of public/board.html."""
    now = clock.now()
    span = board.find_span(query.window, now)
    # By id, so that every read is of one window even as it turns.
    members_of = query.team if query.view == "players" else None
    selection = Selection(board, span.id, query.segment, team=members_of, for_players=True)
    found = shown.read(selection, span, query)
    page, table = found.header, found.table
    context: dict[str, Any] = {
        "board": board,
        "query": query,
        "theme": query.theme,
        "table": table,
        "shown": found,
        "state": timing.state(board, span, page, now),
        "window_title": timing.window_title(board, span),
        "refresh_seconds": FINAL_REFRESH_SECONDS if page.status == "final" else REFRESH_SECONDS,
    }
    if query.is_overlay:
        return context

    context |= {
        "total": timing.counted(page.total, table.kind),
        "is_cut": page.total > len(table.rows),
        "periods": pickers.periods(board, span, query),
        "earlier": pickers.earlier(board, span, query),
        "later": pickers.later(board, span, query, now),
        "views": pickers.views(board, span, query),
        "members_of": members_of,
        "search": _search(selection, query, page),
        "top": query.link(team=members_of, player=None, view="teams" if table.kind == "team" else None),
        "own_row": query.link(view="group" if query.view == "group" else None, team=None),
    }
    if found.top_percent:  # rounded up, to one digit below 1
        percent = Decimal(str(found.top_percent))
        context["top_share"] = percent.quantize(Decimal(10) ** min(percent.adjusted(), 0), ROUND_UP)
    if board.sources and table.chosen:
        context["results"] = _results(board, page, table.chosen.key)
    if not (table.chosen or found.group) and query.rows < min(page.total, limits.PAGE_SIZE):
        context["more"] = query.link(limit=min(query.rows * 4, limits.PAGE_SIZE))
    if board.segments and query.view == "players" and not query.team:
        context["segments"] = pickers.segment_picker(board, span, query)
    if board.teams and query.view == "players" and not query.segment:
        leaders = teams.page(Selection(board, span.id), LEADING_TEAMS)
        context["leading_teams"] = leading = tables.of_teams(board, leaders.items, query)
        context["all_teams"] = query.link(view="teams", team=None, player=None)
        leading.choose(query.team)
        shown.add_moves(leading, selection, span)
    return context


@none_in_outage  # the page goes on without them
def _results(board: BoardRules, header: RankingHeader, user_id: str) -> list[tables.ResultRow]:
    return tables.of_results(rankings.rules_of(board, header), results.shown(board, header, user_id))


def _search(selection: Selection, query: PageQuery, header: RankingHeader) -> dict[str, Any]:
    kind, text = ("team" if query.view == "teams" else "player"), query.q.strip()
    fields = {name: value for name, value in query.lasting.items() if name != kind}
    search: dict[str, Any] = {"kind": kind, "fields": fields, "text": text}
    if query.view == "group":  # which a search without scripts would leave without its player
        fields["player"] = query.player
    if text and kind == "team":
        rows = tables.of_teams(selection.board, row_search.find_teams(selection, text, MATCHES), query).rows
        search["matches"] = [replace(row, link=query.link(team=row.key)) for row in rows]
    elif text:
        found = row_search.find_players(selection, text, MATCHES)
        search["matches"] = tables.of_players(rankings.rules_of(selection.board, header), found, query).rows
    return search
