"""The Redis servers that take writes: one, or each primary of a cluster. Each has a breaker of its own."""

import os
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache, partial
from typing import Any

import hiredis
from django.conf import settings
from django.dispatch import Signal
from django_redis import get_redis_connection
from redis import Redis
from redis.exceptions import (
    ConnectionError,
    NoPermissionError,
    RedisClusterException,
    RedisError,
    ResponseError,
    TimeoutError,
)

from stores import loop
from stores.breaker import Breaker
from stores.errors import Damaged, Outage, Unavailable
from stores.outages import none_in_outage

ERRORS = (RedisError, RedisClusterException)
IS_CLUSTER = "+cluster://" in settings.CACHES["default"]["LOCATION"]
IS_SENTINEL = "+sentinel://" in settings.CACHES["default"]["LOCATION"]
WATCH_SECONDS = 0.2
LOOP_WAIT_SECONDS = 0.001
"""The event loop itself waits this long for a reply. Most are quicker than handing the wait to a thread."""
SURE_TO_FIT_BYTES = 16 * 1024
"""In an idle socket's buffer, so that sending cannot block."""

# A script with a shebang is refused by a Redis that is full, read-only or unable to save.
PROBE = "#!lua\nreturn #redis.call('INFO', 'server')"
SERVERLESS_REFUSAL = "Lua scripts without any input keys are not supported"

Command = tuple[Any, ...]

node_returning = Signal()
"""A node answers again after an outage. Only the receivers can use it until they have returned."""


off_the_loop = partial(loop.call_off_loop, ThreadPoolExecutor(64))  # threads that wait for nothing but Redis


@cache
def client() -> Any:
    """Every connection is made from this, so the options in CACHES apply to all."""
    return get_redis_connection()


class Node:
    """Keeps its own idle connections, since borrowing one from redis-py costs a tenth of a request."""

    def __init__(self, name: str = "") -> None:
        self.name = name
        self.breaker = Breaker(f"Redis at {name}" if name else "Redis", self._recover)
        self._idle: list[Any] = []
        self._generation = 0
        os.register_at_fork(after_in_child=self._idle.clear)

    @property
    def client(self) -> Redis:
        if not self.name:
            return client()
        if (known := client().get_node(node_name=self.name)) is None:
            raise ConnectionError(f"{self.name} has left the cluster")
        return client().get_redis_connection(known)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        if self.breaker.is_open:
            raise self.breaker.refusal()
        loop.require_thread()
        try:
            yield
        except ERRORS as error:
            if str(error).startswith("WRONGTYPE"):  # one key's fault
                raise Damaged("Some data in Redis is damaged.") from error
            raise self.fail(error) from error

    def fail(self, error: Exception) -> Unavailable:
        self._generation += 1  # after a failover, the same address leads to another server
        return self.breaker.trip(error)

    def probe(self) -> bool:
        """Raises Unavailable unless it takes writes, and lets scripts ask which process it is."""
        with self.guarded():
            (reply,) = self.exchange([("EVAL", PROBE, 0)])
            if isinstance(reply, Exception):
                raise reply
        return True

    def exchange(self, commands: Sequence[Command]) -> list[Any]:
        """The replies in order, with an exception in the place of each refused command."""
        try:
            return self.receive(self.send(commands), len(commands))
        except ConnectionError:
            # The connection may date from before a restart. Every script is safe to run twice.
            self._generation += 1
            return self.receive(self.send(commands), len(commands))

    def send(self, commands: Sequence[Command]) -> tuple[Any, int]:
        """Returns what `receive` needs."""
        current, packed = self._generation, b"".join(map(hiredis.pack_command, commands))
        try:
            connection, generation = self._idle.pop()
            if generation != current or (
                IS_SENTINEL and not self.client.connection_pool.owns_connection(connection)
            ):
                off_the_loop(connection.disconnect)
                off_the_loop(connection.connect)
        except IndexError:
            connection = off_the_loop(self._connect)
        if len(packed) <= SURE_TO_FIT_BYTES:
            connection.send_packed_command([packed], check_health=False)
        else:
            off_the_loop(partial(connection.send_packed_command, [packed], check_health=False))
        return connection, current

    def receive(self, sent: tuple[Any, int], count: int) -> list[Any]:
        replies: list[Any] = []

        def read(**options: Any) -> None:
            while len(replies) < count:
                try:
                    replies.append(sent[0].read_response(**options))
                except ResponseError as refusal:
                    replies.append(refusal)

        if loop.is_on_loop():
            with suppress(TimeoutError):  # what has been read of a reply is kept
                read(timeout=LOOP_WAIT_SECONDS, disconnect_on_error=False)
        if len(replies) < count:
            off_the_loop(read)
        self._idle.append(sent)
        return replies

    def _connect(self) -> Any:
        pool = self.client.connection_pool
        connection = pool.connection_class(**pool.connection_kwargs)
        connection.connect()  # sending would connect too, but without asking Sentinel where to
        return connection

    def _recover(self) -> None:
        if IS_CLUSTER:
            client().nodes_manager.initialize()
            if self not in _primaries():  # a replica has its slots now, or this stands for the whole cluster
                return
        self.probe()
        self.client.connection_pool.disconnect(inuse_connections=False)
        node_returning.send(self)


whole = Node()
"""The only node; or a cluster as a whole, which is out of reach until one of its nodes has answered."""
breaker = whole.breaker
_cluster_nodes: dict[str, Node] = {}


def guarded(key: str = "") -> AbstractContextManager[None]:
    """For access to this key other than by a script, such as through the cache."""
    return node_of(key).guarded()


def node_of(key: str) -> Node:
    if not IS_CLUSTER:
        return whole
    with whole.guarded():
        cluster = client()
    try:
        return _cluster_node(cluster.get_node_from_key(key).name)
    except ERRORS as error:
        refresh_slots()
        raise Outage("No node of the Redis cluster serves this key.") from error


def all_nodes() -> list[Node]:
    if not IS_CLUSTER:
        return [whole]
    with whole.guarded():
        return _primaries()


def all_answer() -> bool:
    """Each is asked, so that each one's breaker learns of an outage."""
    nodes = none_in_outage(all_nodes)() or []
    answers = [none_in_outage(node.probe)() for node in nodes]
    return bool(answers) and all(answers)


def missing_permission() -> str | None:
    """Why Redis refused the last probe, if that is a fault of its set-up, which will not end by itself."""
    for node in (whole, *_cluster_nodes.values()):
        cause = node.breaker.cause
        if SERVERLESS_REFUSAL in str(cause):
            return (
                "This Redis is Amazon ElastiCache Serverless, which restricts the scripts that the service is"
                " built on, and cannot be used. Use a node-based ElastiCache cluster."
            )
        if isinstance(cause, NoPermissionError) or (
            type(cause) is ResponseError and "@user_script" in str(cause)
        ):
            return (
                f"Redis refuses a script that calls INFO ({cause}). The service needs that call to notice a"
                " restart or a failover. Allow INFO and EVAL for this user. Redis Cloud and Redis Software"
                " never allow INFO in a script, and cannot be used."
            )
    return None


def refresh_slots() -> None:
    with suppress(*ERRORS):
        client().nodes_manager.initialize()


def exchange_with_each(commands: Mapping[Node, Sequence[Command]]) -> dict[Node, list[Any] | Unavailable]:
    """Sends to all before it waits for any, so that the nodes work side by side."""
    sent: dict[Node, Any] = {}
    replies: dict[Node, list[Any] | Unavailable] = {}
    for node, share in commands.items():
        try:
            with suppress(ConnectionError):
                sent[node] = node.send(share)
        except ERRORS as error:
            replies[node] = node.fail(error)
    for node, share in commands.items():
        try:
            if node in sent:
                with suppress(ConnectionError):
                    replies[node] = node.receive(sent[node], len(share))
            if node not in replies:
                replies[node] = node.exchange(share)
        except ERRORS as error:
            replies[node] = node.fail(error)
    return replies


def watch_in_background() -> None:
    """An idle process would sleep through an outage, and not know that reads must wait afterwards."""

    def watch() -> None:
        while True:
            time.sleep(WATCH_SECONDS)
            all_answer()

    threading.Thread(target=watch, name="Redis watch", daemon=True).start()


def _primaries() -> list[Node]:
    return [_cluster_node(primary.name) for primary in client().get_primaries()]


def _cluster_node(name: str) -> Node:
    return _cluster_nodes.get(name) or _cluster_nodes.setdefault(name, Node(name))
