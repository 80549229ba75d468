"""One player's results across boards."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from django.db.models import F

from players.models import Player
from scores.ledger import history, seats, team_sums, totals
from scores.ledger.per_board import for_each_board
from scores.models import Event, Ranking, Standing, UnrankedPlayer
from scores.queries.ranks import rankings, results
from scores.queries.ranks.published import row_of
from scores.rules.api.refusals import Refusal
from scores.rules.api.replies import PlayerScore
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.segments import TEAMS, WHOLE_BOARD
from scores.rules.scoring.numbers import Number, from_units
from scores.rules.scoring.rankings import Row
from scores.rules.scoring.score import clamp, combine, score_of_event
from scores.rules.windows.periods import Span
from scores.rules.windows.times import Micros
from stores import clock
from stores.errors import Unavailable

PAST_WINDOWS = 900
"""How many published windows are searched for placings, shared among the boards."""
CHARTED_EVENTS = 1_000


class Result(NamedTuple):
    """Where a player stands in one window."""

    board: BoardRules
    span: Span
    version: int = 0
    row: Row | PlayerScore | None = None
    total: int = 0
    unranked: tuple[int, Number] | None = None
    """Their events and score, if the events are too few to rank."""
    known: bool = True
    parts: Sequence[results.Shown] = ()
    """What makes up the score, on a combined board."""


class Membership(NamedTuple):
    board: BoardRules
    window: str
    team: str
    score: Number


class Seated(NamedTuple):
    board: BoardRules
    window: str
    tier: str
    group: int
    step: int
    """Tiers climbed since their seat before."""
    next_step: int = 0
    next_tier: str = ""
    """Where their last seat has taken them, since no later seat shows that yet."""


class ScoreChart(NamedTuple):
    """The score after each event, window by window of the main period."""

    windows: list[tuple[Span, list[tuple[Micros, Number]]]]
    partial: bool
    """Older events were left out, so the scores are those of the events shown."""


def current_ranks(player: Player, boards: Sequence[BoardRules]) -> list[Result]:
    now = clock.now()
    return [
        _current(player, board, board.find_span(period, now)) for board in boards for period in board.periods
    ]


def past_placings(player: Player, boards: Sequence[BoardRules]) -> list[Result]:
    """In the newest version of each recent window, newest first."""
    rules = {board.id: board for board in boards}
    query = (
        "SELECT id FROM scores_window WHERE board_id = {board} AND version > 0"
        f" ORDER BY start DESC LIMIT {PAST_WINDOWS // max(len(rules), 1) or 1}"
    )
    newest = Ranking.objects.select_related("version__window").filter(
        version__window__in=[pk for (pk,) in for_each_board(query, rules)],
        version__number=F("version__window__version"),
        segment=WHOLE_BOARD,
    )
    by_pk = {ranking.pk: ranking for ranking in newest}
    placings = []
    for model in (Standing, UnrankedPlayer):
        for stored in model.objects.filter(ranking__in=list(by_pk), player__in=player.with_merged()):
            ranking = by_pk[stored.ranking_id]
            placings.append(_past(player, rules[ranking.version.window.board_id], ranking, stored))
    return sorted(placings, key=lambda placing: placing.span.end, reverse=True)


def memberships(player: Player, boards: Sequence[BoardRules], limit: int) -> list[Membership]:
    """What they scored for each team in each window of the main period, newest first."""
    rules = {board.id: board for board in boards if board.teams}
    if not rules:
        return []
    return [
        Membership(
            board := rules[total.board_id],
            total.window.key,
            total.segment.removeprefix(TEAMS),
            board.score_of_key(clamp(totals.score_of_total(board, total).key)),
        )
        for total in team_sums.of_member(rules.values(), player)[:limit]
    ]


def league_seats(player: Player, boards: Sequence[BoardRules], limit: int) -> list[Seated]:
    """Board by board, newest first."""
    found = []
    for board in boards:
        if board.league:
            newest = list(seats.of_players(board.id, [player.pk])[: limit + 1])
            theirs = [
                Seated(
                    board, seat.window.key, board.league.tiers[seat.tier], seat.group, seat.tier - before.tier
                )
                for seat, before in zip(newest[:limit], [*newest[1:], *newest[-1:]], strict=False)
            ]
            if newest:
                tier = board.league.tier_after(newest[0].tier, seats.step_after(newest[0]))
                theirs[0] = theirs[0]._replace(
                    next_step=tier - newest[0].tier, next_tier=board.league.tiers[tier]
                )
            found += theirs
    return found


def score_chart(player: Player, board: BoardRules) -> ScoreChart:
    newest = history.newest_first(board, player.pk, CHARTED_EVENTS + 1, None, ())
    counted = sorted(
        (
            event
            for event in newest[:CHARTED_EVENTS]
            if event.state == Event.State.COUNTED and not (event.skipped_periods or 0) & 1
        ),
        key=lambda event: (event.occurred_at, event.position),
    )
    windows, pruned = [], history.pruned_totals(board, player).filter(segment=WHOLE_BOARD)
    starts = {total.window.key: totals.score_of_total(board, total) for total in pruned} if counted else {}
    for span, events in groupby(counted, key=lambda event: board.spans_at(event.occurred_at)[0]):
        score, line = starts.get(span.id), []
        for event in events:
            added = score_of_event(board, event.points, event.tiebreaks, event.occurred_at, event.position)
            score = combine(board.scoring, score, added) if score else added
            line.append((event.occurred_at, board.score_of_key(clamp(score.key))))
        windows.append((span, line))
    return ScoreChart(windows, len(newest) > CHARTED_EVENTS)


def _current(player: Player, board: BoardRules, span: Span) -> Result:
    try:
        found = rankings.player(rankings.Selection(board, span.id), player.user_id)
        parts = results.shown(board, found, found.user_id) if board.sources else ()
    except Refusal as refusal:
        events = refusal.facts.get("events")
        return Result(board, span, unranked=(events, refusal.facts["score"]) if events else None)
    except Unavailable:
        return Result(board, span, known=False)
    return Result(rankings.rules_of(board, found), span, row=found, total=found.total, parts=parts)


def _past(player: Player, board: BoardRules, ranking: Ranking, stored: Standing | UnrankedPlayer) -> Result:
    window, board = ranking.version.window, ranking.version.rules(board)
    result = Result(board, window.span, window.version, total=ranking.total)
    if isinstance(stored, UnrankedPlayer):
        return result._replace(unranked=(stored.events, from_units(stored.score, board.decimals)))
    return result._replace(row=row_of(board, stored, player.user_id))
