"""The parts of a board: its segments, its teams and its league's groups."""

from scores.actions.leagues.groups import seat_and_get_group
from scores.api import inputs
from scores.api.base import ApiView, ranking_read
from scores.queries.ranks import segments, teams
from scores.rules.api import replies
from scores.rules.api.refusals import Code

WINDOW_ERRORS = (Code.WINDOW_NOT_FOUND, Code.VERSION_NOT_FOUND)


class Segments(ApiView):
    @ranking_read(
        "listSegments",
        statuses={200: "Segments."},
        errors=[*WINDOW_ERRORS, Code.SEGMENT_NOT_FOUND, Code.VERSION_CONFLICT],
    )
    def get(self, query: inputs.SegmentsQuery) -> replies.SegmentPage:
        """List segments.

        The segments that have players in a window, in the order of their names.
        """
        return segments.page(self.selection(query), query.family, query.limit, query.cursor)


class Teams(ApiView):
    @ranking_read(
        "listTeams",
        statuses={200: "Teams in board order."},
        errors=[*WINDOW_ERRORS, Code.NOT_FOUND, Code.VERSION_CONFLICT],
    )
    def get(self, query: inputs.TeamsQuery) -> replies.TeamPage:
        """List the ranking of teams.

        A team's score is the sum of what its members scored for it.
        """
        return teams.page(self.selection(query), query.limit, query.offset, query.cursor)


class Team(ApiView):
    @ranking_read("getTeam", statuses={200: "The team's row."}, errors=[*WINDOW_ERRORS, Code.NOT_RANKED])
    def get(self, team: str, query: inputs.TeamQuery) -> replies.TeamScore:
        """Get a team's rank.

        One team's rank, and its neighbours.
        """
        return teams.team(self.selection(query), team, query.around)


class League(ApiView):
    @ranking_read(
        "getLeagueGroup",
        statuses={200: "The player's group."},
        errors=[*WINDOW_ERRORS, Code.NOT_RANKED, Code.LEAGUE_PENDING],
    )
    def get(self, user_id: str, query: inputs.WindowQuery) -> replies.LeagueGroup:
        """Get a player's league group.

        Their tier, and everyone in their group with the zone that their rank is in.
        """
        return seat_and_get_group(self.selection(query), user_id)
