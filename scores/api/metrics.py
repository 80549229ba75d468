"""Counts requests and events in this process's memory, which costs a request about a microsecond.

With PROMETHEUS_MULTIPROC_DIR, each web worker also saves its totals there, and a scrape adds them up.
"""

import atexit
import os
import secrets
import threading
import time
from bisect import bisect_left
from collections import Counter
from contextlib import suppress
from pathlib import Path

from msgspec import Struct, field, msgpack

BOUNDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0)
METHODS = frozenset(("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"))
SAVE_SECONDS = 0.25
FOLDER = os.environ.get("PROMETHEUS_MULTIPROC_DIR")


class Totals(Struct):
    requests: dict[tuple[str, str, int], list[float]] = field(default_factory=dict)
    """By route, method and status: a count up to each of BOUNDS, a count above them, and the seconds."""
    events: dict[str, int] = field(default_factory=dict)


class _Worker:
    def __init__(self) -> None:
        self.totals = Totals()
        self.counting, self._saving = threading.Lock(), threading.Lock()
        self._saver: threading.Thread | None = None
        self._saved = b""
        # Not the pid alone: a dead worker's file stays, or the sums would fall.
        self._name = f"{os.getpid()}-{secrets.token_hex(4)}"

    def start_saving(self) -> None:
        if FOLDER and self._saver is None:
            self._saver = threading.Thread(target=self._keep_saving, name="metrics", daemon=True)
            self._saver.start()
            atexit.register(self.save)

    def packed(self) -> bytes:
        with self.counting:
            return msgpack.encode(self.totals)

    def save(self) -> None:
        with self._saving, suppress(OSError):  # the next turn tries again
            if FOLDER and (packed := self.packed()) != self._saved:
                draft = Path(FOLDER, f"{self._name}.draft")
                draft.write_bytes(packed)
                draft.replace(draft.with_suffix(".totals"))
                self._saved = packed

    def _keep_saving(self) -> None:
        while True:
            time.sleep(SAVE_SECONDS)
            self.save()


_worker = _Worker()
os.register_at_fork(after_in_child=_worker.__init__)  # type: ignore[misc]


def record_request(route: str, method: str, status: int, seconds: float) -> None:
    """`route` is the URL pattern, never the path, and "" if none matched."""
    key = (route, method if method in METHODS else "OTHER", status)
    with _worker.counting:
        series = _worker.totals.requests.get(key)
        if series is None:
            series = _worker.totals.requests[key] = [0] * (len(BOUNDS) + 2)
            _worker.start_saving()
        series[bisect_left(BOUNDS, seconds)] += 1
        series[-1] += seconds


def record_events(outcome: str, count: int) -> None:
    with _worker.counting:
        events = _worker.totals.events
        events[outcome] = events.get(outcome, 0) + count


def totals() -> Totals:
    """Of all workers."""
    if FOLDER:
        # This worker's share also comes from its file, so that a scrape of another worker cannot show less.
        _worker.save()
        shares = [path.read_bytes() for path in Path(FOLDER).glob("*.totals")]
    else:
        shares = [_worker.packed()]
    requests: dict[tuple[str, str, int], list[float]] = {}
    events = Counter[str]()
    for share in (msgpack.decode(packed, type=Totals) for packed in shares):
        events.update(share.events)
        for key, series in share.requests.items():
            requests[key] = added(requests.get(key), series)
    return Totals(requests, events)


def added(total: list[float] | None, series: list[float]) -> list[float]:
    return [a + b for a, b in zip(total, series, strict=True)] if total else series
