"""A batch of events, each for the route's board or for one that it names."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any

from pydantic import Field, PlainValidator

from scores.actions.submit import refused_events
from scores.actions.submit.results import Result
from scores.actions.submit.submit import submit_to_boards
from scores.api import metrics
from scores.api.access import outside_the_key
from scores.queries.boards import catalog
from scores.rules import limits
from scores.rules.api.access import KeyAccess
from scores.rules.api.fields import Input, Slug, parse_id
from scores.rules.api.refusals import BoardReplaced, Refusal, invalid
from scores.rules.api.replies import BatchReceipt, EventResult, RejectedEvent, StoredEvent
from scores.rules.boards.board_rules import BoardRules
from scores.rules.scoring.events import Submission
from stores.errors import MustWait

ATTEMPTS = 3


class BatchEvent(Submission):
    board: Slug | None = Field(None, description="Only in `POST /v1/events` can it differ from the route's.")


class Batch(Input):
    # Each event is validated by itself, so that a bad one does not stop the others.
    events: list[Annotated[Any, PlainValidator(lambda sent: sent, json_schema_input_type=BatchEvent)]] = (
        Field(min_length=1, max_length=limits.BATCH_SIZE)
    )

    def names_a_board(self) -> bool:
        return any(isinstance(sent, dict) and sent.get("board") is not None for sent in self.events)


def submit_batch(batch: Batch, access: KeyAccess, usual_slug: str, *, any_board: bool) -> BatchReceipt:
    parsed = [_parse(sent, usual_slug, any_board) for sent in batch.events]
    submitted = iter(
        _submit([event for event in parsed if isinstance(event, BatchEvent)], access, usual_slug)
    )
    results = [
        _describe(sent, usual_slug, event if isinstance(event, Refusal) else next(submitted))
        for sent, event in zip(batch.events, parsed, strict=True)
    ]
    outcomes = Counter(result.status for result in results)
    for outcome, count in outcomes.items():
        metrics.EVENTS[outcome].inc(count)
    return BatchReceipt(rejected=outcomes["rejected"], results=results)


def _parse(sent: Any, usual_slug: str, any_board: bool) -> BatchEvent | Refusal:
    try:
        event = BatchEvent.parse(sent, whole="event")
    except Refusal as refusal:
        return refusal
    if not any_board and event.board not in (None, usual_slug):
        return invalid("board", f"must be {usual_slug} on this route; use POST /v1/events for several boards")
    return event


def _submit(
    events: Sequence[BatchEvent], access: KeyAccess, usual_slug: str, attempts: int = ATTEMPTS
) -> list[Result | Refusal]:
    """This process may be a second behind, so the events of a board that was replaced are tried again."""
    slugs = [event.board or usual_slug for event in events]
    targets = _boards(set(slugs), access)
    pairs = [(targets[slug], event) for slug, event in zip(slugs, events, strict=True)]
    results = iter(submit_to_boards([(board, event) for board, event in pairs if type(board) is BoardRules]))
    outcomes = [board if isinstance(board, Refusal) else next(results) for board, _ in pairs]
    if again := [
        index
        for index, outcome in enumerate(outcomes)
        if type(outcome) is Result and isinstance(outcome.refusal, BoardReplaced)
    ]:
        if attempts == 1:
            raise MustWait("The board is being changed.")
        catalog.recheck()
        retried = _submit([events[index] for index in again], access, usual_slug, attempts - 1)
        for index, outcome in zip(again, retried, strict=True):
            outcomes[index] = outcome
    return outcomes


def _boards(slugs: set[str], access: KeyAccess) -> dict[str, BoardRules | Refusal]:
    found = catalog.boards(slugs)
    unknown = {slug: catalog.no_such_board(slug) for slug in slugs - found.keys()}
    return unknown | {
        slug: each if access.covers(each) else outside_the_key(slug) for slug, each in found.items()
    }


def _describe(sent: Any, usual_slug: str, outcome: Result | Refusal) -> EventResult:
    if isinstance(outcome, Refusal):  # so `submit_to_boards` has not seen it
        slug = (isinstance(sent, dict) and sent.get("board")) or usual_slug
        refused_events.remember_unchecked(slug, sent, outcome.code, outcome.detail)
        return _rejection(sent, outcome)
    if outcome.status is None or outcome.status == "rejected":
        return _rejection(sent, outcome.refusal)  # type: ignore[arg-type]
    return StoredEvent(
        event_id=outcome.event.event_id, status=outcome.status, position=outcome.position, late=outcome.late
    )


def _rejection(sent: Any, refusal: Refusal) -> EventResult:
    event_id = None
    with suppress(ValueError, TypeError, KeyError):
        event_id = parse_id(sent["event_id"], limits.EVENT_ID_LENGTH)
    return RejectedEvent(event_id=event_id, status="rejected", code=refusal.code, detail=refusal.detail)
