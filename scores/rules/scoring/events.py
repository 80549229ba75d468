"""From what a caller sends to what the journal and the ledger hold."""

import hashlib
import secrets
from collections.abc import Iterable, Mapping
from typing import Annotated, Self

from msgspec import Struct
from pydantic import Field

from scores.rules import limits
from scores.rules.api.fields import EventId, Input, Metadata, Name, Points, Proof, Time, UserId, is_visible
from scores.rules.api.refusals import Code, Refusal, invalid
from scores.rules.boards import segments
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.segments import WHOLE_BOARD
from scores.rules.scoring.numbers import Number, from_units, to_units
from scores.rules.windows.times import Micros, to_text

ERASED = ""
"""In the place of a user's digest: the first use's player can no longer be told."""


class Submission(Input):
    user_id: UserId = Field(description="Opaque, and compared exactly.")
    points: Points
    tiebreaks: Annotated[dict[str, Points | None], Field(max_length=limits.TIEBREAKS)] | None = Field(
        None, description="A value for each of the board's tie-breaks. Under `sum`, one left out is 0."
    )
    event_id: EventId | None = Field(None, description="Unique within the board. Send one to retry safely.")
    occurred_at: Time | None = Field(None, description="The time of arrival if left out.")
    name: Name | None = Field(
        None, description="Sets the player's display name, unless they have a later one."
    )
    segment: segments.Segments | None = Field(
        None, description="One, or a list of up to 8. The event counts in each, and on the whole board."
    )
    team: UserId | None = Field(None, description="On a board with `teams`: whom the points are scored for.")
    proof_ref: Proof | None = Field(None, description="A match or replay id, kept in the ledger.")
    metadata: Metadata | None = Field(None, description="Up to 1 KiB, kept in the ledger.")
    verified: bool | None = Field(None, description="`false` records the event without counting it.")


class JournalEvent(Struct, array_like=True, omit_defaults=True, gc=False):
    """An event with its id and time fixed. Journals store it, so new fields go last and have defaults."""

    digest: str
    user_id: str
    points: int
    occurred_at: Micros
    segment: str
    """With the team: see `segments.join`."""
    verified: bool
    window_ids: tuple[str, ...]
    name: str | None
    received_at: Micros
    event_id: str
    time_was_sent: bool
    proof_ref: str | None
    metadata: str | None
    position: int = 0
    tiebreaks: tuple[int, ...] = ()
    row_metadata: str | None = None
    """The part of `metadata` that rows show."""
    skipped_periods: int | None = None
    """See `BoardRules.spans_at`. Only an import leaves out periods."""

    @classmethod
    def of(
        cls, board: BoardRules, submission: Submission, now: Micros, skipped_periods: int | None = None
    ) -> Self:
        """Refuses values that do not fit the board's columns."""
        event_id = submission.event_id or secrets.token_hex(16)
        occurred_at = now if submission.occurred_at is None else submission.occurred_at
        return cls(
            digest=event_digest(board, event_id),
            user_id=submission.user_id,
            points=to_units(submission.points, board.decimals, "points"),
            occurred_at=occurred_at,
            segment=segments.join(submission.segment, submission.team)
            if submission.segment or submission.team
            else WHOLE_BOARD,
            verified=submission.verified is not False,
            window_ids=tuple([span.id for span in board.spans_at(occurred_at, skipped_periods)]),
            name=submission.name if submission.name and is_visible(submission.name) else None,
            received_at=now,
            event_id=event_id,
            time_was_sent=submission.occurred_at is not None,
            proof_ref=submission.proof_ref,
            metadata=submission.metadata,
            tiebreaks=_tiebreak_units(board, submission.tiebreaks or {})
            if board.tiebreaks or submission.tiebreaks
            else (),
            row_metadata=board.shown_metadata(submission.metadata),
            skipped_periods=skipped_periods or None,
        )

    @classmethod
    def placeholder(cls, submission: Submission) -> Self:
        """For one that `of` refuses. It is never stored."""
        return cls("", submission.user_id, 0, 0, WHOLE_BOARD, False, (), None, 0, "", False, None, None)


def _tiebreak_units(board: BoardRules, given: Mapping[str, Number | None]) -> tuple[int, ...]:
    names = [tiebreak.name for tiebreak in board.tiebreaks]
    for name in given:
        if name not in names:
            raise invalid(f"tiebreaks.{name[:100]}", f"board {board.slug} has no such tie-break")
    for name in names:
        if given.get(name) is None and not board.scoring.adds:
            raise invalid(f"tiebreaks.{name}", "is required")
    return tuple(
        to_units(given.get(each.name) or 0, each.decimals, f"tiebreaks.{each.name}")
        for each in board.tiebreaks
    )


class EventFingerprint(Struct, array_like=True, omit_defaults=True, gc=False):
    """The first event with an id: enough to tell a retry from a conflict, and nothing that names anyone."""

    user_digest: str
    points: int
    segment: str
    occurred_at: Micros
    position: int
    tiebreaks: tuple[int, ...] = ()

    @classmethod
    def of(cls, event: JournalEvent) -> Self:
        return cls(
            user_digest(event.user_id),
            event.points,
            event.segment,
            event.occurred_at,
            event.position,
            event.tiebreaks,
        )

    def conflict_with(self, event: JournalEvent) -> Refusal | None:
        for field, differs in (
            ("user_id", self.user_digest not in (ERASED, user_digest(event.user_id))),
            ("points", self.points != event.points),
            ("tiebreaks", self.tiebreaks != event.tiebreaks),
            ("segment", set(segments.named_in(self.segment)) != set(segments.named_in(event.segment))),
            ("team", segments.team_in(self.segment) != segments.team_in(event.segment)),
            ("occurred_at", event.time_was_sent and self.occurred_at != event.occurred_at),
        ):
            if differs:
                return Refusal(Code.EVENT_CONFLICT, f"is taken by an event with other {field}", "event_id")
        return None


def latest_names(events: Iterable[JournalEvent]) -> dict[str, tuple[Micros, str]]:
    """For each player who is named, the time and the name that win. An unverified event names nobody."""
    return latest_of(
        (event.user_id, event.name, event.occurred_at, event.received_at)
        for event in events
        if event.name is not None and event.verified
    )


def latest_of(namings: Iterable[tuple[str, str, Micros, Micros]]) -> dict[str, tuple[Micros, str]]:
    """Each is a user id, a name, and when its event occurred and arrived. Of two at once, the second wins."""
    names: dict[str, tuple[Micros, str]] = {}
    for user_id, name, occurred_at, received_at in namings:
        # A date in the future must not outlast a later change, and 0 stands for "never named".
        at = max(min(occurred_at, received_at), 1)
        if user_id not in names or at >= names[user_id][0]:
            names[user_id] = at, name
    return names


def event_digest(board: BoardRules, event_id: str) -> str:
    """Events are unique by this, so an id can be erased and its retry still be recognised."""
    return hashlib.blake2b(event_id.encode(), key=board.uid.encode(), digest_size=12).hexdigest()


def user_digest(user_id: str) -> str:
    """SHA-1 because that is the hash which Redis gives to Lua."""
    return hashlib.sha1(user_id.encode()).hexdigest()[:12]


def takes_no_events(board: BoardRules) -> Refusal:
    return invalid("board", f"{board.slug} is combined from other boards, and takes no events")


def validate_event(board: BoardRules, event: JournalEvent) -> Refusal | None:
    """Why the board does not take this as a new event, if it does not."""
    if board.sources:
        return takes_no_events(board)
    for segment in segments.split(event.segment):
        if not segment.startswith(segments.TEAMS):
            if not board.has_segment(segment):
                return invalid("segment", f"board {board.slug} has no segment {segment}")
        elif not board.teams:
            return invalid("team", f"board {board.slug} has no teams")
    points = from_units(event.points, board.decimals)
    if board.min_points is not None and points < board.min_points:
        return Refusal(Code.POINTS_OUT_OF_BOUNDS, f"must be at least {board.min_points}", "points")
    if board.needs_positive_points and points <= 0:
        cause = "must be a time above 0, unless the board's min_points allows less"
        return Refusal(Code.POINTS_OUT_OF_BOUNDS, cause, "points")
    if board.max_points is not None and points > board.max_points:
        return Refusal(Code.POINTS_OUT_OF_BOUNDS, f"must be at most {board.max_points}", "points")
    if event.occurred_at > event.received_at + limits.CLOCK_SKEW:
        cause = f"is more than 5 minutes ahead of the server's {to_text(event.received_at)}"
        return Refusal(Code.IN_THE_FUTURE, cause, "occurred_at")
    if not board.in_season(event.occurred_at):
        cause = f"{to_text(event.occurred_at)} lies outside the board's starts_at and ends_at"
        return Refusal(Code.OUTSIDE_BOARD_DATES, cause, "occurred_at")
    return None


def too_old(pruned_before: Micros) -> Refusal:
    cause = f"lies before {to_text(pruned_before)}, up to which the ledger has been pruned"
    return Refusal(Code.TOO_OLD, cause, "occurred_at")
