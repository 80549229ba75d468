"""Holds a file's events between checking and storing, on disk, so that memory does not grow with the file."""

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec import json, msgpack

from scores.rules.scoring.events import JournalEvent
from scores.rules.windows.times import END_OF_TIME, Micros
from stores import bulk

Line = tuple[int, JournalEvent]

_decode = msgpack.Decoder(JournalEvent).decode

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -32000;
    CREATE TABLE copies (content TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID;
    CREATE TABLE events (
        line INTEGER, digest TEXT UNIQUE, user_id TEXT, windows TEXT, size REAL, at INTEGER, entry BLOB
    );
    CREATE INDEX by_line ON events (line);
    CREATE TABLE repeats (line INTEGER PRIMARY KEY, position INTEGER, entry BLOB);
    CREATE TABLE spellings (field, look, text, line, PRIMARY KEY (field, look, text)) WITHOUT ROWID;
    CREATE TABLE totals (
        user_id TEXT, segment TEXT, line INTEGER, place INTEGER, entry BLOB, PRIMARY KEY (user_id, segment)
    ) WITHOUT ROWID;
"""


def chunks_of_players(rows: Iterable[Line]) -> Iterator[dict[str, list[Line]]]:
    """Rows that come player by player, by id, for as many players at a time as one query takes."""
    players = ((user_id, list(own)) for user_id, own in groupby(rows, lambda row: row[1].user_id))
    return map(dict, bulk.chunks(players, bulk.IN_LIST_SIZE))


class Staging:
    """`events` are to be stored. Rows wait in `repeats` and `totals` until the whole file has been read."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")  # a private file that goes with the connection
        self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def count_copy(self, content: str) -> int:
        query = "INSERT INTO copies VALUES (?, 1) ON CONFLICT DO UPDATE SET count = count + 1 RETURNING count"
        return self._db.execute(query, [content]).fetchone()[0]

    def add_spellings(self, spellings: Iterable[tuple[str, str, str, int]]) -> None:
        """Each is a field, how a value of it looks, the value, and its line."""
        self._db.executemany("INSERT OR IGNORE INTO spellings VALUES (?, ?, ?, ?)", spellings)

    def first_lookalikes(self) -> tuple[str, str, int, str, int] | None:
        """A field, and two values that differ but look the same, each with its first line."""
        return self._db.execute(
            "SELECT field, a.text, a.line, b.text, b.line FROM spellings a JOIN spellings b"
            " USING (field, look) WHERE a.text != b.text AND a.line <= b.line ORDER BY b.line LIMIT 1"
        ).fetchone()

    def add(self, line: int, entry: JournalEvent) -> Line | None:
        """If an earlier line has the entry's id, that line and its entry instead."""
        size = max(map(abs, (entry.points, *entry.tiebreaks)))
        windows = json.encode(entry.window_ids).decode()
        row = (line, entry.digest, entry.user_id, windows, size, entry.occurred_at, msgpack.encode(entry))
        if self._db.execute("INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?, ?, ?, ?)", row).rowcount:
            return None
        return next(self._select("WHERE digest = ?", [entry.digest]))

    def entries(self) -> Iterator[JournalEvent]:
        return (entry for _, entry in self._select("ORDER BY line, rowid"))

    def by_user(self) -> Iterator[Line]:
        return self._select("ORDER BY user_id, line")

    def remove(self, line: int) -> None:
        self._db.execute("DELETE FROM events WHERE line = ?", [line])

    def counts(self) -> tuple[int, int]:
        """Of the events, and of the lines that they come from."""
        return self._db.execute("SELECT COUNT(*), COUNT(DISTINCT line) FROM events").fetchone()

    def earliest(self) -> Micros:
        return self._db.execute("SELECT COALESCE(MIN(at), ?) FROM events", [END_OF_TIME]).fetchone()[0]

    def has_line(self, line: int) -> bool:
        return self._db.execute("SELECT 1 FROM events WHERE line = ?", [line]).fetchone() is not None

    def window_ids(self) -> list[str]:
        query = (
            "SELECT DISTINCT value FROM (SELECT DISTINCT windows FROM events), json_each(windows) ORDER BY 1"
        )
        return [window_id for (window_id,) in self._db.execute(query)]

    def sizes(self) -> Iterator[tuple[str, str, float]]:
        """Each window in turn, each of its players, and the most that any of their sums can move."""
        return self._db.execute(
            "SELECT value, user_id, SUM(size) FROM events, json_each(windows) GROUP BY 1, 2 ORDER BY 1, 2"
        )

    def add_repeat(self, line: int, entry: JournalEvent | None, position: int) -> None:
        """A row that equals the ledger's event at this position. Only one that may be new needs its entry."""
        self._db.execute(
            "INSERT OR REPLACE INTO repeats VALUES (?, ?, ?)",
            (line, position, entry and msgpack.encode(entry)),
        )

    def repeats(self) -> Iterator[tuple[int, JournalEvent, int]]:
        rows = self._db.execute(
            "SELECT line, entry, position FROM repeats WHERE entry NOT NULL ORDER BY line"
        )
        return ((line, _decode(entry), position) for line, entry, position in rows)

    def skipped_for(self) -> Iterator[int]:
        """The positions of the events because of which a row adds nothing."""
        query = "SELECT position FROM repeats WHERE line NOT IN (SELECT line FROM events)"
        return (position for (position,) in self._db.execute(query))

    def add_total(
        self, line: int, place: int, entry: JournalEvent, segments: Iterable[str]
    ) -> tuple[int, str] | None:
        """If an earlier line has the player's total in one of these segments, that line and segment."""
        packed: bytes | None = msgpack.encode(entry)
        for segment in segments:
            key = (entry.user_id, segment)
            row = (*key, line, place, packed)
            if not self._db.execute("INSERT OR IGNORE INTO totals VALUES (?, ?, ?, ?, ?)", row).rowcount:
                query = "SELECT line, segment FROM totals WHERE user_id = ? AND segment = ?"
                return self._db.execute(query, key).fetchone()
            packed = None  # its other segments only hold their place
        return None

    def totals(self) -> Iterator[tuple[int, int, JournalEvent]]:
        """With line and place. A player's rows come together, and the one for the whole board last."""
        rows = self._db.execute(
            "SELECT line, place, entry FROM totals WHERE entry IS NOT NULL"
            " ORDER BY user_id DESC, segment DESC"
        )
        return ((line, place, _decode(entry)) for line, place, entry in rows)

    def _select(self, clause: str, params: Iterable[str] = ()) -> Iterator[Line]:
        rows = self._db.execute(f"SELECT line, entry FROM events {clause}", list(params))
        return ((line, _decode(entry)) for line, entry in rows)
