import uuid
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import pytest
from django.db import connection

from tests.support.api import Api
from tests.support.plugin import MARIADB, REDIS
from tests.support.service import Service, migrated_database, migrated_sqlite, with_tables
from tests.support.stores import Stores
from tests.support.waiting import eventually


@pytest.fixture(scope="session")
def redis_server(pytestconfig):
    """The Redis of this process's settings. A test may kill or freeze it."""
    return pytestconfig.stash[REDIS]


@pytest.fixture(scope="session")
def mariadb(pytestconfig):
    """A MariaDB server, or MySQL with --database=mysql. Except on SQLite, it holds this process's ledger."""
    return pytestconfig.stash[MARIADB].start()


@pytest.fixture(scope="session")
def django_db_setup(request, django_test_environment, django_db_blocker, redis_server):
    """The database is private already, so use it as it is: a subprocess then finds the same one."""
    with django_db_blocker.unblock():
        if connection.vendor == "sqlite":
            connection.close()
            Path(connection.settings_dict["NAME"]).write_bytes(migrated_sqlite())
        else:
            with_tables(request.getfixturevalue("mariadb"))
        import_module("leaderboard_site.wsgi")  # now, since it sets up logging anew and would unhook `caplog`
        return Stores(redis_server)


@pytest.fixture
def _django_db_helper(request, django_db_setup, django_db_blocker, redis_server):
    """What `db`, `transactional_db` and the `django_db` mark all use.

    The service commits for real and opens side connections, so no test can run inside a transaction.
    """
    from scores.actions.submit import refused_events

    servers = [redis_server]
    if connection.vendor == "mysql":
        servers.append(request.getfixturevalue("mariadb"))
    with django_db_blocker.unblock():
        django_db_setup.empty()
        yield
        for server in servers:
            server.thaw()
            server.start()
        refused_events.wait_until_stored()  # or they would turn up in the next test
        connection.close()


@pytest.fixture
def stores(transactional_db, django_db_setup):
    """`stores.empty()` starts afresh, as a property test must for each example."""
    return django_db_setup


@pytest.fixture
def make_key(transactional_db):
    from scores.actions.setup.keys import create_key

    def make_key(scope="admin", boards=()):
        return create_key(f"{scope}-{uuid.uuid4().hex[:8]}", scope, boards=boards, actor="tests")

    return make_key


@pytest.fixture
def work(transactional_db, monkeypatch):
    """`work()` does at once whatever beat and the workers would do now."""
    from scores.background.registry import TASKS
    from scores.rules.windows import publish_timing
    from stores.outages import none_in_outage

    import_module("scores.tasks")
    is_due = publish_timing.is_due
    monkeypatch.setattr(publish_timing, "is_due", is_due)  # calls that overlap would leave it patched

    def work():
        with patch.object(publish_timing, "is_due", lambda *args, **_: is_due(*args, wait_for_quiet=False)):
            for name in [
                "share_catalog",
                "sweep_partitions",
                "persist_partitions",
                "recover_partitions",
                *TASKS,
            ]:
                for arguments in list(
                    none_in_outage(lambda name=name: list(TASKS[name].find_work()))() or ()
                ):
                    TASKS[name].run(*arguments)

    return work


@pytest.fixture
def api(make_key):
    """The API in this process, with an admin key and the board `main` ready."""
    from scores.actions.setup.boards import ensure_main_board

    ensure_main_board()
    return Api(make_key("admin"))


@pytest.fixture
def running():
    """`running(server)` starts a RedisServer, sql_server() or Service, and removes it after the test."""
    with ExitStack() as stack:

        def running(server):
            stack.enter_context(server)
            stack.callback(lambda: print(server.log[-8000:]))  # pytest shows it if the test fails
            return server

        yield running


@pytest.fixture
def new_database_url(request):
    """An empty database of the kind under test, for a Service: None stands for its own SQLite."""
    if request.config.option.database != "sqlite":
        return request.getfixturevalue("mariadb").create_database()
    return None


@pytest.fixture
def service(running, request):
    """A whole running service, with stores of its own."""
    on_sqlite = request.config.option.database == "sqlite"
    return running(Service(None if on_sqlite else migrated_database(request.getfixturevalue("mariadb"))))


@pytest.fixture
def heal(work):
    """`heal()` waits for this process to notice that the stores are back, and does the background work."""

    from stores import redis, sql

    def heal():
        eventually(lambda: not (redis.breaker.is_open or sql.breaker.is_open))
        work()

    return heal


@pytest.fixture
def configure_redis(redis_server, transactional_db):
    """`configure_redis(name, value)` lasts until the end of the test."""
    before = {}

    def configure_redis(name, value):
        before.setdefault(name, redis_server.client.config_get(name)[name])
        redis_server.client.config_set(name, value)

    yield configure_redis
    redis_server.thaw()
    redis_server.start()
    for name, value in before.items():
        redis_server.client.config_set(name, value)
