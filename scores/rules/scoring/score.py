"""How events make a score. `lua/lib/scoring.lua` says the same in Lua.

Rows are in board order when sorted by their key, then their tie-break keys, then under `first` the time
reached, then the player's id. A key is a value in units, negated if more is better.
"""

from operator import add, mul, sub

from msgspec import Struct
from msgspec.structs import replace

from scores.rules.boards.board_rules import BoardRules
from scores.rules.limits import MAX_SCORE
from scores.rules.scoring.operators import Operator
from scores.rules.windows.times import Micros

NEVER = -1
"""When a sum of nothing but zeros was reached: before every other time."""


class Score(Struct, gc=False):
    """What some events of one player come to."""

    key: int
    tiebreak_keys: tuple[int, ...]
    reached: Micros
    events: int
    # Of the deciding event:
    occurred_at: Micros
    position: int
    metadata: str | None
    last_event: int
    """The greatest primary key among the events."""
    membership: str | None = None
    """Where players move: the latest event's time, position and segments, as text that sorts by them."""


def score_of_event(
    board: BoardRules,
    points: int,
    tiebreaks: tuple[int, ...],
    occurred_at: Micros,
    position: int,
    metadata: str | None = None,
    pk: int = 0,
    segment: str = "",
) -> Score:
    moves = points or not board.scoring.adds or any(tiebreaks)
    keys = tiebreaks and tuple(map(mul, tiebreaks, board.tiebreak_signs))
    reached = occurred_at if moves else NEVER
    membership = f"{occurred_at:016x}{position:016x}{segment}" if board.moves_players else None
    return Score(board.sign * points, keys, reached, 1, occurred_at, position, metadata, pk, membership)


def latest_event(score: Score) -> tuple[Micros, str]:
    """Its time and its segments, on a board where players move."""
    assert score.membership
    return int(score.membership[:16], 16), score.membership[32:]


def combine(operator: Operator, one: Score, other: Score) -> Score:
    """In either order."""
    if (other.occurred_at, other.position, other.key) < (one.occurred_at, one.position, one.key):
        one, other = other, one
    deciding = other if operator.prefers_later else one
    if operator.by_score and (one.key != other.key or one.tiebreak_keys != other.tiebreak_keys):
        is_better = (one.key, one.tiebreak_keys) < (other.key, other.tiebreak_keys)
        deciding = one if is_better == (operator.by_score > 0) else other
    if operator.adds:
        key, reached = one.key + other.key, max(one.reached, other.reached)
        keys = one.tiebreak_keys and tuple(map(add, one.tiebreak_keys, other.tiebreak_keys))
    else:
        key, keys, reached = deciding.key, deciding.tiebreak_keys, deciding.reached
    events, last_event = one.events + other.events, max(one.last_event, other.last_event)
    membership = one.membership and other.membership and max(one.membership, other.membership)
    return Score(
        key,
        keys,
        reached,
        events,
        deciding.occurred_at,
        deciding.position,
        deciding.metadata,
        last_event,
        membership,
    )


def without(operator: Operator, whole: Score, part: Score) -> Score | None:
    """What the other events come to. None if only they can tell, since the part has decided something.

    It is not for boards where players move.
    """
    decides = (part.occurred_at, part.position) == (whole.occurred_at, whole.position)
    was_reached_last = operator.adds and NEVER < part.reached == whole.reached
    if decides or was_reached_last or part.last_event >= whole.last_event:
        return None
    rest = replace(whole, events=whole.events - part.events)
    if operator.adds:
        rest.key -= part.key
        rest.tiebreak_keys = tuple(map(sub, whole.tiebreak_keys, part.tiebreak_keys))
    return rest


def clamp(total: int) -> int:
    """Submit refuses a total out of range, but a queued event or a revocation can still cause one."""
    return MAX_SCORE if total > MAX_SCORE else -MAX_SCORE if total < -MAX_SCORE else total
