"""mysqlclient's connection, on which a transaction need not wait for each statement.

Short statements share a round trip, which costs more than they do. Long ones run while Python makes the next.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from MySQLdb import Error, connections

MOST_WAITING_BYTES = 16 * 1024


class Connection(connections.Connection):
    def __init__(self, **options: Any) -> None:
        self.waiting: list[bytes] = []
        self._unanswered = 0
        self._failure: Error | None = None
        self._was_cut_short = False
        super().__init__(**options)

    def query_later(self, statement: bytes) -> None:
        """It has no result, and goes ahead of the next query. If it fails, so do all until a rollback."""
        self.waiting.append(statement)
        if sum(map(len, self.waiting)) > MOST_WAITING_BYTES:
            self._send_waiting()

    def forget_waiting(self) -> None:
        """Before a rollback."""
        with suppress(Error):
            self._read_answers()
        self.waiting, self._failure = [], None

    def query(self, statement: str | bytes) -> None:
        if not self.waiting:
            self._read_answers()
            super().query(statement)
            return
        self._send_waiting(statement.encode() if isinstance(statement, str) else statement)
        self._read_answers()
        self.next_result()

    def _send_waiting(self, *followed_by: bytes) -> None:
        self._read_answers()
        ahead, self.waiting = self.waiting, []
        with self._remembering_failure():
            self.send_query(b";".join([*ahead, *followed_by]))
        self._unanswered = len(ahead)

    def _read_answers(self) -> None:
        if self._failure:  # whoever caught it took it for their own statement's
            raise self._failure
        unanswered, self._unanswered, self._was_cut_short = self._unanswered, 0, False
        if unanswered:
            with self._remembering_failure():
                self.read_query_result()
                for _ in range(unanswered - 1):
                    self.next_result()

    @contextmanager
    def _remembering_failure(self) -> Iterator[None]:
        try:
            yield
        except Error as failure:
            self._failure = failure
            raise

    def next_result(self) -> int:
        """On a lost connection it would raise again as the cursor is closed, which Django does not wrap."""
        if self._was_cut_short:
            return -1
        try:
            return super().next_result()
        except Error:
            self._was_cut_short = True
            raise
