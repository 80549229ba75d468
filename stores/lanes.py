"""All the limits on how much a process does at once. Whatever is refused for load is refused here.

Each kind of work on a thread has a lane, and waits only behind its own kind. It starts in LIVE or SITE.
Before it waits for anything that may be slow, it steps aside, so that nothing slow can fill those.
"""

import math
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ContextDecorator, contextmanager
from functools import wraps
from typing import ParamSpec, TypeVar

from django.conf import settings

from stores import loop
from stores.errors import Overloaded

PAUSE_SECONDS = 0.1
"""Before a full line refuses, so that a caller who ignores Retry-After cannot keep the process busy."""
USUAL_SWITCH_SECONDS, QUICK_SWITCH_SECONDS = sys.getswitchinterval(), 0.0005
BUSY = "The service has too much of this work to do."

P = ParamSpec("P")
T = TypeVar("T")


class Lane(ContextDecorator):
    """`with lane:` is a turn. First come, first served: a semaphore would let newcomers overtake."""

    def __init__(
        self, width: int, refusal: str = BUSY, *, wait_seconds: float = -1, most_waiting: float = math.inf
    ) -> None:
        self.width, self.refusal = width, refusal
        self.wait_seconds, self.most_waiting = wait_seconds, most_waiting
        self.taken = 0
        self._line: deque[threading.Lock] = deque()
        self._lock = threading.Lock()
        self._resting_until = 0.0

    @property
    def waiting(self) -> int:
        return len(self._line)

    def enter(self) -> None:
        with self._lock:
            gate = None
            if is_free := self.taken < self.width:
                self.taken += 1
            elif len(self._line) < self.most_waiting:
                gate = threading.Lock()
                gate.acquire()
                self._line.append(gate)
        if not (is_free or self._wait(gate)):
            raise Overloaded(self.refusal)
        if self._resting_until:
            time.sleep(max(self._resting_until - time.monotonic(), 0))
            self._resting_until = 0

    def leave(self, *_: object) -> None:
        with self._lock:
            if self._line:
                self._line.popleft().release()
            else:
                self.taken -= 1

    __enter__, __exit__ = enter, leave

    def rest(self, seconds: float) -> None:
        """The next turn begins no sooner than this."""
        self._resting_until = time.monotonic() + seconds

    def _wait(self, gate: "threading.Lock | None") -> bool:
        if gate is None:
            if self.most_waiting:
                time.sleep(PAUSE_SECONDS)
            return False
        if gate.acquire(timeout=self.wait_seconds):
            return True
        with self._lock:
            if gate not in self._line:  # its turn came at the last moment
                return True
            self._line.remove(gate)
        return False


class BusyLane(Lane):
    """For work that computes for long. While there is any, threads take shorter turns at the interpreter.

    A score needs the interpreter about eight times, and each time it would wait 5 ms for each such thread.
    """

    def enter(self) -> None:
        super().enter()
        sys.setswitchinterval(QUICK_SWITCH_SECONDS)

    def leave(self, *_: object) -> None:
        super().leave()
        if not (SITE.taken or ASIDE.taken or EXPORT_PIECES.taken):
            sys.setswitchinterval(USUAL_SWITCH_SECONDS)

    __enter__, __exit__ = enter, leave


# Under `serve`, work that is not on the loop is in one of these. Their bounds leave threads for LIVE.
LIVE = Lane(settings.LEADERBOARD_WEB_THREADS)
SITE = BusyLane(2, most_waiting=256)
ASIDE = BusyLane(256, most_waiting=0)
DOWNLOADS = Lane(128, "Too many exports are being downloaded.", most_waiting=0)
# Apart, so that no flood of pages can queue ahead of a score. A thread is started only when none is idle.
API_THREADS = ThreadPoolExecutor(ASIDE.width + DOWNLOADS.width + 2 * LIVE.width)
SITE_THREADS = ThreadPoolExecutor(SITE.width + int(SITE.most_waiting) + ASIDE.width + DOWNLOADS.width)

# Side by side these would finish no sooner, and would take the interpreter from LIVE.
BATCHES = Lane(
    1,
    "Batches are arriving faster than they can be stored. Nothing of this one was.",
    wait_seconds=3,
    most_waiting=64,
)
EXPORT_PIECES = BusyLane(1)

# A page keeps its SQL connection while it waits for the provider, and pages have few.
PROVIDER = Lane(1, "The provider of single sign-on is slow. Passwords work.", wait_seconds=5, most_waiting=64)


def for_sql(connections: int, wait_seconds: float) -> Lane:
    return Lane(max(connections, 1), "SQL is busy.", wait_seconds=wait_seconds)


class _Request(threading.local):
    lane: Lane | None = None


request = _Request()
"""This thread's, if the server has put it in a lane."""


@contextmanager
def starting_in(lane: Lane) -> Iterator[None]:
    """Afterwards the thread leaves whichever lane it has moved to."""
    lane.enter()
    request.lane = lane
    try:
        yield
    finally:
        if last := request.lane:
            request.lane = None
            last.leave()


def on_thread(work: Callable[P, T]) -> Callable[P, T]:
    """For work that blocks. On the loop, its caller is parked meanwhile."""
    in_lane = starting_in(LIVE)(work)

    @wraps(work)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        if not loop.is_on_loop():
            return work(*args, **kwargs)
        return loop.call_off_loop(API_THREADS, lambda: in_lane(*args, **kwargs))

    return call


def on_thread_if_need_be(work: Callable[P, T]) -> Callable[P, T]:
    """For work that seldom blocks, and can be begun again when it is about to."""
    again = on_thread(work)

    @wraps(work)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return work(*args, **kwargs)
        except loop.NeedsThread:
            pass
        return again(*args, **kwargs)

    return call


def step_aside() -> None:
    """On the loop there is no need, since waiting there takes no turn."""
    if request.lane in (LIVE, SITE):
        move_to(ASIDE)


def move_to(lane: Lane) -> None:
    if left := request.lane:
        lane.enter()
        request.lane = lane
        left.leave()
