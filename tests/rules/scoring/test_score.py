import random
from functools import partial, reduce

import pytest

from scores.rules.scoring.operators import OPERATORS
from scores.rules.scoring.score import NEVER, Score, combine, without


@pytest.mark.parametrize("operator", OPERATORS.values(), ids=OPERATORS)
def test_a_score_without_some_events_is_that_of_the_others_or_unknown(operator):
    dice, fold, known = random.Random(1), partial(reduce, partial(combine, operator)), 0

    def event(pk):
        key, tiebreak, at = dice.randint(-1, 1), dice.randint(0, 1), dice.randint(1, 5)
        reached = at if key or tiebreak or not operator.adds else NEVER
        return Score(key, (tiebreak,), reached, 1, at, positions[pk], f"shown {pk}", pk)

    for _ in range(2_000):
        positions = dice.sample(range(100), 6)
        events = [event(pk) for pk in dice.sample(range(6), dice.randint(2, 6))]
        cut = dice.randint(1, len(events))
        if rest := without(operator, fold(events), fold(events[:cut])):
            assert rest == fold(events[cut:])
            known += 1

    assert known > 200
