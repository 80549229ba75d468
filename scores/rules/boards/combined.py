"""How a combined board makes results of its source rankings, and a score of a player's results."""

from collections.abc import Callable

from scores.rules.api.refusals import Refusal, invalid
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.board_settings import BoardSettings
from scores.rules.boards.segments import ANY_VALUE
from scores.rules.scoring.numbers import to_units
from scores.rules.scoring.score import NEVER
from scores.rules.windows.periods import Period, span_at
from scores.rules.windows.times import DAY, Micros

CALENDAR = ("timezone", "day_starts", "week_starts")

Result = tuple[int, Micros]
"""Its sort key on the combined board, and its time. They sort best first, and then earliest first."""
Combined = tuple[int, Micros]
"""The sort key of a player's score, and when they reached it."""


def objection(board: BoardSettings, source: BoardSettings) -> Refusal | None:
    cause = misfit(board, source)
    if cause is None:
        return None
    return invalid("sources", f"board {source.slug} cannot be a source of {board.slug}, since it {cause}")


def misfit(board: BoardSettings, source: BoardSettings) -> str | None:
    """Why the one board cannot be made from the other."""
    assert board.sources
    family = board.sources.family
    lacks = [period for period in source_periods(board) if period not in source.periods]
    differs = [name for name in CALENDAR if getattr(board, name) != getattr(source, name)]
    if source.sources:
        return "has sources of its own"
    if lacks:
        return f"lacks the period {lacks[0]}"
    if differs:
        return f"has another {differs[0]}"
    if source.decimals > board.decimals and not board.sources.points:
        return "has more decimals"
    if family and family + ANY_VALUE not in source.segments:
        return f"lacks the segments {family}{ANY_VALUE}"
    return None


def source_periods(board: BoardSettings) -> list[Period]:
    return ["daily"] if board.sources and board.sources.days else board.periods


def first_day(board: BoardRules, days: int, today: Micros) -> Micros:
    """The start of the first day that counts, given that of the last. A day may last 23 or 25 hours."""
    noon = today + DAY // 2 - (days - 1) * DAY
    return span_at("daily", board.calendar, noon).start


def needs_every_result(board: BoardRules) -> bool:
    """Whether playing less would win."""
    return board.scoring.adds and board.order == "asc"


def results_needed(board: BoardRules, rankings: int) -> int:
    """For a score. `rankings` counts the source rankings that have a player."""
    assert board.sources
    return min(rankings, board.sources.best or rankings) if needs_every_result(board) else 1


def result_keys(board: BoardRules, source_decimals: int) -> Callable[[int, int], int | None]:
    """Makes the sort key of a result from a rank and a score in the source's units."""
    assert board.sources
    if board.sources.points:
        keys = [board.sign * to_units(each, board.decimals, "points") for each in board.sources.points]
        return lambda rank, _: keys[rank - 1] if rank <= len(keys) else None
    times, divisor = board.sign * 10**board.decimals, 10**source_decimals
    return lambda _, score: score * times // divisor


def add_up(board: BoardRules, results: list[Result]) -> Combined:
    """As `score.combine` would the events. It goes by the list, since a day's turn brings millions."""
    assert board.sources
    operator, best = board.scoring, board.sources.best
    if best and len(results) > best:
        results = sorted(results)[:best]
    if operator.adds:
        return sum([key for key, _ in results]), max([at for key, at in results if key], default=NEVER)
    later = -1 if operator.prefers_later else 1
    return min(results, key=lambda each: (operator.by_score * each[0], later * each[1], each[0]))
