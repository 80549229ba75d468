import re
from typing import Any

from django.db import DatabaseError
from django.db.backends.mysql import base, schema

from stores.mysql.driver import Connection

IDLE_TRANSACTION_SECONDS = 15
"""The server ends a transaction whose process freezes or loses its network, and frees its locks."""
ALREADY_DONE = {1050, 1060, 1061, 1091, 1826}
"""A table, column, index or foreign key is there already, or is gone already."""
ON_OWN_TABLE = re.compile(r"\b(TABLE|ON) `?(scores|players|otp)_")
BEGIN = b"SET autocommit = 0, wait_timeout = %d" % IDLE_TRANSACTION_SECONDS
END = b"SET autocommit = 1, wait_timeout = DEFAULT"


class DatabaseSchemaEditor(schema.DatabaseSchemaEditor):
    sql_create_table = "CREATE TABLE %(table)s (%(definition)s) DEFAULT CHARACTER SET utf8mb4"

    def execute(self, sql: Any, params: Any = ()) -> None:
        """MySQL cannot roll a migration back, so one that was killed passes over what it has done already.

        This project's and django-otp's are tested for that. In another app's, such an error may be a clash.
        """
        try:
            super().execute(sql, params)
        except DatabaseError as error:
            is_done = error.args[0] in ALREADY_DONE or "errno: 121" in str(error)  # MariaDB's for 1826
            if not (is_done and ON_OWN_TABLE.search(str(sql))):
                raise


class DatabaseWrapper(base.DatabaseWrapper):
    SchemaEditorClass = DatabaseSchemaEditor

    def get_new_connection(self, conn_params: dict[str, Any]) -> Connection:
        return Connection(**conn_params)

    def set_autocommit(self, autocommit: bool, *args: Any, **kwargs: Any) -> None:
        # After a transaction has lost its connection, Django would wait for the server again, only for this.
        if self.connection is not None or not autocommit:
            super().set_autocommit(autocommit, *args, **kwargs)

    def _set_autocommit(self, autocommit: bool) -> None:
        """A transaction begins with its first statement, and its end puts the session back."""
        if not autocommit:
            self.connection.query_later(BEGIN)
        elif self.connection.waiting == [BEGIN]:
            self.connection.waiting.clear()
        else:
            with self.wrap_database_errors:
                self.connection.query(END)

    def _commit(self) -> None:
        self._end(b"COMMIT")

    def _rollback(self) -> None:
        if self.connection is not None:
            self.connection.forget_waiting()
        self._end(b"ROLLBACK")

    def savepoint_rollback(self, sid: str) -> None:
        if self.connection is not None:
            self.connection.forget_waiting()  # what came before the savepoint was sent with it
        super().savepoint_rollback(sid)

    def _end(self, verb: bytes) -> None:
        if self.connection is None:
            return
        with self.wrap_database_errors:
            self.connection.query_later(verb)
            self.connection.query(END)
        if not self.autocommit:
            self.connection.query_later(BEGIN)
