"""Deletes old events, after folding them into the pruned totals."""

from collections.abc import Collection, Iterator

from django.db.models import F, Min, QuerySet
from django.db.models.functions import Greatest

from scores.ledger import damage, edit, event_rows, totals
from scores.ledger.event_rows import EventRow
from scores.models import BackdatedEvent, Correction, Event, PrunedTotal, PruneState
from scores.rules import limits
from scores.rules.boards.board_rules import BoardRules
from scores.rules.windows.times import Micros
from stores import bulk, clock, sql
from stores.errors import MustWait

STEP_EVENTS = 999


def pruned_before(board: BoardRules) -> Micros:
    return PruneState.objects.filter(board=board.id).values_list("pruned_before", flat=True).first() or 0


def due() -> QuerySet[PruneState]:
    return PruneState.objects.filter(due_at__lte=clock.now(), board__deleted_at=None, board__damage=None)


def waiting_since() -> Micros | None:
    return due().aggregate(first=Min("due_at"))["first"]


def cutoffs(board_pks: Collection[int]) -> dict[int, Micros]:
    return dict(PruneState.objects.filter(board__in=board_pks).values_list("board", "pruned_before"))


def deleted_so_far(board: BoardRules) -> tuple[Micros, int]:
    """The cutoff, and the greatest position among the events that were deleted."""
    row = PruneState.objects.filter(board=board.id).first()
    return (row.pruned_before, row.newest_position) if row else (0, 0)


def count_before(board: BoardRules, cutoff: Micros) -> int:
    """From the indexes, but for the events of the few minutes around the cutoff."""
    surely = cutoff - limits.CLOCK_SKEW - limits.RECENT
    events = Event.objects.filter(board_id=board.id)
    backdated = BackdatedEvent.objects.filter(board_id=board.id, occurred_at__lt=cutoff)
    queries = [
        events.filter(position__lt=surely).values("position"),
        events.filter(position__range=(surely, cutoff + limits.RECENT), occurred_at__lt=cutoff).values(
            "position"
        ),
        backdated.filter(event__position__gt=cutoff + limits.RECENT).values("occurred_at"),
    ]
    with bulk.snapshot() as snapshot:  # which may take its time
        statements = (query.query.sql_with_params() for query in queries)
        return sum(
            count
            for text, params in statements
            for (count,) in bulk.stream(f"SELECT COUNT(*) FROM ({text}) listed", params, snapshot)
        )


def earliest_possible_time(board: BoardRules) -> Micros | None:
    """Of the events that are kept. The indexes give it to within `limits.RECENT`."""
    first = Event.objects.filter(board_id=board.id).aggregate(first=Min("position"))["first"]
    if first is None:
        return None
    backdated = BackdatedEvent.objects.filter(board_id=board.id).aggregate(first=Min("occurred_at"))["first"]
    return first - limits.RECENT if backdated is None else min(first - limits.RECENT, backdated)


def have_arrived(events: int, since: Micros) -> bool:
    """Whether the ledger has got this many, on all boards. It goes by ids, so a gap counts as events."""
    before = Event.objects.filter(pk__lte=event_rows.newest_id() - events)
    earlier = before.order_by("pk").values_list("received_at").last()
    return earlier is not None and earlier[0] >= since


def delete_before(board: BoardRules, cutoff: Micros) -> Iterator[int]:
    """Yields how many events each step has deleted. The tail must have been folded."""
    backdated = (
        f"scores_backdatedevent b {bulk.join_in_order()} scores_event e ON e.id = b.event_id"
        f" WHERE b.board_id = {board.id} AND b.occurred_at >= {{start}} AND b.occurred_at < {cutoff}"
        " ORDER BY b.occurred_at"
    )
    on_time = (
        f"scores_event e {bulk.by_index('event_of_board')} WHERE board_id = {board.id}"
        f" AND position >= {{start}} AND position <= {cutoff + limits.RECENT} AND occurred_at < {cutoff}"
        " ORDER BY position"
    )
    for source, column in ((backdated, "occurred_at"), (on_time, "position")):
        start = 0
        while True:
            with bulk.letting_others_write():
                rows = _delete_step(board, source.format(start=start))
            if not rows:
                break
            start = getattr(rows[-1], column)
            yield len(rows)


@sql.own_transaction
def _delete_step(board: BoardRules, source: str) -> list[EventRow]:
    folded = totals.lock().last_event
    damage.require_stored_under(board)
    if Correction.unfinished().filter(board=board.id).exists():
        raise MustWait(f"Board {board.slug} is being corrected, and a pruned event could not be.")
    if not (rows := [row for row in event_rows.select(f"{source} LIMIT {STEP_EVENTS}") if row.id <= folded]):
        return rows
    totals.add(PrunedTotal, totals.fold_boards({board: rows}))
    edit.delete(rows)
    newest = Greatest(F("newest_position"), max(row.position for row in rows))
    PruneState.objects.filter(board=board.id).update(newest_position=newest)
    return rows
