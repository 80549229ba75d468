"""What combined boards cost, and how soon they follow their sources."""

import itertools
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from tests.benchmarks.boards import apply, idle_cpu, send, settle
from tests.benchmarks.stack import SPREAD, running_stack
from tests.support.api import Api, eventually

DAY = 86_400_000_000
WRITES_A_SECOND, BATCH, TRACKS_EACH = 1_000, 100, 10
POINTS = [25, 18, 15, 12, 10, 8, 6, 4, 2, 1]


def run(players, seconds, rounds, tracks, days_played, boards):
    """A tenth of the players take part in all but the turn of the day."""
    with running_stack(boards={"plain": {}}) as stack:
        print("| | Measured |\n|---|--:|")
        stack.add_players(players // 10)
        _reads_and_writes(stack, seconds, rounds)
        _tracks(stack, tracks, 4 * seconds)
        _turn_of_the_day(stack, players, days_played)
    _idle(boards, 20 * seconds)


def _say(what, figure):
    print(f"| {what} | {figure} |", flush=True)


def _combine(stack, slug, **settings):
    stack.service.api.create_board(slug, **settings)
    stack.drain(slug)


def _reads_and_writes(stack, seconds, rounds):
    stack.add_events(f"seq_1_to_{stack.players}", "seq", board="plain")
    stack.rebuild_from_nothing(["main", "plain"])
    stack.service.api.create_board("source")
    stack.service.api.create_board("follower", sources={"boards": ["source"]})
    _combine(stack, "combined", sources={"boards": ["main"]})
    stack.wait_until_idle()

    def rate(load, board, follower=None):
        measured = stack.load(load, seconds, board=board).rate
        stack.drain(follower or board)
        return measured

    for load in ("top", "rank"):
        ratio = median(rate(load, "combined") / rate(load, "plain") for _ in range(rounds))
        _say(f"Reads ({load}) of a combined board, against a plain one", f"{ratio:.2f}")
    ratio = median(rate("write", "source", "follower") / rate("write", "plain") for _ in range(rounds))
    _say("Writes to a source, against a board that is none", f"{ratio:.2f}")


def _add_totals(stack, window, players, condition):
    """Straight into the ledger, which is all that a combined board reads."""
    for first in range(1, players + 1, 500_000):
        stack.mariadb.query(
            "INSERT IGNORE INTO scores_total (window_id, `partition`, player_id, segment, board_id, score,"
            " reached, events, occurred_at, position, last_event)"
            f" SELECT w.id, 0, seq, '', w.board_id, {SPREAD.replace('seq', 'CONCAT(seq, w.id)')},"
            " w.start + seq, 1, w.start + seq, w.start + seq, 1"
            f" FROM scores_window w JOIN seq_{first}_to_{min(first + 499_999, players)}"
            f" WHERE w.id = {window} AND {condition}"
        )


def _tracks(stack, count, seconds):
    slugs = [f"track-{number}" for number in range(count)]
    apply(stack, (f"- {{slug: {slug}, operator: best}}" for slug in slugs))
    send(stack, slugs, _user(1))
    settle(stack)
    query = (
        "SELECT w.id FROM scores_window w JOIN scores_board b ON b.id = board_id WHERE slug LIKE 'track-_%'"
    )
    for number, (window,) in enumerate(stack.mariadb.query(query)):
        _add_totals(stack, window, stack.players, f"(seq + {number}) % {count} < {TRACKS_EACH}")
    for slug, sources in (("scores", {}), ("points", {"points": POINTS})):
        _combine(stack, slug, sources={"boards": ["track-*"], **sources})
        waits = _waits_under_load(stack, slug, slugs, seconds)
        what = f"{count} tracks, {stack.players:,} players, {WRITES_A_SECOND:,} writes a second, with {slug}"
        _say(f"{what}: the longest wait, in seconds", f"{max(waits):.1f}")
        stack.drain(slug)
        stack.service.manage("verify_board", slug, timeout=3600)
        stack.service.api.delete(f"/v1/boards/{slug}", confirm=slug).expect(204)


def _user(number):
    return f"player-{number:017}"


def _waits_under_load(stack, board, slugs, seconds):
    """From a newcomer's record on a track until the combined board ranks them."""
    done, began, waits = threading.Event(), time.monotonic(), []

    def write():
        api, dice = Api(stack.service.api.key, stack.service.url), random.Random(board)
        for number in itertools.count():
            if done.wait(began + number * BATCH / WRITES_A_SECOND - time.monotonic()):
                return number * BATCH / (time.monotonic() - began)
            events = [
                {
                    "board": dice.choice(slugs),
                    "user_id": _user(dice.randint(1, stack.players)),
                    "points": dice.randrange(100_000),
                }
                for _ in range(BATCH)
            ]
            assert api.post("/v1/events", {"events": events}).expect(200)["rejected"] == 0

    with ThreadPoolExecutor(1) as thread:
        writing, api = thread.submit(write), stack.service.api
        try:
            while time.monotonic() < began + seconds:
                newcomer = f"{board}-{len(waits)}"
                api.submit(newcomer, 1_000_000 + len(waits), random.choice(slugs)).expect(201)
                sent, path = time.monotonic(), f"/v1/boards/{board}/scores/{newcomer}"
                eventually(lambda path=path: api.get(path).status == 200, timeout=120, interval=0.1)
                waits.append(time.monotonic() - sent)
        finally:
            done.set()
    if (rate := writing.result()) < 0.95 * WRITES_A_SECOND:
        _say("Writes a second that were reached", f"{rate:.0f}")
    return waits


def _idle(count, seconds):
    """Two services side by side, since the cost of the same idle work varies by a third over time."""
    with running_stack() as plain, running_stack() as combined, ThreadPoolExecutor() as threads:
        stacks, sources = (plain, combined), ("", ", sources: {{boards: [part-{0}]}}")
        list(threads.map(_add_idle_boards, stacks, sources, [count] * 2))
        time.sleep(10)  # in which MariaDB writes out the pages that have changed
        before = list(map(_commands, stacks))
        cpu = list(threads.map(idle_cpu, stacks, [seconds] * 2))
        commands = [_commands(stack) - earlier for stack, earlier in zip(stacks, before, strict=True)]
    for what, (theirs, own) in (("CPU", cpu), ("commands to SQL and Redis", commands)):
        _say(f"Idle {what} with {count:,} combined boards, against plain ones", f"{own / theirs:.2f}")


def _add_idle_boards(stack, sources, count):
    """Besides as many that can be their sources. Each has a player."""
    parts, wholes = ([f"{kind}-{number}" for number in range(count)] for kind in ("part", "whole"))
    apply(stack, (f"- slug: {slug}" for slug in parts))
    apply(stack, (f"- {{slug: {slug}{sources.format(number)}}}" for number, slug in enumerate(wholes)))
    send(stack, parts if sources else parts + wholes, _user(1))
    settle(stack)
    api = stack.service.api
    eventually(lambda: 'wait_seconds{work="combining"} 0' in api.get("/metrics").text, timeout=600)
    settle(stack)


def _commands(stack):
    ((_, statements),) = stack.mariadb.query("SHOW GLOBAL STATUS LIKE 'Questions'")
    return int(statements) + stack.redis.client.info()["total_commands_processed"]


def _turn_of_the_day(stack, players, days_played):
    """Everyone has played on the day that drops out, and on some of the others."""
    stack.mariadb.query(
        "INSERT IGNORE INTO players_player (id, user_id, name_set_at)"
        f" SELECT seq, CONCAT('player-', LPAD(seq, 17, '0')), 0 FROM seq_1_to_{players}"
    )
    stack.service.api.create_board("days", periods=["daily"])
    source, today = (
        stack.count("SELECT id FROM scores_board WHERE slug = 'days'"),
        time.time_ns() // 1000 // DAY * DAY,
    )
    for ago in range(29, 0, -1):
        start = today - ago * DAY
        stack.mariadb.query(
            "INSERT INTO scores_window (board_id, `key`, period, start, end, live, version, revision,"
            " changed, changed_at, changed_since) VALUES (%s, %s, 'daily', %s, %s, 0, 1, 1, 0, 0, 0)",
            [source, time.strftime("%Y-%m-%d", time.gmtime(start / 1e6)), start, start + DAY],
        )
        played = "TRUE" if ago == 29 else f"(seq + {ago}) % 28 < {days_played - 1}"
        _add_totals(stack, stack.count("SELECT MAX(id) FROM scores_window"), players, played)
    _combine(stack, "rolling", periods=["all_time"], sources={"boards": ["days"], "days": 30})
    stack.wait_until_idle()

    # As if it were just past midnight: the board stands at yesterday, and its first day is one earlier.
    first_day = f"board_id = {source} AND start = {today - 29 * DAY}"
    stack.mariadb.query(f"UPDATE scores_window SET start = start - {DAY} WHERE {first_day}")
    stack.mariadb.query(f"UPDATE scores_combination SET today = today - {DAY}, due_at = 1 WHERE today > 0")
    began, reads = time.monotonic(), []
    while stack.backlog("rolling"):
        for _ in range(20):
            asked = time.monotonic()
            stack.service.api.get("/v1/boards/rolling/scores").expect(200)
            reads.append(time.monotonic() - asked)
            time.sleep(0.02)
    what = f"A day of {players:,} players drops out, who played on {days_played} of 30 days"
    _say(f"{what}: players a second", f"{players / (time.monotonic() - began):,.0f}")
    _say("The slowest read meanwhile, in ms", f"{1000 * max(reads):.0f}")
