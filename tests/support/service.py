"""The service as its users run it: `manage.py serve` in a process of its own."""

import os
import re
import signal
import socket
import subprocess
import sys
import uuid
from functools import cached_property
from pathlib import Path

from tests.support.api import Api
from tests.support.servers import Server, free_port
from tests.support.waiting import eventually

CHECKOUT = Path(__file__).resolve().parents[2]
SETTINGS = re.compile(
    r"LEADERBOARD_|DATABASE_URL|REDIS_URL|CELERY_|SECRET_KEY|ALLOWED_HOSTS|TRUSTED_|DJANGO_"
)


def bare_environment():
    """This process's environment, without anything that configures the service."""
    return {name: value for name, value in os.environ.items() if not SETTINGS.match(name)}


class Service(Server):
    """On SQLite and a private Redis unless given URLs. `args` go to `serve`.

    Its children are named redis, web, persist, jobs and beat.
    """

    def __init__(self, database_url=None, redis_url=None, role=None, env=None, args=(), workers=1):
        super().__init__()
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.program = [sys.executable, CHECKOUT / "manage.py"]
        self.args = ["--workers", workers, *(["--role", role] if role else []), *args]
        given = {"LEADERBOARD_DATA_DIR": self.data_dir, "DATABASE_URL": database_url, "REDIS_URL": redis_url}
        self.env = {name: str(value) for name, value in (given | (env or {})).items() if value is not None}
        self._log_start = 0

    def command(self):
        return [*self.program, "serve", "--port", self.port, *self.args]

    def environment(self):
        return bare_environment() | self.env

    def prepare(self):
        self._log_start = len(self.log) if self.log_file.exists() else 0

    @property
    def output(self):
        """What it has printed since its last start."""
        return self.log[self._log_start :]

    def answers(self):
        return "Leaderboard is running" in self.output

    def is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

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

    def signal_child(self, child, signum):
        """Signal a child and its own children, such as the web workers."""
        os.killpg(os.getpgid(self.pids(child)[-1]), signum)

    def kill_child(self, child):
        """kill -9, returning once the supervisor has started another, which may not be ready yet."""
        starts = len(self.pids(child))
        self.signal_child(child, signal.SIGKILL)
        eventually(lambda: len(self.pids(child)) > starts, timeout=30)

    def freeze_child(self, child):
        self.signal_child(child, signal.SIGSTOP)

    def thaw_child(self, child):
        self.signal_child(child, signal.SIGCONT)
