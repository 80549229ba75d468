"""Redis's copy of the boards, keys, bans and merged ids. `lua/write/catalog.lua` lists its keys."""

import secrets
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from msgspec import json

from scores.live.scripts import READ_BANS, READ_CATALOG, WRITE_CATALOG
from scores.rules.api.access import KeyAccess
from stores import bulk, redis
from stores.errors import MustWait

PREFIX = "lb:{catalog}:"
BESIDE_BOARDS = None if redis.IS_CLUSTER else PREFIX
"""The prefix, if a board's script can reach these keys itself."""
BANNED = f"{PREFIX}banned"
MERGED = f"{PREFIX}merged"
DIGEST_MARK = "\n"
"""Before the digest of an erased id among the bans. No id has this character."""
STEP = 1_000


@dataclass(frozen=True)
class Edition:
    revision: int
    keys: dict[str, KeyAccess]
    """By the key's digest."""

    @cached_property
    def keys_by_id(self) -> dict[str | None, KeyAccess]:
        return {key.id: key for key in self.keys.values()}


def fetch(known: Edition | None) -> Edition | None:
    """None if there is no copy to trust. The keys are sent only if the revision differs."""
    reply = READ_CATALOG.run(PREFIX, revision=str(known and known.revision))
    if reply and reply[1]:
        return Edition(int(reply[0]), json.decode(reply[1], type=dict[str, KeyAccess]))
    return known if reply else None


def revision() -> int | None:
    reply = READ_CATALOG.run(PREFIX)
    return int(reply[0]) if reply else None


def boards(revision: int, slugs: Sequence[str]) -> list[bytes | None] | None:
    return _read(revision, slugs=slugs)


def slugs(revision: int, uids: Sequence[str] | None = None) -> list[str] | None:
    """Of all boards, or of those with these uids."""
    found = _read(revision, uids=uids, all_slugs=True)
    return None if found is None else [slug.decode() for slug in found if slug]


def banned_among(user_ids: Collection[str]) -> list[str]:
    reply = READ_BANS.run(PREFIX, users=list(user_ids))
    return [user_id.decode() for user_id in reply]


def merged_among(revision: int, user_ids: Sequence[str]) -> dict[str, str] | None:
    if (found := _read(revision, merged=user_ids) if user_ids else []) is None:
        return None
    return {user_id: into.decode() for user_id, into in zip(user_ids, found, strict=True) if into}


def forget_id(user_id: str, digests: Iterable[str]) -> None:
    with redis.guarded(PREFIX):
        redis.client().hdel(MERGED, user_id)
        redis.client().srem(BANNED, user_id, *(DIGEST_MARK + digest for digest in digests))


def update(start: int | None, end: int, keys: dict[str, KeyAccess], **changes: Iterable[Any]) -> None:
    """From one revision to another, or from nothing. The script names the changes."""
    revision, unfinished = None if start is None else str(start), f"step {secrets.token_hex(8)}"
    step: dict[str, Any] = {}
    for name, items in changes.items():
        for chunk in bulk.chunks(items, STEP):
            if name in step:
                _write(revision, to=unfinished, **step)
                revision, step = unfinished, {}
            step[name] = chunk
    _write(revision, to=str(end), keys=json.encode(keys).decode(), **step)


def _write(revision: str | None, **args: Any) -> None:
    if WRITE_CATALOG.run(PREFIX, **{"from": revision}, **args) is None:
        raise MustWait("The catalog in Redis changed while it was being copied.")


def _read(revision: int, **question: Any) -> list[bytes | None] | None:
    """None unless the copy has reached this revision."""
    reply = READ_CATALOG.run(PREFIX, **question)
    return reply[1] if reply and int(reply[0]) >= revision else None
