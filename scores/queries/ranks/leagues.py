"""A league's group is a lookup of those who sit in it."""

from msgspec.structs import asdict, astuple

from scores.ledger import seats
from scores.live.ranking import LiveRanking
from scores.queries.ranks import by_any_id, rankings
from scores.queries.ranks.rankings import Selection
from scores.rules.api.refusals import Code, Refusal
from scores.rules.api.replies import LeagueGroup, LeagueRow, RankingHeader
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.leagues import Group, League
from scores.rules.scoring.rankings import RankedRows
from scores.rules.scoring.ties import Ranker
from scores.rules.windows.periods import Span
from stores import clock, sql
from stores.batcher import Batchers


def league_of(board: BoardRules) -> League:
    if board.league is None:
        raise Refusal(Code.NOT_FOUND, f"Board {board.slug} has no league.")
    return board.league


def find_span(selection: Selection) -> Span:
    board = selection.board
    league_of(board)
    span = board.find_span(selection.window, clock.now())
    if span.period != board.periods[0]:
        raise Refusal(Code.WINDOW_NOT_FOUND, f"only {board.periods[0]} windows have groups", "window")
    return span


def group(selection: Selection, members: Group) -> LeagueGroup:
    number, tier, user_ids = members
    header, found = rankings.read(selection, lambda ranking: by_any_id.seated(ranking, user_ids))
    return _describe(selection.board, header, tier, number, found)


def cached_group(selection: Selection, user_id: str) -> LeagueGroup | None:
    """The player's, from Redis alone. Requests that differ only in the player share one read."""
    can_share = rankings.needs_only_redis(selection)
    found = _shared_groups(selection, user_id) if can_share else _cached_groups(selection, [user_id])
    if user_id not in found:
        return None
    header, part = found[user_id]
    return _describe(selection.board, header, *part.group, part)


def _cached_groups(selection: Selection, user_ids: list[str]) -> dict[str, tuple[RankingHeader, RankedRows]]:
    size = league_of(selection.board).size
    return rankings.read_parts(selection, user_ids, size, LiveRanking.cached_groups)


_shared_groups = Batchers(_cached_groups)


def _describe(
    board: BoardRules, header: RankingHeader, tier: int, number: int, found: RankedRows
) -> LeagueGroup:
    rules = rankings.rules_of(board, header)
    league, ranker, items = league_of(board), Ranker(rules.ties), []
    zones = league.zones(tier)
    for row in found.rows:
        group_rank = ranker.rank(row.rank)
        items.append(LeagueRow(*astuple(row), group_rank=group_rank, zone=zones[group_rank - 1]))
    if rules.promotes_only_scorers:
        _hold_back(board, header, [row for row in items if row.zone == "promote" and row.score <= 0])
    return LeagueGroup(**asdict(header), tier=league.tiers[tier], group=number, items=items)


def _hold_back(board: BoardRules, header: RankingHeader, idle: list[LeagueRow]) -> None:
    """A version that an earlier release made did promote them, and goes on saying so."""
    promoted = set[str]()
    if idle and header.version:
        with sql.for_a_reader():
            version = rankings.find_version(board, header.window, header.version)
            promoted = seats.promoted_by(version, [row.user_id for row in idle])
    for row in idle:
        row.zone = "promote" if row.user_id in promoted else "stay"
