"""Turns DATABASE_URL into Django's settings for the ledger."""

from pathlib import Path
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

from stores import data_folder

DEFAULT_LEDGER = "ledger.sqlite3"
SQLITE_OPTIONS = {
    "transaction_mode": "IMMEDIATE",
    "timeout": 30,
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=FAST;"
    "PRAGMA cache_size=-32000; PRAGMA journal_size_limit=67108864",
}
MYSQL_OPTIONS = {
    "charset": "utf8mb4",
    "sql_mode": "STRICT_TRANS_TABLES",
    "connect_timeout": 5,
    # Only MariaDB runs the comment. It would answer an EXISTS by first listing all that could match.
    "init_command": "SET innodb_lock_wait_timeout = 50 /*M! , optimizer_switch = 'exists_to_in=off' */",
}
TLS_FILES = ("ca", "capath", "cert", "key")
TLS_MODES = ("DISABLED", "PREFERRED", "REQUIRED", "VERIFY_CA", "VERIFY_IDENTITY")


def database_settings(url: str, data_dir: Path) -> dict[str, Any]:
    database = environ.Env.db_url_config(url or f"sqlite:///{DEFAULT_LEDGER}")
    engine, given = database.get("ENGINE", ""), database.get("OPTIONS", {})
    if engine.endswith("sqlite3"):
        name = data_folder.path_in(data_dir, database["NAME"])
        return database | {"NAME": name, "OPTIONS": SQLITE_OPTIONS | given}
    if engine.endswith("mysql"):
        return database | {
            "ENGINE": "stores.mysql",
            "OPTIONS": MYSQL_OPTIONS | _with_tls(given),
        }
    raise ImproperlyConfigured("DATABASE_URL must start with mysql://, or be unset for SQLite.")


def _with_tls(given: dict[str, Any]) -> dict[str, Any]:
    """mysqlclient takes the files as one dictionary. Providers spell the options with _ or with -."""
    options = {name.replace("-", "_"): value for name, value in given.items()}
    files = {name: str(options.pop(f"ssl_{name}")) for name in TLS_FILES if f"ssl_{name}" in options}
    for name, path in files.items():
        if not (Path(path).is_absolute() and Path(path).exists()):
            raise ImproperlyConfigured(f"DATABASE_URL: ssl_{name} must be the absolute path of a file.")
    if files:
        options["ssl"] = files
        options.setdefault("ssl_mode", "VERIFY_IDENTITY")  # the driver would accept any certificate, or none
    if "ssl_mode" in options:
        options["ssl_mode"] = str(options["ssl_mode"]).upper()
        if options["ssl_mode"] not in TLS_MODES:
            raise ImproperlyConfigured(f"DATABASE_URL: ssl_mode must be one of {', '.join(TLS_MODES)}.")
    if unknown := [name for name in options if name.startswith("ssl") and name not in ("ssl", "ssl_mode")]:
        known = ", ".join(f"ssl_{name}" for name in (*TLS_FILES, "mode"))
        raise ImproperlyConfigured(f"DATABASE_URL: {unknown[0]} is not an option. For TLS there are {known}.")
    return options
