"""Runs Lua scripts on django-redis's connection, behind a breaker."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import hiredis
from django.conf import settings
from django_redis import get_redis_connection
from msgspec import msgpack
from redis import Redis
from redis.exceptions import (
    ConnectionError,
    NoScriptError,
    OutOfMemoryError,
    RedisClusterException,
    RedisError,
)

from leaderboard_site.stores import redis_clients
from leaderboard_site.stores.breaker import Breaker

ERRORS = (RedisError, RedisClusterException)
IS_CLUSTER = "+cluster://" in settings.REDIS_URL
IS_SENTINEL = "+sentinel://" in settings.REDIS_URL
PRELUDE = Path(__file__).with_name("prelude.lua")

_thread = threading.local()


def client() -> Any:
    return get_redis_connection()


def primaries() -> list[Redis]:
    if IS_CLUSTER:
        return [client().get_redis_connection(node) for node in client().get_primaries()]
    return [client()]


def probe() -> None:
    redis_clients.probe(client())


breaker = Breaker("Redis", probe)


@contextmanager
def guarded() -> Iterator[None]:
    """For Redis access other than scripts, such as the cache."""
    if breaker.is_open:
        raise breaker.refusal()
    try:
        yield
    except ERRORS as error:
        raise breaker.trip(error) from error


class Call(NamedTuple):
    prefix: str
    """Starts the name of every key that the script touches, and holds their hash tag."""
    args: dict[str, Any]
    """The Lua table `args`."""
    extra: Sequence[bytes] = ()
    """ARGV[2] onwards."""


class Script:
    """A Lua file, after the prelude and the libraries that it builds on."""

    def __init__(self, *files: Path, frees_memory: bool = False) -> None:
        # With a shebang Redis refuses a script up front, rather than halfway, when it cannot take writes.
        shebang = "#!lua flags=allow-oom" if frees_memory else "#!lua"
        self.source = "\n".join([shebang, *(file.read_text("utf-8") for file in (PRELUDE, *files))])
        self.sha = hashlib.sha1(self.source.encode()).hexdigest()
        self.frees_memory = frees_memory

    def run(self, prefix: str, **args: Any) -> Any:
        return self.run_all([Call(prefix, args)])[0]

    def run_all(self, calls: Sequence[Call]) -> list[Any]:
        """One round trip for each node, however many calls there are."""
        if not calls:
            return []
        cause = breaker.cause
        if cause is not None and not (self.frees_memory and isinstance(cause, OutOfMemoryError)):
            raise breaker.refusal()
        commands = [(*_keys(prefix), msgpack.encode(args), *extra) for prefix, args, extra in calls]
        try:
            replies = _send([("EVALSHA", self.sha, *command) for command in commands])
            for index, reply in enumerate(replies):
                if isinstance(reply, NoScriptError):
                    reply = replies[index] = _send([("EVAL", self.source, *commands[index])])[0]
                if isinstance(reply, Exception):
                    raise reply
        except ERRORS as error:
            raise breaker.trip(error) from error
        return replies


def _keys(prefix: str) -> tuple[Any, ...]:
    # A cluster refuses a command on two missing keys while their slot moves, which is exactly when a
    # script would see half of its data.
    return (2, prefix, f"{prefix}absent") if IS_CLUSTER else (1, prefix)


def _send(commands: list[tuple[Any, ...]]) -> list[Any]:
    """The replies in order, with an exception in the place of each refused command."""
    try:
        return _exchange(commands)
    except ConnectionError:
        # The connection may date from before a restart. Every script is safe to run twice.
        return _exchange(commands)


def _exchange(commands: list[tuple[Any, ...]]) -> list[Any]:
    if len(commands) == 1 and not (IS_CLUSTER or IS_SENTINEL):
        return [_exchange_directly(commands[0])]
    pipeline = client().pipeline(transaction=False)
    for command in commands:
        pipeline.execute_command(*command)
    return pipeline.execute(raise_on_error=False)


def _exchange_directly(command: tuple[Any, ...]) -> Any:
    # Each thread keeps a connection, since borrowing one from the pool costs a tenth of a request.
    try:
        connection = _thread.connection
    except AttributeError:
        pool = client().connection_pool
        connection = _thread.connection = pool.connection_class(**pool.connection_kwargs)
    connection.send_packed_command([hiredis.pack_command(command)], check_health=False)
    try:
        return connection.read_response()
    except NoScriptError as error:
        return error
