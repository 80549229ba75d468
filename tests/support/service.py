"""The service as its users run it: `manage.py serve` in a process of its own."""

import fcntl
import os
import re
import signal
import sqlite3
import subprocess
import sys
import uuid
from contextlib import closing, suppress
from functools import cache, cached_property
from pathlib import Path

from tests.support.api import Api
from tests.support.servers import Server, free_port
from tests.support.waiting import eventually

CHECKOUT = Path(__file__).resolve().parents[2]
SETTINGS = re.compile(
    r"LEADERBOARD_|DATABASE_URL|REDIS_URL|CELERY_|SECRET_KEY|ALLOWED_HOSTS|TRUSTED_|DJANGO_"
)
AFTER_SIGTERM = ("exited with status 0", "was killed by signal 15")


def bare_environment():
    """This process's environment, without anything that configures the service."""
    return {name: value for name, value in os.environ.items() if not SETTINGS.match(name)}


def _once_in_a_run(make):
    """All the processes of `bin/test` share the bytes that it returns."""

    @cache
    def shared(*args):
        if not (folder := os.environ.get("TEST_SCRATCH")):
            return make(*args)
        with (Path(folder) / make.__name__).open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            if not (content := file.read()):
                file.write(content := make(*args))
        return content

    return shared


@_once_in_a_run
def migrated_sqlite():
    with closing(Service()) as service:
        service.manage("migrate")
        with closing(sqlite3.connect(service.data_dir / "ledger.sqlite3")) as ledger:
            return ledger.serialize()


@_once_in_a_run
def _migrated_dump(mariadb):
    url = mariadb.create_database()
    with closing(Service(url)) as service:
        service.manage("migrate")
    return mariadb.dump(url.rpartition("/")[2])


def with_tables(mariadb, database="leaderboard"):
    """Returns the server. The tables are quicker to copy than to migrate."""
    mariadb.load(_migrated_dump(mariadb), database)
    return mariadb


def migrated_database(mariadb):
    """Like `mariadb.create_database()`, but with the tables."""
    url = mariadb.create_database()
    with_tables(mariadb, url.rpartition("/")[2])
    return url


class Service(Server):
    """On SQLite and a private Redis unless given URLs. `args` go to `serve`.

    Its children are named redis, web, persist, jobs and beat. Closing it fails the test if its log shows
    a traceback, or the end of a process that the test did not ask for.

    Its own SQLite ledger starts as a copy of a migrated one, unless `migrated` is false.
    """

    def __init__(
        self, database_url=None, redis_url=None, role=None, env=None, args=(), workers=1, migrated=True
    ):
        super().__init__()
        self.migrated = migrated
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.program = [sys.executable, CHECKOUT / "manage.py"]
        self.args = ["--workers", workers, *(["--role", role] if role else []), *args]
        given = {"LEADERBOARD_DATA_DIR": self.data_dir, "DATABASE_URL": database_url, "REDIS_URL": redis_url}
        self.env = {name: str(value) for name, value in (given | (env or {})).items() if value is not None}
        self._log_start = 0
        self._ended_by_test = False
        self._killed, self._frozen = set(), set()

    def command(self):
        return [*self.program, "serve", "--port", self.port, *self.args]

    def environment(self):
        return bare_environment() | self.env

    def prepare(self):
        on_own_sqlite = "DATABASE_URL" not in self.env and self.env.get("LEADERBOARD_DATA_DIR") == str(
            self.data_dir
        )
        ledger = self.data_dir / "ledger.sqlite3"
        if self.migrated and on_own_sqlite and not ledger.exists():
            self.data_dir.mkdir(mode=0o700, exist_ok=True)
            ledger.touch(mode=0o600)
            ledger.write_bytes(migrated_sqlite())
        self._ended_by_test = False
        self._log_start = len(self.log) if self.log_file.exists() else 0

    @property
    def output(self):
        """What it has printed since its last start."""
        return self.log[self._log_start :]

    def answers(self):
        return "Leaderboard is running" in self.output

    def stop(self, signum=signal.SIGTERM):
        self._ended_by_test |= self.running
        return super().stop(signum)

    def kill(self):
        self._ended_by_test |= self.running
        super().kill()

    def close(self):
        try:
            mishaps = self.mishaps() if self.process else []
            assert not mishaps, f"The service had {mishaps}:\n{self.log_around(mishaps[0])}"
        finally:
            super().close()

    def log_around(self, text):
        return self.log[max(self.log.find(text) - 4_000, 0) :][:20_000]

    def mishaps(self):
        log = self.log
        found = re.findall(r"Traceback \(most recent call last\)|Fatal Python error|panicked at", log)
        if not (self.running or self._ended_by_test):
            found.append(f"serve exited with status {self.process.returncode}")

        replaced = {int(pid) for pid in re.findall(r"\(pid (\d+)\) is frozen", log)}
        found += [f"{pid} was taken for frozen" for pid in replaced - self._frozen]
        for line, pid, ending in re.findall(r"(\w+ \(pid (\d+)\) (.*)); restarting it", log):
            if int(pid) not in self._killed | replaced and ending not in AFTER_SIGTERM:
                found.append(line)

        # Granian names no pid, so its workers are counted.
        children = {int(pid) for pid in re.findall(r"Started \w+ \(pid (\d+)\)", log)}
        return found + re.findall(r"Unexpected exit from worker-\d+", log)[len(replaced - children) :]

    def is_listening(self):
        """By a request, since a killed worker's socket can still take a connection, and then resets it."""
        try:
            return bool(Api(url=self.url).get("/healthz"))
        except OSError:
            return False

    def manage(self, *args, check=True, timeout=120, input=None):
        """Run a command with the service's settings, and return the finished process."""
        result = subprocess.run(
            [str(word) for word in (*self.program, *args)],
            cwd=self.folder,
            env=self.environment(),
            input=input or "",
            capture_output=True,
            text=True,
            timeout=timeout,
        )
        assert not (check and result.returncode), f"{args} failed:\n{result.stdout}{result.stderr}"
        return result

    def start_command(self, *args):
        """Like `manage`, but returns the process at once, with all its output in one pipe."""
        return subprocess.Popen(
            [str(word) for word in (*self.program, *args)],
            cwd=self.folder,
            env=self.environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def make_key(self, scope="admin", boards=()):
        limits = [word for slug in boards for word in ("--board", slug)]
        return self.manage("create_api_key", uuid.uuid4().hex, "--scope", scope, *limits).stdout.strip()

    def printed(self, label):
        """A value that the first start printed: "API key", "Username" or "Password"."""
        found = re.search(rf"^ *{label}: +(\S+)$", self.log, re.MULTILINE)
        return found and found[1]

    @cached_property
    def api(self):
        return Api(self.printed("API key") or self.make_key(), self.url)

    def pids(self, child):
        """Each process that this child has been since the last start."""
        return [int(pid) for pid in re.findall(rf"Started {child} \(pid (\d+)\)", self.output)]

    def processes(self, child):
        """The child and its own children, such as the web workers."""
        listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid="], text=True)
        parents = dict(map(int, row.split()) for row in listing.splitlines())
        pid = self.pids(child)[-1]
        return [pid, *(other for other, parent in parents.items() if parent == pid)]

    def web_workers(self):
        return self.processes("web")[1:]

    def signal_child(self, child, signum, alone=False):
        """Signal a child and, unless `alone`, its own children. One that is being replaced is left be."""
        pid = self.pids(child)[-1]
        if signum == signal.SIGKILL:
            self._killed.add(pid)
        with suppress(ProcessLookupError):
            os.kill(pid if alone else -os.getpgid(pid), signum)

    def kill_child(self, child):
        """kill -9, returning once the supervisor has started another, which may not be ready yet."""
        starts = len(self.pids(child))
        self.signal_child(child, signal.SIGKILL)
        eventually(lambda: len(self.pids(child)) > starts, timeout=30)

    def freeze_child(self, child):
        """The supervisor replaces any child but redis that stays frozen for ten seconds."""
        self.signal_child(child, signal.SIGSTOP)
        self._frozen.update(self.processes(child))

    def thaw_child(self, child):
        self.signal_child(child, signal.SIGCONT)

    def freeze_web_worker(self, pid):
        self._frozen.add(pid)
        os.kill(pid, signal.SIGSTOP)
