"""The results that make up a player's score on a combined board."""

from dataclasses import dataclass

from django.db.models import F

from players import merges
from players.models import Player
from scores.ledger import damage
from scores.ledger.combining import placings, results, sources
from scores.ledger.combining.sources import SourceWindow
from scores.ledger.combining.versions import SourceVersions
from scores.live.ranking import rows_of_player
from scores.models import Standing, UnrankedPlayer, Version, Window
from scores.rules.api.refusals import invalid
from scores.rules.api.replies import RankingHeader, SourceResult
from scores.rules.boards import combined
from scores.rules.boards.board_rules import BoardRules, RankingId
from scores.rules.boards.combined import Result
from scores.rules.scoring.numbers import Number, from_units
from stores import sql

Place = tuple[SourceWindow, str]
"""Of a source ranking: its window and its segment."""


@dataclass
class Shown:
    """A result, with its source's rules for a page to show it by."""

    source: RankingId
    rank: int
    score: Number
    result: Number
    counts: bool = True

    @property
    def title(self) -> str:
        return ", ".join(filter(None, [self.source.board.name, self.source.segment.replace(":", " ", 1)]))


def of_player(board: BoardRules, header: RankingHeader, user_id: str) -> list[SourceResult]:
    return [
        SourceResult(
            board=each.source.board.slug,
            window=each.source.window,
            segment=each.source.segment or None,
            rank=each.rank,
            score=each.score,
            result=each.result,
            counts=each.counts,
        )
        for each in shown(board, header, user_id)
    ]


def shown(board: BoardRules, header: RankingHeader, user_id: str) -> list[Shown]:
    """In the ranking that was read, for the id that their row has. By board, window and segment."""
    if not board.sources:
        raise invalid("results", f"board {board.slug} has no sources")
    with sql.for_a_reader():
        board, found, _ = _read(board, header, user_id, with_ranks=True)
    assert board.sources
    found.sort(key=lambda pair: (pair[1].source.board.slug, *pair[1].source[1:]))
    for _, dropped in sorted(found, key=lambda pair: pair[0])[board.sources.best or len(found) :]:
        dropped.counts = False
    return [result for _, result in found]


def shortfall(board: BoardRules, header: RankingHeader, user_id: str) -> tuple[int, int, Number | None]:
    """Of a player who is not ranked: how many results they have, how many they need, and their score."""
    with sql.for_a_reader():
        board, found, needed = _read(board, header, user_id, with_ranks=False)
    score = board.score_of_key(combined.add_up(board, [result for result, _ in found])[0]) if found else None
    return len(found), max(needed, board.min_events), score


def _read(
    board: BoardRules, header: RankingHeader, user_id: str, *, with_ranks: bool
) -> tuple[BoardRules, list[tuple[Result, Shown]], int]:
    """The ranking's rules, the player's results, and how many it takes."""
    if header.version:
        version = Version.objects.get(
            window__board=board.id, window__key=header.window, number=header.version
        )
        versions = SourceVersions(version.rules(board), version.sources or ())
        return versions.board, _published(versions, version, user_id), versions.results_needed()
    damage.require_whole_totals((boards := sources.boards_of(board)).values())
    windows = sources.windows_of(board, boards, header.window, sources.today_of(board))
    player = merges.find(user_id)
    found = _live(board, windows, player, with_ranks) if player and not player.banned else []
    return board, found, combined.results_needed(board, placings.count_rankings(board, windows))


def _published(versions: SourceVersions, version: Version, user_id: str) -> list[tuple[Result, Shown]]:
    if (player := Player.objects.filter(user_id=user_id).first()) is None:
        return []
    # An id that has a row of its own was merged after the version was made.
    pks, with_rows = {each.pk for each in player.current.with_merged()}, set[int]()
    for table in (Standing, UnrankedPlayer):
        rows = table.objects.filter(ranking__in=list(version.rankings.all()), player__in=pks)
        with_rows.update(rows.values_list("player", flat=True))
    meant = player.pk if player.pk in with_rows else min(with_rows, default=player.pk)
    found = []
    for _, placed in list(versions.by_player({meant} | pks - with_rows)):
        for made_from, segment, rank, score, result in placed:
            ranking = RankingId(made_from.rules(made_from.window.board.rules), made_from.window.key, segment)
            found.append((result, _describe(versions.board, ranking, rank, score, result)))
    return found


def _live(
    board: BoardRules, windows: dict[int, SourceWindow], player: Player, with_ranks: bool
) -> list[tuple[Result, Shown]]:
    rows = list(results.rows(board, windows, [player.pk]))
    unranked = [(windows[pk], segment) for _, pk, rank, _, _, segment in rows if with_ranks and not rank]
    ranks, found = _ranks(unranked, player), []
    keys = {each: combined.result_keys(board, each) for each in {w.board.decimals for w in windows.values()}}
    for _, window_pk, rank, score, reached, segment in rows:
        window = windows[window_pk]
        result = keys[window.board.decimals](rank, score) or 0, window.time_of(reached)
        rank = rank or ranks.get((window, segment), 0)
        found.append((result, _describe(board, _ranking((window, segment)), rank, score, result)))
    return found


def _ranks(places: list[Place], player: Player) -> dict[Place, int]:
    """From Redis; from the newest version of a window that is no longer live; or else by counting."""
    if not places:
        return {}
    rows = Window.objects.in_bulk({window.pk for window, _ in places})
    live = rows_of_player([_ranking(each) for each in places if rows[each[0].pk].live], player.user_id)
    up_to_date = Version.objects.filter(
        window__in=[pk for pk in rows if not rows[pk].live],
        number=F("window__version"),
        revision=F("window__revision"),
    )
    standings = Standing.objects.filter(ranking__version__in=up_to_date, player=player)
    published = {
        (window_pk, segment): rank
        for window_pk, segment, rank in standings.values_list(
            "ranking__version__window", "ranking__segment", "rank"
        )
    }

    def rank(window: SourceWindow, segment: str) -> int:
        if (ranked := live.get(_ranking((window, segment)))) and ranked.rows:
            return ranked.rows[0].rank
        return published.get((window.pk, segment)) or results.rank_now(window, segment, player.pk)

    return {place: rank(*place) for place in places}


def _ranking(place: Place) -> RankingId:
    return RankingId(place[0].board, place[0].key, place[1])


def _describe(board: BoardRules, source: RankingId, rank: int, score: int, result: Result) -> Shown:
    return Shown(source, rank, from_units(score, source.board.decimals), board.score_of_key(result[0]))
