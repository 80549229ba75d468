import itertools

import pytest

from tests.support.scenario import RULES, LocalOperator, Scenario


def boards():
    """Each database meets every set of rules: one of them with partitions, the other without."""
    databases = itertools.cycle([("sqlite", "mariadb"), ("mariadb", "sqlite")])
    for rules, (whole, partitioned) in zip(RULES, databases, strict=False):
        if "dense" in rules:
            yield pytest.param(*rules, 1)
        else:
            yield pytest.param(*rules, 1, marks=pytest.mark.only_on(whole))
            yield pytest.param(*rules, 3, marks=pytest.mark.only_on(partitioned))


@pytest.mark.parametrize(("operator", "order", "ties", "partitions"), list(boards()))
def test_every_read_equals_the_model(api, work, redis_server, operator, order, ties, partitions):
    Scenario(api, LocalOperator(work, redis_server.client), operator, order, ties, partitions).play()
