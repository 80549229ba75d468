import json
import os
import re
import signal
import socket
import sqlite3
import subprocess
from contextlib import ExitStack, closing

import pytest
import requests

from leaderboard_site.serve import private_redis
from stores import data_folder
from tests.support.servers import RedisServer, free_port, sql_server
from tests.support.service import Service, migrated_database, with_tables
from tests.support.staff import log_in
from tests.support.waiting import eventually

CHILDREN = ["redis", "web", "persist", "jobs", "beat"]
EVENTS = "SELECT COUNT(*) FROM scores_event"


def process_groups(service):
    return {os.getpgid(service.pids(child)[-1]) for child in CHILDREN}


def survivors(groups):
    table = subprocess.check_output(["ps", "-A", "-o", "pgid=,stat=,args="], text=True).splitlines()
    return [row for row in table if int(row.split()[0]) in groups and not row.split()[1].startswith("Z")]


def events_in_sqlite(service):
    with closing(sqlite3.connect(service.data_dir / "ledger.sqlite3")) as ledger:
        return ledger.execute(EVENTS).fetchone()[0]


def test_from_the_first_start_to_the_second(running, new_database_url):
    service = running(Service(new_database_url, migrated=False))
    curl = re.search(r"curl .*", service.output)[0]
    reply = json.loads(subprocess.check_output(f"{curl} -s --noproxy '*'", shell=True))
    assert (reply["status"], reply["rank"]) == ("accepted", 1)
    service.api.submit("kai", 5).expect(201)
    # Only the worker writes the ledger.
    eventually(lambda: len(service.api.get("/v1/events").expect(200)["items"]) == 2, 60)

    browser = log_in(service.url, service.printed("Username"), service.printed("Password"))
    assert "mary1934" in browser.get(f"{service.url}/admin/players/player/").text
    assert not any(cookie.secure for cookie in browser.cookies)
    assert requests.get(f"{service.url}/static/admin/css/base.css").status_code == 200
    files = [service.data_dir, *service.data_dir.rglob("*")]
    assert [path for path in files if path.stat().st_mode & 0o077] == []

    groups = process_groups(service)
    assert service.stop(signal.SIGINT) == 0
    assert survivors(groups) == []
    assert not re.search("Traceback|WARNING|ERROR", service.log)

    service.start()
    assert service.printed("API key") not in service.output
    assert "Password" not in service.output
    assert eventually(service.api.top, 60) == [(1, "kai", 5), (2, "mary1934", 1)]
    assert browser.get(f"{service.url}/admin/", allow_redirects=False).status_code == 200


@pytest.mark.mostly_waits
@pytest.mark.only_on("sqlite")
def test_it_outlives_each_child_and_no_child_outlives_it(service):
    service.api.submit("kai", 5).expect(201)
    for child in CHILDREN:
        service.signal_child(child, signal.SIGKILL, alone=True)  # web workers are left to the supervisor
    eventually(lambda: all(len(service.pids(child)) == 2 for child in CHILDREN), timeout=60)
    eventually(lambda: service.api.top(), timeout=60)
    service.api.submit("kai", 2).expect(201, 202)
    eventually(lambda: events_in_sqlite(service) == 2, timeout=60)

    groups = process_groups(service)
    service.kill()
    eventually(lambda: not survivors(groups))
    service.start()
    assert eventually(service.api.top, 60) == [(1, "kai", 7)]

    service.freeze_child("persist")
    service.freeze_child("jobs")
    service.api.submit("ana", 1).expect(201)
    assert events_in_sqlite(service) == 2
    assert service.stop() == 0
    assert events_in_sqlite(service) == 3


@pytest.mark.only_on("mariadb")
def test_what_is_taken_is_named(running, mariadb, tmp_path):
    service = running(Service(migrated_database(mariadb)))

    def refusal(port, **env):
        with closing(Service(env=service.env | env)) as other:
            result = other.manage("serve", "--port", port, check=False)
        assert result.returncode == 1
        assert "Traceback" not in result.stderr
        return result.stderr

    assert f"data folder {service.data_dir} is already in use" in refusal(free_port())
    assert f"Port {service.port} on 127.0.0.1 is already" in refusal(
        service.port, LEADERBOARD_DATA_DIR=tmp_path
    )
    assert "its own private Redis" in refusal(free_port(), LEADERBOARD_DATA_DIR=tmp_path)
    nowhere = f"mysql://root:hunter2@127.0.0.1:{free_port()}/scores"
    no_database = refusal(free_port(), LEADERBOARD_DATA_DIR=tmp_path, DATABASE_URL=nowhere)
    assert "Cannot use the database scores" in no_database
    assert "hunter2" not in no_database
    service.api.submit("kai", 1).expect(201)


@pytest.mark.only_on("sqlite")
def test_an_awkward_data_folder_and_idle_connections(running, tmp_path):
    folder = tmp_path / ("a b'c\"é?#%41," * 9)
    service = running(Service(env={"LEADERBOARD_DATA_DIR": folder}))
    with ExitStack() as idle:
        for _ in range(200):
            idle.enter_context(socket.create_connection(("127.0.0.1", service.port)))
        api = service.api.with_key(service.make_key("write"))
        api.submit("kai", 1).expect(201)
        api.wait_until_persisted(timeout=60)
    service.manage("verify_board", "main")
    data_folder.redis_socket(folder).parent.unlink()


@pytest.mark.only_on("mariadb")
def test_a_web_role_starts_while_either_store_is_down(running):
    database, redis = with_tables(running(sql_server())), running(RedisServer())
    web = running(Service(database.url, redis.url, role="web"))
    assert web.printed("Password") is None
    web.api.submit("kai", 1).expect(201)

    web.stop()
    database.stop()
    web.args.append("--no-migrate")
    web.start()
    assert web.api.submit("kai", 1).expect(201)["score"] == 2

    web.stop()
    database.start()
    redis.stop()
    web.start()
    web.api.submit("kai", 1).expect(202)


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize(
    ("programs", "advice"),
    [
        ({"apt-get": ""}, "Run `sudo apt-get install redis-server`"),
        ({"redis-server": "echo Redis server v=6.2.1"}, "Install Redis 7.0 or later"),
    ],
)
def test_without_a_usable_redis_it_says_what_to_install(tmp_path, programs, advice):
    for name, script in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o700)
    with closing(Service(env={"PATH": tmp_path})) as service:
        result = service.manage("serve", "--port", service.port, check=False)
    assert result.returncode == 1
    assert advice in result.stderr


@pytest.mark.parametrize("names", [("redis-server", "valkey-server"), ("valkey-server", "redis-server")])
def test_the_private_redis_is_whichever_server_comes_first_on_the_path(tmp_path, monkeypatch, names):
    programs = [tmp_path / name / name for name in names]
    for path in programs:
        path.parent.mkdir()
        path.write_text("#!/bin/sh\necho server v=9.1.0\n")
        path.chmod(0o700)
    monkeypatch.setenv("PATH", ":".join(str(path.parent) for path in programs))

    assert private_redis.child(folder_lock=0).command[0] == str(programs[0])
