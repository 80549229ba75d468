"""Lets ordinary code wait on an event loop. Each request runs in a greenlet, which is parked while it waits.

Nothing may block the loop. Whatever would calls `require_thread` first, and is then begun again on a thread.
Away from a loop, as under another WSGI server or in a worker, all of this does nothing.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor
from typing import Any, TypeVar

from greenlet import getcurrent, greenlet

MOST_IDLE = 512

T = TypeVar("T")


class NeedsThread(BaseException):
    """No fault, so it must pass through `except Exception`."""


class _Runner(greenlet):
    """Does one piece of work after another, since making a greenlet costs a tenth of a request."""

    is_waiting = is_alone = False
    may_begin_again = True

    def run(self, work: Callable[[], Any]) -> None:
        while True:
            try:
                outcome = work()
            except NeedsThread as need:
                outcome = need
            work = self.parent.switch(outcome)


_idle: list[_Runner] = []
_busy: set[_Runner] = set()


async def run(work: Callable[[], T]) -> T:
    """Raises NeedsThread if the work must be begun again on one."""
    runner = _idle.pop() if _idle else _Runner()
    runner.may_begin_again, runner.is_alone = True, False
    _busy.add(runner)
    try:
        given = runner.switch(work)
        while runner.is_waiting:
            try:
                outcome = await given
            except BaseException as failure:
                given = runner.throw(failure)
            else:
                given = runner.switch(outcome)
    finally:
        _busy.remove(runner)
    if len(_idle) < MOST_IDLE:
        _idle.append(runner)
    if not isinstance(given, NeedsThread):
        return given
    if runner.may_begin_again:
        raise given
    raise RuntimeError("This would block the loop, and it is too late to begin again.") from given


def is_on_loop() -> bool:
    return type(getcurrent()) is _Runner


def require_thread() -> None:
    if type(getcurrent()) is _Runner:
        raise NeedsThread


def never_begin_again() -> None:
    """What follows must not happen twice. Its steps that can block must see to a thread themselves."""
    if type(runner := getcurrent()) is _Runner:
        runner.may_begin_again = False


def wait(awaitable: Awaitable[T]) -> T:
    runner: Any = getcurrent()
    runner.is_waiting = True
    try:
        return runner.parent.switch(awaitable)
    finally:
        runner.is_waiting = False


def sleep(seconds: float) -> None:
    if is_on_loop():
        wait(asyncio.sleep(seconds))
    else:
        time.sleep(seconds)


def let_others_run() -> None:
    """Requests that have arrived get as far as they can without waiting. One that finds none asks no more."""
    runner: Any = getcurrent()
    if not runner.is_alone:
        wait(asyncio.sleep(0))
        runner.is_alone = len(_busy) == 1


def on_thread(threads: Executor, work: Callable[..., T], *arguments: Any) -> "asyncio.Future[T]":
    return asyncio.get_running_loop().run_in_executor(threads, work, *arguments)


def call_off_loop(threads: Executor, work: Callable[[], T]) -> T:
    """For work that blocks. On the loop, its caller is parked meanwhile."""
    return wait(on_thread(threads, work)) if is_on_loop() else work()


class Event:
    """As `threading.Event`, among the greenlets of one loop."""

    def __init__(self) -> None:
        self._done = asyncio.get_running_loop().create_future()

    def set(self) -> None:
        if not self._done.done():
            self._done.set_result(None)

    def wait(self, timeout: float | None = None) -> None:
        """Once the time is up, the event counts as set."""
        timer = None if timeout is None else self._done.get_loop().call_later(timeout, self.set)
        wait(self._done)
        if timer:
            timer.cancel()
