"""Where the players or teams of some rows stand in another window."""

from collections.abc import Callable, Sequence

from django.db.models import F

from scores.live.ranking import LiveRanking, WindowPublished
from scores.live.scripts import NotReady
from scores.live.teams import LiveTeams
from scores.models import TeamStanding, Version
from scores.queries.ranks import by_any_id, published_places
from scores.queries.ranks.published_places import Places
from scores.rules.api.refusals import Code, Refusal
from scores.rules.boards.board_rules import BoardRules, RankingId
from scores.rules.boards.segments import TEAMS
from scores.rules.scoring.numbers import from_units
from scores.rules.scoring.rankings import Compared, Row
from scores.rules.windows.periods import ALL_TIME, Span
from stores import bulk, clock, sql
from stores.outages import none_in_outage


def add_to_rows(rows: Sequence[Row], board: BoardRules, span: Span, segment: str, compare: str) -> None:
    """`previous` is the window before `span`, in which nobody stands if the season began later."""
    if compare == "previous" and span.period != ALL_TIME.period:
        other = board.span_before(span)
    else:
        other = _find_span(board, span, compare)
    places = of_players(board, other, segment, [row.user_id for row in rows]) if other and rows else {}
    for row in rows:
        row.compared = places.get(row.user_id)


def of_players(board: BoardRules, span: Span, segment: str, user_ids: Sequence[str]) -> Places:
    return _places(
        RankingId(board, span.id, segment), span, user_ids, _live_players, published_places.of_players
    )


def of_teams(board: BoardRules, span: Span, teams: Sequence[str]) -> Places:
    return _places(RankingId(board, span.id, TEAMS), span, teams, _live_teams, _published_teams)


def _find_span(board: BoardRules, span: Span, name: str) -> Span:
    if name == "previous":
        raise Refusal(Code.WINDOW_NOT_FOUND, f"window {span.id} has none before it", "compare")
    try:
        return board.find_span(name, clock.now())
    except Refusal as refusal:
        raise Refusal(refusal.code, refusal.cause, "compare") from None


def _places(
    ranking: RankingId,
    span: Span,
    ids: Sequence[str],
    live: Callable[[RankingId, Sequence[str]], Places],
    published: Callable[[RankingId, Sequence[str]], Places | None],
) -> Places:
    """From the source that `rankings.read` would choose."""
    is_closed = ranking.board.closes_at(span) <= clock.now()
    if is_closed and (found := none_in_outage(published)(ranking, ids)) is not None:
        return found
    try:
        return live(ranking, ids)
    except WindowPublished:
        if (found := published(ranking, ids)) is None:
            raise NotReady(ranking.board.all_partitions()[0]) from None
        return found


def _live_players(ranking: RankingId, user_ids: Sequence[str]) -> Places:
    found = by_any_id.lookup(LiveRanking(ranking), user_ids)
    places = {row.user_id: Compared(row.rank, row.score) for row in found.rows}
    return places | {asked: places[own] for asked, own in found.shown_as.items() if own in places}


def _live_teams(ranking: RankingId, teams: Sequence[str]) -> Places:
    return {row.user_id: Compared(row.rank, row.score) for row in LiveTeams(ranking).lookup(teams)}


def _published_teams(ranking: RankingId, teams: Sequence[str]) -> Places | None:
    newest = Version.objects.filter(
        window__board=ranking.board.id, window__key=ranking.window, number=F("window__version")
    )
    with sql.for_a_reader():
        if (version := newest.first()) is None:
            return None
        decimals = version.rules(ranking.board).decimals
        return {
            each.team: Compared(each.rank, from_units(each.score, decimals))
            for chunk in bulk.chunks(teams, bulk.IN_LIST_SIZE)
            for each in TeamStanding.objects.filter(version=version, team__in=chunk)
        }
