import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import MySQLdb
import pytest
from django.db import connection

from tests.support.service import CHECKOUT

COLUMNS = "id, board_id, player_id, event_id, position, points, occurred_at, state, proof_ref, metadata"
LOOKUPS = {
    "scores_eventwithproof": "proof_ref IS NOT NULL",
    "scores_uncountedevent": "state <> 0",
    "scores_backdatedevent": "occurred_at < position - 600000000",
}
SCHEMA = [
    f"SELECT table_name, {columns} FROM information_schema.{table} WHERE table_schema = DATABASE()"
    for table, columns in {
        "columns": "column_name, column_type, is_nullable, IF(data_type = 'json', '', column_default)",
        "statistics": "index_name, column_name, seq_in_index, non_unique",
        "table_constraints": "constraint_name, constraint_type",
    }.items()
]


@pytest.fixture
def query(request, old_service, new_database_url):
    if new_database_url:
        port, name = request.getfixturevalue("mariadb").port, new_database_url.rpartition("/")[2]
        ledger = MySQLdb.connect(host="127.0.0.1", port=port, user="root", database=name, autocommit=True)
    else:
        ledger = sqlite3.connect(old_service.data_dir / "ledger.sqlite3", isolation_level=None)

    def query(statement):
        with closing(ledger.cursor()) as cursor:
            cursor.execute(statement)
            return list(cursor.fetchall())

    with closing(ledger):
        yield query


def test_a_migration_that_is_killed_goes_on_where_it_stopped(old_service, query):
    def kill_after(pattern, times=1):
        command = [sys.executable, "-m", "tests.upgrade.killed_migration", pattern, str(times)]
        run = subprocess.run(command, cwd=CHECKOUT, env=old_service.environment(), capture_output=True)
        assert run.returncode == -signal.SIGKILL, run.stderr.decode()

    events = query(f"SELECT {COLUMNS}, digest FROM scores_event ORDER BY id")
    listed = {
        table: query(f"SELECT board_id, id FROM scores_event WHERE {condition} ORDER BY id")
        for table, condition in LOOKUPS.items()
    }
    assert all(listed.values())

    kill_after("RENAME TO scores_event_format_1")
    kill_after("INSERT INTO scores_eventwithproof", 3)  # in the middle of a step
    assert 0 < len(query("SELECT id FROM scores_event")) < len(events)
    kill_after("DROP TABLE scores_event_format_1")
    kill_after("CREATE INDEX .event_of_player")
    old_service.manage("migrate")

    assert query(f"SELECT {COLUMNS}, LOWER(HEX(digest)) FROM scores_event ORDER BY id") == events
    for table, expected in listed.items():
        assert query(f"SELECT board_id, event_id FROM {table} ORDER BY event_id") == expected


@pytest.mark.only_on("mariadb")
@pytest.mark.parametrize("format", [2])
def test_every_migration_passes_over_what_it_did_before_it_was_killed(old_service, query, db):
    command = [sys.executable, "-m", "tests.upgrade.repeated_migration"]
    run = subprocess.run(command, cwd=CHECKOUT, env=old_service.environment(), capture_output=True, text=True)
    assert run.returncode == 0, run.stderr[-1000:]
    assert {name.partition(".")[0] for name in run.stdout.split()} >= {"scores", "players", "otp_totp"}

    for statement in SCHEMA:
        with connection.cursor() as never_stopped:
            never_stopped.execute(statement)
            assert set(query(statement)) == set(never_stopped.fetchall())


def test_serve_refuses_a_database_in_another_format(old_service, query):
    def refusal(*options):
        run = old_service.manage("serve", "--port", old_service.port, *options, check=False, timeout=60)
        assert run.returncode == 1
        assert "Traceback" not in run.stderr
        return run.stderr

    applied = query("SELECT app, name FROM django_migrations")
    assert "Run `manage.py migrate` first" in refusal("--no-migrate")

    query("INSERT INTO django_migrations (app, name, applied) VALUES ('scores', '9999_later', '2030-01-01')")
    assert "migrated by a newer release" in refusal()
    assert query("SELECT app, name FROM django_migrations") == [*applied, ("scores", "9999_later")]
