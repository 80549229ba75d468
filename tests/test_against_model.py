"""EVERY_MIX=1 plays all 40 sets of rules, and not only the 20 that have each pair of settings."""

import itertools
import os

import pytest

from tests.support.model import LARGEST_SCORE
from tests.support.operators import LocalOperator
from tests.support.scenario import OPERATORS, Scenario

ORDERS = ["desc", "asc"]
TIES_AND_PARTITIONS = [("shared", 1), ("shared", 3), ("dense", 1), ("first", 1), ("first", 3)]


def boards():
    """Every third is on MariaDB, and three in seven have no tie-breaks."""
    rules = [
        (operator, order, *layout)
        for (i, operator), (j, order), (k, layout) in itertools.product(
            *map(enumerate, (OPERATORS, ORDERS, TIES_AND_PARTITIONS))
        )
        if (i + j + k) % 2 or os.environ.get("EVERY_MIX")
    ]
    databases = itertools.cycle(["mariadb", "sqlite", "sqlite"])
    counts = itertools.cycle([0, 1, 4, 0, 2, 0, 3])
    for each, database, count in zip(rules, databases, counts, strict=False):
        yield pytest.param(*each, count, marks=pytest.mark.only_on(database))


@pytest.fixture
def staff(work, redis_server):
    return LocalOperator(work, redis_server.client)


@pytest.mark.parametrize(("operator", "order", "ties", "partitions", "tiebreaks"), list(boards()))
def test_every_read_equals_the_model(api, staff, operator, order, ties, partitions, tiebreaks):
    Scenario(api, staff, operator, order, ties, partitions, tiebreaks).play()


class AtTheExtremes(Scenario):
    POINTS = TIEBREAK_VALUES = (-LARGEST_SCORE, 1 - LARGEST_SCORE, -1, 0, 1, LARGEST_SCORE - 1, LARGEST_SCORE)


@pytest.mark.parametrize(
    ("operator", "order", "ties"),
    [
        ("sum", "desc", "dense"),
        ("best", "asc", "first"),
        ("latest", "desc", "shared"),
        ("earliest", "asc", "dense"),
    ],
)
def test_lua_python_and_sql_agree_at_the_extremes(api, staff, operator, order, ties):
    scenario = AtTheExtremes(api, staff, operator, order, ties, tiebreaks=2)
    scenario.model.settings["teams"] = False  # the model does not refuse a team's overflow
    scenario.times = scenario.times[:2]  # a microsecond apart
    api.create_board(scenario.slug, **scenario.model.settings)
    scenario.submit_batch(60)
    for _ in range(20):
        scenario.submit()

    scenario.compare()  # as Lua scored the events
    scenario.empty_redis()
    scenario.compare()  # as Python rebuilt them
    scenario.close_days()
    scenario.compare()  # as SQL published them
