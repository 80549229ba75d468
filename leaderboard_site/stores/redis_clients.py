"""Makes django-redis reach a single Redis, a Sentinel group or a cluster, by the scheme of REDIS_URL."""

from functools import cache
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from django_redis import pool
from django_redis.client import DefaultClient
from redis import Redis, RedisCluster, Sentinel
from redis.backoff import NoBackoff
from redis.cluster import ClusterNode
from redis.retry import Retry

TIMEOUT_SECONDS = 1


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
        return RedisCluster(startup_nodes=nodes, **options, **login)
    service, _, database = parts.path.strip("/").partition("/")
    sentinel = Sentinel(
        [(host.hostname or "localhost", host.port or 26379) for host in hosts],
        sentinel_kwargs=options | dict(parse_qsl(parts.query)),
    )
    return sentinel.master_for(service, db=int(database or 0), **options, **login)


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
