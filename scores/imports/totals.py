"""Turns the scores that players should have in a window into the events that make them so."""

import secrets
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from scores.imports.overflow import add_row, present_scores, range_refusal
from scores.imports.reader import EventReader
from scores.imports.staging import Line, Staging, chunks_of_players
from scores.ledger import history, pruning
from scores.rules.api.refusals import Refusal, invalid
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.segments import WHOLE_BOARD, in_words, is_open, split
from scores.rules.scoring.events import JournalEvent, event_digest, too_old, validate_event
from scores.rules.scoring.membership import parts_of
from scores.rules.scoring.score import Score, latest_event
from scores.rules.windows.periods import Span
from scores.rules.windows.times import END_OF_TIME, SECOND

Result = tuple[str, str, int, tuple[int, ...]]
"""A player, a segment, points and tie-breaks."""


def _parts(total: JournalEvent) -> list[str]:
    """The rankings in which a row gives its player's score."""
    return split(total.segment) or [WHOLE_BOARD]


class Totals:
    """It works from the ledger as it is, so a second import adds only what is still missing."""

    def __init__(self, board: BoardRules, reader: EventReader, window: Span, staging: Staging) -> None:
        self._board, self._reader, self._window, self._staging = board, reader, window, staging
        self._rows = 0
        self._revoked_line: int | None = None
        self._partial_line: int | None = None
        self._pruned_before = pruning.pruned_before(board)
        self._start = max(board.start_of(window) or 0, self._pruned_before)
        self._end = board.end_of(window) or END_OF_TIME
        self._has_column = [True, *(tiebreak.name in reader.columns.places for tiebreak in board.tiebreaks)]
        # The bounds are for one event, and a sum stands for many.
        unbounded = board.model_copy(update={"min_points": None, "max_points": None})
        self._rules = unbounded if board.scoring.adds else board

    def take(self, line: int, total: JournalEvent) -> None:
        if not total.verified:
            raise invalid("verified", "must not be false with --totals, since such an event changes no score")
        if refusal := validate_event(self._rules, total):
            raise refusal
        if earlier := self._staging.add_total(line, self._rows, total, _parts(total)):
            where = earlier[1] and f" in {in_words(earlier[1])}"
            raise invalid("user_id", f"has a total{where} already, on line {earlier[0]}")
        self._rows += 1

    @property
    def notes(self) -> list[str]:
        notes = []
        if self._revoked_line:
            notes.append(f"Totals add again what was revoked, as on line {self._revoked_line}.")
        if self._partial_line:
            notes.append(
                "A total is the score in the row's segments and team. On the whole board, a player's other"
                f" points come on top, as for line {self._partial_line}. A row with neither sets it."
            )
        return notes

    def stage_events(self) -> Iterator[tuple[int, Refusal]]:
        """Yields the lines that no event can make true."""
        for players in chunks_of_players(self._dated_rows()):
            stored, revoked = present_scores(self._board, self._window, players), self._revoked(list(players))
            for user_id, rows in players.items():
                yield from self._stage_player(rows, stored[user_id], revoked)

    def _revoked(self, user_ids: Sequence[str]) -> dict[Result, str]:
        """The ids of these players' revoked events in the window."""
        board, revoked = self._board, {}
        for event in history.revoked_events(board, user_ids):
            if any(span.id == self._window.id for span in event.spans(board)):
                for part in (WHOLE_BOARD, *split(event.segment)):
                    revoked[event.player.user_id, part, event.points, event.tiebreaks] = event.shown_id
        return revoked

    def _dated_rows(self) -> Iterator[Line]:
        """A total is as of now, or of the window's last second. Equal ones keep the file's order."""
        for line, place, total in self._staging.totals():
            if not total.time_was_sent:
                first = max(min(total.received_at, self._end - SECOND) - self._rows, self._start)
                total.occurred_at = min(first + place, self._end - 1)
            yield line, total

    def _stage_player(
        self, rows: Sequence[Line], scores: dict[str, Score], revoked: dict[Result, str]
    ) -> Iterator[tuple[int, Refusal]]:
        """Segments come first, since their events count on the whole board too."""
        board = self._board
        for line, total in rows:
            if board.moves_players:
                events = self._moving_events(total, scores.get(WHOLE_BOARD))
            elif refusal := self._unequal_sums(total, scores):
                yield line, refusal
                return
            else:
                events = self._events(total, [scores.get(part) for part in _parts(total)])
            for event in events:
                if refusal := range_refusal(board, (event.points, *event.tiebreaks), "would need an event"):
                    yield line, refusal
                if event.occurred_at < self._pruned_before:
                    yield line, too_old(self._pruned_before)
                results = ((event.user_id, part, event.points, event.tiebreaks) for part in _parts(event))
                if same := next(filter(None, map(revoked.get, results)), None):
                    if board.scoring.by_score:
                        cause = f"was revoked, as event {same}; delete the row, or restore the event"
                        yield line, invalid("points", cause)
                    # Under the other operators, a player may well come to the same value again.
                    self._revoked_line = min(line, self._revoked_line or line)
                event_id = f"total-{secrets.token_hex(12)}"
                self._staging.add(
                    line, replace(event, event_id=event_id, digest=event_digest(board, event_id))
                )
                add_row(board, scores, event, line)
        for line, total in rows:
            if not scores.keys() >= set(_parts(total)):
                cause = "a later event or row puts the player in other segments or another team"
                yield line, invalid("segment", cause)
            elif any(any(self._differences(total, scores[part])) for part in _parts(total)):
                why = f"the player has another {board.scoring.label.lower()} in {self._window.id}"
                cause = f"no added event can make this the score: {why}; revoke it first"
                yield line, invalid("points", cause)
        (line, total), *others = rows
        # A ranking of the whole board often shows each player's country or team too.
        is_only_row = not others and board.scoring.adds and any(map(is_open, _parts(total)))
        if is_only_row and any(self._differences(total, scores[WHOLE_BOARD])):
            self._partial_line = min(line, self._partial_line or line)

    def _unequal_sums(self, total: JournalEvent, scores: dict[str, Score]) -> Refusal | None:
        """An event adds the same to each of its rankings, and one for each would count twice on the board."""
        first, *others = _parts(total)
        for other in others if self._board.scoring.adds else ():
            if self._differences(total, scores.get(first)) != self._differences(total, scores.get(other)):
                return invalid(
                    "points",
                    f"the player's scores in {in_words(first)} and {in_words(other)} differ, so no event"
                    " can make this both. Give each a row of its own, and add one for the whole board",
                )
        return None

    def _moving_events(self, total: JournalEvent, present: Score | None) -> Iterator[JournalEvent]:
        """A row that names only segments in which its player is already leaves them in all of theirs."""
        if not present:
            return self._events(total, [None])
        if set(parts_of(present)).issuperset(_parts(total)):
            return self._events(replace(total, segment=latest_event(present)[1]), [present])
        return self._events(total, [present], at_least=1)

    def _events(
        self, total: JournalEvent, scores: Sequence[Score | None], at_least: int = 0
    ) -> Iterator[JournalEvent]:
        """One that changes these scores if it must, and as many more as the player needs to be ranked."""
        operator, needed = self._board.scoring, self._board.min_events
        event = total
        if times := [score.occurred_at for score in scores if score]:
            differences = [self._differences(total, score) for score in scores]
            fewest = min(score.events if score else 0 for score in scores)
            needed = max(needed - fewest, at_least, int(any(map(any, differences))))
            if operator.adds:
                event = replace(total, points=differences[0][0], tiebreaks=tuple(differences[0][1:]))
            elif operator.by_time_alone and not total.time_was_sent:
                after = max(total.occurred_at, min(max(times) + 1, self._end - 1))
                before = min(total.occurred_at, max(min(times) - 1, self._start))
                event = replace(total, occurred_at=after if operator.prefers_later else before)
        if needed > 1 and event.proof_ref is None:  # so that one correction can revoke them all
            event = replace(event, proof_ref=f"total-{secrets.token_hex(12)}")
        for _ in range(needed):
            yield event
            if operator.adds:
                event = replace(event, points=0, tiebreaks=(0,) * len(event.tiebreaks))

    def _differences(self, total: JournalEvent, present: Score | None) -> list[int]:
        """In the score, then in each tie-break. One that has no column stays as it is."""
        if present is None:
            return [total.points, *total.tiebreaks]
        board = self._board
        columns = zip(
            (total.points, *total.tiebreaks),
            (present.key, *present.tiebreak_keys),
            (board.sign, *board.tiebreak_signs),
            self._has_column,
            strict=True,
        )
        return [wanted - key * sign if has_column else 0 for wanted, key, sign, has_column in columns]
