"""Appends events to the ledger, with all that must change in the same transaction."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from players import merges, profiles, registration
from scores.ledger import duplicates, event_rows, lookups, windows
from scores.ledger.pruning import pruned_before
from scores.models import Activity, AppendGate, AppendMarker, Board, Event, RepairMark, Window
from scores.models.tiebreaks import COLUMNS
from scores.rules import limits
from scores.rules.api.refusals import BoardReplaced
from scores.rules.boards.board_rules import BoardRules
from scores.rules.scoring.events import EventFingerprint, JournalEvent, latest_names, too_old
from scores.rules.windows.times import MINUTE
from stores import bulk, clock, sql

_EVENT_COLUMNS = (
    *("board_id", "player_id", "partition", "digest", "event_id", "position", "points", "segment"),
    *("occurred_at", "received_at", "state", "verified", "name", "proof_ref", "metadata"),
    "skipped_periods",
)


BoardEvent = tuple[BoardRules, JournalEvent]


def append(
    events: Sequence[BoardEvent], *, journaled: bool, assume_new: bool = False
) -> list[EventFingerprint | None]:
    """None for each event that was stored; for the others, the event that already has their id.

    `assume_new` saves looking for those in the ledger, and raises IntegrityError if there is one.
    """
    if events and journaled:
        _add_marker()
    known = {} if assume_new else duplicates.find({entry.digest for _, entry in events})
    if not known:  # so that nearly all are spared a query
        with suppress(registration.Merged):
            return _append_new(events, known, journaled)
    _follow_merges(events, journaled)
    return _append_new(events, known, journaled)


def _follow_merges(events: Sequence[BoardEvent], journaled: bool) -> None:
    """Gives each event of a merged id to its player. The marker keeps out merges until the commit."""
    into = merges.among({entry.user_id for _, entry in events})
    for board, entry in events:
        if user_id := into.get(entry.user_id):
            sent_for, entry.user_id = entry.user_id, user_id
            if journaled:  # so Redis has ranked and named the other id
                mark_for_repair(board, [(sent_for, None), (user_id, entry.digest)])
                profiles.note_stale(latest_names([entry]))


def _append_new(
    events: Sequence[BoardEvent], known: Mapping[str, EventFingerprint], journaled: bool
) -> list[EventFingerprint | None]:
    fresh: dict[str, BoardEvent] = {}
    earlier: list[EventFingerprint | None] = []
    for event in events:
        digest = event[1].digest
        original = known.get(digest)
        if original is None and (first := fresh.setdefault(digest, event)) is not event:
            original = EventFingerprint.of(first[1])
        earlier.append(original)
    if fresh:
        _insert(list(fresh.values()), journaled)
    return earlier


def hold_appends() -> None:
    """Waits for the transactions that are adding events, and keeps out others until the caller's ends."""
    AppendGate.objects.select_for_update().get()


def _add_marker() -> None:
    bulk.insert(AppendMarker, ("gate_id",), [(1,)], later=True)


@sql.own_transaction
def store_directly(board: BoardRules, entries: Sequence[JournalEvent]) -> list[EventFingerprint | None]:
    return append_directly(board, entries)


def append_directly(
    board: BoardRules, entries: Sequence[JournalEvent], *, history: bool = False
) -> list[EventFingerprint | None]:
    """Bypasses the journal, leaving marks for repair. Redis need not learn the ids of old `history`."""
    _add_marker()  # first, so that pruning either waits for this or is seen by it
    cutoff = pruned_before(board)
    if any(entry.occurred_at < cutoff for entry in entries):
        raise too_old(cutoff)
    same_board = Board.objects.filter(id=board.id, uid=board.uid, revision=board.revision)
    if not Window.objects.filter(board_id=board.id).exists():
        same_board = same_board.select_for_update()  # its rules can change until the first event
    if not same_board.exists():
        raise BoardReplaced
    now = clock.now()
    for position, entry in enumerate(entries, now):
        entry.position = position
    earlier = append([(board, entry) for entry in entries], journaled=False)
    marks = {
        (entry.user_id, None if history and entry.occurred_at < now - limits.RECENT else entry.digest)
        for entry, original in zip(entries, earlier, strict=True)
        if original is None
    }
    mark_for_repair(board, marks)
    return earlier


def mark_for_repair(board: BoardRules, marks: Iterable[tuple[str, str | None]]) -> None:
    """Each is a user id, and perhaps the digest of an event of theirs that Redis has not seen."""
    add_marks([(board.id, board.partition_number(user_id), user_id, digest) for user_id, digest in marks])


def add_marks(marks: Sequence[tuple[int, int, str, str | None]]) -> None:
    now = clock.now()
    columns = ("board_id", "partition", "user_id", "digest", "marked_at")
    bulk.insert(RepairMark, columns, [(*mark, now) for mark in marks], later=True)


def _insert(events: Sequence[BoardEvent], journaled: bool) -> None:
    entries = [entry for _, entry in events]
    players, banned = registration.register(
        {entry.user_id for entry in entries}, latest_names(entries), cached=journaled
    )
    tiebreaks = max(len(entry.tiebreaks) for entry in entries)
    bulk.insert(
        Event, (*_EVENT_COLUMNS, *COLUMNS[:tiebreaks]), _event_rows(events, players, tiebreaks), later=True
    )
    _list_in_lookups(entries)
    if journaled and banned:
        # Redis may have named and ranked them before it heard of the ban, on a board that the ban missed.
        profiles.withdraw(latest_names(entry for entry in entries if entry.user_id in banned))
        for board, user_id in {(board, entry.user_id) for board, entry in events if entry.user_id in banned}:
            mark_for_repair(board, [(user_id, None)])

    # These rows are shared with other partitions, so they are locked last.
    kinds = {(board.id, entry.window_ids, entry.verified): (board, entry) for board, entry in events}
    spans = {
        (board.id, span.id): span
        for board, entry in kinds.values()
        for span in board.spans_at(entry.occurred_at, entry.skipped_periods)
    }
    pks, change = windows.ensure(spans), windows.lasting_change()
    windows.touch({pks[board_pk, key]: change for board_pk, keys, counts in kinds if counts for key in keys})
    arrivals = Counter((board.id, entry.received_at // MINUTE) for board, entry in events)
    rows = [(board_pk, minute * MINUTE, count) for (board_pk, minute), count in sorted(arrivals.items())]
    bulk.upsert(Activity, ("board_id", "minute", "events"), rows, "events = events + {events}", later=True)


def _list_in_lookups(entries: Sequence[JournalEvent]) -> None:
    digests = [
        bytes.fromhex(entry.digest)
        for entry in entries
        if entry.proof_ref is not None
        or not entry.verified
        or lookups.is_backdated(entry.occurred_at, entry.position)
    ]
    lookups.add(list(event_rows.with_digests(digests)))


def _event_rows(events: Sequence[BoardEvent], players: Mapping[str, int], tiebreaks: int) -> list[bulk.Row]:
    states = {True: Event.State.COUNTED.value, False: Event.State.UNVERIFIED.value}
    padding = [(None,) * (tiebreaks - given) for given in range(tiebreaks + 1)]
    return [
        (
            board.id,
            players[entry.user_id],
            board.partition_number(entry.user_id),
            bytes.fromhex(entry.digest),
            entry.event_id,
            entry.position,
            entry.points,
            entry.segment,
            entry.occurred_at,
            entry.received_at,
            states[entry.verified],
            entry.verified,
            entry.name,
            entry.proof_ref,
            entry.metadata,
            entry.skipped_periods,
            *entry.tiebreaks,
            *padding[len(entry.tiebreaks)],
        )
        for board, entry in events
    ]
