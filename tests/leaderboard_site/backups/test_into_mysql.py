"""`restore` of a SQLite backup into MySQL, run as an operator runs it."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest
from django.apps import apps

from tests.leaderboard_site.backups.test_backup import FORMAT_1, query, refusal
from tests.support.api import eventually
from tests.support.service import Service, migrated_database
from tests.support.webhooks import Receiver
from tests.upgrade.test_formats import check_everything_is_found

pytestmark = pytest.mark.only_on("mariadb")

AWKWARD = ["mary", "Mary", "mary ", "máry", "m'\\%s\0", "🏆" * 64]


def name_of(url):
    return url.rpartition("/")[2]


def write_ledger(path, format, hook=""):
    fixture = FORMAT_1.parents[2] / f"format_{format}" / "sqlite"
    script = re.sub(r"http://127\.0\.0\.1:\d+/hook", hook, (fixture / "ledger.sql").read_text("utf-8"))
    with closing(sqlite3.connect(path)) as ledger:
        ledger.executescript(f"PRAGMA synchronous = OFF; {script}")
    return fixture


@pytest.fixture(scope="module")
def _backup():
    with closing(Service()) as service:
        service.data_dir.mkdir()
        write_ledger(ledger := service.data_dir / "ledger.sqlite3", 2)
        service.manage("migrate")
        yield ledger


@pytest.fixture
def backup(_backup, tmp_path):
    """In today's format."""
    return shutil.copy(_backup, tmp_path / "backup.sqlite3")


@pytest.fixture
def target(new_database_url):
    with closing(Service(new_database_url, env={"LEADERBOARD_WEBHOOK_ALLOW": "127.0.0.1"})) as service:
        yield service


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


@pytest.fixture
def in_mysql(mariadb, new_database_url):
    return lambda statement: mariadb.query(statement, database=name_of(new_database_url))


def insert(path, table, **row):
    with closing(sqlite3.connect(path, isolation_level=None)) as ledger:
        slots = ", ".join("?" * len(row))
        ledger.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({slots})", list(row.values()))


@pytest.mark.parametrize("format", [1, 2])
def test_an_older_backup_and_its_journal_arrive_whole(format, target, receiver, tmp_path):
    fixture = write_ledger(old := tmp_path / "old.sqlite3", format, receiver.url)
    shutil.copytree(fixture / "appendonlydir", target.data_dir / "appendonlydir")
    before = old.read_bytes()
    output = target.manage("restore", old).stdout
    assert "Lost" not in output
    assert "Left out" not in output
    assert old.read_bytes() == before
    check_everything_is_found(target.start(), fixture, receiver)


def test_every_row_and_counter_arrives_after_a_load_that_was_killed(backup, target, in_mysql):
    for user_id in AWKWARD[1:]:
        insert(backup, "players_player", user_id=user_id, name=user_id, name_set_at=2**63 - 1)
    texts = dict.fromkeys(["actor", "filename", "error"], "")
    documents = dict.fromkeys(
        ["options", "result", "sample", "headings", "sheets"], json.dumps([AWKWARD, 2**63 - 1])
    )
    job = {
        "id": 1,
        "kind": "verify",
        "board_id": 1,
        "state": "done",
        "created_at": "2026-05-14 13:05:00.000001",
    }
    insert(backup, "scores_job", progress=1 / 3, **job, **texts, **documents)
    for _ in range(10):  # more than MariaDB takes in one statement
        insert(backup, "scores_uploadpiece", job_id=1, content=bytes(range(256)) * 4096)
    for username in ("ann", "Ann"):
        attempt = dict.fromkeys(["user_agent", "http_accept", "path_info", "get_data", "post_data"], "")
        attempt |= {"ip_address": "127.0.0.1", "attempt_time": job["created_at"], "failures_since_start": 1}
        insert(backup, "axes_accessattempt", username=username, **attempt)
    ((staff,),) = query(backup, "SELECT MIN(id) FROM auth_user")
    device = {"id": 1, "user_id": staff, "name": "app", "confirmed": 1, "throttling_failure_count": 0}
    steps = {"step": 30, "t0": 0, "digits": 6, "tolerance": 1, "drift": -1, "last_t": 59_000_000}
    insert(backup, "otp_totp_totpdevice", key="ab" * 20, **device, **steps)
    insert(backup, "otp_static_staticdevice", **device)
    insert(backup, "otp_static_statictoken", device_id=1, token="0123456789abcdef")
    insert(backup, "scores_provideraccount", user_id=staff, subject="c" * 64)
    insert(backup, "scores_signinpolicy", requires_second_factor=1)
    query(backup, f"UPDATE sqlite_sequence SET seq = {2**40} WHERE name = 'scores_event'")
    query(backup, "CREATE TABLE recipes (name)")

    with target.start_command("restore", backup) as first_try:
        eventually(lambda: in_mysql("SHOW TABLES LIKE 'scores_board'"), 60)
        first_try.kill()
    for command in (["serve"], ["serve", "--no-migrate"], ["migrate"], ["finish_restore"]):
        assert "only partly loaded" in refusal(target, *command)

    # With no Redis to bring into line, it stops once the rows are there, and changes none of them.
    target.env["REDIS_URL"] = f"unix://{target.folder}/absent.sock"
    result = target.manage("restore", backup, check=False)
    assert "run: finish_restore" in result.stderr
    assert "no installed app has such a table: recipes." in result.stdout
    for model in apps.get_models(include_auto_created=True):
        fields, table = model._meta.local_concrete_fields, model._meta.db_table
        select = f"SELECT {', '.join(f'`{field.column}`' for field in fields)} FROM {table}"
        expected = [] if table in ("scores_lease", "axes_accessattempt") else query(backup, select)
        assert comparable(in_mysql(select), fields) == comparable(expected, fields), table
    assert f"AUTO_INCREMENT={2**40 + 1} " in in_mysql("SHOW CREATE TABLE scores_event")[0][1]

    del target.env["REDIS_URL"]
    assert "run `finish_restore`" in refusal(target, "restore", backup)
    assert "Boards ready" in target.manage("finish_restore").stdout


def comparable(rows, fields):
    readers = {
        "JSONField": lambda text: json.dumps(json.loads(text), sort_keys=True),
        "DateTimeField": lambda time: datetime.fromisoformat(str(time)),
    }
    return sorted(
        repr(
            [
                value and readers.get(field.get_internal_type(), lambda same: same)(value)
                for field, value in zip(fields, row, strict=True)
            ]
        )
        for row in rows
    )


def test_a_ban_after_the_backup_is_learnt_from_the_old_ledger(running, mariadb, tmp_path):
    service, backup = running(Service()), tmp_path / "backup.sqlite3"
    api = service.api
    for points, user_id in enumerate(["mary", "cheat"], 1):
        api.submit(user_id, points).expect(201)
    service.manage("backup", backup)
    api.patch("/v1/players/cheat", {"banned": True, "reason": "Speed hack"}).expect(200)
    assert "Stop it first" in refusal(service, "restore", backup)
    service.stop()
    shutil.rmtree(service.data_dir / "appendonlydir")  # so that only the old ledger knows of the ban

    service.env["DATABASE_URL"] = migrated_database(mariadb)  # which is empty too
    assert "bans 1," in service.manage("restore", backup).stdout
    service.start()
    assert eventually(api.top, 60) == [(1, "mary", 1)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("UPDATE auth_user SET email = printf('%300s', '')", "auth_user .* column 'email'"),
        ("INSERT INTO auth_group (name) VALUES ('Équipe'), ('equipe')", "auth_group .* Duplicate .*equipe"),
    ],
)
def test_a_row_that_mysql_would_alter_stops_the_load(backup, target, change, cause):
    query(backup, change)
    assert re.search(cause, refusal(target, "restore", backup))
    assert "only partly loaded" in refusal(target, "verify_board", "--all")


def test_a_damaged_file_or_a_database_in_use_changes_nothing(backup, target, in_mysql, tmp_path):
    (half := tmp_path / "half").write_bytes(backup.read_bytes()[:40960])
    assert "cut short" in refusal(target, "restore", half)
    assert in_mysql("SHOW TABLES") == []

    for table in ("recipes", "players_player"):
        in_mysql(f"CREATE TABLE {table} (id INT PRIMARY KEY)")
    in_mysql("INSERT INTO players_player VALUES (1)")
    assert "not empty: it has players_player" in (said := refusal(target, "restore", backup))
    assert "recipes" in said
    assert in_mysql("SHOW TABLES") == [("players_player",), ("recipes",)]
