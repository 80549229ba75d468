import re
from typing import Any

from django.db import DatabaseError
from django.db.backends.mysql import base, schema

IDLE_TRANSACTION_SECONDS = 15
ALREADY_DONE = {1050, 1060, 1061, 1091, 1826}
"""A table, column, index or foreign key is there already, or is gone already."""
ON_OWN_TABLE = re.compile(r"\b(TABLE|ON) `?(scores|players|otp)_")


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

    def _set_autocommit(self, autocommit: bool) -> None:
        """The server ends a transaction whose process freezes or loses its network, and frees its locks."""
        idle_seconds = "DEFAULT" if autocommit else IDLE_TRANSACTION_SECONDS
        with self.wrap_database_errors:
            self.connection.query(f"SET autocommit = {autocommit:d}, wait_timeout = {idle_seconds}")
