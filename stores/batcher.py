import threading
import time
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from stores import loop

MOST_BATCHERS = 1_000
LONGEST_GATHER_SECONDS = 0.005

Item = TypeVar("Item")
Answer = TypeVar("Answer")


class _Batch(Generic[Item, Answer]):
    answer: Answer

    def __init__(self, on_loop: bool) -> None:
        self.items: list[Item] = []
        self.failure: BaseException | None = None
        self.event_type = loop.Event if on_loop else threading.Event
        self.done = self.event_type()
        self.full: loop.Event | threading.Event | None = None


class _Line(Generic[Item, Answer]):
    def __init__(self) -> None:
        self.running: _Batch[Item, Answer] | None = None
        self.next: _Batch[Item, Answer] | None = None
        self.expected, self.patience = 0, 0.0
        self.joining = threading.Lock()


class Batcher(Generic[Item, Answer]):
    """Callers who arrive while one call runs share the next, and each gets its answer or its exception."""

    def __init__(self, run: Callable[[list[Item]], Answer], *, gathers: bool = False) -> None:
        """A call that `gathers` first waits a moment for as many callers as were about during the last."""
        self._run, self._gathers = run, gathers
        self._of_threads, self._of_loop = _Line[Item, Answer](), _Line[Item, Answer]()

    def __call__(self, item: Item) -> Answer:
        line = self._of_loop if (on_loop := loop.is_on_loop()) else self._of_threads
        with line.joining:
            is_first = line.next is None
            batch = line.next = line.next or _Batch(on_loop)
            batch.items.append(item)
            if batch.full and len(batch.items) >= line.expected:
                batch.full.set()
        if is_first:
            self._await_turn(line, batch, on_loop)
            self._lead(line, batch)
        else:
            batch.done.wait()
        if batch.failure:
            raise batch.failure
        return batch.answer

    def _await_turn(self, line: _Line[Item, Answer], batch: _Batch[Item, Answer], on_loop: bool) -> None:
        if before := line.running:
            before.done.wait()
        elif on_loop:
            loop.let_others_run()
        with line.joining:
            batch.full = batch.event_type() if len(batch.items) < line.expected else None
        if batch.full:
            batch.full.wait(line.patience)

    def _lead(self, line: _Line[Item, Answer], batch: _Batch[Item, Answer]) -> None:
        with line.joining:
            line.running, line.next, line.expected = batch, None, 0
        began = time.monotonic()
        try:
            batch.answer = self._run(batch.items)
        except BaseException as failure:
            batch.failure = failure
        with line.joining:
            line.running = None
            if self._gathers and not batch.failure:
                line.patience = min(time.monotonic() - began, LONGEST_GATHER_SECONDS)
                line.expected = len(batch.items) + (len(line.next.items) if line.next else 0)
        batch.done.set()


class Batchers(Generic[Item, Answer]):
    """A Batcher for each key."""

    def __init__(self, run: Callable[[list[Item]], Answer], *, gathers: bool = False) -> None:
        self._run, self._gathers = run, gathers
        self._by_key: dict[Hashable, Batcher[Item, Answer]] = {}

    def __call__(self, key: Hashable, item: Item) -> Answer:
        if (batcher := self._by_key.get(key)) is None:
            if len(self._by_key) >= MOST_BATCHERS:
                self._by_key.clear()
            batcher = self._by_key[key] = Batcher(self._run, gathers=self._gathers)
        return batcher(item)


def shared_by_equal_callers(run: Callable[..., Answer]) -> Callable[..., Answer]:
    """Callers with equal arguments share a call. They must not change its answer."""
    batchers = Batchers[tuple, Answer](lambda all_equal: run(*all_equal[0]))
    return lambda *arguments: batchers(arguments, arguments)
