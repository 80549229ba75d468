import argparse

from tests.benchmarks import (
    boards,
    combined,
    corrections,
    crowding,
    estimates,
    features,
    groups,
    history,
    ledger,
    merges,
    outgrow,
    players,
    recovery,
    replay,
    size,
    speed,
    ties,
    upgrade,
)
from tests.support.servers import SQL_SERVERS, choose_database

rounds = argparse.ArgumentParser(add_help=False)
rounds.add_argument("--rounds", type=int, default=3, help="of which the median is taken (default: 3)")
timing = argparse.ArgumentParser(add_help=False, parents=[rounds])
timing.add_argument("--seconds", type=int, default=10, help="of each load (default: 10)")

parser = argparse.ArgumentParser(prog="bin/benchmark")
benchmarks = parser.add_subparsers(required=True)
for module, parents, option, details in (
    (speed, [timing], "--players", {"type": int, "default": 1_000_000}),
    (ties, [timing], "--players", {"type": int, "default": 1_000_000}),
    (groups, [timing], "--players", {"type": int, "default": 1_000_000}),
    (estimates, [timing], "--players", {"type": int, "default": 1_000_000}),
    (players, [rounds], "--players", {"type": int, "default": 1_000_000}),
    (combined, [rounds], "--players", {"type": int, "default": 1_000_000}),
    (crowding, [], "--events", {"type": int, "default": 200_000}),
    (boards, [], "--boards", {"type": int, "default": 10_000}),
    (size, [timing], "--sizes", {"type": int, "nargs": "+", "default": [1_000_000, 25_000_000]}),
    (ledger, [rounds], "--players", {"type": int, "default": 1_000_000}),
    (history, [timing], "--players", {"type": int, "default": 1_000_000}),
    (corrections, [], "--events", {"type": int, "default": 10_000_000}),
    (replay, [], "--events", {"type": int, "default": 10_000_000}),
    (outgrow, [], "--events", {"type": int, "default": 10_000_000}),
    (merges, [], "--players", {"type": int, "default": 1_000_000}),
    (features, [], "--players", {"type": int, "default": 100_000}),
    (recovery, [], "--events", {"type": int, "default": 2_000_000}),
    (upgrade, [], "--events", {"type": int, "default": 10_000_000}),
):
    benchmark = benchmarks.add_parser(
        module.__name__.rpartition(".")[2], parents=parents, help=module.__doc__
    )
    benchmark.add_argument(option, **details)
    benchmark.add_argument("--database", choices=SQL_SERVERS, default="mariadb")
    benchmark.set_defaults(run=module.run)
benchmarks.choices["crowding"].add_argument("--seconds", type=int, default=6, help="beside each crowd")
benchmarks.choices["players"].add_argument("--seconds", type=int, default=3, help="of each load")
benchmarks.choices["players"].add_argument("--idle-boards", type=int, default=500)
for option, default in (("--seconds", 3), ("--tracks", 500), ("--days-played", 5), ("--boards", 1_000)):
    benchmarks.choices["combined"].add_argument(option, type=int, default=default)
benchmarks.choices["speed"].add_argument("--ack", choices=["journal", "ledger"], default="journal")
benchmarks.choices["speed"].add_argument("--connections", type=int, nargs="+", default=[16, 128])

options = vars(parser.parse_args())
choose_database(options.pop("database"))
options.pop("run")(**options)
