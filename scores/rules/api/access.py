import hashlib
from enum import IntEnum
from functools import lru_cache

from msgspec import Struct

from scores.rules.boards.board_rules import BoardRules


class Scope(IntEnum):
    """Each allows all that those above it do. The numbers are stored, and say nothing of the order."""

    READ = 1
    HISTORY = 4
    WRITE = 2
    ADMIN = 3

    def includes(self, other: "Scope") -> bool:
        return _LEVELS[self] >= _LEVELS[other]


_LEVELS = {scope: level for level, scope in enumerate(Scope)}


class KeyAccess(Struct, frozen=True):
    """What one API key may do."""

    name: str
    scope: Scope
    boards: dict[int, str] | None
    """The slugs of those that it names, by id. None for every board, including later ones."""
    prefixes: tuple[str, ...] = ()
    """It also covers each board whose slug starts with one of these."""
    id: str | None = None
    """By which its tokens name it. None for a credential that is no API key."""

    @property
    def actor(self) -> str:
        return f"key:{self.name}"

    def covers(self, board: BoardRules) -> bool:
        return self.boards is None or board.id in self.boards or board.slug.startswith(self.prefixes)

    def may_create(self, slug: str) -> bool:
        return self.boards is None or slug.startswith(self.prefixes)


class TokenAccess(Struct, frozen=True):
    """What a player's token may do: read the boards of its key as if they were public."""

    key: KeyAccess
    user_id: str


@lru_cache(maxsize=256)
def key_digest(secret: str) -> str:
    # Keys are long and random, so a slow password hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def key_id(digest: str) -> str:
    """Not the primary key, which another key may get after a restore."""
    return digest[:16]
