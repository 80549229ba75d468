"""The web server: its port, its process, and whether it is up."""

import http.client
import os
import resource
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from errno import EADDRINUSE

from leaderboard_site.serve.errors import CannotServe
from leaderboard_site.serve.supervisor import Child
from leaderboard_site.serve.worker_processes import python_child

OPEN_FILES = 10240  # for a worker's connections, and the bodies that it keeps on disk


@dataclass(frozen=True)
class Address:
    ip: str
    port: int

    @property
    def netloc(self) -> str:
        """How this machine reaches it."""
        ip = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.ip, self.ip)
        return f"[{ip}]:{self.port}" if ":" in ip else f"{ip}:{self.port}"


@contextmanager
def claim_port(host: str, port: int) -> Iterator[Address]:
    """Granian binds with SO_REUSEPORT, so by itself it would silently share another service's port."""
    try:
        # IPv4 first, for names such as localhost that have both.
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        claim = _listen_alone(family, address)
    except OSError as error:
        if error.errno == EADDRINUSE:
            raise CannotServe(
                f"Port {port} on {host} is already in use. Stop what is using it, or pass another --port."
            ) from None
        raise CannotServe(f"Cannot listen on {host} port {port}: {error.strerror}") from None
    with claim:
        if sys.platform == "linux":
            # Stay bound, admitting only granian, so the port is ours while it starts or restarts.
            claim.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 0)
            claim.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
            claim.shutdown(socket.SHUT_RD)  # which ends the listening
        else:
            claim.close()
        yield Address(str(address[0]), port)


def _listen_alone(family: socket.AddressFamily, address: tuple) -> socket.socket:
    with socket.socket(family) as claim:
        claim.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # the last run's connections linger
        claim.bind(address)
        claim.listen()  # with that option, any number of sockets can bind, but only one can listen
        return claim.dup()


def metrics_folder() -> tempfile.TemporaryDirectory[str]:
    """Where web processes count. They map these files into memory, so on a full disk they would crash."""
    in_memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    return tempfile.TemporaryDirectory(prefix="leaderboard-metrics-", dir=in_memory)


def child(address: Address, workers: int, metrics: str) -> Child:
    _allow_many_connections()
    arguments = [address.ip, str(address.port), str(workers)]
    return python_child(
        "web", "leaderboard_site.serve.web_server", arguments, PROMETHEUS_MULTIPROC_DIR=metrics
    )


def answers(address: Address) -> bool:
    with closing(http.client.HTTPConnection(address.netloc, timeout=2)) as connection:
        try:
            connection.request("GET", "/healthz")
            connection.getresponse()
        except (OSError, http.client.HTTPException):
            return False
    return True


def _allow_many_connections() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < OPEN_FILES:
        most = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
