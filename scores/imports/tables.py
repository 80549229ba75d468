"""Finds the table in a CSV or xlsx file, and reads it a row at a time."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime, time, timedelta
from itertools import islice
from typing import IO, Any

from scores.imports.headings import likeness_to_header
from scores.rules.api.refusals import Code, Refusal, invalid
from scores.rules.progress import Progress, no_progress

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50

_LITERALS = re.compile(r'"[^"]*"|\[[^]]*]|\\.')
"""The text, locales and colours in a cell's format."""

Row = tuple[int, list[Any]]
"""A line's number and its cells. Text is trimmed, and an empty cell is ""."""


class FailedFormula(str):
    """Such as #N/A."""


class HoursAndMinutes(str):
    """A time cell that shows no seconds. A spreadsheet makes one of 1:23, whatever its author meant."""


def bad_line(line: int, cause: str, column: str | None = None, code: Code = Code.INVALID) -> Refusal:
    return Refusal(code, cause, f"line {line}, column {column}" if column else f"line {line}")


class Table:
    """If no line `is_header`, the likeliest is taken for it, so that its headings can be offered."""

    def __init__(
        self,
        file: IO[bytes],
        filename: str,
        is_header: Callable[[Sequence[object]], bool],
        sheet: str | None = None,
    ) -> None:
        if filename.lower().endswith((".xls", ".ods", ".numbers")):
            raise invalid("file", "is in a format that cannot be read; save it as xlsx or CSV UTF-8")
        self._file, self._is_header, self._sheet = file, is_header, sheet
        self._is_workbook = filename.lower().endswith((".xlsx", ".xlsm"))
        self.separator: str | None = None
        """Known once the header is read. A workbook has none."""
        self.sheets: list[str] = []
        """A workbook's, known once it is opened."""
        if sheet and not self._is_workbook:
            raise invalid("file", "is not an xlsx workbook, so --sheet does not apply")

    def rows(self, progress: Progress = no_progress) -> Generator[Row]:
        """The header, then each row that is not empty. One reading may be made in the middle of another."""
        file = self._file
        interrupted_at, size = file.tell(), file.seek(0, io.SEEK_END)
        file.seek(0)
        try:
            with closing(self._xlsx_rows() if self._is_workbook else self._csv_rows()) as rows:
                for line, cells in rows:
                    if line % 1_000 == 0:
                        progress(file.tell() / size)
                    if any(cell != "" for cell in cells):
                        yield line, cells
        finally:
            file.seek(interrupted_at)

    def other_cells(self) -> Iterator[Any]:
        """Those of a workbook that has several sheets, of which `rows` reads only one."""
        if len(self.sheets) > 1:
            with self._workbook() as sheets:
                yield from (cell for sheet in sheets for _, row in _sheet_rows(sheet) for cell in row)

    def _csv_rows(self) -> Generator[Row]:
        text = io.TextIOWrapper(self._file, encoding="utf-8-sig", newline="")
        line = 1
        try:
            self.separator, (header_line, header) = self._csv_header(text)
            yield header_line, header
            line = header_line + 1
            text.seek(0)
            below = islice(text, header_line, None)
            reader = csv.reader(below, delimiter=self.separator, skipinitialspace=True, strict=True)
            for cells in reader:
                yield line, [cell.strip() for cell in cells]
                line = header_line + reader.line_num + 1
        except UnicodeDecodeError as error:
            line += error.object.count(b"\n", 0, error.start)
            raise bad_line(line, "is not UTF-8 text; save the file as CSV UTF-8 or xlsx") from None
        except csv.Error as error:
            raise bad_line(line, f"is not valid CSV ({error}); is a quotation mark unpaired?") from None
        finally:
            text.detach()  # or it would close the caller's file

    def _csv_header(self, text: IO[str]) -> tuple[str, Row]:
        """The separator is the one that makes a header of some line, so a title above it cannot mislead."""
        candidates = []
        for line, content in enumerate(islice(text, HEADER_WITHIN), 1):
            for separator in SEPARATORS:
                cells = next(csv.reader([content], delimiter=separator, skipinitialspace=True))
                candidates.append((separator, (line, [cell.strip() for cell in cells])))
                if self._is_header(cells):
                    return candidates[-1]
        return _likeliest(candidates)

    def _xlsx_rows(self) -> Generator[Row]:
        with self._workbook() as sheets:
            self.sheets = [sheet.title for sheet in sheets]
            sheet, (header_line, _) = self._xlsx_header(
                [sheets[self._sheet_place()]] if self._sheet else sheets
            )
            yield from islice(_sheet_rows(sheet), header_line - 1, None)

    @contextmanager
    def _workbook(self) -> Iterator[list[Any]]:
        from openpyxl import load_workbook  # slow to import, and every process loads this module

        try:
            with warnings.catch_warnings(action="ignore"):  # about styles and extensions that it drops
                workbook = load_workbook(self._file, read_only=True, data_only=True, keep_links=False)
            with closing(workbook):
                yield workbook.worksheets
        except Refusal:
            raise
        except Exception as error:  # openpyxl passes on whatever zip, zlib or XML raise
            raise invalid("file", f"is not a readable xlsx workbook ({error})") from None

    def _sheet_place(self) -> int:
        """By its name, or after a # by its number."""
        for place, title in enumerate(self.sheets):
            if str(self._sheet).casefold() in (title.casefold(), f"#{place + 1}"):
                return place
        raise invalid("file", f"has no sheet {self._sheet!r}, only {', '.join(map(repr, self.sheets))}")

    def _xlsx_header(self, sheets: Iterable[Any]) -> tuple[Any, Row]:
        candidates = [(sheet, row) for sheet in sheets for row in islice(_sheet_rows(sheet), HEADER_WITHIN)]
        headers = [each for each in candidates if self._is_header(each[1][1])]
        plain = headers or [each for each in candidates if likeness_to_header(each[1][1])[0] > 1]
        if len(titles := dict.fromkeys(repr(sheet.title) for sheet, _ in plain)) > 1:
            raise invalid(
                "file", f"has scores on several sheets ({', '.join(titles)}); choose one with --sheet"
            )
        return headers[0] if headers else _likeliest(candidates)


def _likeliest(candidates: Sequence[tuple[Any, Row]]) -> tuple[Any, Row]:
    likeness = [likeness_to_header(cells) for _, (_, cells) in candidates]
    if not any(best := max(likeness, default=(0, 0))):
        raise invalid("file", f"has no header with user_id and points in its first {HEADER_WITHIN} lines")
    return candidates[likeness.index(best)]


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state too few rows, and the rest would go unread
    return enumerate(([_shown(cell) for cell in cells] for cells in sheet.iter_rows()), 1)


def _shows_hours(number_format: str) -> bool:
    return "h" in _LITERALS.sub("", number_format).lower()


def _shown(cell: Any) -> Any:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return FailedFormula(value) if cell.data_type == "e" else value.strip()
    if type(value) is int and re.fullmatch("00+", cell.number_format) and 0 <= value < 10**15:
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, time | timedelta) and "s" not in cell.number_format.lower():
        return HoursAndMinutes(str(value).removesuffix(":00"))
    if isinstance(value, datetime) and value.time() == time() and not _shows_hours(cell.number_format):
        return value.date()  # a board's day need not start at midnight
    return value
