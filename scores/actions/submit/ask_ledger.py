"""What a write asks of the ledger. The requests that wait in one process share their queries."""

import time
from collections.abc import Collection, Mapping, Sequence

from scores.actions.submit.results import Result
from scores.actions.sync.checkpoints import is_any_locked
from scores.actions.sync.persist import persist, try_to_persist
from scores.ledger import duplicates
from scores.rules.scoring.events import EventFingerprint
from scores.rules.windows.times import SECOND
from stores import lanes, loop, sql
from stores.batcher import Batcher
from stores.errors import Overloaded
from stores.outages import skipped_in_outage

GATHER_SECONDS = 0.005
COMMIT_SECONDS = 0.005
"""How long writers wait for a lock, which the writers of another process most likely hold."""
TRIM_AFTER = SECOND // 50
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.001, 0.05
SHARED_PAUSE_SECONDS = 0.008
"""Until its pauses have grown this long, a request makes no query of its own."""
PATIENCE_SECONDS = 3


def confirm(results: Sequence[Result]) -> None:
    """One short try to persist those that await the ledger, and to find them there."""
    if waiting := _waiting(results):
        _settle(waiting, _persist_together(waiting))


def await_confirmation(results: Sequence[Result]) -> None:
    """Repeats `confirm` for one request. An event that Redis lost before that is left without a status.

    Waiting in SQL for a partition's lock would hold up the other requests, and look like an outage.
    Whoever has the lock is most likely persisting these very events, so it looks again instead.
    """
    deadline, pause = time.monotonic() + PATIENCE_SECONDS, FIRST_PAUSE_SECONDS
    while waiting := _waiting(results):
        if pause >= SHARED_PAUSE_SECONDS and _persist_unless_locked(waiting):
            for lost in _waiting(waiting):
                lost.status = lost.position = lost.before = lost.after = None
            return
        if time.monotonic() > deadline:
            raise Overloaded("SQL is busy.")
        loop.sleep(pause)
        pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
        confirm(waiting)


@lanes.on_thread
def _persist_unless_locked(results: Sequence[Result]) -> bool:
    """For a journal that is too long for a short try, or that has a fault."""
    partitions = {result.partition for result in results}
    with sql.short_timeout():
        if is_any_locked(partitions):
            return False
        skipped_in_outage(persist)(partitions, even_if_empty=True)
        _settle(results, duplicates.find({result.event.digest for result in results}))
    return True


def _waiting(results: Sequence[Result]) -> list[Result]:
    return [result for result in results if result.awaits_ledger]


def _settle(results: Sequence[Result], stored: Mapping[str, EventFingerprint]) -> None:
    for result in results:
        if first_use := stored.get(result.event.digest):
            result.awaits_ledger = False
            if first_use.position != result.position:
                result.resolve_duplicate(first_use)


@lanes.on_thread
def _persist(requests: list[Sequence[Result]]) -> dict[str, EventFingerprint]:
    results = [result for request in requests for result in request]
    with sql.short_timeout():
        attempt = try_to_persist(
            list({result.partition for result in results}), COMMIT_SECONDS, trim_after=TRIM_AFTER
        )
        added = {event.digest: event for event in attempt.added}
        wanted = {result.event.digest for result in results}
        found = {digest: EventFingerprint.of(added[digest]) for digest in wanted.intersection(added)}
        return found | duplicates.find(wanted.difference(added))


@lanes.on_thread
def _find(requests: list[Collection[str]]) -> dict[str, EventFingerprint]:
    with sql.short_timeout():
        return duplicates.find({digest for digests in requests for digest in digests})


find = Batcher(_find)
"""The events that have these digests."""
_persist_together = Batcher(_persist, gather_seconds=GATHER_SECONDS)
