"""What a merge takes among few players and among many, and how many go through beside a load of writes."""

import itertools
import statistics
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.benchmarks.stack import running_stack
from tests.support.api import Api

BOARDS = ["main", "b", "c", "d", "e"]
EVENTS_EACH, TIMED_MERGES = 100, 9
GUESTS, MERGERS = 600, 16
WRITES_A_SECOND = 200


def run(players):
    with running_stack(boards={slug: {} for slug in BOARDS[1:]}) as stack:
        print("| Players | A merge, median ms | Slowest |\n|--:|--:|--:|")
        for size in sorted({1_000, players}):
            stack.add_players(size)
            stack.rebuild_from_nothing(BOARDS)
            took = _time_merges(stack, size)
            print(f"| {size:,} | {statistics.median(took):.0f} | {max(took):.0f} |", flush=True)
            stack.players = stack.count("SELECT MAX(id) FROM players_player")
        _merge_beside_writes(stack)
        stack.service.manage("verify_board", "--all", timeout=3600)


def _merge(api, name):
    api.post(f"/v1/players/guest-{name}/merge", {"into": f"account-{name}"}).expect(200)


def _add_pairs(stack, names, boards, events):
    for slug, name in itertools.product(boards, names):
        both = [{"user_id": f"{kind}-{name}", "points": 1} for kind in ("guest", "account")]
        stack.service.api.submit_batch(both * events, slug)
    stack.wait_until_idle()


def _time_merges(stack, size):
    names, took = [f"{size}-{number}" for number in range(TIMED_MERGES)], []
    _add_pairs(stack, names, BOARDS, EVENTS_EACH)
    for name in names:
        began = time.perf_counter()
        _merge(stack.service.api, name)
        took.append(1000 * (time.perf_counter() - began))
    return took


def _merge_beside_writes(stack):
    """The writes are for the very guests who are being merged."""
    _add_pairs(stack, range(GUESTS), ["main"], 1)
    statuses, done, key, url = Counter(), threading.Event(), stack.service.api.key, stack.service.api.url

    def write():
        api = Api(key, url)
        for number in itertools.count():
            if done.wait(began + number / WRITES_A_SECOND - time.monotonic()):
                return
            statuses[api.submit(f"guest-{number * 7 % GUESTS}", 1).status] += 1

    def merge_share(first):
        api = Api(key, url)
        for name in range(first, GUESTS, MERGERS):
            _merge(api, name)

    began = time.monotonic()
    with ThreadPoolExecutor(MERGERS + 1) as threads:
        writing = threads.submit(write)
        try:
            list(threads.map(merge_share, range(MERGERS)))
        finally:
            done.set()
    seconds = time.monotonic() - began
    writing.result()
    print("\n| Merges a second | Writes a second | Writes refused |\n|--:|--:|--:|")
    refused = statuses.total() - statuses[201] - statuses[202]
    print(f"| {GUESTS / seconds:.0f} | {statuses.total() / seconds:.0f} | {refused} |", flush=True)
