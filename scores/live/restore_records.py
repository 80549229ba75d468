"""What staff decided, kept in Redis so that it outlives a restore of SQL. No request reads it.

These records last across releases, so a new field needs a default.
"""

from collections.abc import Collection, Mapping
from typing import Generic, TypeVar

from msgspec import Struct, msgpack

from scores.rules.boards.board_rules import BoardRules
from scores.rules.windows.times import Micros
from stores import redis

PREFIX = "lb:{decisions}:"
COPIED_THROUGH = f"{PREFIX}followed_through"
FORMAT_2_CURSOR = f"{PREFIX}copied_through"
"""It has passed versions without noting them."""

T = TypeVar("T")

_encode = msgpack.Encoder(enc_hook=BoardRules.model_dump).encode


class Key(Struct):
    name: str
    revoked: bool


class Ban(Struct):
    banned: bool
    at: Micros
    of_erased: bool


class Erasure(Struct):
    player_pk: int
    checksum: str
    """Of the id, since a restored database gives the same primary key to somebody else."""
    anonymous_id: str


class Remembered(Struct):
    key: str
    anonymous_id: str


class Records(Generic[T]):
    """One hash."""

    def __init__(self, name: str, kind: type[T]) -> None:
        self.key = PREFIX + name
        self._decode = msgpack.Decoder(kind, dec_hook=lambda _, settings: BoardRules.parse(settings)).decode

    def all(self, prefix: str = "") -> dict[str, T]:
        with redis.guarded(PREFIX):
            found = redis.client().hscan_iter(self.key, match=f"{prefix}*", count=1_000)
            return {name.decode(): self._decode(value) for name, value in found}

    def among(self, names: Collection[str]) -> dict[str, T]:
        with redis.guarded(PREFIX):
            values = redis.client().hmget(self.key, list(names)) if names else []
        return {name: self._decode(value) for name, value in zip(names, values, strict=True) if value}

    def put(self, records: Mapping[str, T]) -> None:
        if packed := {name: _encode(record) for name, record in records.items()}:
            with redis.guarded(PREFIX):
                redis.client().hset(self.key, mapping=packed)

    def forget(self, names: Collection[str]) -> None:
        if names:
            with redis.guarded(PREFIX):
                redis.client().hdel(self.key, *names)


keys = Records("keys", Key)
"""By digest."""
bans = Records("bans", Ban)
"""By user id."""
erasures = Records("erasures", Erasure)
unregistered = Records("unregistered", Micros)
"""By the checksum of an id that was no player's, when it was erased."""
remembered = Records("remembered", Remembered)
"""By the digest of an erased id."""
merges = Records("merges", str)
"""By a merged id, the id that it stands for."""
boards = Records("boards", BoardRules)
"""By uid. Without its rules, the scores of a board that a backup lacks could not be read."""
versions = Records("versions", int)
"""The highest number that each window has had, by its board's uid, a slash and its id."""


def copied_through() -> int:
    """The id of the last audit entry that the records reflect."""
    with redis.guarded(PREFIX):
        kinds = {COPIED_THROUGH: b"string", FORMAT_2_CURSOR: b"none"} | {
            records.key: b"hash"
            for records in (keys, bans, erasures, unregistered, remembered, merges, boards, versions)
        }
        if damaged := [key for key, kind in kinds.items() if redis.client().type(key) not in (kind, b"none")]:
            redis.client().delete(COPIED_THROUGH, *damaged)  # so that all is copied again
        return int(redis.client().get(COPIED_THROUGH) or 0)


def set_copied_through(entry_pk: int) -> None:
    with redis.guarded(PREFIX):
        redis.client().set(COPIED_THROUGH, entry_pk)
