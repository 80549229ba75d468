"""Persists journals: stores their events in the ledger, then trims them."""

import json
import logging
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import msgspec
from django.db import transaction

from players import profiles
from players.models import StaleProfile
from scores.actions.sync.checkpoints import Agreement, LedgerBehind, compare, locked, save
from scores.ledger import append, pruning
from scores.live import journal, state
from scores.live.journal import JournalRecord, Page
from scores.live.state import State
from scores.models import Checkpoint, SetAside
from scores.rules.api.refusals import BoardReplaced
from scores.rules.boards.board_rules import BoardRules, Partition
from scores.rules.scoring.events import ERASED, JournalEvent, latest_names
from scores.rules.windows.times import Micros
from stores import bulk, clock, sql
from stores.errors import Outage, Unavailable

logger = logging.getLogger(__name__)

BATCH_SIZE = 3_000
GROUP_SIZE = 200
"""Partitions that share a transaction."""
LEAST_SHARE = 30

Share = tuple[Partition, Sequence[JournalRecord]]


class Batch(NamedTuple):
    """What one transaction did."""

    pages: dict[Partition, Page]
    added: list[JournalEvent]


class Attempt(NamedTuple):
    unfinished: list[Partition]
    """Those whose journal is long, locked, faulty or out of reach."""
    added: list[JournalEvent]


def persist(
    partitions: Iterable[Partition], seconds: float = math.inf, *, even_if_empty: bool = False
) -> None:
    """All that was journaled before the call. Each journal gets `seconds`, and at least one batch.

    One partition's fault is raised after the others are done. `even_if_empty` also takes the locks of those
    with nothing to store, which finds out whether either store has lost something.
    """
    faults: list[Exception] = []
    for group in bulk.chunks(partitions, GROUP_SIZE):
        if not even_if_empty:
            states = state.inspect_reachable(group)
            faults += [Outage(f"Redis is unavailable for {each}.") for each in group if each not in states]
            group = [partition for partition, live in states.items() if live.backlog]
        for partition in try_to_persist(group).unfinished if len(group) > 1 else group:
            try:
                with suppress(BoardReplaced):
                    _persist_alone(partition, seconds)
            except Exception as fault:
                if sql.is_outage(fault):
                    raise
                faults.append(fault)
    if faults:  # callers may pass over an Unavailable, which must not hide a worse fault
        raise min(faults, key=lambda fault: isinstance(fault, Unavailable))


def try_to_persist(
    partitions: Sequence[Partition], wait_seconds: float = 0, *, trim_after: Micros = 0
) -> Attempt:
    """The first step of `persist`, for callers that cannot wait: one shared transaction for each group.

    A journal that was trimmed within `trim_after` is left for a later call to trim.
    """
    emptied, added = set[Partition](), []
    for group in bulk.chunks(partitions, GROUP_SIZE):
        limit = max(BATCH_SIZE // len(group), LEAST_SHARE)
        try:
            batch = _persist_batch(
                group,
                partial(_store, assume_new=True),
                limit,
                wait_seconds=wait_seconds,
                trim_after=trim_after,
            )
        except Exception as fault:
            if sql.is_outage(fault):
                raise
            if not (isinstance(fault, Unavailable) or sql.lost_a_race(fault) or _is_bad_record(fault)):
                logger.exception("%d partitions could not be persisted together.", len(group))
        else:
            emptied.update(partition for partition, page in batch.pages.items() if len(page.records) < limit)
            added += batch.added
    return Attempt([partition for partition in partitions if partition not in emptied], added)


def _persist_alone(partition: Partition, seconds: float) -> None:
    deadline, target = time.monotonic() + seconds, None
    while True:
        live, records = _persist_next_batch(partition)
        target = target or live.head or math.inf
        if len(records) < BATCH_SIZE or records[-1].position >= target or time.monotonic() > deadline:
            return


def _persist_next_batch(partition: Partition) -> Page:
    """Each attempt takes more care than the one before, and the first nearly always does."""
    try:
        return _persist_batch([partition], partial(_store, assume_new=True), BATCH_SIZE).pages[partition]
    except Exception as error:
        if not (sql.lost_a_race(error) or _is_bad_record(error)):
            raise
    try:
        return sql.retry_races(_persist_batch)([partition], _store, BATCH_SIZE).pages[partition]
    except Exception as error:
        if not _is_bad_record(error):
            raise
    return sql.retry_races(_persist_batch)([partition], _store_what_can_be, BATCH_SIZE).pages[partition]


def _is_bad_record(error: Exception) -> bool:
    return isinstance(error, msgspec.DecodeError | OverflowError | ValueError) or sql.refused_a_value(error)


def _persist_batch(
    partitions: Sequence[Partition],
    store: Callable[[Sequence[Share]], list[JournalEvent]],
    limit: int,
    *,
    wait_seconds: float = math.inf,
    trim_after: Micros = 0,
) -> Batch:
    trims: dict[Partition, tuple[State, int, int | None]] = {}
    advanced = []
    with locked(partitions, wait_seconds=wait_seconds) as checkpoints:
        pages = journal.read({partition: found.position for partition, found in checkpoints.items()}, limit)
        for partition, (live, records) in pages.items():
            checkpoint = checkpoints[partition]
            agreement = compare(live, checkpoint)
            if agreement is not Agreement.IN_STEP:
                _handle_disagreement(agreement, partition, live, checkpoint)
                # Whatever this journal holds was acknowledged, and the ledger drops what it has already.
                live, records = pages[partition] = journal.read({partition: 0}, limit)[partition]
            if agreement is not Agreement.REDIS_BEHIND:
                if records:
                    checkpoint.position = records[-1].position
                    advanced.append(checkpoint)
                if not 0 <= live.now - live.trimmed_at < trim_after:
                    trims[partition] = live, checkpoint.position, checkpoint.token
            elif records:
                # This may be a deposed primary, whose successor is in step and has never seen these.
                records[:] = [record._replace(needs_recheck=True) for record in records]
                trims[partition] = live, records[-1].position, None
        added = store([(partition, page.records) for partition, page in pages.items()])
        save(advanced)
    journal.trim(trims)
    return Batch(pages, added)


def _handle_disagreement(
    agreement: Agreement, partition: Partition, live: State, checkpoint: Checkpoint
) -> None:
    if agreement is Agreement.REDIS_BEHIND:
        state.mark_not_ready(partition)
        return
    logger.critical("%s", LedgerBehind(partition))
    # New events still deserve the ledger, so the checkpoint follows Redis and the flag remembers the gap.
    checkpoint.epoch, checkpoint.position, checkpoint.token = live.epoch, live.persisted, live.confirmed
    checkpoint.ledger_behind = True
    save([checkpoint])


def _store(shares: Sequence[Share], *, assume_new: bool = False) -> list[JournalEvent]:
    of_boards: list[append.BoardEvent] = []
    suspects: dict[BoardRules, set[str]] = defaultdict(set)
    for (board, _), records in shares:
        events = list(map(_decode, records))
        if doubtful := [event for event, record in zip(events, records, strict=True) if record.needs_recheck]:
            suspects[board].update(event.user_id for event in doubtful)
            profiles.note_stale(latest_names(doubtful))
            gone = _pruned_positions(board, doubtful)
            events = [event for event in events if event.position not in gone]
        of_boards += [(board, event) for event in events]
    earlier = append.append(of_boards, journaled=True, assume_new=assume_new)
    for (board, event), first_use in zip(of_boards, earlier, strict=True):
        if first_use is None or first_use.position == event.position:
            continue
        # A second use of an id got past Redis, which has counted it.
        suspects[board].add(event.user_id)
        profiles.withdraw(latest_names([event]))
        if first_use.user_digest == ERASED:
            StaleProfile.objects.create(user_id=event.user_id, changed_at=clock.now())
        if conflict := first_use.conflict_with(event):
            content = _as_json(event)
            _set_aside(board, event.position, SetAside.Cause.CONFLICT, conflict.detail, content, event)
    for board, user_ids in suspects.items():
        append.mark_for_repair(board, [(user_id, None) for user_id in user_ids])
    return [event for (_, event), first_use in zip(of_boards, earlier, strict=True) if first_use is None]


def _pruned_positions(board: BoardRules, events: Sequence[JournalEvent]) -> set[int]:
    """A journal from an old snapshot may hold events that were persisted, and have been deleted since."""
    cutoff, deleted_through = pruning.deleted_so_far(board)
    return {
        each.position for each in events if each.occurred_at < cutoff and each.position <= deleted_through
    }


def _store_what_can_be(shares: Sequence[Share]) -> list[JournalEvent]:
    added = []
    for partition, record in ((each, record) for each, records in shares for record in records):
        board = partition.board
        try:
            with transaction.atomic():
                added += _store([(partition, [record])])
        except Exception as error:
            if not _is_bad_record(error):
                raise
            logger.error("Set aside an event of %s that cannot be stored: %s", board.slug, error)
            event, content = None, record.payload.decode("ascii", errors="backslashreplace")
            with suppress(msgspec.DecodeError, UnicodeError):
                event = _decode(record)
                content = _as_json(event)
                append.mark_for_repair(board, [(event.user_id, None)])  # Redis has counted it
                profiles.withdraw(latest_names([event]))
            if event is None:  # it names nobody to repair, so everyone is
                state.mark_not_ready(partition)
            _set_aside(board, record.position, SetAside.Cause.UNREADABLE, ascii(error), content, event)
    return added


def _as_json(event: JournalEvent) -> str:
    """In ASCII, which any column takes."""
    return json.dumps(msgspec.structs.asdict(event))


def _decode(record: JournalRecord) -> JournalEvent:
    event = journal.decode_event(record.payload)
    event.position = record.position
    return event


def _set_aside(
    board: BoardRules, position: int, cause: str, detail: str, content: str, event: JournalEvent | None = None
) -> None:
    SetAside.objects.get_or_create(
        board_id=board.id,
        position=position,
        digest=event.digest if event else "",
        defaults={
            "cause": cause,
            "detail": detail,
            "content": content,
            "user_id": event.user_id if event else "",
        },
    )
