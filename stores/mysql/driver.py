"""mysqlclient's connection, whose statements can share a round trip, which costs more than a short one."""

from typing import Any

from MySQLdb import connections

MOST_WAITING_BYTES = 64 * 1024


class Connection(connections.Connection):
    def __init__(self, **options: Any) -> None:
        self.waiting: list[bytes] = []
        super().__init__(**options)

    def query_later(self, statement: bytes) -> None:
        """It has no result, and goes ahead of the next query. If it fails, that one fails without running."""
        if sum(map(len, self.waiting)) + len(statement) > MOST_WAITING_BYTES:
            self.query(statement)
        else:
            self.waiting.append(statement)

    def query(self, statement: str | bytes) -> None:
        if ahead := self.waiting:
            statement = b";".join([*ahead, statement.encode() if isinstance(statement, str) else statement])
            self.waiting = []
        super().query(statement)
        for _ in ahead:
            self.next_result()
