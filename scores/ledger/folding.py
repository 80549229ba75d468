"""Advances the totals of all boards along the ledger, in steps that are each one transaction."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import closing

from django.db import transaction

from scores.ledger import damage, event_rows, seat_requests, totals
from scores.ledger.combining import pending
from scores.ledger.event_rows import EventRow
from scores.models import AppendMarker, Board, Event, PruneState, Replay, Total, Window
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.segments import WHOLE_BOARD
from scores.rules.windows.times import DAY, Micros
from stores import bulk, clock, sql

STEP_EVENTS = 10_000

Events = dict[BoardRules, list[EventRow]]


def waiting_since() -> Micros | None:
    tail = Event.objects.filter(pk__gt=totals.last_folded()).order_by("pk")
    return tail.values_list("position", flat=True).first()


def is_tail_within(events: int) -> bool:
    """It counts them, since ids have gaps."""
    return not Event.objects.filter(pk__gt=totals.last_folded())[events:].exists()


def count_unfolded(board_pks: Collection[int]) -> int:
    query = (
        f"SELECT COUNT(*) FROM scores_event {bulk.by_primary_key(Event)} WHERE id > %s AND board_id IN ({{}})"
    )
    return sum(count for (count,) in bulk.select_in(query, board_pks, totals.last_folded()))


def wait_for_appends() -> None:
    """Until every transaction that had begun to add events has ended. Call it outside any transaction.

    Ids commit out of order, so an id that can be seen says nothing of those below it. Deleting a marker
    waits for the transaction that inserted it, and holds up no other.
    """
    AppendMarker.objects.filter(pk__lte=AppendMarker.objects.create().pk).delete()


def fold_tail(seconds: float = math.inf) -> None:
    """Every event committed before the call, unless `seconds` run out first."""
    deadline, folded, newest = time.monotonic() + seconds, totals.last_folded(), event_rows.newest_id()
    if newest <= folded:
        return
    wait_for_appends()
    while True:
        with bulk.letting_others_write():
            reached = _fold_step(newest)
        if reached >= newest or time.monotonic() > deadline:
            return


def _fold_step(newest: int) -> int:
    try:
        return _advance(newest, _fold)
    except Exception as fault:
        if not damage.is_damage(fault):
            raise
    return _advance(newest, _fold_each_board)


@sql.own_transaction
def _advance(newest: int, fold: Callable[[Events], None]) -> int:
    state = totals.lock()
    if state.last_event >= newest:
        return state.last_event
    ahead = Event.objects.filter(pk__gt=state.last_event, pk__lte=newest).order_by("pk")
    last = next(iter(ahead.values_list("pk", flat=True)[STEP_EVENTS - 1 : STEP_EVENTS]), newest)
    by_board = defaultdict(list)
    for event in event_rows.between(state.last_event, last):
        by_board[event.board_id].append(event)
    fold({board: by_board[pk] for pk, board in damage.rules_of(by_board).items()})
    state.last_event = last
    state.save(update_fields=["last_event"])
    return last


def _fold_each_board(events: Events) -> None:
    for board in events:
        try:
            with transaction.atomic():
                _fold({board: events[board]})
        except Exception as fault:
            if not damage.is_damage(fault):
                raise
            damage.set_aside(Board.including_deleted.get(pk=board.id), fault)


def _fold(events: Events) -> None:
    replayed, to_add = {board.id: board for board in events if board.revision}, dict(events)
    for board_pk, reached in Replay.objects.filter(board__in=replayed).values_list("board", "after_player"):
        board = replayed[board_pk]  # the replay counts the other players' events when it gets to them
        to_add[board] = [each for each in events[board] if each.player_id <= reached]
    more = totals.fold_boards(to_add)
    pending.note_changes({window_pk: {key[1] for key in found} for (_, window_pk), found in more.items()})
    _follow_up(events, defaultdict(dict, totals.add(Total, more)))


def make_up_for_damage(board: BoardRules) -> None:
    """Counting a board's totals again does only a part of what the steps that passed it by would have."""
    with bulk.snapshot() as snapshot, closing(event_rows.in_order_of_arrival(board.id, snapshot)) as events:
        for some in bulk.chunks(events, STEP_EVENTS):
            with bulk.letting_others_write(), transaction.atomic(durable=True):
                totals.lock()
                _follow_up({board: some}, defaultdict(dict))


def _follow_up(events: Events, before: totals.Windows) -> None:
    """It does no harm to repeat this."""
    counted = Event.State.COUNTED.value
    for board in events:
        if board.league:
            _request_seats(board, events[board], before)
    uncounted = (
        each for board in events for each in events[board] if each.state != counted or board.moves_players
    )
    totals.note_uncounted((each.player_id, each.board_id, each.segment) for each in uncounted)
    _plan_pruning(events)


def _plan_pruning(events: Events) -> None:
    due_at = {
        board.id: max(min(each.occurred_at for each in share) + board.retention_days * DAY, clock.now())
        for board, share in events.items()
        if board.retention_days
    }
    for board_pk, state in PruneState.objects.in_bulk(due_at).items():
        if state.due_at is None or state.due_at > due_at[board_pk]:
            PruneState.objects.filter(board=board_pk).update(due_at=due_at[board_pk])


def _request_seats(board: BoardRules, events: list[EventRow], before: totals.Windows) -> None:
    """For each player whose first event in a window of the main period arrived while that was open."""
    counted, arrivals = Event.State.COUNTED.value, defaultdict(list)
    for event in events:
        if event.state == counted and not (event.skipped_periods or 0) & 1:
            span = board.spans_at(event.occurred_at)[0]
            if event.received_at < board.closes_at(span):
                arrivals[span.id].append(event)
    unpublished = Window.objects.filter(board=board.id, key__in=arrivals, version=0)
    for name, window_pk in unpublished.values_list("key", "pk"):
        known = before[board, window_pk]
        new = [
            each.player_id
            for each in arrivals[name]
            if (each.partition, each.player_id, WHOLE_BOARD) not in known
        ]
        banned = set(bulk.select_in("SELECT id FROM players_player WHERE banned = 1 AND id IN ({})", new))
        seat_requests.request(window_pk, [pk for pk in new if (pk,) not in banned])
