import threading
import time
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Generic, TypeVar

from stores import loop
from stores.bulk import chunks_by_weight

MOST_BATCHERS = 1_000

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")
Answer = TypeVar("Answer")


def _event(on_loop: bool) -> loop.Event | threading.Event:
    return loop.Event() if on_loop else threading.Event()


class _Batch(Generic[Item, Answer]):
    answer: Answer

    def __init__(self, on_loop: bool) -> None:
        self.items: list[Item] = []
        self.failure: BaseException | None = None
        self.done = _event(on_loop)
        self.full: loop.Event | threading.Event | None = None


class _Line(Generic[Item, Answer]):
    def __init__(self) -> None:
        self.running: _Batch[Item, Answer] | None = None
        self.next: _Batch[Item, Answer] | None = None
        self.expected, self.patience = 0, 0.0
        self.joining = threading.Lock()


class Batcher(Generic[Item, Answer]):
    """Callers who arrive while one call runs share the next, and each gets its answer or its exception."""

    def __init__(self, run: Callable[[list[Item]], Answer], *, gather_seconds: float = 0) -> None:
        """A call first waits up to `gather_seconds` for as many callers as were about during the last."""
        self._run, self._gather_seconds = run, gather_seconds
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
            batch.full = _event(on_loop) if len(batch.items) < line.expected else None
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
            if self._gather_seconds and not batch.failure:
                line.patience = min(time.monotonic() - began, self._gather_seconds)
                line.expected = len(batch.items) + (len(line.next.items) if line.next else 0)
        batch.done.set()


class Batchers(Generic[Key, Item, Answer]):
    """A Batcher for each key."""

    def __init__(self, run: Callable[[Key, list[Item]], Answer], *, gather_seconds: float = 0) -> None:
        self._run, self._gather_seconds = run, gather_seconds
        self._by_key: dict[Key, Batcher[Item, Answer]] = {}

    def __call__(self, key: Key, item: Item) -> Answer:
        if (batcher := self._by_key.get(key)) is None:
            if len(self._by_key) >= MOST_BATCHERS:
                self._by_key.clear()
            batcher = self._by_key[key] = Batcher(
                partial(self._run, key), gather_seconds=self._gather_seconds
            )
        return batcher(item)


def shared_by_equal_callers(run: Callable[..., Answer]) -> Callable[..., Answer]:
    """Callers with equal arguments share a call. They must not change its answer."""
    batchers = Batchers[tuple, None, Answer](lambda arguments, _: run(*arguments))
    return lambda *arguments: batchers(arguments, None)


def with_own_answers(
    run: Callable[[Key, list[Item]], Sequence[Answer]],
    most: int,
    weigh: Callable[[Item], int] = lambda _: 1,
    *,
    met_by_all: tuple[type[Exception], ...] = (),
    gather_seconds: float = 0,
) -> Callable[[Key, Item], Answer]:
    """As `Batchers`, in calls of limited weight. If one item may have made a call fail, each goes alone."""

    def outcomes(key: Key, items: list[Item]) -> Sequence[Answer | Exception]:
        try:
            return run(key, items)
        except Exception as failure:
            if len(items) == 1 or isinstance(failure, met_by_all):
                return [failure] * len(items)
        return [outcomes(key, [item])[0] for item in items]

    def answer_all(key: Key, slots: list[list]) -> None:
        for some in chunks_by_weight([(slot, weigh(slot[0])) for slot in slots], most):
            for slot, outcome in zip(some, outcomes(key, [slot[0] for slot in some]), strict=True):
                slot[0] = outcome

    together = Batchers(answer_all, gather_seconds=gather_seconds)

    def call(key: Key, item: Item) -> Answer:
        slot: list = [item]  # whose outcome takes its place
        together(key, slot)
        if isinstance(slot[0], Exception):
            raise slot[0]
        return slot[0]

    return call
