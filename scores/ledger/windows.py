"""Records which windows have events, and which have changed."""

import secrets
from collections.abc import Collection, Mapping
from dataclasses import astuple

from scores.models import Window
from scores.rules.windows.periods import Span
from stores import bulk, clock
from stores.bulk import Source

WindowName = tuple[int, str]
"""A board's primary key, and the id of one of its windows."""
WINDOWS_PER_STATEMENT = 200


def primary_keys(names: Collection[WindowName], source: Source = None) -> dict[WindowName, int]:
    """Of those that exist."""
    found: dict[WindowName, int] = {}
    for some in bulk.chunks(sorted(names), WINDOWS_PER_STATEMENT):
        (boards,) = bulk.listed({board_pk for board_pk, _ in some})
        query = (
            f"SELECT board_id, `key`, id FROM scores_window WHERE board_id IN ({boards}) AND `key` IN ({{}})"
        )
        found |= {
            (board_pk, key): pk
            for board_pk, key, pk in bulk.select_in(query, {key for _, key in some}, source=source)
        }
    return {name: found[name] for name in names if name in found}


def ensure(spans: Mapping[WindowName, Span]) -> dict[WindowName, int]:
    """Their primary keys. It looks first, since an upsert would use up an id for each row that exists."""
    pks, now = primary_keys(spans), clock.now()
    if new := sorted(spans.keys() - pks.keys()):
        columns = (
            "board_id",
            "key",
            "period",
            "start",
            "end",
            "revision",
            "changed",
            "changed_at",
            "changed_since",
        )
        bulk.upsert(
            Window,
            columns,
            [(name[0], *astuple(spans[name]), 0, False, now, now) for name in new],
            "period = period",
        )
        pks |= primary_keys(new)
    return pks


def revise(window_pks: Collection[int]) -> None:
    """For a change that calls for no new version. What is checked once for each revision is checked again."""
    for pks in bulk.listed(sorted(window_pks)):
        bulk.execute_later(f"UPDATE scores_window SET revision = revision + 1 WHERE id IN ({pks})")


def lasting_change() -> int:
    return secrets.randbits(62) | 1


def touch(changes: Mapping[int, int]) -> None:
    """Each change is XORed into a window's fingerprint, so one that is made twice undoes itself.

    A published window counts as changed while its fingerprint differs from that of its newest version.
    """
    now = clock.now()
    for pks in bulk.chunks(sorted(changes), WINDOWS_PER_STATEMENT):
        change = f"CASE id {' '.join(f'WHEN {pk} THEN {changes[pk]}' for pk in pks)} END"
        combined = f"((fingerprint | {change}) - (fingerprint & {change}))"  # SQLite has no XOR
        # MySQL lets an assignment see those before it, and SQLite does not, so none relies on that.
        bulk.execute_later(
            f"UPDATE scores_window SET changed_since = CASE WHEN changed THEN changed_since ELSE {now} END,"
            f" changed_at = {now}, due_at = CASE WHEN version > 0 THEN 0 ELSE due_at END,"
            f" changed = COALESCE({combined} <> published_fingerprint, 1), fingerprint = {combined},"
            f" revision = revision + 1 WHERE id IN ({', '.join(map(str, pks))})"
        )
