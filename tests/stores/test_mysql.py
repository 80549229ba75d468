from contextlib import closing, suppress

import pytest
from django.contrib.auth.models import Group
from django.db import DatabaseError, IntegrityError, OperationalError, connection, transaction
from django.db.models.expressions import RawSQL
from MySQLdb import connections

from stores import bulk, sql
from stores.errors import Outage
from stores.mysql.base import DatabaseWrapper
from stores.sql_pool import new_connection
from tests.support.waiting import eventually

pytestmark = [pytest.mark.only_on("mariadb"), pytest.mark.django_db]


def test_the_disk_is_probed_on_a_server_that_requires_primary_keys(monkeypatch):
    tables = connection.introspection.table_names()
    monkeypatch.setattr(sql.write_breaker, "cause", OperationalError(1114, "The table is full"))

    sql.probe_writing()

    assert connection.introspection.table_names() == tables


@pytest.mark.parametrize(
    "statement",
    ["CREATE TABLE `{}` (id int PRIMARY KEY)", "ALTER TABLE `{}` ADD id int", "DROP INDEX `absent` ON `{}`"],
)
def test_only_this_projects_migrations_pass_over_what_is_done_already(statement):
    with connection.schema_editor() as editor:
        editor.execute(statement.format("scores_board"))
        with pytest.raises(DatabaseError):
            editor.execute(statement.format("auth_group"))


def add_later(*names):
    bulk.insert(Group, ["name"], [(name,) for name in names], later=True)


def added():
    with closing(new_connection(5)) as other:
        return [
            name for (name,) in bulk.fetch("SELECT name FROM auth_group WHERE name LIKE 'x%%'", [], other)
        ]


def test_a_transaction_and_its_later_statements_share_round_trips(monkeypatch):
    sent = []
    connection.ensure_connection()
    for name in ("query", "send_query"):
        send = getattr(connections.Connection, name)
        monkeypatch.setattr(connections.Connection, name, lambda *args, send=send: sent.append(send(*args)))

    with transaction.atomic():
        add_later("x;1")
        assert Group.objects.filter(name="x;1").exists()
        add_later("x2")

    assert len(sent) == 2
    assert sorted(added()) == ["x2", "x;1"]


@pytest.mark.parametrize("then", [lambda: None, Group.objects.count, lambda: add_later("x" * 100_000)])
def test_a_later_statement_that_fails_takes_its_transaction_with_it(then):
    with pytest.raises(IntegrityError), transaction.atomic():  # noqa: PT012
        add_later("x1")
        add_later("x1")
        then()

    assert added() == []
    add_later("x2")  # outside a transaction, and so at once
    assert added() == ["x2"]


def test_later_statements_follow_rollbacks_and_savepoints():
    with suppress(KeyError), transaction.atomic():
        add_later("x1")
        raise KeyError
    with transaction.atomic():
        add_later("x2")
        with suppress(KeyError), transaction.atomic():
            add_later("x3")
            raise KeyError
        with suppress(IntegrityError), transaction.atomic():
            add_later("x4")
            add_later("x2")

    assert added() == ["x2"]


def test_a_later_statement_that_would_fail_is_dropped_with_its_savepoint():
    with transaction.atomic():
        add_later("x1")
        with suppress(KeyError), transaction.atomic():
            add_later("x1")
            raise KeyError

    assert added() == ["x1"]


def test_a_later_statement_whose_failure_is_caught_elsewhere_prevents_the_commit():
    with pytest.raises(IntegrityError), transaction.atomic():  # noqa: PT012
        add_later("x1")
        add_later("x1")
        add_later("x2")
        with suppress(IntegrityError), transaction.atomic():
            add_later("x3")

    assert added() == []


def test_without_autocommit_each_commit_begins_another_transaction():
    transaction.set_autocommit(False)
    try:
        for name, end in (
            ("x1", transaction.commit),
            ("x2", transaction.rollback),
            ("x3", transaction.rollback),
        ):
            Group.objects.create(name=name)
            end()
    finally:
        transaction.set_autocommit(True)

    assert added() == ["x1"]


def test_a_transaction_that_meets_a_hung_server_waits_for_it_once(mariadb, monkeypatch):
    with sql.short_timeout():
        Group.objects.count()
        mariadb.freeze()
        monkeypatch.setattr(DatabaseWrapper, "connect", lambda _: pytest.fail("It connected again."))
        with pytest.raises(OperationalError), transaction.atomic():
            Group.objects.count()
        monkeypatch.undo()
        mariadb.thaw()
        add_later("x1")

    assert added() == ["x1"]


def test_a_connection_that_is_lost_between_two_statements_is_an_outage():
    slow = Group.objects.annotate(slept=RawSQL("SELECT SLEEP(2)", []))
    add_later("x1")

    with pytest.raises(Outage), sql.short_timeout(), transaction.atomic():
        list(slow)


MANY_NAMES = [f"x{number:0100}" for number in range(200)]


def test_a_long_statement_runs_while_python_goes_on():
    with transaction.atomic(), closing(new_connection(5)) as other:
        add_later(*MANY_NAMES)
        changed = "SELECT SUM(trx_rows_modified) FROM information_schema.innodb_trx"
        eventually(lambda: bulk.fetch(changed, [], other)[0][0] == len(MANY_NAMES), interval=0.15)
        assert Group.objects.filter(name__startswith="x").count() == len(MANY_NAMES)

    assert sorted(added()) == MANY_NAMES


def test_a_long_statement_that_is_under_way_fails_or_is_rolled_back_as_any_other():
    with pytest.raises(IntegrityError), transaction.atomic():
        add_later(*MANY_NAMES, MANY_NAMES[0])
    with transaction.atomic():
        add_later("x")
        for names in (MANY_NAMES, [*MANY_NAMES, "x"]):
            with suppress(KeyError), transaction.atomic():
                add_later(*names)
                raise KeyError

    assert added() == ["x"]
