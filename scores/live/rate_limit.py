"""Counts reads in Redis, for all workers, in minutes that start with a reader's first."""

import hashlib
import math
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from scores.live.scripts import COUNT_READ
from stores.errors import Unavailable
from stores.lua import Call

MINUTE = 60
UNREPORTED_SHARE = 32
"""A process keeps to itself no more than one in so many of the reads that a player has left."""
MOST_PLAYERS_HELD = 100_000


class _Reads(Struct, gc=False):
    until: float
    reported: int = 0
    """By all processes, when this one last asked."""
    unreported: int = 0


_players: dict[str, _Reads] = {}
_nearly_due: deque[tuple[str, _Reads]] = deque(maxlen=128)


def wait_for_address(address: str, limit: int) -> int:
    """Counts a read. The seconds until the next is allowed if this one is not, and otherwise 0."""
    ((reads, seconds_left),) = _count([(address, 1, MINUTE)])
    return max(seconds_left, 1) if reads > limit else 0


def wait_for_player(user_id: str, limit: int) -> int:
    """The same. Far from the limit, reads are reported several at a time, which spares most a round trip."""
    now, reads = time.monotonic(), _players.get(user_id)
    if reads is None or reads.until <= now:
        if len(_players) >= MOST_PLAYERS_HELD:
            _players.clear()
        reads = _players[user_id] = _Reads(now + MINUTE)
    reads.unreported += 1
    kept, left = reads.unreported * UNREPORTED_SHARE, limit - reads.reported
    if kept <= left:
        if kept > 0.7 * left:
            _nearly_due.append((user_id, reads))
        return 0
    _report({user_id: reads}, now)
    return max(round(reads.until - now), 1) if reads.reported > limit else 0


def _report(players: dict[str, _Reads], now: float) -> None:
    """With those who would be next, since a durable Redis waits for its disk after each round trip."""
    with suppress(IndexError):
        while True:
            user_id, reads = _nearly_due.pop()
            if reads.unreported and reads.until > now:
                players.setdefault(user_id, reads)
    counts = []
    for user_id, reads in players.items():
        # An id is no part of a key's name, where erasure would not find it.
        reader = hashlib.blake2b(user_id.encode(), digest_size=12).hexdigest()
        counts.append((reader, reads.unreported, math.ceil(reads.until - now)))
        reads.unreported = 0
    for reads, (reported, seconds_left) in zip(players.values(), _count(counts), strict=True):
        reads.reported, reads.until = reported, now + seconds_left


def _count(counts: Sequence[tuple[str, int, int]]) -> list[tuple[int, int]]:
    """Each reader's reads so far, and the seconds left. Nobody has any while Redis is down."""
    calls = [
        Call(f"lb:reads:{{{reader}}}:", {"reads": reads, "seconds": seconds})
        for reader, reads, seconds in counts
    ]
    return [(0, MINUTE) if isinstance(reply, Unavailable) else reply for reply in COUNT_READ.try_all(calls)]
