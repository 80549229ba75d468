"""Requests a second over real HTTP, each as a ratio to an empty DRF view measured in the same run."""

import time
from statistics import median

from tests.benchmarks.stack import BATCH, CONNECTIONS, finish, running_stack

READS = {
    "top": "Top 10",
    "inexact": "Top 10, exact=false",
    "rank": "One player's rank",
    "around": "Around a player",
}
WRITES = [
    ("write", "One write", 0),
    ("undated", "One write with no occurred_at", 0),
    ("write", "One write, 20% for one player", 20),
    ("batch", f"Events in batches of {BATCH}", 0),
]


def run(players, seconds, rounds, ack, connections):
    with running_stack(stock_redis=ack == "ledger") as stack:
        stack.add_players(players)
        stack.rebuild_from_nothing()
        stack.wait_until_idle()
        print(f"{players:,} players; the median of {rounds} rounds of {seconds} seconds")
        writer = Writer(stack, seconds)
        for count in connections:
            print(f"\nConnections: {count}\n")
            baseline = measure_reads(stack, seconds, rounds, count)
            # Batches from more than a few connections only wait for their turn.
            for load, title, hot_share in WRITES if count == CONNECTIONS else WRITES[:2]:
                runs = [writer.write(load, hot_share, count) for _ in range(rounds)]
                print_row(title, median(rate for rate, _ in runs), baseline, [run for _, run in runs])
            if count == CONNECTIONS:
                measure_reads_beside_writers(stack, writer, baseline)

        print(f"\nThe oldest event not yet in SQL had waited {writer.longest_wait:.1f} seconds at most.")
        writer.check_ledger()


def measure_reads_beside_writers(stack, writer, baseline):
    seconds = writer.seconds
    for load, title, connections in (
        ("write", "16 single writers", 16),
        ("batch", "32 batch writers", 32),
    ):
        writing = stack.start_load(load, seconds, connections)
        reads = stack.load("around", seconds)
        writer.tally(load, written := finish(writing))
        title += f" ({written.refused} of {written.right + written.refused} refused)" * bool(written.refused)
        print_row(f"Around a player, beside {title}", reads.rate, baseline, [reads])
        stack.drain()


def measure_reads(stack, seconds, rounds, connections=CONNECTIONS):
    """Prints the table's first rows, and returns the baseline's rate."""
    loads = {"baseline": "Baseline"} | READS
    for load in loads:
        stack.load(load, 1, connections)  # a warm-up
    runs = [{load: stack.load(load, seconds, connections) for load in loads} for _ in range(rounds)]
    baseline = median(found["baseline"].rate for found in runs)
    print("| Load | A second | Ratio | p50 ms | p99 ms |\n|---|--:|--:|--:|--:|")
    for load, title in loads.items():
        print_row(
            title, median(found[load].rate for found in runs), baseline, [found[load] for found in runs]
        )
    return baseline


def print_row(title, rate, baseline, runs):
    p50, p99 = median(run.p50 for run in runs), median(run.p99 for run in runs)
    print(f"| {title} | {rate:,.0f} | {rate / baseline:.2f} | {p50:.1f} | {p99:.1f} |", flush=True)


class Writer:
    def __init__(self, stack, seconds):
        self.stack, self.seconds = stack, seconds
        self.acknowledged = self.sent = self.longest_wait = 0

    def write(self, load, hot_share, connections=CONNECTIONS):
        """Events a second, and wrk's figures. Batches are timed until the last event is in SQL."""
        last_id = "SELECT MAX(id) FROM scores_event"
        before, began = self.stack.count(last_id), time.monotonic()
        wrk = self.stack.start_load(load, self.seconds, connections, hot_share=hot_share)
        while (waited := self.stack.backlog_age()) or wrk.poll() is None:
            self.longest_wait = max(self.longest_wait, waited)
            time.sleep(0.1)
        self.stack.drain()
        elapsed, run = time.monotonic() - began, finish(wrk)
        self.tally(load, run)
        stored = self.stack.count(f"SELECT COUNT(*) FROM scores_event WHERE id > {before}")
        return (stored / elapsed if load == "batch" else run.rate), run

    def tally(self, load, run):
        self.acknowledged += run.right * (BATCH if load == "batch" else 1)
        self.sent += run.events_sent

    def check_ledger(self):
        stored = self.stack.count("SELECT COUNT(*) FROM scores_event") - self.stack.players
        print(f"{self.acknowledged:,} events acknowledged of {self.sent:,} sent; the ledger has {stored:,}.")
        assert self.acknowledged <= stored <= self.sent  # wrk hangs up on the requests in flight
        print(self.stack.service.manage("verify_board", "main", timeout=3600).stdout.strip())
