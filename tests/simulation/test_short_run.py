import pytest

from tests.simulation.audit import FAILURES
from tests.simulation.run import simulate


@pytest.mark.parametrize(
    "stores",
    [
        pytest.param({}, id="durable Redis", marks=pytest.mark.only_on("mariadb")),
        pytest.param(
            {"sqlite": True, "stock_redis": True}, id="stock Redis", marks=pytest.mark.only_on("sqlite")
        ),
    ],
)
def test_nothing_is_lost_or_doubled(stores):
    figures = simulate(seed=1, faults=8, events=500, **stores)

    assert {name: figures[name] for name in FAILURES} == dict.fromkeys(FAILURES, 0)
    assert figures["prunes"]
    assert figures["replays"]
    assert figures["merges"]
    assert figures["live rankings"]
    assert figures["combined rankings"]
    assert figures["published rankings"]
