"""Boards and keys. A process checks their revision once a second, in Redis or else in SQL.

It holds every key, and the boards that it has been asked for.
"""

import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache

from scores.live import catalog_copy
from scores.live.catalog_copy import Edition
from scores.models import ApiKey, Board
from scores.models.boards import stored_rules
from scores.rules.api.access import KeyAccess, Scope, key_digest, key_id
from scores.rules.api.refusals import Code, Refusal
from scores.rules.boards.board_rules import BoardRules
from stores import bulk, lanes, sql
from stores.batcher import shared_by_equal_callers
from stores.errors import Damaged, Outage, Unavailable
from stores.outages import none_in_outage

FRESH_SECONDS = 1
SQL_INTERVAL_SECONDS = 0.05
"""Without Redis, the requests that miss within this time share one query."""
MOST_BOARDS_HELD = 20_000
NEITHER_STORE = "Boards and keys can be read from neither Redis nor SQL."

_known: Edition | None = None
_boards: dict[str, tuple[int, BoardRules]] = {}
"""By slug, each with the revision at which it was read."""
_fresh_until = _asked_sql_at = 0.0


def current() -> Edition:
    global _fresh_until
    if _known is None:
        return newest()
    if time.monotonic() > _fresh_until:
        _fresh_until = time.monotonic() + FRESH_SECONDS  # other threads need not wait for this check
        return _learn(_from_redis() or _from_sql() or _known)
    return _known


def recheck() -> Edition:
    """Asked on a miss, so that a new board or key works at once. Anyone can cause one, so it spares SQL."""
    # Redis learns of a change as it is made. If it was away just then, only SQL knows.
    if time.monotonic() < _asked_sql_at + FRESH_SECONDS and (shared := _from_redis()):
        return _learn(shared)
    return _newest_in_turn()


@lanes.on_thread
@shared_by_equal_callers
def _newest_in_turn() -> Edition:
    time.sleep(max(_asked_sql_at + SQL_INTERVAL_SECONDS - time.monotonic(), 0))
    return newest()


def newest() -> Edition:
    global _asked_sql_at
    began = time.monotonic()
    edition = _learn(_from_sql() or _from_redis())
    _asked_sql_at = began
    return edition


def forget() -> None:
    global _known
    _known = None
    _boards.clear()
    _slugs.cache_clear()


def key_access(secret: str) -> KeyAccess | None:
    digest = key_digest(secret)
    return current().keys.get(digest) or recheck().keys.get(digest)


def key_with_id(wanted: str) -> KeyAccess | None:
    return current().keys_by_id.get(wanted) or recheck().keys_by_id.get(wanted)


def board(slug: str) -> BoardRules:
    held = _boards.get(slug)
    if held and held[0] == current().revision:
        return held[1]
    if found := boards([slug]).get(slug):
        return found
    raise no_such_board(slug)


def no_such_board(slug: str) -> Refusal:
    return Refusal(Code.BOARD_NOT_FOUND, f"There is no board {slug[:100]!r}.")


def boards(slugs: Collection[str]) -> dict[str, BoardRules]:
    """Those that exist."""
    revision = current().revision
    found = _find(slugs, revision)
    if len(found) < len(slugs) and (latest := recheck().revision) != revision:
        return _find(slugs, latest)
    return found


def undamaged(slugs: Collection[str]) -> dict[str, BoardRules]:
    """As `boards`, for a list, which one board with damaged settings must not stop."""
    try:
        return boards(slugs)
    except Damaged:
        return (
            {} if len(slugs) == 1 else {slug: board for slug in slugs for board in undamaged([slug]).values()}
        )


@lanes.on_thread_if_need_be
def outdated(known: Collection[BoardRules]) -> list[BoardRules]:
    """Those that have been changed or deleted since they were looked up."""
    latest = _find({each.slug for each in known}, recheck().revision)
    return [each for each in known if latest.get(each.slug) != each]


def all_slugs() -> list[str]:
    """In order."""
    return _slugs(current().revision)


def slugs_starting_with(prefix: str) -> list[str]:
    """In order."""
    slugs = all_slugs()
    return slugs[bisect_left(slugs, prefix) : bisect_left(slugs, f"{prefix}~")]


def boards_with_uids(uids: Iterable[str]) -> Iterator[BoardRules]:
    """Those that Redis's copy has."""
    for chunk in bulk.chunks(uids, catalog_copy.STEP):
        yield from undamaged(set(catalog_copy.slugs(0, chunk) or ())).values()


def revision_in_sql() -> int:
    return bulk.fetch("SELECT MAX(revision) FROM scores_catalog")[0][0] or 0


def keys_in_sql() -> dict[str, KeyAccess]:
    keys = list(ApiKey.objects.filter(revoked_at=None))
    named: dict[int, dict[int, str]] = defaultdict(dict)
    links = ApiKey.boards.through.objects.filter(apikey__revoked_at=None)
    for key_pk, board_id, slug in links.values_list("apikey_id", "board_id", "board__slug"):
        named[key_pk][board_id] = slug
    return {
        key.digest: KeyAccess(
            key.name,
            Scope(key.scope),
            None if key.all_boards else named[key.id],
            tuple(key.prefixes),
            key_id(key.digest),
        )
        for key in keys
    }


def _find(slugs: Collection[str], revision: int) -> dict[str, BoardRules]:
    held = {slug: found for slug in slugs if (found := _boards.get(slug))}
    outdated = [slug for slug in slugs if slug not in held or held[slug][0] != revision]
    for chunk in bulk.chunks(outdated, bulk.IN_LIST_SIZE):
        stored = _stored_boards(chunk, revision)
        if stored is None:
            if not held.keys() >= set(chunk):
                raise Outage(NEITHER_STORE)
            continue
        if len(_boards) > MOST_BOARDS_HELD:
            _boards.clear()
        for slug, content in zip(chunk, stored, strict=True):
            if content:
                _boards[slug] = held[slug] = revision, stored_rules(content)
            elif held.pop(slug, None):
                _boards.pop(slug, None)
    return {slug: found for slug, (_, found) in held.items()}


@none_in_outage
def _stored_boards(slugs: Sequence[str], revision: int) -> list[bytes | None]:
    try:
        if (shared := catalog_copy.boards(revision, slugs)) is not None:
            return shared
        possible = set(slugs)
    except Unavailable:  # and so is the rate limit, so made-up slugs must cost SQL nothing
        listed = _slugs(revision)
        possible = {slug for slug in slugs if slug in listed[(at := bisect_left(listed, slug)) : at + 1]}
    if not possible:
        return [None] * len(slugs)
    with sql.short_timeout():
        found = {row.slug: row.as_json() for row in Board.objects.filter(slug__in=possible)}
    return [found.get(slug) for slug in slugs]


@lru_cache(maxsize=1)
def _slugs(revision: int) -> list[str]:
    if (shared := none_in_outage(catalog_copy.slugs)(revision)) is not None:
        return sorted(shared)
    with sql.short_timeout():
        return sorted(Board.objects.values_list("slug", flat=True))


@lanes.on_thread
@none_in_outage
def _from_sql() -> Edition:
    with sql.short_timeout():
        known, revision = _known, revision_in_sql()
        return known if known and known.revision == revision else Edition(revision, keys_in_sql())


@none_in_outage
def _from_redis() -> Edition | None:
    known = _known
    edition = catalog_copy.fetch(known)
    # Redis lags if it was away during a change. Only SQL may take a revision back.
    return None if edition and known and edition.revision < known.revision else edition


def _learn(edition: Edition | None) -> Edition:
    global _known, _fresh_until
    if edition is None:
        raise Outage(NEITHER_STORE)
    _known, _fresh_until = edition, time.monotonic() + FRESH_SECONDS
    return edition
