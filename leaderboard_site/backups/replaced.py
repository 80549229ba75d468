"""Learns what was decided and published after a backup from the database that it replaces."""

from contextlib import closing
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection, connections
from django.db.utils import load_backend

from leaderboard_site.database_url import database_settings
from scores.actions.sync import restore_records
from scores.models import AuditEntry

ALIAS = "replaced"


def learn_from(name: str) -> None:
    """A SQLite file, a database on the ledger's own server, or a URL. It is only read."""
    given = connection.settings_dict | _settings_of(name)
    with closing(load_backend(given["ENGINE"]).DatabaseWrapper(given, ALIAS)) as replaced:
        connections[ALIAS] = replaced
        try:
            entries = AuditEntry.objects.using(ALIAS)
            restore_records.copy(entries, restore_records.actions_in(entries))
        finally:
            del connections[ALIAS]


def _settings_of(name: str) -> dict[str, Any]:
    if name.startswith("mysql://"):
        return database_settings(name, settings.DATA_DIR)
    if connection.vendor == "sqlite" or Path(name).is_file():
        uri = f"{Path(name).resolve().as_uri()}?mode=ro"
        return {"ENGINE": "django.db.backends.sqlite3", "NAME": uri, "OPTIONS": {}}
    return {"NAME": name}
