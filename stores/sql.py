"""Time limits and breakers around Django's database connection."""

import functools
import random
import secrets
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from typing import Any, ParamSpec, TypeVar

from django.conf import settings
from django.db import (
    DEFAULT_DB_ALIAS,
    DatabaseError,
    DataError,
    IntegrityError,
    InterfaceError,
    OperationalError,
    connection,
    connections,
    transaction,
)

from stores import lanes, loop
from stores.breaker import Breaker
from stores.errors import Overloaded, Unavailable
from stores.sql_pool import Pool, new_connection

ERRORS = (OperationalError, InterfaceError)
SHORT_SECONDS, LONG_SECONDS = 1, 60
ATTEMPTS = 6
LEAST_FREE_BYTES = 1024 * 1024

# MySQL's error numbers start at 1000, and SQLite's primary codes end before that.
DEADLOCK, NOT_ALLOWED = 1213, 1142
BUSY = {DEADLOCK, 1205, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED}
READ_ONLY = {1290, 1792, 1836, sqlite3.SQLITE_READONLY}
DISK_FULL = {1021, 1030, 1114, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR}
BAD_VALUE = {1048, 1118, 1267, 1292, 1300, 1366, 1644, 3819, 3988, 4025}
"""A character set, a type, a check or a trigger refuses it."""

P = ParamSpec("P")
T = TypeVar("T")

# Apart, so that slow pages cannot take the connections that scores need.
_short_pool = Pool(settings.LEADERBOARD_SQL_CONNECTIONS // 2, timeout_seconds=SHORT_SECONDS, wait_seconds=2)
_long_pool = Pool(-(-settings.LEADERBOARD_SQL_CONNECTIONS // 2), timeout_seconds=LONG_SECONDS, wait_seconds=3)
# Each is one narrower than its pool. So readers leave a connection for scores, and pages one for the API.
_readers = lanes.for_sql(_short_pool.size - 1, wait_seconds=2)
_pages = lanes.for_sql(_long_pool.size - 1, wait_seconds=3)
_thread = threading.local()


def probe() -> None:
    with closing(new_connection(SHORT_SECONDS)) as fresh:
        fresh.ensure_connection()


def probe_writing() -> None:
    with closing(new_connection(SHORT_SECONDS)) as fresh:
        check_writable(fresh)
        if fresh.vendor == "mysql" and write_breaker.cause and _code(write_breaker.cause) in DISK_FULL:
            _check_room(fresh)


def _check_room(database: Any) -> None:
    """InnoDB takes small writes while its disk is full. Only a new file shows that there is room again."""
    time.sleep(1)
    table = f"scores_disk_probe_{secrets.token_hex(4)}"
    with database.cursor() as cursor:
        try:
            cursor.execute(f"CREATE TABLE {table} (id INT PRIMARY KEY, filler LONGBLOB)")
            for row in range(8):
                cursor.execute(f"INSERT INTO {table} VALUES ({row}, REPEAT('x', {LEAST_FREE_BYTES}))")
        except DatabaseError as error:
            if _code(error) != NOT_ALLOWED:
                raise write_breaker.refusal() from error
        finally:
            with suppress(DatabaseError):
                cursor.execute(f"DROP TABLE IF EXISTS {table}")


breaker = Breaker("SQL", probe)
write_breaker = Breaker("Writing to SQL", probe_writing)
"""Open while the database is read-only or its disk is full. Reads go on."""


def check_writable(database: Any) -> None:
    with database.cursor() as cursor:
        cursor.execute("UPDATE django_migrations SET name = name WHERE id = 0")  # no row has that id
    if (
        database.vendor == "sqlite"
        and shutil.disk_usage(database.settings_dict["NAME"]).free < LEAST_FREE_BYTES
    ):
        raise write_breaker.trip(OperationalError("the disk is full"))


def allow_threads(threads: int) -> None:
    """For a worker, whose threads each need a connection for the whole of a task."""
    _long_pool.resize(threads + 2)  # and some for renewing leases


def reconnect() -> None:
    _short_pool.reconnect()
    _long_pool.reconnect()


def unavailable(error: Exception) -> Unavailable:
    """What to raise for one of ERRORS. Losing a race for a lock is no outage."""
    if _code(error) in BUSY:
        return Overloaded("SQL is busy.")
    reconnect()  # after a failover, the same address leads to another server
    return (write_breaker if _code(error) in READ_ONLY | DISK_FULL else breaker).trip(error)


def short_timeout() -> AbstractContextManager[None]:
    """For what a score or a live read waits for: if MySQL hangs, the block fails within about a second."""
    return _borrow(_short_pool, always_ping=False)


@contextmanager
def for_a_reader() -> Iterator[None]:
    """As `short_timeout`, for any other short query. However many there are, they hold up no score."""
    with _turn_in(_readers), short_timeout():
        yield


@contextmanager
def long_timeout() -> Iterator[None]:
    """For work that may rightly take long. It still fails fast if SQL is down to begin with."""
    with _turn_in(_readers), _borrow(_short_pool, always_ping=True):
        connection.ensure_connection()
    with _borrow(_long_pool, always_ping=True):
        yield


@contextmanager
def for_a_page() -> Iterator[None]:
    """As `long_timeout`, but slow pages and exports leave a connection for the API."""
    with _turn_in(_pages), long_timeout():
        yield


def _has_a_connection() -> bool:
    """A thread that has one keeps it, so no thread waits for one while it holds another."""
    loop.require_thread()
    return getattr(_thread, "has_borrowed", False) or connections[DEFAULT_DB_ALIAS].in_atomic_block


def _turn_in(lane: lanes.Lane) -> AbstractContextManager[None]:
    if _has_a_connection():
        return nullcontext()
    lanes.step_aside()
    return lane


@contextmanager
def _borrow(pool: Pool, *, always_ping: bool) -> Iterator[None]:
    if breaker.is_open:
        raise breaker.refusal()
    try:
        if _has_a_connection():
            yield
            return
        usual = connections[DEFAULT_DB_ALIAS]
        with pool.lend(always_ping=always_ping) as lent:
            connections[DEFAULT_DB_ALIAS], _thread.has_borrowed = lent, True
            try:
                yield
            finally:
                connections[DEFAULT_DB_ALIAS], _thread.has_borrowed = usual, False
    except ERRORS as error:
        if refused_a_value(error):
            raise DataError(*error.args) from error
        raise unavailable(error) from error


def is_outage(error: Exception) -> bool:
    """Whether any other query would meet it too."""
    return isinstance(error, ERRORS) and not (lost_a_race(error) or refused_a_value(error))


def refused_a_value(error: Exception) -> bool:
    """Whether the statement's own data is at fault. The driver reports some of these as it does outages."""
    return isinstance(error, DataError) or _code(error) in BAD_VALUE


def lost_a_race(error: Exception) -> bool:
    """Whether the transaction lost a deadlock, or another inserted the same row first."""
    return (isinstance(error, IntegrityError) and not refused_a_value(error)) or _code(error) == DEADLOCK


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
        raise Overloaded("SQL is busy.")

    return retrying


def own_transaction(work: Callable[P, T]) -> Callable[P, T]:
    """Runs it in a transaction that no other may enclose, and again if that loses a race."""
    return retry_races(transaction.atomic(durable=True)(work))


def _code(error: Exception) -> int | None:
    if isinstance(error.__cause__, sqlite3.Error):
        return getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF
    return error.args[0] if error.args and isinstance(error.args[0], int) else None
