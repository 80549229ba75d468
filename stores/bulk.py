"""SQL by the thousand rows, where building model instances would cost more than the query."""

import threading
import time
from binascii import hexlify
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model, QuerySet

from stores.sql_pool import new_connection

# From 1,000 values on, MariaDB rewrites an IN list as a subquery, and plans it worse.
IN_LIST_SIZE = 999
INSERT_SIZE = 1_000  # of the greatest events, a quarter of the usual max_allowed_packet
FETCH_SIZE = DELETE_SIZE = 5_000
SCANNED_PER_KEY = 12
SNAPSHOT_SECONDS = 6 * 3600

T = TypeVar("T")
Row = tuple[Any, ...]
Source = BaseDatabaseWrapper | None
"""A snapshot, or else the thread's own connection."""

_sqlite_turn = threading.RLock()


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def listed(numbers: Iterable[int]) -> Iterator[str]:
    """For `IN (...)`, in as many lists as it takes."""
    return (", ".join(["%d"] * len(chunk)) % tuple(chunk) for chunk in chunks(numbers, IN_LIST_SIZE))


def among(column: str, keys: Iterable[int], *, may_scan: bool = True) -> Iterator[str]:
    """Conditions for some of the keys each. To scan past a few others is quicker than to seek each one."""
    for some in chunks(sorted(keys), IN_LIST_SIZE):
        (numbers,), first, last = listed(some), some[0], some[-1]
        if may_scan and last - first < SCANNED_PER_KEY * len(some):
            yield f"{column} BETWEEN {first} AND {last} AND {column} + 0 IN ({numbers})"
        else:
            yield f"{column} IN ({numbers})"


def chunks_by_weight(items: Iterable[tuple[T, int]], most: int) -> Iterator[list[T]]:
    """Each item comes with its weight. One that is heavier than `most` gets a chunk to itself."""
    chunk: list[T] = []
    held = 0
    for item, weight in items:
        if chunk and held + weight > most:
            yield chunk
            chunk, held = [], 0
        chunk.append(item)
        held += weight
    if chunk:
        yield chunk


def insert(
    model: type[Model], columns: Sequence[str], rows: Sequence[Row], updates: str = "", *, later: bool = False
) -> None:
    """What may be done `later` is not waited for. If it fails, so does the transaction's next statement."""
    if not rows:
        return
    database = connections[DEFAULT_DB_ALIAS]
    into, suffix = _insert_statement(database.vendor, model._meta.db_table, tuple(columns), updates)
    if database.vendor != "mysql":
        with database.cursor() as cursor:
            cursor.executemany(f"{into} VALUES ({_slots(columns)}){suffix}", rows)
        return
    with database.wrap_database_errors:
        driver = _driver(database)
        send = driver.query_later if later and database.in_atomic_block else driver.query
        for chunk in chunks(rows, INSERT_SIZE):
            values = _mysql_rows(chunk, driver.string_literal)
            send(b"%b VALUES (%b)%b" % (into.encode(), values, suffix.encode()))


def upsert(
    model: type[Model], columns: Sequence[str], rows: Sequence[Row], updates: str, *, later: bool = False
) -> None:
    """In `updates`, `{column}` is the value that would have been inserted. The ORM's upsert cannot add."""
    insert(model, columns, rows, updates, later=later)


def execute(statement: str, params: Sequence[Any] = ()) -> int:
    """Returns how many rows it matched."""
    with connection.cursor() as cursor:
        cursor.execute(statement, params)
        return cursor.rowcount


def execute_later(statement: str) -> None:
    """As `insert` may. It takes no parameters."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor == "mysql" and database.in_atomic_block:
        with database.wrap_database_errors:
            _driver(database).query_later(statement.encode())
    else:
        execute(statement)


def delete(model: type[Model], key: Sequence[str], rows: Sequence[Row]) -> None:
    """By the whole of a composite primary key."""
    if not rows:
        return
    statement, equal = f"DELETE FROM {model._meta.db_table} WHERE ", [f"`{column}` = %s" for column in key]
    if connection.vendor != "mysql":
        with connection.cursor() as cursor:
            cursor.executemany(statement + " AND ".join(equal), rows)
        return
    # MySQL plans a list far faster than an OR, so rows that differ in only one column share a list.
    at = max(range(len(key)), key=lambda at: len({row[at] for row in rows}))
    same, lists = " AND ".join(equal[:at] + equal[at + 1 :]), defaultdict(list)
    for row in rows:
        lists[row[:at] + row[at + 1 :]].append(row[at])
    arms = (((rest, some), len(some) + 4) for rest in lists for some in chunks(lists[rest], IN_LIST_SIZE))
    for chunk in chunks_by_weight(arms, IN_LIST_SIZE):
        wanted = " OR ".join(f"({same} AND `{key[at]}` IN ({_slots(some)}))" for _, some in chunk)
        execute(statement + wanted, [value for rest, some in chunk for value in (*rest, *some)])


def delete_in_ranges(rows: QuerySet, key: str) -> None:
    """`key` is the next column of an index after those that select the rows."""
    while chunk := list(rows.order_by(key).values_list(key, flat=True)[:DELETE_SIZE]):
        with letting_others_write():
            rows.filter(**{f"{key}__gte": chunk[0], f"{key}__lte": chunk[-1]}).delete()


def delete_in_chunks(rows: QuerySet) -> None:
    while chunk := list(rows.values_list("pk", flat=True)[:IN_LIST_SIZE]):
        with letting_others_write():
            rows.model.objects.filter(pk__in=chunk).delete()


def by_index(name: str) -> str:
    """Follows a table's name where a planner with stale statistics would scan the ledger."""
    return f"FORCE INDEX ({name})" if connection.vendor == "mysql" else f"INDEXED BY {name}"


def by_primary_key(model: type[Model]) -> str:
    if connection.vendor == "mysql":
        return by_index("PRIMARY")
    is_composite = len(model._meta.pk_fields) > 1
    return by_index(f"sqlite_autoindex_{model._meta.db_table}_1") if is_composite else "NOT INDEXED"


def for_update() -> str:
    """Ends a query. A transaction on SQLite has the whole database to itself already."""
    return " FOR UPDATE" if connection.vendor == "mysql" else ""


def join_in_order() -> str:
    return "STRAIGHT_JOIN" if connection.vendor == "mysql" else "CROSS JOIN"


def select_in(
    query: str, values: Iterable[str | int | bytes], *leading: Any, source: Source = None, many: bool = False
) -> Iterator[Row]:
    """Of a query whose last parameter is `IN ({})`. If one value may have `many` rows, they are streamed."""
    source, read = source or connections[DEFAULT_DB_ALIAS], stream if many else fetch
    for chunk in chunks(values, IN_LIST_SIZE):
        if source.vendor == "mysql":
            listed = b",".join(_mysql_literals(chunk, _driver(source).string_literal))
            yield from read(query.format(listed.decode().replace("%", "%%")), leading, source)
        else:
            yield from read(query.format(_slots(chunk)), [*leading, *chunk], source)


def fetch(query: str, params: Sequence[Any] = (), source: Source = None) -> Sequence[Row]:
    """All at once. Streaming lets go of the interpreter for each row, and must then wait for its turn."""
    source = source or connections[DEFAULT_DB_ALIAS]
    if source.vendor != "mysql":
        return list(stream(query, params, source))
    with source.wrap_database_errors:
        driver = _driver(source)
        driver.query(query.encode() % tuple(_mysql_literals(params, driver.string_literal)))
        return driver.store_result().fetch_row(0)


def stream(query: str, params: Sequence[Any], source: Source = None) -> Generator[Row]:
    """Rows as they come. The connection can do nothing else until the last is read."""
    source = source or connections[DEFAULT_DB_ALIAS]
    with source.wrap_database_errors, closing(_streaming_cursor(source)) as cursor:
        cursor.execute(query, params)
        while rows := cursor.fetchmany(FETCH_SIZE):
            yield from rows


@contextmanager
def snapshot() -> Iterator[BaseDatabaseWrapper]:
    """A read-only connection that sees the database as it was at its first query, and blocks no writer."""
    with closing(new_connection(SNAPSHOT_SECONDS)) as side:
        with side.cursor() as cursor:
            if side.vendor == "mysql":
                cursor.execute("SET SESSION net_write_timeout = %s", [SNAPSHOT_SECONDS])
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
                cursor.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY")
            else:
                cursor.execute("BEGIN DEFERRED")
        yield side


@contextmanager
def letting_others_write() -> Iterator[None]:
    """Wraps each transaction of long work. SQLite has one writer and no queue, so others need a gap."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    with _sqlite_turn:
        began = time.monotonic()
        yield
        time.sleep(min((time.monotonic() - began) / 2, 0.1))


def _driver(database: BaseDatabaseWrapper) -> Any:
    """mysqlclient's own connection. Django's cursor costs more than a short statement does."""
    if database.connection is None:
        database.ensure_connection()
    database.validate_no_broken_transaction()
    return database.connection


def _streaming_cursor(database: BaseDatabaseWrapper) -> Any:
    if database.vendor != "mysql":
        return database.cursor()
    from MySQLdb.cursors import SSCursor  # Django's cursor would load the whole result

    return _driver(database).cursor(SSCursor)


@lru_cache(maxsize=256)
def _insert_statement(vendor: str, table: str, columns: tuple[str, ...], updates: str) -> tuple[str, str]:
    """What stands before the rows, and after them."""
    into = f"INSERT INTO {table} ({', '.join(f'`{column}`' for column in columns)})"
    if vendor == "mysql":
        clause, offered = " ON DUPLICATE KEY UPDATE ", "VALUES(`{}`)"
    else:
        clause, offered = " ON CONFLICT DO UPDATE SET ", "excluded.`{}`"
    return into, updates and clause + updates.format_map({name: offered.format(name) for name in columns})


def _slots(values: Sequence[Any]) -> str:
    return ", ".join(["%s"] * len(values))


def _mysql_rows(rows: Sequence[Row], quote: Callable[[bytes], bytes]) -> bytes:
    """By columns, since many have one value throughout."""
    columns = [
        _mysql_literals(each[:1], quote) * len(each)
        if each.count(each[0]) == len(each)
        else _mysql_literals(each, quote)
        for each in zip(*rows, strict=True)
    ]
    return b"),(".join(map(b",".join, zip(*columns, strict=True)))


def _mysql_literals(
    values: Sequence[str | float | bytes | None], quote: Callable[[bytes], bytes]
) -> list[bytes]:
    """The driver quotes the text. Its general path for parameters took half of persist's time in Python."""
    return [
        b"%d" % value
        if isinstance(value, int)
        else b"NULL"
        if value is None
        else quote(value.encode())
        if isinstance(value, str)
        else b"%r" % value
        if isinstance(value, float)
        else b"x'%b'" % hexlify(value)
        for value in values
    ]
