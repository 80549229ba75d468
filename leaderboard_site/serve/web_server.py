"""Runs granian, whose command line cannot keep an idle connection for more than a minute."""

import os
import sys
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection

from granian import Granian
from granian.constants import HTTPModes, Interfaces, Loops, RuntimeModes
from granian.http import HTTP1Settings
from granian.log import LogLevels

from leaderboard_site.serve import heartbeat
from leaderboard_site.serve.cores import keep_to_one_core

# Granian's backpressure counts open connections, idle ones too.
CONNECTIONS_PER_WORKER = 8192
# Longer than a load balancer's usual 60, or it would send requests into connections that are closing.
IDLE_CONNECTION_SECONDS = 75


def serve(ip: str, port: int, workers: int) -> None:
    server = Granian(
        "leaderboard_site.wsgi:application",
        address=ip,
        port=port,
        interface=Interfaces.ASGINL,
        workers=workers,
        loop=Loops.uvloop,
        runtime_mode=RuntimeModes.st,  # an eighth faster than the default, on short requests
        http=HTTPModes.http1,  # or a connection that never says which version it speaks has no time limit
        http1_settings=HTTP1Settings(header_read_timeout=IDLE_CONNECTION_SECONDS * 1000),
        websockets=False,
        backlog=2048,
        backpressure=CONNECTIONS_PER_WORKER,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.error,
    )
    # Unlike a bare descriptor, a Connection also reaches workers that are spawned and not forked.
    pipe = Connection(os.dup(int(os.environ[heartbeat.PIPE_VARIABLE])), readable=False)
    server.serve(target_loader=partial(_load_in_worker, pipe, workers), wrap_loader=False)


def _load_in_worker(pipe: Connection, workers: int) -> Callable:
    keep_to_one_core(workers, os.path.join(os.environ["PROMETHEUS_MULTIPROC_DIR"], "cores"))
    heartbeat.start(os.dup(pipe.fileno()))

    from leaderboard_site.wsgi import application  # noqa: I001 - first, since it sets Django up
    from leaderboard_site.serve.event_loop import on_event_loop
    from stores.redis import watch_in_background

    watch_in_background()
    return on_event_loop(application)


if __name__ == "__main__":
    serve(sys.argv[1], *map(int, sys.argv[2:]))
