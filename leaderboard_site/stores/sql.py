"""Time limits and a breaker around Django's database connection."""

import functools
import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ParamSpec, TypeVar
from weakref import WeakSet

from django.db import DEFAULT_DB_ALIAS, IntegrityError, InterfaceError, OperationalError, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver

from leaderboard_site.stores.breaker import Breaker, Unavailable

ERRORS = (OperationalError, InterfaceError)
HURRIED_SECONDS = 1
DEADLOCK, LOCK_WAIT_TIMEOUT = 1213, 1205
ATTEMPTS = 6

P = ParamSpec("P")
T = TypeVar("T")

_thread = threading.local()


class _ThreadConnections:
    """Closes them when their thread ends, as an idle web thread does. Django waits for the collector."""

    def __init__(self) -> None:
        self.owner = threading.get_ident()
        self.opened: WeakSet[BaseDatabaseWrapper] = WeakSet()

    def __del__(self) -> None:
        if threading.get_ident() == self.owner:  # not so after a fork, or at exit
            for connection in self.opened:
                connection.close()


@receiver(connection_created)
def _close_with_thread(connection: BaseDatabaseWrapper, **_: Any) -> None:
    if not hasattr(_thread, "connections"):
        _thread.connections = _ThreadConnections()
    _thread.connections.opened.add(connection)


def side_connection(timeout_seconds: int) -> BaseDatabaseWrapper:
    """Another connection to the same database, which waits this long for MySQL to answer."""
    side = connections[DEFAULT_DB_ALIAS].copy()
    if side.vendor == "mysql":
        options = side.settings_dict["OPTIONS"]
        options["read_timeout"] = options["write_timeout"] = timeout_seconds
        options["connect_timeout"] = min(options["connect_timeout"], timeout_seconds)
        if timeout_seconds > HURRIED_SECONDS:
            del options["init_command"]  # a snapshot locks nothing, and may rightly sit idle
    return side


def probe() -> None:
    side = side_connection(HURRIED_SECONDS)
    try:
        side.ensure_connection()
    finally:
        side.close()


breaker = Breaker("SQL", probe)


def unavailable(error: Exception) -> Unavailable:
    """What to raise for one of ERRORS. Losing a race for a lock is no outage."""
    if error.args and error.args[0] in (DEADLOCK, LOCK_WAIT_TIMEOUT, "database is locked"):
        return Unavailable("SQL is busy.")
    return breaker.trip(error)


@contextmanager
def hurried() -> Iterator[None]:
    """For short queries on the request path: if MySQL hangs, the block fails within about a second."""
    if breaker.is_open:
        raise breaker.refusal()
    usual = connections[DEFAULT_DB_ALIAS]
    try:
        if usual.vendor == "mysql" and not usual.in_atomic_block:
            connections[DEFAULT_DB_ALIAS] = _hurried_connection()
        yield
    except ERRORS as error:
        raise unavailable(error) from error
    finally:
        connections[DEFAULT_DB_ALIAS] = usual


@contextmanager
def patient() -> Iterator[None]:
    """For work that may rightly take long. It still fails fast if SQL is down to begin with."""
    with hurried():
        connections[DEFAULT_DB_ALIAS].ensure_connection()
    usual = connections[DEFAULT_DB_ALIAS]
    try:
        if not usual.in_atomic_block:
            usual.close_if_unusable_or_obsolete()
        yield
    except ERRORS as error:
        raise unavailable(error) from error


def _hurried_connection() -> BaseDatabaseWrapper:
    if not hasattr(_thread, "hurried"):
        _thread.hurried = side_connection(HURRIED_SECONDS)
    side = _thread.hurried
    began = time.monotonic()
    if side.connection is not None and not side.is_usable():
        side.close()
        # A connection from before a restart fails at once, and is simply replaced.
        if time.monotonic() - began > HURRIED_SECONDS / 2:
            raise OperationalError("the server did not answer a ping")
    return side


def lost_a_race(error: Exception) -> bool:
    """Whether the transaction lost a deadlock, or another inserted the same row first."""
    return isinstance(error, IntegrityError) or (
        isinstance(error, OperationalError) and error.args[0] == DEADLOCK
    )


def retry_races(transact: Callable[P, T]) -> Callable[P, T]:
    """Runs a transaction again, a few times, when it loses a race."""

    @functools.wraps(transact)
    def retrying(*args: Any, **kwargs: Any) -> T:
        for attempt in range(ATTEMPTS):
            try:
                return transact(*args, **kwargs)
            except (IntegrityError, OperationalError) as error:
                if not lost_a_race(error):
                    raise
                time.sleep(random.uniform(0, 0.005 * 2**attempt))
        raise Unavailable("SQL is busy.")

    return retrying
