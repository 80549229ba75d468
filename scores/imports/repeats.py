"""Compares a file with the board's earlier imports: is it one of them again, or are these new results?"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain
from operator import attrgetter
from typing import Any

from django.db.models import QuerySet
from msgspec.structs import replace

from scores.imports.options import Repeats
from scores.imports.reader import is_anonymous
from scores.imports.staging import Line, Staging, chunks_of_players
from scores.imports.tables import bad_line
from scores.ledger import history
from scores.models import AuditEntry, Event, ImportRun
from scores.rules.api.refusals import invalid
from scores.rules.boards.board_rules import BoardRules
from scores.rules.scoring.events import event_digest
from scores.rules.windows.times import to_datetime


class EarlierImports:
    """Those that have not been undone."""

    def __init__(self, board: BoardRules) -> None:
        self._board = board
        self.runs = list(ImportRun.standing(board.id).order_by("position"))

    def at(self, position: int) -> ImportRun | None:
        """A board's imports run one at a time, so an event came with the last that began before it."""
        begun = bisect_right(self.runs, position, key=attrgetter("position"))
        return self.runs[begun - 1] if begun else None

    def that_brought(self, events: QuerySet[Event]) -> set[int]:
        """Any of these events."""
        times = set(events.values_list("received_at", flat=True).distinct()) if self.runs else ()
        return {run.number for run in self.runs if run.received_at in times}

    def fingerprint(self, of_events: int, left_out: int) -> str:
        """Two rounds may have the same events, and differ only in a column that is left out."""
        plain, distinct = (f"{each:024x}"[-24:] for each in (of_events, of_events + left_out))
        theirs = {run.traits.get("left_out") for run in self.runs if run.fingerprint == plain}
        differs = theirs and all(theirs) and left_out not in theirs
        return distinct if differs or any(run.fingerprint == distinct for run in self.runs) else plain

    def refuse_other_reading(self, fingerprint: str, traits: Mapping[str, Any]) -> None:
        """Of a file whose players or points were imported already, unless into another window or segment."""
        if any(run.fingerprint == fingerprint for run in self.runs):
            return
        for run in self.runs:
            same = {name for name, value in traits.items() if run.traits.get(name) == value}
            elsewhere = any(traits[each] and run.traits.get(each) for each in {"window", "segment"} - same)
            if "rows" in same and same & {"user_id", "points"} and not elsewhere:
                raise invalid(
                    "file",
                    f"was already imported, with other columns or options, as import {run.number}."
                    f" Take that back first with undo_import {self._board.slug} {run.number},"
                    " or use --again if this reading gives other results",
                )


class RepeatedRows:
    """Those of a file's `Staging.repeats` that another file brought. They have neither a time nor an id."""

    def __init__(
        self, board: BoardRules, staging: Staging, earlier: EarlierImports, fingerprint: str, rows: int
    ) -> None:
        self._board, self._staging, self._fingerprint, self._rows = board, staging, fingerprint, rows
        self._earlier = earlier

    def decide(self, asked: Repeats | None) -> str:
        """`skip` or `count`, or nothing if there are none. What was decided for these rows before stands."""
        if any(run.repeats == "count" for run in self._earlier.runs):
            self._match_counted_copies()
        if (first := next(self._of_other_files(), None)) is None:
            return ""
        earlier = (run.repeats for run in self._earlier.runs if run.fingerprint == self._fingerprint)
        if decided := next(filter(None, earlier), None):
            return decided
        if self._was_imported_unrecorded():
            return "skip"
        if asked is None:
            raise bad_line(
                first[0],
                "equals a row of an earlier, different file, and has no time or event_id to tell them apart."
                " Use --repeats count if such rows are new results, --repeats skip if they are the same ones,"
                " or --totals if the file gives each player's score as it now is",
            )
        return asked

    def as_new_events(self) -> Iterator[Line]:
        """With ids that belong to this file, so that each counts once however often the file is imported."""
        for line, entry in self._of_other_files():
            event_id = f"{entry.event_id}-{self._fingerprint}"
            yield line, replace(entry, event_id=event_id, digest=event_digest(self._board, event_id))

    def _match_counted_copies(self) -> None:
        """A file's second copy of a row is a repeat too, if another file's copy got in by `as_new_events`."""
        later_copies = (
            (line, entry)
            for line, entry in self._staging.by_user()
            if is_anonymous(entry) and not entry.event_id.endswith("-1")
        )
        for players in chunks_of_players(later_copies):
            counted = self._counted_copies(list(players))
            for line, entry in chain(*players.values()):
                if positions := counted.get(entry.event_id.rsplit("-", 1)[0]):
                    self._staging.remove(line)
                    self._staging.add_repeat(line, entry, positions.pop())

    def _counted_copies(self, user_ids: list[str]) -> dict[str, list[int]]:
        """Their positions, by the part of the id that all copies of a row share."""
        positions = defaultdict(list)
        for event_id, position in history.ids_starting_with(self._board, user_ids, "import-"):
            row, *copy_and_file = event_id.rsplit("-", 2)
            if row != "import" and copy_and_file[-1] != self._fingerprint:
                positions[row].append(position)
        return positions

    def _of_other_files(self) -> Iterator[Line]:
        for line, entry, position in self._staging.repeats():
            if self._file_of(position) != self._fingerprint:
                yield line, entry

    def _file_of(self, position: int) -> str | None:
        run = self._earlier.at(position)
        return run.fingerprint if run else None

    def _was_imported_unrecorded(self) -> bool:
        """Format 1 kept no runs. Of a file, it kept only the number of rows."""
        imports = AuditEntry.objects.filter(board_id=self._board.id, action=AuditEntry.Action.IMPORT)
        if first := ImportRun.objects.filter(board_id=self._board.id).order_by("position").first():
            imports = imports.filter(at__lt=to_datetime(first.position))
        return (
            self._staging.counts() == (0, 0)
            and all(self._file_of(position) is None for _, _, position in self._staging.repeats())
            and imports.filter(details__rows=self._rows).exists()
        )
