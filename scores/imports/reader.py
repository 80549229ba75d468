"""Reads a file's rows as events of one board."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from functools import partial
from typing import Any

import msgspec

from scores.imports import cells, dates
from scores.imports.columns import FAMILY, METADATA_KEY, Columns
from scores.imports.numbers import NumberReader, is_no_result
from scores.imports.row_segments import RowSegments
from scores.imports.sources import Checksums, Source, digest_of
from scores.imports.sum_rows import SumRows
from scores.imports.tables import FailedFormula, Row, bad_line
from scores.rules.api.refusals import Refusal, invalid
from scores.rules.boards import segments
from scores.rules.scoring.events import JournalEvent, Submission
from scores.rules.scoring.numbers import Number
from scores.rules.windows.periods import PERIODS, Span
from scores.rules.windows.times import END_OF_TIME, Micros, to_text

_WITH_DECIMALS = re.compile(r"\d+\.0+")
_MADE_UP_ID = re.compile(r"import-[0-9a-f]{24}-\d+")


def is_anonymous(entry: JournalEvent) -> bool:
    """Whether its row had neither a time nor an id, and so cannot be told from an equal one."""
    return not entry.time_was_sent and _MADE_UP_ID.fullmatch(entry.event_id) is not None


class EventReader:
    """`count_copy` says how many times it has been called with the same text, this time included.

    `rows_before` is the number of rows in the board's earlier imports.
    """

    def __init__(
        self,
        source: Source,
        rows: Iterator[Row],
        now: Micros,
        count_copy: Callable[[str], int],
        rows_before: int = 0,
    ) -> None:
        board, table, options = source.board, source.table, source.options
        self._board, self._table, self._rows, self._options, self._now = board, table, rows, options, now
        self._count_copy, self._rows_before = count_copy, rows_before
        self.window = None if options.window is None else board.find_span(options.window, now)
        if options.totals and self.window is None:
            raise invalid("window", "is required with --totals, to say which window the totals are of")
        self._skipped_periods = self._periods_left_out(self.window) if self.window else None
        self._segments = RowSegments(board, options.segment)
        header_line, headings, first_values = source.read_header()
        _, self._header = next(rows)
        order_counts = board.scoring.by_time_alone or board.ties == "first" or board.moves_players
        time_decides = self.window is None or (order_counts and not options.totals)
        self.columns = Columns(source.fields, header_line, headings, first_values, time_decides)
        self.headings_digest, self.checksums = digest_of(headings), Checksums(self.columns)
        self.without_result, self._first_without_result = 0, 0
        self._odd_id: tuple[int, str] | None = None
        self._tiebreaks = [tiebreak.name for tiebreak in board.tiebreaks]
        self._numbers = NumberReader(table.separator, options.decimal_mark, self._cells_of)
        self._readers: dict[str, Callable[[object], Any]] = {
            "user_id": cells.identifier,
            "event_id": cells.identifier,
            "points": self._numbers.of_column("points", board.decimals, board.format),
            "occurred_at": partial(dates.moment, calendar=board.calendar, order=options.date_order),
            "segment": self._segments.in_cell,
            "team": cells.identifier,
            "verified": cells.truth,
            "metadata": cells.json_object,
        }
        for each in board.tiebreaks:
            self._readers[each.name] = self._numbers.of_column(each.name, each.decimals, each.format)
        self._families = [field for field in self.columns.places if field.startswith(FAMILY)]
        for field in self._families:
            self._readers[field] = partial(RowSegments.in_family, field.removeprefix(FAMILY))

    def __iter__(self) -> Iterator[tuple[int, JournalEvent]]:
        sum_rows = SumRows()
        # The header comes again where files were joined.
        for earlier, (line, row) in enumerate(row for row in self._rows if row[1] != self._header):
            filled = self.columns.pick(line, row)
            self.checksums.add(row)
            if is_no_result(filled.get("points", "")):
                self.without_result += 1
                self._first_without_result = self._first_without_result or line
                continue
            try:
                entry = self._entry(self._submission(filled), earlier)
            except Refusal as refusal:
                if not self._options.keep_sum_row:
                    sum_rows.see_unreadable(line, row, self._units(filled), has_player="user_id" in filled)
                raise self.at_line(line, refusal) from None
            if not self._options.keep_sum_row:
                has_details = "occurred_at" in filled or "event_id" in filled or self.columns.has_rank(row)
                is_player = has_details or self._count_copy(f"player {entry.user_id}") > 1
                sum_rows.see(line, entry, is_likely_player=is_player)
            if self._odd_id is None and _WITH_DECIMALS.fullmatch(entry.user_id):
                self._odd_id = line, entry.user_id
            yield line, entry
        sum_rows.end()

    @property
    def notes(self) -> list[str]:
        """What was read in a way that the file's author may not expect."""
        notes = []
        if self.without_result:
            count, first = self.without_result, self._first_without_result
            notes.append(f"Rows with no result, which add no event: {count:,}, the first on line {first}.")
        if self.columns.unknown:
            notes.append(f"Columns left out, as they hold no field: {', '.join(self.columns.unknown)}.")
        if absent := [name for name in self._tiebreaks if name not in self.columns.places]:
            notes.append(f"Tie-breaks that have no column, and so do not change: {', '.join(absent)}.")
        if self._board.teams and "team" not in self.columns.places:
            notes.append("No column holds the team, so these rows count for none.")
        if self._numbers.note:
            notes.append(self._numbers.note)
        if self._odd_id:
            line, user_id = self._odd_id
            notes.append(
                f"Ids count as written: {user_id} on line {line} is not player {user_id.split('.')[0]}."
            )
        return notes

    def at_line(self, line: int, refusal: Refusal) -> Refusal:
        field = (refusal.field or "").removeprefix("tiebreaks.")
        cause = refusal.cause
        if self.columns.is_implied(field):
            cause += f". If the column holds something else, leave it out with --column {field}="
        return bad_line(line, cause, self.columns.headings.get(field, field), refusal.code)

    def _units(self, filled: Mapping[str, object]) -> int:
        """Roughly, of a row that is not an event."""
        with suppress(ValueError, ArithmeticError):
            if isinstance(points := self._readers["points"](filled["points"]), Number):
                return round(points * 10**self._board.decimals)
        return 0

    def _cells_of(self, fields: Iterable[str]) -> Iterator[object]:
        places = [self.columns.places[field] for field in fields if field in self.columns.places]
        # A line that cannot be read is refused when its turn comes.
        with suppress(Refusal), closing(self._table.rows()) as rows:
            yield from (row[place] for _, row in rows for place in places if place < len(row))

    def _submission(self, filled: Mapping[str, object]) -> Submission:
        values: dict[str, Any] = {}
        for field, cell in filled.items():
            if isinstance(cell, FailedFormula):
                raise invalid(field, f"holds the spreadsheet's error {cell}")
            try:
                values[field] = self._readers.get(field, cells.text)(cell)
            except ValueError as error:
                raise invalid(field, str(error)) from None
        of_families = {field: values.pop(field) for field in self._families if field in values}
        if names := self._segments.together(values.pop("segment", []), of_families):
            values["segment"] = names
        if tiebreaks := {name: values.pop(name) for name in self._tiebreaks if name in values}:
            values["tiebreaks"] = tiebreaks
        # Sorted, so that the order of the columns does not change a row's id.
        for field in sorted(field for field in values if field.startswith(METADATA_KEY)):
            key, text = field.removeprefix(METADATA_KEY), values.pop(field)
            metadata = values.setdefault("metadata", {})
            if isinstance(metadata, dict) and metadata.setdefault(key, text) != text:
                raise invalid(field, f"differs from {key} in the row's metadata")
        return Submission.parse(values)

    def _entry(self, submission: Submission, earlier_rows: int) -> JournalEvent:
        window, stated, is_total = self.window, submission.occurred_at, self._options.totals
        if stated is None:
            if window is None:
                raise invalid("occurred_at", "is required, unless a window is chosen for the whole file")
            submission.occurred_at = self._time_within(window, earlier_rows)
        elif window and not window.start <= stated < window.end:
            raise invalid("occurred_at", f"{to_text(stated)} lies outside the chosen window {window.id}")
        if is_total and submission.event_id is not None:
            raise invalid("event_id", "names an event, but with --totals a row is a score; leave it out")
        if window and is_total:
            submission.event_id = self._stable_id(submission, f"total of {window.id}")
        elif submission.event_id is None:
            submission.event_id = self._stable_id(
                submission, window.id if window and stated is None else stated
            )
        skipped_periods = self._skipped_periods if is_total or stated is None else None
        entry = JournalEvent.of(self._board, submission, self._now, skipped_periods)
        entry.time_was_sent = stated is not None
        return entry

    def _periods_left_out(self, window: Span) -> int:
        """A row without a time, unless it is a total, counts in longer windows that hold all of its own."""
        board = self._board
        end = board.end_of(window) or END_OF_TIME

        def counts_in(span: Span) -> bool:
            holds_it = PERIODS.index(span.period) > PERIODS.index(window.period) and span.end >= end
            return span.period == window.period or (holds_it and not self._options.totals)

        spans = board.spans_at(self._time_within(window, 0))
        return sum(1 << index for index, span in enumerate(spans) if not counts_in(span))

    def _time_within(self, window: Span, earlier_rows: int) -> Micros:
        """The window's start: never in the future, and older than any real result in it."""
        board = self._board
        start = board.start_of(window) or 0
        last_row_decides = board.scoring.by_time_alone and board.scoring.prefers_later
        if board.ties == "first" and not last_row_decides:  # equal scores keep the order of import
            start = min(start + self._rows_before + earlier_rows, (board.end_of(window) or END_OF_TIME) - 1)
        return max(start, 0)

    def _stable_id(self, event: Submission, when: Micros | str | None) -> str:
        """From what the row means, not how it is spelt or where it stands. Identical rows are numbered.

        Ledgers hold these ids, so the same row must always get the same one.
        """
        segment = segments.join(event.segment, event.team) or None
        content = [event.user_id, event.points, when, segment, event.proof_ref, event.metadata]
        content += [(event.tiebreaks or {}).get(name, 0) for name in self._tiebreaks]
        digest = hashlib.blake2b(msgspec.json.encode(content), digest_size=12).hexdigest()
        return f"import-{digest}-{self._count_copy(digest)}"
