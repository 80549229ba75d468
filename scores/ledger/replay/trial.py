"""The first rows of a board's current window under two sets of rules, without changing anything."""

from collections.abc import Iterator
from heapq import nsmallest
from operator import mul
from typing import NamedTuple

from scores.ledger import damage, event_rows, totals
from scores.ledger.combining import check, sources
from scores.ledger.event_rows import EventRow
from scores.ledger.player_scores import LAST_PLAYER
from scores.ledger.replay import rewrite
from scores.ledger.totals import Totals
from scores.models import Event, PrunedTotal, Window
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.conversion import Conversion
from scores.rules.boards.segments import WHOLE_BOARD
from scores.rules.progress import Progress
from scores.rules.scoring.score import Score, clamp
from scores.rules.scoring.ties import Ranker
from scores.rules.windows.times import Micros
from stores import bulk, clock

ROWS = 10


class Leader(NamedTuple):
    """In units. A job stores it, so it holds nothing that an erasure would have to remove."""

    player_pk: int
    rank: int
    score: int
    tiebreaks: list[int]
    # Of the deciding event:
    occurred_at: Micros
    position: int


class Candidate(NamedTuple):
    order: tuple
    player_pk: int
    score: Score


def leaders(change: Conversion, progress: Progress) -> list[Leader]:
    """Under the new rules. It reads every event of the board, some players at a time."""
    board, best = change.new, list[Candidate]()
    for scores, user_ids in _combined_scores(board) if board.sources else _scores(change, progress):
        best = nsmallest(ROWS, [*best, *_candidates(board, scores, user_ids)])
    ranker = Ranker(board.ties)
    found = []
    for (key, tiebreak_keys, *_), pk, score in best:
        values = board.sign * key, list(map(mul, tiebreak_keys, board.tiebreak_signs))
        found.append(
            Leader(pk, ranker.rank((key, tiebreak_keys)), *values, score.occurred_at, score.position)
        )
    return found


def _scores(change: Conversion, progress: Progress) -> Iterator[tuple[Totals, dict[int, str]]]:
    """Each share comes with its players' ids."""
    board, after, last_player = change.new, 0, rewrite.last_player()
    span = board.find_span("current", clock.now())
    window = Window.objects.filter(board=board.id, key=span.id).first()
    while after < LAST_PLAYER:
        players = rewrite.next_players(board, after)
        user_ids = rewrite.players_in(board, players)
        events = event_rows.of_range(board.id, *players, after=0)
        in_span = (_converted(change, each) for each in events if span.start <= each.occurred_at < span.end)
        scores = totals.fold(board, in_span)[span.id]
        if window:
            pruned = rewrite.converted_totals(PrunedTotal, change, dict.fromkeys(user_ids, 0))
            totals.merge(board, scores, pruned.get((board, window.pk), {}))
        yield scores, user_ids
        after = players.last
        progress(min(after / last_player, 1))


def _combined_scores(board: BoardRules) -> Iterator[tuple[Totals, dict[int, str]]]:
    assert board.sources
    boards, now = [row.rules for row in sources.matching(board.sources)], clock.now()
    with bulk.snapshot() as snapshot:
        damage.require_whole_totals(boards, snapshot)
        for some in bulk.chunks(
            check.scores(board, boards, board.find_span("current", now).id, now, snapshot), 5_000
        ):
            ids = bulk.select_in("SELECT id, user_id FROM players_player WHERE id IN ({})", dict(some))
            yield {(0, pk, WHOLE_BOARD): score for pk, score in some}, dict(ids)


def metadata_of(board_pk: int, leader: Leader) -> str | None:
    """Of their deciding event, as far as it is kept."""
    place = {"board": board_pk, "player": leader.player_pk, "position": leader.position}
    for table in (Event, PrunedTotal):
        for metadata in table.objects.filter(**place).values_list("metadata", flat=True)[:1]:
            return metadata
    return None


def _converted(change: Conversion, event: EventRow) -> EventRow:
    values = [*change.values((event.points, *event.tiebreaks)), 0, 0, 0, 0]
    event.points, event.tiebreak_1, event.tiebreak_2, event.tiebreak_3, event.tiebreak_4 = values[:5]
    event.partition, event.segment = 0, WHOLE_BOARD
    event.skipped_periods = change.skipped_periods(event.skipped_periods)
    return event


def _candidates(board: BoardRules, scores: Totals, user_ids: dict[int, str]) -> list[Candidate]:
    query = "SELECT id FROM players_player WHERE banned = 1 AND id IN ({})"
    ranked = user_ids.keys() - {pk for (pk,) in bulk.select_in(query, user_ids)}
    by_time = board.ties == "first"
    return [
        Candidate(
            (
                clamp(score.key),
                tuple(map(clamp, score.tiebreak_keys)),
                by_time and score.reached,
                user_ids[pk],
            ),
            pk,
            score,
        )
        for (_, pk, segment), score in scores.items()
        if segment == WHOLE_BOARD and pk in ranked and score.events >= board.min_events
    ]
