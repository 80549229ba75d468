"""Opens a file, and settles which column holds what."""

import hashlib
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import islice, zip_longest
from typing import IO

from scores.imports.columns import Columns, Fields
from scores.imports.headings import headings_of, name_of
from scores.imports.options import Options
from scores.imports.tables import Table
from scores.models import ImportRun
from scores.rules.api.refusals import Refusal, invalid
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.board_settings import column_letters

SAMPLED_ROWS = 100


class Source:
    def __init__(self, board: BoardRules, file: IO[bytes], filename: str, options: Options) -> None:
        if board.sources:
            cause = "is combined from other boards, and takes no events; import into one of its sources"
            raise invalid("board", f"{board.slug} {cause}")
        self.board, self.options, self._file, self._filename = board, options, file, filename
        self.fields = Fields(board, options.columns)
        self.table = Table(file, filename, self.fields.is_header, options.sheet)

    def read_header(self) -> tuple[int, list[str], Sequence[object]]:
        """Its line, a heading for every column, and the first value in each."""
        values: list[object] = []
        with closing(self.table.rows()) as rows:
            line, header = next(rows)
            with suppress(Refusal):  # a line that cannot be read is refused when its turn comes
                for _, row in islice(rows, SAMPLED_ROWS):
                    values = [old or new for old, new in zip_longest(values, row, fillvalue="")]
        return line, headings_of(header) + [""] * (len(values) - len(header)), values

    def with_columns(self, columns: Mapping[str, str]) -> "Source":
        return Source(self.board, self._file, self._filename, replace(self.options, columns=columns))

    def remembered_columns(self) -> dict[str, str]:
        """Those of the board's last import with the same headings, unless others are chosen now."""
        runs = ImportRun.standing(self.board.id).exclude(headings="")
        if self.options.columns or not runs.exists():
            return {}
        _, headings, _ = self.read_header()
        last = runs.filter(headings=digest_of(headings)).order_by("pk").last()
        return {
            field: "" if place is None else name_of(place, headings)
            for field, place in (last.columns if last else {}).items()
            if field in self.fields.names and (place or 0) < len(headings)
        }

    def proposed_columns(self) -> dict[str, str]:
        return {} if self.options.columns else self.fields.proposal(*self.read_header()[1:])


def digest_of(headings: Sequence[str]) -> str:
    """Not the headings themselves, since those of a file without a header name a player."""
    return hashlib.blake2b(
        ",".join(map(column_letters, headings)).rstrip(",").encode(), digest_size=12
    ).hexdigest()


class Checksums:
    """Of a file's cells as they are written, in whatever order, so that no mapping disguises the file."""

    def __init__(self, columns: Columns) -> None:
        self._columns, self.sums = columns, Counter[str]()

    def add(self, row: Sequence[object]) -> None:
        def of_cell(place: int, start: int = 0) -> int:
            return zlib.crc32(str(row[place]).encode(), start) if place < len(row) else 0

        whole = _checksum(row)
        self.sums["rows"] += whole
        self.sums["left_out"] += sum(map(of_cell, self._columns.left_out))
        for field in ("user_id", "points"):  # tied to the row, since Home and Away hold the same teams
            self.sums[field] += of_cell(self._columns.places[field], whole)


def checksum_of_rows(board: BoardRules, file: IO[bytes], filename: str) -> int:
    with closing(Source(board, file, filename, Options()).table.rows()) as rows:
        _, header = next(rows)
        return sum(_checksum(row) for _, row in rows if row != header)


def _checksum(row: Sequence[object]) -> int:
    cells = "\0".join(sorted(filter(None, map(str, row))))
    return int.from_bytes(hashlib.blake2b(cells.encode(), digest_size=4).digest())
