import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from stores import batcher
from stores.batcher import Batcher, Batchers


def test_a_call_gathers_as_many_as_were_about_during_the_last(monkeypatch):
    ticks = iter(range(0, 10**6, 60))
    monkeypatch.setattr(batcher, "time", type("Clock", (), {"monotonic": lambda: next(ticks)}))
    running, others_wait = threading.Event(), threading.Event()

    def run(items):
        running.set()
        others_wait.wait(10)
        return sorted(items)

    share = Batcher(run, gather_seconds=60)
    with ThreadPoolExecutor(3) as threads:
        first = threads.submit(share, "a")
        running.wait(10)
        others = [threads.submit(share, item) for item in "bc"]
        while not (share._of_threads.next and len(share._of_threads.next.items) == 2):
            others_wait.wait(0.01)
        others_wait.set()
        assert first.result() == ["a"]
        assert share("d") == others[0].result() == others[1].result() == ["b", "c", "d"]


def test_a_failure_reaches_only_the_callers_of_its_key():
    share = Batchers(lambda _, items: 1 / items[0], gather_seconds=0.005)

    with pytest.raises(ZeroDivisionError):
        share("one", 0)
    assert (share("other", 2), share("one", 4)) == (0.5, 0.25)
