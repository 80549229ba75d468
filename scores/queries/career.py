"""One player's results across boards."""

from collections.abc import Collection, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from django.db.models import F

from leaderboard_site.stores import bulk, clock
from leaderboard_site.stores.breaker import Unavailable
from players.models import Player
from scores.models import Event, Ranking, Standing
from scores.queries import rankings
from scores.queries.per_board import for_each_board
from scores.rules.boards import WHOLE_BOARD, BoardRules
from scores.rules.refusals import Refusal
from scores.rules.scoring import clamp, combine
from scores.rules.times import Micros
from scores.rules.windows import Span

PAST_WINDOWS = 900
"""How many published windows are searched for placings, shared among the boards."""
CHARTED_EVENTS = 1_000


class Current(NamedTuple):
    board: BoardRules
    span: Span
    standing: dict[str, Any] | None
    known: bool = True


class Progress(NamedTuple):
    """The score after each event, window by window of the main period."""

    windows: list[tuple[Span, list[tuple[Micros, int]]]]
    partial: bool
    """Older events were left out, so the scores are those of the events shown."""


def boards_played(player: Player, board_pks: Collection[int]) -> list[int]:
    """The most recently played first."""
    query = (
        f"SELECT position, board_id FROM scores_event {bulk.by_index('event_by_player')}"
        " WHERE board_id = {board} AND player_id = %s ORDER BY position DESC LIMIT 1"
    )
    return [pk for _, pk in sorted(for_each_board(query, board_pks, [player.pk]), reverse=True)]


def current_ranks(player: Player, boards: Sequence[BoardRules]) -> list[Current]:
    now = clock.now()
    return [
        _current(player, board, board.find_span(period, now)) for board in boards for period in board.periods
    ]


def past_placings(player: Player, board_pks: Collection[int]) -> list[Standing]:
    """In the newest version of each recent window, newest first."""
    query = (
        "SELECT id FROM scores_window WHERE board_id = {board} AND version > 0"
        f" ORDER BY start DESC LIMIT {PAST_WINDOWS // max(len(board_pks), 1) or 1}"
    )
    newest = Ranking.objects.select_related("version__window__board").filter(
        version__window__in=[pk for (pk,) in for_each_board(query, board_pks)],
        version__number=F("version__window__version"),
        segment=WHOLE_BOARD,
    )
    by_pk = {ranking.pk: ranking for ranking in newest}
    placings = list(Standing.objects.filter(ranking__in=list(by_pk), player=player))
    for placing in placings:
        placing.ranking = by_pk[placing.ranking_id]
    return sorted(placings, key=lambda placing: placing.ranking.version.window.end, reverse=True)


def progress(player: Player, board: BoardRules) -> Progress:
    query = (
        f"SELECT occurred_at, position, points, state FROM scores_event {bulk.by_index('event_by_player')}"
        f" WHERE board_id = %s AND player_id = %s ORDER BY position DESC LIMIT {CHARTED_EVENTS + 1}"
    )
    rows = list(bulk.stream(query, [board.id, player.pk]))
    counted = sorted(row for row in rows[:CHARTED_EVENTS] if row[3] == Event.State.COUNTED)
    windows = []
    for span, events in groupby(counted, key=lambda row: board.spans_at(row[0])[0]):
        score, line = None, []
        for at, _, points, _ in events:
            score = combine(board.operator, score, board.sign * points, at)
            line.append((at, clamp(board.sign * score[0])))
        windows.append((span, line))
    return Progress(windows, len(rows) > CHARTED_EVENTS)


def _current(player: Player, board: BoardRules, span: Span) -> Current:
    try:
        return Current(board, span, rankings.player(rankings.Selection(board, span.id), player.user_id))
    except Refusal:
        return Current(board, span, None)
    except Unavailable:
        return Current(board, span, None, known=False)
