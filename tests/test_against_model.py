import pytest

from tests.support.scenario import RULES, LocalOperator, Scenario

BOARDS = [(*rules, 1) for rules in RULES] + [(*rules, 3) for rules in RULES if "dense" not in rules]


@pytest.mark.parametrize(("operator", "order", "ties", "partitions"), BOARDS)
def test_every_read_equals_the_model(api, work, redis_server, operator, order, ties, partitions):
    Scenario(api, LocalOperator(work, redis_server.client), operator, order, ties, partitions).play()
