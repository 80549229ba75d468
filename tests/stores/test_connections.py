"""Failovers, the number of connections, and TLS."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from django.conf import settings
from django.db import transaction

from stores import sql, sql_pool
from stores.errors import Unavailable
from stores.mysql import base as mysql_backend
from stores.sql_pool import new_connection
from tests.support.cluster import RedisCluster
from tests.support.failover import RedisPair, SqlPair
from tests.support.faults import ledger_ids
from tests.support.model import Model
from tests.support.servers import sql_server
from tests.support.service import Service
from tests.support.tls import make_certificate
from tests.support.waiting import eventually
from tests.support.writer import Writer

pytestmark = pytest.mark.only_on("mariadb")

BOARD = {"slug": "ladder", "periods": ["all_time"]}


@pytest.mark.mostly_waits
def test_every_process_follows_a_failover_of_either_store(running):
    database, redis = running(SqlPair()), running(RedisPair())
    service = running(Service(database.url, redis.url))
    service.api.create_board(**BOARD)
    writer = Writer(service.api, Model(BOARD))

    def every_thread_is_accepted():
        with ThreadPoolExecutor(8) as threads:
            return set(threads.map(lambda _: service.api.submit("kai", 1).status, range(40))) == {201}

    for number, store in enumerate([database, redis], 1):
        assert eventually(every_thread_is_accepted, timeout=60)
        with writer.at_work():
            store.fail_over()
            eventually(every_thread_is_accepted, timeout=20)
        writer.assert_nothing_lost()
        # Only beat and a worker can publish it.
        service.api.submit("old", 1, occurred_at=f"2024-0{number}-05T12:00:00Z").expect(201)
        eventually(lambda n=number: service.api.get(f"/v1/windows/2024-0{n}").json.get("version"), 30)


def test_twenty_web_processes_fit_the_default_max_connections(api, mariadb):
    (before,) = mariadb.query("SHOW GLOBAL STATUS LIKE 'Connections'")
    with ThreadPoolExecutor(24) as threads:
        list(threads.map(lambda _: api.get("/v1/events").expect(200), range(200)))
    (after,) = mariadb.query("SHOW GLOBAL STATUS LIKE 'Connections'")

    assert int(after[1]) - int(before[1]) - 1 <= settings.LEADERBOARD_SQL_CONNECTIONS
    assert 20 * settings.LEADERBOARD_SQL_CONNECTIONS <= 151 - 30  # which leaves room for the workers


def test_a_frozen_persister_loses_its_lock(api, work, monkeypatch):
    monkeypatch.setattr(mysql_backend, "BEGIN", b"SET autocommit = 0, wait_timeout = 1")
    api.submit("kai", 1, event_id="behind-the-lock").expect(201)

    with closing(new_connection(5)) as frozen:
        frozen.set_autocommit(False)
        frozen.cursor().execute("SELECT * FROM scores_checkpoint FOR UPDATE")
        work()
        assert not frozen.is_usable()
    assert ledger_ids() == ["behind-the-lock"]


def test_only_a_transaction_may_not_sit_idle(transactional_db):
    def limit():
        with transaction.get_connection().cursor() as cursor:
            cursor.execute("SELECT @@wait_timeout")
            return cursor.fetchone()[0]

    with transaction.atomic():
        assert limit() == mysql_backend.IDLE_TRANSACTION_SECONDS
    assert limit() > 3600


def test_mysql_over_tls(running, tmp_path, mariadb):
    (certificate, key), (stranger, _) = make_certificate(tmp_path), make_certificate(tmp_path, "stranger")
    secure = running(sql_server({"ssl-cert": certificate, "ssl-key": key}))

    def cipher(url):
        ask = "k = __import__('django').db.connection.cursor(); k.execute('SHOW STATUS LIKE \"Ssl_cipher\"')"
        with closing(Service(url)) as service:
            return service.manage(
                "shell", "--no-imports", "-c", f"{ask}; print(k.fetchone()[1])", check=False
            )

    assert "TLS" in cipher(f"{secure.url}?ssl_ca={certificate}").stdout
    assert "TLS/SSL error" in cipher(f"{secure.url}?ssl_ca={stranger}").stderr
    assert (
        "TLS/SSL error" in cipher(f"{mariadb.url}?ssl-ca={certificate}").stderr
    )  # it has no such certificate


def test_a_cluster_over_tls(running, tmp_path):
    (certificate, key), (stranger, _) = make_certificate(tmp_path), make_certificate(tmp_path, "stranger")
    cluster = running(RedisCluster(size=1, certificate=certificate, key=key))

    def check(authority):
        url = f"{cluster.url}?ssl_ca_certs={authority}"
        with closing(Service(None, url, env={"CELERY_BROKER_URL": "redis://127.0.0.1:1"})) as service:
            return service.manage("check", "--deploy", "--tag", "leaderboard").stderr

    assert "scores.I001" in check(certificate)
    assert "certificate verify failed" in check(stranger)


def test_slow_pages_leave_the_api_a_connection(api):
    release = threading.Event()

    def slow_page():
        with suppress(Unavailable), sql.for_a_page():
            release.wait(10)

    with ThreadPoolExecutor(4) as threads:
        for _ in range(4):
            threads.submit(slow_page)
        try:
            api.put("/v1/players/kai", {"name": "Kai"}).expect(200)
        finally:
            release.set()


def test_long_work_fails_fast_when_sql_hangs_just_after_other_work(api, mariadb, monkeypatch):
    monkeypatch.setattr(sql_pool, "TRUSTED_SECONDS", 60)
    api.get("/v1/events").expect(200)

    mariadb.freeze()

    with pytest.raises(Unavailable), sql.long_timeout():
        pass
