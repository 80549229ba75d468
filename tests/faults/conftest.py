import pytest

from leaderboard_site.stores import redis, sql
from tests.support.waiting import eventually


@pytest.fixture
def heal(work):
    """`heal()` waits for this process to notice that the stores are back, and does the background work."""

    def heal():
        eventually(lambda: not (redis.breaker.is_open or sql.breaker.is_open))
        work()

    return heal


@pytest.fixture
def configure_redis(redis_server, transactional_db):
    """`configure_redis(name, value)` lasts until the end of the test."""
    before = {}

    def configure_redis(name, value):
        before.setdefault(name, redis_server.client.config_get(name)[name])
        redis_server.client.config_set(name, value)

    yield configure_redis
    redis_server.thaw()
    redis_server.start()
    for name, value in before.items():
        redis_server.client.config_set(name, value)
