"""mysqlclient's connection, whose statements can share a round trip, which costs more than a short one."""

from typing import Any

from MySQLdb import Error, connections

MOST_WAITING_BYTES = 64 * 1024


class Connection(connections.Connection):
    def __init__(self, **options: Any) -> None:
        self.waiting: list[bytes] = []
        self._failure: Error | None = None
        self._was_cut_short = False
        super().__init__(**options)

    def query_later(self, statement: bytes) -> None:
        """It has no result, and goes ahead of the next query. If it fails, so do all until a rollback."""
        if sum(map(len, self.waiting)) + len(statement) > MOST_WAITING_BYTES:
            self.query(statement)
        else:
            self.waiting.append(statement)

    def forget_waiting(self) -> None:
        """Before a rollback."""
        self.waiting, self._failure = [], None

    def query(self, statement: str | bytes) -> None:
        if self._failure:  # whoever caught it took it for their own statement's
            raise self._failure
        self._was_cut_short = False
        if not (ahead := self.waiting):
            super().query(statement)
            return
        together = b";".join([*ahead, statement.encode() if isinstance(statement, str) else statement])
        self.waiting = []
        try:
            super().query(together)
            for _ in ahead[1:]:
                self.next_result()
        except Error as failure:
            self._failure = failure
            raise
        self.next_result()

    def next_result(self) -> int:
        """On a lost connection it would raise again as the cursor is closed, which Django does not wrap."""
        if self._was_cut_short:
            return -1
        try:
            return super().next_result()
        except Error:
            self._was_cut_short = True
            raise
