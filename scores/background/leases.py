"""Lets one process at a time do some long work. One that dies or freezes loses its lease in seconds.

Leases go by the database's clock, since those of the hosts may differ.
"""

import secrets
import threading
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from django.db import DatabaseError
from django.db.models import BigIntegerField, Q
from django.db.models.expressions import RawSQL

from scores.models import Lease
from scores.rules.boards.board_rules import BoardRules, Partition
from scores.rules.windows.times import SECOND
from stores import bulk, clock, sql
from stores.errors import MustWait
from stores.outages import skipped_in_outage

LIFETIME = 6 * SECOND
RENEWAL_SECONDS = 1
OF_FOLDING = "fold totals"


class Taken(MustWait):
    pass


class Held:
    def __init__(self, names: Collection[str], owner: str) -> None:
        self.names = names
        self._mine = Lease.objects.filter(name__in=names, owner=owner)

    def confirm(self) -> None:
        """Inside a transaction, this also keeps the leases from changing hands before the commit."""
        if self._mine.update(expires_at=_now() + LIFETIME) < len(self.names):
            raise Taken(f"Another process took over {min(self.names)}.")

    def keep_renewing(self, released: threading.Event) -> None:
        while not released.wait(RENEWAL_SECONDS):
            self._renew()

    @skipped_in_outage
    def _renew(self) -> None:
        with sql.long_timeout():
            self.confirm()

    @skipped_in_outage  # it expires anyway
    def release(self) -> None:
        with suppress(DatabaseError), sql.long_timeout():
            self._mine.delete()


def hold(name: str, owner: str | None = None, wait_seconds: float = 0) -> AbstractContextManager[Held]:
    return hold_any({name}, owner, wait_seconds)


@contextmanager
def hold_any(names: Collection[str], owner: str | None = None, wait_seconds: float = 0) -> Iterator[Held]:
    """Those that are free. It waits, and raises Taken, only if none is."""
    owner = owner or secrets.token_hex(16)
    deadline = time.monotonic() + wait_seconds
    while not (taken := _take(set(names), owner)):
        if time.monotonic() >= deadline:
            raise Taken(f"Another process holds {min(names)}.")
        time.sleep(0.05)
    held, released = Held(taken, owner), threading.Event()
    threading.Thread(target=held.keep_renewing, args=[released], name=min(taken), daemon=True).start()
    try:
        yield held
    except sql.ERRORS:
        raise
    except DatabaseError:
        held.confirm()  # it is no fault if a successor has deleted the rows that this job was writing
        raise
    finally:
        released.set()
        held.release()


def any_held(names: Iterable[str]) -> bool:
    return bool(held_among(names))


def held_among(names: Iterable[str]) -> set[str]:
    query = f"SELECT name FROM scores_lease WHERE expires_at > {clock.sql_expression()} AND name IN ({{}})"
    return {name for (name,) in bulk.select_in(query, names)}


def of_rebuild(partition: Partition) -> str:
    return f"rebuild:{partition.tag}"


def of_publish(board: BoardRules, period: str) -> str:
    return f"publish:{board.uid}:{period}"


def of_import(board: BoardRules) -> str:
    return f"import:{board.uid}"


def of_prune(board: BoardRules) -> str:
    return f"prune:{board.uid}"


def _now() -> RawSQL:
    return RawSQL(clock.sql_expression(), [], BigIntegerField())


@sql.retry_races
def _take(names: set[str], owner: str) -> set[str]:
    now, rows = _now(), Lease.objects.filter(name__in=names)
    is_free = Q(owner=owner) | Q(expires_at__lte=now)
    known = dict(rows.annotate(free=is_free).values_list("name", "free"))
    new = sorted(names - known.keys())
    Lease.objects.bulk_create(Lease(name=name, owner=owner, expires_at=now + LIFETIME) for name in new)
    free = [name for name in known if known[name]]
    if not free:
        return set(new)
    Lease.objects.filter(is_free, name__in=free).update(owner=owner, expires_at=now + LIFETIME)
    return set(rows.filter(owner=owner).values_list("name", flat=True))
