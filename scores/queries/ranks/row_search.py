"""Finds rows of one ranking by their name or id.

Whatever suggests a row, it is given only if it matches as the ranking shows it. So a search says nothing
of players on other boards, or of a name that is hidden.
"""

from contextlib import suppress

from players import finding
from players.searching import fold
from scores.queries.ranks import rankings, segment_search, teams
from scores.queries.ranks.rankings import Selection
from scores.rules.api.refusals import Refusal
from scores.rules.scoring.rankings import Row, TeamRow
from stores import sql
from stores.errors import Unavailable

LEADING_ROWS = 500
"""No index finds the middle of a name, so only these are searched that way."""
STEPS = (slice(0, 50), slice(50, 1_000), slice(1_000, 2_000))
"""Of the players of all boards whose names start right. The first few do, unless most are not on this one."""


def find_players(selection: Selection, text: str, limit: int) -> list[Row]:
    """An id that is given in full comes first, then a name that is, and then the board's order."""
    folded, leading = fold(text) or text, rankings.page(selection, LEADING_ROWS)

    def matches(row: Row) -> bool:
        return folded in fold(row.name or "") or folded in fold(row.user_id)

    found = {row.user_id: row for row in leading.items if matches(row)}
    if leading.next_cursor:
        with suppress(Unavailable):  # without SQL, the rest is found by id alone
            for step in STEPS:
                if not (user_ids := _suggestions(text, step)):
                    break
                rows = rankings.lookup(selection, user_ids).items
                found |= {row.user_id: row for row in rows if matches(row)}
                if len(found) >= limit:
                    break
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


def _suggestions(text: str, step: slice) -> list[str]:
    searches = [search.values_list("user_id", flat=True) for search in finding.starting_with(text)]
    with sql.for_a_reader():
        return [user_id for search in searches for user_id in search[step]]
