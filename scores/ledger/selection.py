"""Finds the events that a correction is for."""

import json
from collections.abc import Collection, Generator, Iterable, Iterator
from contextlib import closing
from itertools import starmap
from typing import NamedTuple

from django.core.exceptions import EmptyResultSet
from django.db.models import Exists, F, Min, OuterRef, Q, QuerySet, Value
from django.db.models.functions import StrIndex
from django.db.models.lookups import GreaterThan

from scores.ledger.search import counts_in
from scores.models import CorrectedEvent, Correction, Event, EventWithProof, ImportRun
from scores.rules import limits
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.segments import TEAMS
from scores.rules.scoring.corrections import Verdict, Where, exact_json, is_same_json
from scores.rules.windows.times import Micros
from stores import bulk
from stores.bulk import Source


class Found(NamedTuple):
    player_pk: int
    event_pk: int


class EventState(NamedTuple):
    """What a correction needs of an event."""

    id: int
    player_id: int
    state: int
    confirmed: bool
    verified: bool
    segment: str
    event_id: str | None
    digest: bytes

    @property
    def verdict(self) -> Verdict:
        return Verdict(self.state, bool(self.confirmed))


def matching(
    board: BoardRules, where: Where, player_pk: int | None, states: Collection[int], last_event: int
) -> QuerySet[Event]:
    """`player_pk` stands for the `user_id`. `by_player` has the last word on the metadata."""
    above, below = where.bounds(board)
    proofs = EventWithProof.objects.filter(board=board.id, proof_ref=where.proof_ref)
    conditions = {
        "occurred_at__gte": where.from_,
        "position__gte": where.from_ and where.from_ - 2 * limits.CLOCK_SKEW,  # which has an index
        "occurred_at__lt": where.to,
        "points__gt": above,
        "points__lt": below,
        "player": player_pk,
        "pk__in": None if where.proof_ref is None else proofs.values("event"),
        "metadata__isnull": None if where.metadata is None else False,
    }
    events = Event.objects.filter(board=board.id, pk__lte=last_event, state__in=states)
    events = events.filter(**{name: value for name, value in conditions.items() if value is not None})
    for segment in filter(None, (where.segment, where.team and TEAMS + where.team)):
        events = events.filter(counts_in(segment))
    for value in exact_json(where.metadata or "{}").values():
        if isinstance(value, str) and value.isascii() and value.isprintable():  # which has one spelling
            events = events.filter(GreaterThan(StrIndex("metadata", Value(json.dumps(value))), 0))
    return events


def last_changed_by(correction_pk: int) -> QuerySet[Event]:
    return Event.objects.filter(corrections__correction=correction_pk, corrections__is_last=True)


def of_import(board: BoardRules, number: int) -> QuerySet[Event]:
    """Those that its undoing has not reached."""
    events = Event.objects.filter(board=board.id)
    runs = list(ImportRun.objects.filter(Q(pk=number) | Q(resumes=number), board=board.id).order_by("pk"))
    # Format 2 recorded only where a run began.
    times = [
        run.received_at or events.filter(position=run.position).aggregate(at=Min("received_at"))["at"]
        for run in runs
    ]
    brought = events.filter(position__gte=runs[0].position, received_at__in=times)
    return brought.exclude(Exists(CorrectedEvent.of_undone_imports().filter(event=OuterRef("pk"))))


def revoked_for_good(event_pks: Iterable[int]) -> set[int]:
    """Those of these whose import was undone. It may have been imported again, so they would count twice."""
    # Left to itself, a planner may read all of an undone import's events for each list.
    query = (
        f"SELECT e.event_id FROM scores_correctedevent e {bulk.by_index('corrected_by_event')}"
        f" {bulk.join_in_order()} scores_correction c ON c.id = e.correction_id"
        " WHERE c.undoes_import IS NOT NULL AND e.event_id IN ({})"
    )
    has_any = Correction.objects.filter(undoes_import__isnull=False).exists()
    return {pk for (pk,) in bulk.select_in(query, event_pks)} if has_any else set()


def any_changed_by(events: QuerySet[Event], corrections: QuerySet) -> bool:
    return events.filter(corrections__correction__in=corrections).exists()


def by_player(
    events: QuerySet[Event], after_player: int = 0, metadata: str | None = None, source: Source = None
) -> Generator[Found]:
    """Sorted. With `metadata`, only those whose own has its keys and values."""
    wanted = exact_json(metadata or "{}")
    # The + 0 has the database read the events in the order in which they are stored, and then sort.
    later = events.annotate(whose=F("player_id") + 0).filter(whose__gt=after_player).order_by("whose", "pk")
    try:
        query = later.values_list("whose", "pk", *["metadata"] * bool(wanted)).query.sql_with_params()
    except EmptyResultSet:  # as for a bound beyond what the column can hold
        return
    with closing(bulk.stream(*query, source)) as rows:
        for player_pk, event_pk, *stored in rows:
            sent = exact_json(*stored) if stored else {}
            if all(key in sent and is_same_json(sent[key], value) for key, value in wanted.items()):
                yield Found(int(player_pk), event_pk)


def states(board: BoardRules, event_pks: Iterable[int]) -> Iterator[EventState]:
    query = f"SELECT {', '.join(EventState._fields)} FROM scores_event {bulk.by_primary_key(Event)}"
    return starmap(
        EventState, bulk.select_in(f"{query} WHERE board_id = %s AND id IN ({{}})", event_pks, board.id)
    )


def verdicts_before(correction_pk: int, event_pks: Iterable[int]) -> dict[int, Verdict]:
    """Of those that this correction was the last to change."""
    query = (
        f"SELECT event_id, state, confirmed FROM scores_correctedevent {bulk.by_primary_key(CorrectedEvent)}"
        " WHERE correction_id = %s AND is_last AND event_id IN ({})"
    )
    return {
        pk: Verdict(state, bool(confirmed))
        for pk, state, confirmed in bulk.select_in(query, event_pks, correction_pk)
    }


def names_in(event_pks: Iterable[int]) -> Iterator[tuple[str, str, Micros, Micros]]:
    """The player's id, the name, and the two times of each event that has a name."""
    query = (
        f"SELECT p.user_id, e.name, e.occurred_at, e.received_at FROM scores_event e {bulk.join_in_order()}"
        " players_player p ON p.id = e.player_id WHERE e.name IS NOT NULL AND e.id IN ({}) ORDER BY e.id"
    )
    return bulk.select_in(query, event_pks)
