"""The only changes that a stored event undergoes: its deletion, and the edits of an amendment."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from django.db import connection, transaction

from players.models import Player
from scores.ledger import event_rows, history, lookups, seats, totals
from scores.ledger.event_rows import EventRow
from scores.ledger.per_board import for_each_board
from scores.ledger.selection import EventState
from scores.models import (
    AuditEntry,
    Board,
    CorrectedEvent,
    Event,
    PrunedTotal,
    Total,
    UncountedEvent,
    UncountedPlayer,
)
from scores.rules.boards.board_rules import BoardRules
from scores.rules.limits import EVENT_ID_LENGTH, PARTITIONS
from scores.rules.scoring.corrections import Verdict
from scores.rules.scoring.events import event_digest
from stores import bulk


def set_verdicts(
    board: BoardRules, correction_pk: int, changes: Sequence[tuple[EventState, Verdict]]
) -> None:
    """Each event as it is, with what it is to be. What it was is kept, so that this can be undone."""
    for verdict in {verdict for _, verdict in changes}:
        for pks in bulk.listed(event.id for event, new in changes if new == verdict):
            bulk.execute(f"UPDATE scores_event SET state = %s, confirmed = %s WHERE id IN ({pks})", verdict)
            bulk.execute(f"UPDATE scores_correctedevent SET is_last = 0 WHERE event_id IN ({pks})")
    before = sorted((correction_pk, event.id, *event.verdict, True) for event, _ in changes)
    bulk.insert(
        CorrectedEvent, ("correction_id", "event_id", "state", "confirmed", "is_last"), before, later=True
    )
    columns, counted = ("board_id", "state", "event_id"), Event.State.COUNTED
    bulk.delete(
        UncountedEvent, columns, [(board.id, old.state, old.id) for old, _ in changes if old.state != counted]
    )
    uncounted = [(event, new.state) for event, new in changes if new.state != counted]
    bulk.insert(UncountedEvent, columns, [(board.id, state, event.id) for event, state in uncounted])
    totals.note_uncounted((event.player_id, board.id, event.segment) for event, _ in uncounted)


def release_ids(board: BoardRules, events: Sequence[EventState]) -> None:
    """They get others, so that their own can be used again."""
    rows = []
    for event in events:
        new = f"undone-{event.id}-{event.event_id or ''}"[:EVENT_ID_LENGTH]
        rows.append((event.event_id and new, bytes.fromhex(event_digest(board, new)), event.id))
    with connection.cursor() as cursor:
        cursor.executemany("UPDATE scores_event SET event_id = %s, digest = %s WHERE id = %s", rows)


def remove_personal_data(player: Player, after: int = 0) -> None:
    """In their events past this id."""
    for chunk in bulk.chunks(_with_personal_data(player, after), bulk.IN_LIST_SIZE):
        with transaction.atomic():
            scrubbed = Event.objects.filter(pk__in=[pk for _, pk, _ in chunk])
            scrubbed.update(event_id=None, name=None, proof_ref=None, metadata=None)
            for board_pk, events in groupby(chunk, itemgetter(0)):
                lookups.remove_proofs(board_pk, [event[1:] for event in events])


def _with_personal_data(player: Player, after: int) -> Iterator[bulk.Row]:
    """The board, primary key and proof of each such event, board by board."""
    remaining = (
        f"FROM scores_event {bulk.by_index('event_of_player')} WHERE board_id = {{board}}"
        " AND player_id = %s AND id > %s AND event_id IS NOT NULL ORDER BY id"
    )
    boards = history.boards_of(player)
    for board_pk, first in for_each_board(
        f"SELECT board_id, id {remaining} LIMIT 1", boards, [player.pk, after]
    ):
        query = f"SELECT board_id, id, proof_ref {remaining.format(board=board_pk)} LIMIT {bulk.IN_LIST_SIZE}"
        reached = first - 1
        while chunk := list(bulk.stream(query, [player.pk, reached])):
            yield from chunk
            reached = chunk[-1][1]


def remove_metadata_from_totals(player: Player) -> None:
    for table in (Total, PrunedTotal):
        table.objects.filter(player=player, metadata__isnull=False).update(metadata="{}")


def delete(events: Sequence[EventRow]) -> None:
    pks = [event.id for event in events]
    lookups.remove(events)
    AuditEntry.objects.filter(event__in=pks).update(event=None)
    CorrectedEvent.objects.filter(event__in=pks).delete()
    Event.objects.filter(pk__in=pks).delete()


def delete_all(board: Board) -> None:
    """Its events and totals, once it is marked as deleted."""
    with transaction.atomic():
        totals.lock()  # a step of folding may have begun while the board was still there
    while chunk := list(
        event_rows.select(f"scores_event e WHERE board_id = {board.pk} LIMIT {bulk.IN_LIST_SIZE}")
    ):
        with bulk.letting_others_write(), transaction.atomic():
            delete(chunk)
    seats.delete_all(board.pk)
    bulk.delete_in_ranges(UncountedPlayer.objects.filter(board=board), "player_id")
    partitions = PARTITIONS if hasattr(board, "replay") else board.rules.partitions
    for window_pk in board.windows.values_list("pk", flat=True):
        for table in (Total, PrunedTotal):
            for partition in range(partitions):
                bulk.delete_in_ranges(
                    table.objects.filter(window=window_pk, partition=partition), "player_id"
                )
