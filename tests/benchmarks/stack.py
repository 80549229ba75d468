"""The servers that a benchmark measures, and the load that it puts on them."""

import calendar
import json
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.api import Api, eventually
from tests.support.servers import RedisServer, Server, SqlServer, free_port, program, sql_server
from tests.support.service import CHECKOUT, Service, bare_environment

CONNECTIONS = 16
BATCH = 500
SPREAD = "CRC32(seq) % 100000"
REDIS_CONFIG = {"auto-aof-rewrite-min-size": "256mb", "hash-max-listpack-value": 512}  # as the private one


class Baseline(Server):
    def __init__(self):
        super().__init__()
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def command(self):
        options = ["--interface=wsgi", f"--port={self.port}", "--workers=2", "--blocking-threads=1"]
        return [sys.executable, "-m", "granian", *options, "tests.benchmarks.baseline:application"]

    def environment(self):
        return bare_environment() | {"PYTHONPATH": str(CHECKOUT)}

    def answers(self):
        try:
            return Api(url=self.url).get("/empty").status == 200
        except OSError:
            return False

    def close(self):
        if self.running:
            self.stop()  # kill -9 would leave its workers behind
        super().close()


@dataclass
class Run:
    seconds: float
    right: int
    refused: int
    wrong: int
    events_sent: int
    p50: float
    p99: float

    @property
    def rate(self):
        return self.right / self.seconds


@dataclass
class Stack:
    mariadb: SqlServer
    redis: RedisServer
    service: Service
    baseline: Baseline
    players: int = 0

    def start_load(self, load, seconds, connections=CONNECTIONS, hot_share=0, board="main", bearers=()):
        url = self.baseline.url if load == "baseline" else self.service.url
        script = Path(__file__).with_name("load.lua")
        options = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=30s", f"-s{script}"]
        keys = ",".join(bearers) or self.service.api.key
        arguments = [load, keys, self.players, uuid.uuid4().hex[:12], hot_share, board]
        return subprocess.Popen(
            [program("wrk"), *options, url, "--", *map(str, arguments)], stdout=subprocess.PIPE, text=True
        )

    def load(self, *args, **options):
        return finish(self.start_load(*args, **options))

    def count(self, query):
        return int(self.mariadb.query(query)[0][0] or 0)

    def backlog(self, board="main"):
        return self.service.api.get(f"/v1/boards/{board}").expect(200)["backlog"]

    def drain(self, board="main"):
        eventually(lambda: self.backlog(board) == 0, timeout=600)

    def backlog_age(self):
        """Seconds for which the oldest event not yet in SQL has waited."""
        ((tag,),) = self.mariadb.query("SELECT tag FROM scores_checkpoint WHERE board_id = 1")
        oldest = self.redis.client.xrange(f"lb:{{{tag}}}:journal", count=1)
        return time.time() - int(oldest[0][0].partition(b"-")[0]) / 1e6 if oldest else 0

    def add_players(self, players, pruned=False):
        """Named players with one event each, or with only its total, written straight into the ledger."""
        for first in range(self.players + 1, players + 1, 500_000):
            numbers = f"seq_{first}_to_{min(first + 499_999, players)}"
            self.mariadb.query(
                "INSERT INTO players_player (id, user_id, name, name_set_at)"
                f" SELECT seq, CONCAT('player-', LPAD(seq, 17, '0')), CONCAT('Player ', seq), {_micros()}"
                f" FROM {numbers}"
            )
            if pruned:
                self._add_totals(numbers)
            else:
                self.add_events(numbers, player="seq")
        self.players = players

    def _add_totals(self, numbers):
        window, at = self.count("SELECT MIN(id) FROM scores_window"), f"{month_start(0)} + seq"
        self.mariadb.query(
            "INSERT INTO scores_total (window_id, `partition`, player_id, segment, board_id, score, reached,"
            " events, occurred_at, position, last_event)"
            f" SELECT {window}, 0, seq, '', 1, {SPREAD}, {at}, 1, {at}, {at}, 1 FROM {numbers}"
        )

    def add_events(
        self,
        numbers,
        player,
        board="main",
        points=SPREAD,
        tiebreak="NULL",
        start=None,
        segment="''",
        partitions=1,
    ):
        """One for each row of a sequence table, dated just after `start` or the start of this month."""
        board_id = self.count(f"SELECT id FROM scores_board WHERE slug = '{board}'")
        at = f"{start or month_start(0)} + seq"
        partition = (
            f"CRC32(CONCAT('player-', LPAD({player}, 17, '0'))) % {partitions}" if partitions > 1 else 0
        )
        self.mariadb.query(
            "INSERT INTO scores_event (board_id, player_id, `partition`, digest, event_id, position, points,"
            " tiebreak_1, segment, occurred_at, received_at, state, verified)"
            f" SELECT {board_id}, {player}, {partition},"
            f" UNHEX(LPAD(HEX({at} + {board_id} * {2**56}), 24, '0')),"
            f" CONCAT('filled-', seq), {at}, {points}, {tiebreak}, {segment},"
            f" {at}, {_micros()}, 0, 1 FROM {numbers}"
        )

    def add_more_events(self, count, player, first=10**8, **options):
        for low in range(first, first + count, 500_000):
            self.add_events(f"seq_{low}_to_{min(low + 500_000, first + count) - 1}", player, **options)

    def add_closed_month(self, months_ago, players):
        """As if it had been published, with an event for each of so many players."""
        start, end = month_start(months_ago), month_start(months_ago - 1)
        self.mariadb.query(
            "INSERT INTO scores_window (board_id, `key`, period, start, end, live, version, revision,"
            " changed, changed_at, changed_since) VALUES (1, %s, 'monthly', %s, %s, 0, 1, 1, 0, 0, 0)",
            [time.strftime("%Y-%m", time.gmtime(start / 1e6)), start, end],
        )
        self.add_more_events(players, "seq", first=1, start=start)

    def tail(self):
        return self.count("SELECT (SELECT MAX(id) FROM scores_event) - last_event FROM scores_foldstate")

    def wait_until_folded(self):
        eventually(lambda: self.tail() <= 0, timeout=3600)

    @contextmanager
    def without_jobs_worker(self):
        """So that nothing is folded, pruned, rebuilt or published."""
        eventually(lambda: not self.count("SELECT COUNT(*) FROM information_schema.innodb_trx"))
        self.service.freeze()  # or it would replace the worker
        self.service.freeze_child("jobs")
        try:
            yield
        finally:
            self.service.thaw_child("jobs")
            self.service.thaw()

    def rebuild_from_nothing(self, boards=("main",)):
        """Empties Redis, and returns the seconds until the service has the boards ready by itself."""
        self.wait_until_folded()
        self.redis.client.execute_command("FLUSHALL", "ASYNC")
        began = time.monotonic()
        while any(self.service.api.get(f"/v1/boards/{board}/scores").status != 200 for board in boards):
            time.sleep(0.2)
        return time.monotonic() - began

    def wait_until_idle(self):
        """Until the names are cached, and Redis is not rewriting its file."""
        client = self.redis.client
        run_id = client.info()["run_id"].encode()
        eventually(lambda: (client.get("lb:{p0}:stamp") or b"").endswith(run_id), timeout=3600)
        eventually(lambda: not client.info()["aof_rewrite_in_progress"], timeout=3600)


def finish(wrk):
    run = Run(**json.loads(wrk.communicate()[0].splitlines()[-1]))
    assert run.right and not run.wrong, f"{run.wrong} wrong replies, {run.right} right ones"  # noqa: PT018
    return run


@contextmanager
def running_stack(buffer_pool="4G", env=None, boards=None, stock_redis=False):
    """Both stores sync every commit to disk. `main` and the other boards have a window for this month."""
    with ExitStack() as servers:
        config = {"innodb-buffer-pool-size": buffer_pool, "default-time-zone": "+00:00"}
        mariadb = servers.enter_context(sql_server(config, redo_log="2G"))
        redis = servers.enter_context(RedisServer(unix=True, durable=not stock_redis, config=REDIS_CONFIG))
        service = servers.enter_context(Service(mariadb.url, redis.url, workers=2, env=env))
        servers.callback(service.stop)
        stack = Stack(mariadb, redis, service, servers.enter_context(Baseline()))
        for slug, settings in (boards or {}).items():
            service.api.create_board(slug, **settings)
        for slug in ("main", *(boards or ())):
            service.api.submit("player-" + "1".zfill(17), 0, slug).expect(201)  # which makes the window's row
            stack.drain(slug)
        eventually(lambda: stack.count("SELECT COUNT(*) FROM scores_total") == 1 + len(boards or ()))
        eventually(lambda: not stack.count("SELECT COUNT(*) FROM scores_seatrequest"))
        for table in (
            "scores_event",
            "scores_total",
            "scores_seat",
            "scores_seating",
            "scores_seatrequest",
            "players_player",
        ):
            mariadb.query(f"DELETE FROM {table}")
        yield stack


def month_start(months_ago):
    now = time.gmtime()
    year, month = divmod(now.tm_year * 12 + now.tm_mon - 1 - months_ago, 12)
    return calendar.timegm((year, month + 1, 1, 0, 0, 0)) * 1_000_000


def _micros():
    return time.time_ns() // 1000
