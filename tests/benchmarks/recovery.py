"""How long reads wait after Redis is lost, with no recent events and with many."""

import time

from tests.benchmarks.stack import running_stack

PLAYERS = 50_000


def run(events):
    with running_stack() as stack:
        stack.add_players(PLAYERS)
        print("| Recent events | Seconds until the first read |\n|--:|--:|")
        print(f"| 0 | {stack.rebuild_from_nothing():.1f} |", flush=True)
        stack.add_more_events(events, f"1 + seq % {PLAYERS}", first=1, start=time.time_ns() // 1000)
        print(f"| {events:,} | {stack.rebuild_from_nothing():.1f} |", flush=True)
