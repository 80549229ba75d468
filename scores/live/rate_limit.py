"""Counts reads in Redis, for all workers, in minutes that start with a reader's first."""

import hashlib
import math
import time

from msgspec import Struct

from scores.live.scripts import COUNT_READ
from stores.outages import none_in_outage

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


def wait_for_address(address: str, limit: int) -> int:
    """Counts a read. The seconds until the next is allowed if this one is not, and otherwise 0."""
    reads, seconds_left = _count(address, 1, MINUTE) or (0, 0)
    return max(seconds_left, 1) if reads > limit else 0


def wait_for_player(user_id: str, limit: int) -> int:
    """The same. Far from the limit, reads are reported several at a time, which spares most a round trip."""
    now, reads = time.monotonic(), _players.get(user_id)
    if reads is None or reads.until <= now:
        if len(_players) >= MOST_PLAYERS_HELD:
            _players.clear()
        reads = _players[user_id] = _Reads(now + MINUTE)
    reads.unreported += 1
    if reads.unreported * UNREPORTED_SHARE <= limit - reads.reported:
        return 0
    count, reads.unreported = reads.unreported, 0
    # An id is no part of a key's name, where erasure would not find it.
    reader = hashlib.blake2b(user_id.encode(), digest_size=12).hexdigest()
    reads.reported, seconds_left = _count(reader, count, math.ceil(reads.until - now)) or (0, MINUTE)
    reads.until = now + seconds_left
    return max(seconds_left, 1) if reads.reported > limit else 0


@none_in_outage
def _count(reader: str, reads: int, seconds: int) -> tuple[int, int]:
    return COUNT_READ.run(f"lb:reads:{{{reader}}}:", reads=reads, seconds=seconds)
