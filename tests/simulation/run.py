import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from random import Random

from tests.simulation.audit import audit
from tests.simulation.chaos import Chaos
from tests.simulation.clients import BOARDS, PATIENCE_SECONDS, Clients
from tests.simulation.combined import COMBINED_BOARDS
from tests.simulation.pruner import Pruner
from tests.simulation.replayer import keep_replaying
from tests.support.api import Api
from tests.support.failover import RedisPair, SqlPair
from tests.support.servers import RedisServer
from tests.support.service import Service
from tests.support.waiting import eventually

WRITERS = 3
SECONDS_PER_FAULT = 2


def simulate(seed, faults, events, *, sqlite=False, stock_redis=False, say=print):
    """Runs until there have been that many of both. The seed fixes the choices, but not their timing."""
    began = time.monotonic()
    with ExitStack() as stack:
        mariadb = None if sqlite else stack.enter_context(SqlPair())
        redis = stack.enter_context(RedisPair() if stock_redis else RedisServer())
        service = stack.enter_context(Service(mariadb and mariadb.url, redis.url))
        stack.push(lambda failure, *_: say(service.log[-20_000:]) if failure else None)
        for slug, settings in (BOARDS | COMBINED_BOARDS).items():
            service.api.create_board(slug, **settings)

        clients = Clients(Api(service.api.key, service.url, timeout=PATIENCE_SECONDS))
        chaos = Chaos(Random(seed), service, redis, mariadb)
        pruner = Pruner(service, clients)
        _run(seed, clients, pruner, chaos, faults, events, say)
        if not clients.counts["prunes"]:  # in a short run, each may have met a fault
            eventually(lambda: pruner.prune("ladder", seconds_kept=5), PATIENCE_SECONDS)

        figures = {"faults": chaos.done.total(), "events": len(clients.acknowledged)}
        figures |= {**clients.counts, **audit(clients, pruner)}
        figures["rebuilds"] = service.log.count("Rebuilt ")
        figures["tracebacks"] = service.log.count("Traceback")
        if figures["tracebacks"]:
            say(service.log)
        say(", ".join(f"{fault}: {count}" for fault, count in sorted(chaos.done.items())))
        return figures | {"seconds": round(time.monotonic() - began)}


def _run(seed, clients, pruner, chaos, faults, events, say):
    rate = events / (faults * SECONDS_PER_FAULT) / WRITERS
    jobs = [(clients.write, rate)] * WRITERS + [
        (clients.moderate,),
        (clients.merge,),
        (clients.witness,),
        (clients.read_versions,),
        (pruner.run,),
        (keep_replaying, clients),
    ]
    random = Random(f"{seed}/pauses")
    with ThreadPoolExecutor(len(jobs)) as threads:
        running = [
            threads.submit(job, Random(f"{seed}/{number}"), *args) for number, (job, *args) in enumerate(jobs)
        ]
        try:
            while not any(job.done() for job in running):
                if chaos.done.total() >= faults and len(clients.acknowledged) >= events:
                    break
                chaos.strike()
                if random.random() < 0.6:  # otherwise the next fault meets the recovery from this one
                    _await_a_live_read(clients, running)
                say(f"{chaos.done.total()} faults, {len(clients.acknowledged)} events")
        finally:
            clients.stopping.set()
    for job in running:
        job.result()


def _await_a_live_read(clients, running):
    reads = clients.counts["live reads"]
    eventually(
        lambda: clients.counts["live reads"] > reads or any(job.done() for job in running), PATIENCE_SECONDS
    )
