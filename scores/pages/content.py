"""Reads what a board's page shows."""

from typing import Any

from scores.pages import pickers, tables, timing
from scores.pages.query import PageQuery
from scores.queries.ranks import rankings, teams
from scores.queries.ranks.rankings import Selection
from scores.rules import limits
from scores.rules.api.refusals import invalid
from scores.rules.api.replies import ScorePage, TeamPage
from scores.rules.boards.board_rules import BoardRules
from stores import clock

REFRESH_SECONDS, FINAL_REFRESH_SECONDS = 3, 30
LEADING_TEAMS = 8


def board_page(board: BoardRules, query: PageQuery) -> dict[str, Any]:
    """The context of public/board.html."""
    now = clock.now()
    span = board.find_span(query.window, now)
    # By id, so that every read is of one window even as it turns.
    selection = Selection(board, span.id, query.segment, team=query.team, for_players=True)
    page, table = _ranking(selection, query)
    context: dict[str, Any] = {
        "board": board,
        "query": query,
        "theme": query.theme,
        "table": table,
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
        "views": pickers.views(query) if board.teams else None,
    }
    if query.rows < min(page.total, limits.PAGE_SIZE):
        context["more"] = query.link(limit=min(query.rows * 4, limits.PAGE_SIZE))
    if board.segments and query.view == "players" and not query.team:
        context["segments"] = pickers.segment_picker(board, span, query)
    if board.teams and query.view == "players" and not query.segment:
        leaders = teams.page(Selection(board, span.id), LEADING_TEAMS)
        context["leading_teams"] = tables.of_teams(board, leaders.items, query)
    return context


def _ranking(selection: Selection, query: PageQuery) -> tuple[ScorePage | TeamPage, tables.Table]:
    if query.view == "players":
        players = rankings.page(selection, query.rows)
        return players, tables.of_players(rankings.rules_of(selection.board, players), players.items)
    if query.segment or query.team:
        raise invalid("view", "teams cannot be combined with segment or team")
    found = teams.page(selection, query.rows)
    return found, tables.of_teams(selection.board, found.items, query)
