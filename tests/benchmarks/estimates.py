"""Ranks with exact=false on a board with 16 partitions, against exact ones in the same run."""

import random

from tests.benchmarks.stack import SPREAD, running_stack

POINTS = {"spread": SPREAD, "ties": "CRC32(seq) % 5"}


def run(players, seconds, rounds):
    with running_stack(boards={slug: {"partitions": 16} for slug in POINTS}) as stack:
        stack.add_players(players, pruned=True)
        for slug, points in POINTS.items():
            stack.add_events(f"seq_1_to_{players}", player="seq", board=slug, points=points, partitions=16)
        stack.rebuild_from_nothing(POINTS)
        stack.wait_until_idle()
        print("| Scores | Exact, a second | With 128 connections | Inexact | Scripts for each | ", end="")
        print("Greatest error, in points |\n|---|--:|--:|--:|--:|--:|")
        for slug in POINTS:
            exact, crowded = (
                max(stack.load("rank", seconds, connections, board=slug).rate for _ in range(rounds))
                for connections in (16, 128)
            )
            stack.redis.client.config_resetstat()
            runs = [stack.load("estimate", seconds, board=slug) for _ in range(rounds)]
            scripts = stack.redis.client.info("commandstats")["cmdstat_evalsha"]["calls"]
            each, inexact = scripts / sum(run.right for run in runs), max(run.rate for run in runs)
            error = greatest_error(stack, slug)
            print(f"| {slug} | {exact:,.0f} | {crowded:,.0f} | {inexact:,.0f} | {each:.2f} | {error:.2f} |")


def greatest_error(stack, slug):
    user_ids = [f"player-{number:017}" for number in random.sample(range(1, stack.players + 1), 1_000)]
    pairs = (
        [stack.service.api.standing(each, slug, exact=exact) for exact in ("true", "false")]
        for each in user_ids
    )
    return max(abs(exact["top_percent"] - estimate["top_percent"]) for exact, estimate in pairs)
