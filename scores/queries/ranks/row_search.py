"""Finds rows of one ranking by their name or id.

Whatever suggests a row, it is given only if it matches as the ranking shows it. So a search says nothing
of players on other boards, or of a name that is hidden.
"""

from contextlib import suppress

from players import finding
from players.searching import fold
from scores.ledger.search import players_with_a_total
from scores.queries.ranks import rankings, segment_search, teams
from scores.queries.ranks.rankings import Selection
from scores.rules.api.refusals import Refusal
from scores.rules.scoring.rankings import Row, TeamRow
from stores import sql
from stores.errors import Unavailable

LEADING_ROWS = 500
"""No index finds the middle of a name, so only these are searched that way."""
SUGGESTIONS = 50
MOST_NAMESAKES = 20_000
"""Of the players of all boards whose names start right, so many are tried. Anyone may ask for a search."""


def find_players(selection: Selection, text: str, limit: int) -> list[Row]:
    """An id that is given in full comes first, then a name that is, and then the board's order."""
    folded, leading = fold(text) or text, rankings.page(selection, LEADING_ROWS)

    def matches(row: Row) -> bool:
        return folded in fold(row.name or "") or folded in fold(row.user_id)

    found = {row.user_id: row for row in leading.items if matches(row)}
    if leading.next_cursor:
        with suppress(Unavailable):  # without SQL, the rest is found by id alone
            rows = rankings.lookup(selection, _suggestions(selection, leading.window, text)).items
            found |= {row.user_id: row for row in rows if matches(row)}
    by_id = {row.user_id: row for row in rankings.lookup(selection, [text]).items}
    in_order = sorted(found.values(), key=lambda row: (fold(row.name or "") != folded, row.rank))
    return [*by_id.values(), *(row for row in in_order if row.user_id not in by_id)][:limit]


def find_teams(selection: Selection, text: str, limit: int) -> list[TeamRow]:
    folded, leading = fold(text) or text, teams.page(selection, LEADING_ROWS)
    found = {row.team: row for row in leading.items if folded in fold(row.team)}
    for name, _ in segment_search.teams(selection, text, "", limit) if leading.next_cursor else ():
        with suppress(Refusal):  # its last member has just left
            team = teams.team(selection, name)
            found[name] = TeamRow(team.rank, name, team.score, team.players)
    return sorted(found.values(), key=lambda row: (fold(row.team) != folded, row.rank))[:limit]


def _suggestions(selection: Selection, window_id: str, text: str) -> list[str]:
    board, found = selection.board, list[str]()
    ranking = (board.id, board.id, window_id, board.find_segment(selection.segment, selection.team))
    with sql.for_a_reader():
        for search in finding.starting_with(text):
            found += (first := search.values_list("user_id", flat=True)[:SUGGESTIONS])
            if len(first) == SUGGESTIONS:
                found += players_with_a_total(search.values("id")[:MOST_NAMESAKES], ranking, SUGGESTIONS)
    return found
