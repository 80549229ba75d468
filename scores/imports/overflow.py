"""Finds the rows that would take a sum out of range."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter

from scores.imports.staging import Line, Staging, chunks_of_players
from scores.ledger import folding, player_scores, team_sums
from scores.models import Window
from scores.rules.api.refusals import Code, Refusal
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.segments import TEAMS, in_words
from scores.rules.limits import MAX_SCORE
from scores.rules.scoring.events import JournalEvent
from scores.rules.scoring.membership import changed_by
from scores.rules.scoring.numbers import from_units, out_of_range
from scores.rules.scoring.score import Score, score_of_event
from scores.rules.windows.periods import Span
from scores.rules.windows.times import END_OF_TIME
from stores import bulk, clock


def present_scores(board: BoardRules, span: Span, user_ids: Iterable[str]) -> dict[str, dict[str, Score]]:
    """For each of these players, their score in each segment in which they have one."""
    scores: dict[str, dict[str, Score]] = {user_id: {} for user_id in user_ids}
    for ranking, found in player_scores.in_window(board, span, list(scores)).items():
        for user_id, score in found.items():
            scores[user_id][ranking.segment] = score
    return scores


def with_present_scores(
    board: BoardRules, span: Span, rows: Iterable[Line]
) -> Iterator[tuple[int, JournalEvent, dict[str, Score]]]:
    """The rows come player by player, and those of one share the player's scores."""
    for players in chunks_of_players(rows):
        stored = present_scores(board, span, players)
        yield from ((line, event, stored[event.user_id]) for line, event in chain(*players.values()))


def add_row(
    board: BoardRules, scores: dict[str, Score], event: JournalEvent, line: int
) -> dict[str, tuple[Score | None, Score | None]]:
    """To one player's scores. Returns each that it changes, as it was and as it is, by segment."""
    position = END_OF_TIME + line  # it will arrive after all that the ledger has, in the order of the lines
    added = score_of_event(
        board, event.points, event.tiebreaks, event.occurred_at, position, segment=event.segment
    )
    changes = {
        part: (scores.pop(part, None), new)
        for part, new in changed_by(board, scores, added, event.segment).items()
    }
    scores |= {part: new for part, (_, new) in changes.items() if new}
    return changes


def overflows(board: BoardRules, staging: Staging) -> Iterator[tuple[int, Refusal]]:
    """The lines that leave a player's sum out of range, and the last of each team that would end so."""
    if not (board.scoring.adds or board.teams):
        return
    if board.teams:
        folding.fold_tail()
    for window_id, sizes in groupby(staging.sizes(), itemgetter(0)):
        span = board.find_span(window_id, clock.now())
        # A size is a float, which is exact enough to tell what is nowhere near the limit.
        if _farthest_reach(board, span, sizes) > MAX_SCORE / 2:
            yield from _add_up(board, span, staging)


def range_refusal(board: BoardRules, values: Iterable[int], cause: str) -> Refusal | None:
    """Of a score and its tie-breaks, in units."""
    columns = [("points", board.decimals), *((each.name, each.decimals) for each in board.tiebreaks)]
    for value, (field, decimals) in zip(values, columns, strict=False):
        if out_of_range(value):
            limit = from_units(MAX_SCORE, decimals)
            return Refusal(Code.SCORE_OUT_OF_RANGE, f"{cause} beyond ±{limit}", field)
    return None


def _farthest_reach(board: BoardRules, span: Span, sizes: Iterable[tuple[str, str, float]]) -> float:
    """No sum of the window can get further from zero than this."""
    has_events = Window.objects.filter(board_id=board.id, key=span.id).exists()
    farthest, together = 0.0, team_sums.size_of_window(board, span.id) if board.teams else 0.0
    for chunk in bulk.chunks(sizes, bulk.IN_LIST_SIZE):
        stored = present_scores(board, span, map(itemgetter(1), chunk)) if has_events else {}
        for _, user_id, size in chunk:
            present = [abs(key) for score in stored.get(user_id, {}).values() for key in _keys(score)]
            farthest, together = max(farthest, size + max(present, default=0)), together + size
            together += max(present, default=0) * board.moves_players  # which they may bring to a team
    return max(farthest, together * board.teams)


def _add_up(board: BoardRules, span: Span, staging: Staging) -> Iterator[tuple[int, Refusal]]:
    teams = Counter(team_sums.keys_in_window(board, span.id) if board.teams else {})
    last_lines: dict[str, int] = {}
    counting = (row for row in staging.by_user() if row[1].verified and span.id in row[1].window_ids)
    for line, event, scores in with_present_scores(board, span, counting):
        for segment, (before, after) in add_row(board, scores, event, line).items():
            cause = f"would take the player's score in {span.id}"
            if after and (refusal := range_refusal(board, _keys(after), cause)):
                yield line, refusal
            if segment.startswith(TEAMS):
                teams[segment] += _share(board, after) - _share(board, before)
                last_lines[segment] = max(line, last_lines.get(segment, 0))
    for team, line in last_lines.items():
        cause = f"would take the score of {in_words(team)} in {span.id}"
        if refusal := range_refusal(board, [teams[team]], cause):
            yield line, refusal


def _keys(score: Score) -> tuple[int, ...]:
    return score.key, *score.tiebreak_keys


def _share(board: BoardRules, score: Score | None) -> int:
    return score.key if score and score.events >= board.min_events else 0
