"""Whether the journal alone may acknowledge an event, and how long it may grow."""

from typing import NamedTuple

from django.conf import settings
from redis import Redis
from redis.exceptions import ResponseError

from leaderboard_site.stores import redis

DURABLE_CONFIG = {
    "appendonly": "yes",
    "appendfsync": "always",
    "no-appendfsync-on-rewrite": "no",
    "maxmemory-policy": "noeviction",
}
MAXMEMORY_PER_ENTRY = 4_000
"""A typical entry takes a tenth of this, so the journal's bound trips long before Redis is full."""


class Durability(NamedTuple):
    weaknesses: list[str]
    """Each way in which this Redis could lose an acknowledged write."""
    eviction_policy: str | None
    journal_limit: int

    @property
    def journal_acknowledges(self) -> bool:
        mode = settings.LEADERBOARD_ACK
        return mode == "journal" or (mode == "auto" and not self.weaknesses)


def assess() -> Durability:
    weaknesses = ["Sentinel may fail over to a replica that lags"] if redis.IS_SENTINEL else []
    eviction_policy, limit = None, settings.LEADERBOARD_JOURNAL_LIMIT
    with redis.guarded():
        for node in redis.primaries():
            weaknesses += _config_weaknesses(node)
            if node.info("replication")["connected_slaves"]:
                weaknesses.append("it has replicas to fail over to, which may lag")
            memory: dict = node.info("memory")
            if memory.get("maxmemory_policy", "noeviction") != "noeviction":
                eviction_policy = memory["maxmemory_policy"]
            if memory.get("maxmemory"):
                limit = min(limit, max(memory["maxmemory"] // MAXMEMORY_PER_ENTRY, 1))
    return Durability(list(dict.fromkeys(weaknesses)), eviction_policy, limit)


def _config_weaknesses(node: Redis) -> list[str]:
    try:
        config: dict = node.config_get(*DURABLE_CONFIG)
    except ResponseError:
        return ["it does not answer CONFIG GET"]
    return [
        f"{name} is {config.get(name)}, not {needed}"
        for name, needed in DURABLE_CONFIG.items()
        if config.get(name) != needed
    ]
