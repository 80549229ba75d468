"""Makes django-redis reach a single Redis, a Sentinel group or a cluster, by the scheme of REDIS_URL."""

import threading
import time
from contextlib import suppress
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from django_redis import pool
from django_redis.client import DefaultClient
from redis import Redis, RedisCluster, RedisError, Sentinel, SentinelConnectionPool, TimeoutError
from redis.backoff import NoBackoff
from redis.cluster import ClusterNode
from redis.retry import Retry

TIMEOUT_SECONDS = 1
FOLLOW_SECONDS = 0.5

# A script with a shebang is refused by a Redis that is full, read-only or unable to save.
PROBE = "#!lua\nreturn 1"


class Cluster(RedisCluster):
    def mget(self, keys: Any, *args: Any) -> Any:
        """For the cache's `get_many`, whose keys are in different slots."""
        return self.mget_nonatomic(keys, *args)

    def pipeline(self, *args: Any, **options: Any) -> Any:
        """redis-py would send a hung node each of its commands again, and wait for each in turn."""
        pipeline = super().pipeline(*args, **options)
        resend = pipeline.parent_execute_command

        def resend_unless_hung(*command: Any, **command_options: Any) -> Any:
            for queued in pipeline._execution_strategy.command_queue:
                if isinstance(queued.result, TimeoutError):
                    raise queued.result
            return resend(*command, **command_options)

        pipeline.parent_execute_command = resend_unless_hung
        return pipeline


def probe(client: Any) -> None:
    """Raises unless every node takes writes."""
    client.eval(PROBE, 1, "lb:probe")
    if isinstance(client, Cluster):
        client.execute_command("EVAL", PROBE, 0, target_nodes=Cluster.PRIMARIES)


@cache
def connect(url: str) -> Any:
    # redis-py would wait 5 seconds and try 10 times; a write must fall back to SQL long before that.
    options: dict[str, Any] = {
        "socket_timeout": TIMEOUT_SECONDS,
        "socket_connect_timeout": TIMEOUT_SECONDS,
        "retry": Retry(NoBackoff(), 0),
        "protocol": 2,
    }
    parts = urlsplit(url)
    transport, _, topology = parts.scheme.partition("+")
    if not topology:
        return Redis.from_url(url, **options)

    hosts = [urlsplit(f"//{host}") for host in parts.netloc.rpartition("@")[2].split(",")]
    options |= {"ssl": transport == "rediss"}
    login: dict[str, Any] = {
        "username": unquote(parts.username or "") or None,
        "password": unquote(parts.password or "") or None,
    }
    if topology == "cluster":
        nodes = [ClusterNode(host.hostname, host.port or 6379) for host in hosts]
        return Cluster(startup_nodes=nodes, **options, **login)
    service, _, database = parts.path.strip("/").partition("/")
    sentinel = Sentinel(
        [(host.hostname or "localhost", host.port or 26379) for host in hosts],
        sentinel_kwargs=options | dict(parse_qsl(parts.query)),
    )
    primary = sentinel.master_for(service, db=int(database or 0), **options, **login)
    threading.Thread(target=_follow, args=[primary.connection_pool], name="Sentinel", daemon=True).start()
    return primary


def _follow(primary: SentinelConnectionPool) -> None:
    """redis-py asks only when it connects, and a deposed primary may go on answering for a long time."""
    while True:
        with suppress(RedisError):
            primary.get_master_address()  # which drops the connections to any other
        time.sleep(FOLLOW_SECONDS)


class ConnectionFactory(pool.ConnectionFactory):
    def connect(self, url: str) -> Any:
        return connect(url)


class CacheClient(DefaultClient):
    def __init__(self, server: str, params: dict[str, Any], backend: Any) -> None:
        # django-redis would split a URL with several hosts at its commas.
        super().__init__([server], params, backend)

    def clear(self, client: Redis | None = None) -> None:
        # The stock version is FLUSHDB, which would take the journal with it.
        self.delete_pattern("*", client=client)
