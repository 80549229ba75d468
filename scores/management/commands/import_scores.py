from argparse import ArgumentTypeError
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args

from django.core.management.base import CommandError, CommandParser

from scores.imports.dates import DateOrder
from scores.imports.numbers import DecimalMark
from scores.imports.options import Options, Repeats
from scores.imports.store import check_file, import_file
from scores.management.base import ACTOR, ServiceCommand
from scores.queries.boards import catalog
from scores.rules.text.lists import listed


def field_and_heading(text: str) -> tuple[str, str]:
    field, equals, heading = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"must be FIELD=HEADING, such as user_id=Player, not {text!r}")
    return field, heading


class Command(ServiceCommand):
    help = "Imports events from a CSV or xlsx file. One bad row stops it all, and no row counts twice."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("file", type=Path, help="its columns are an event's fields")
        parser.add_argument("--sheet", help="a workbook's, by its name or as #2")
        parser.add_argument("--window", help="where rows without occurred_at count, such as 2026-05")
        parser.add_argument("--segment", help="such as eu or country:FR, for rows that name none of its kind")
        parser.add_argument(
            "--column",
            type=field_and_heading,
            action="append",
            default=[],
            metavar="FIELD=HEADING",
            help="which heading or letter holds a field, such as user_id=Player or points=C; repeatable",
        )
        parser.add_argument(
            "--totals", action="store_true", help="each row is a player's score as it should be in --window"
        )
        parser.add_argument(
            "--repeats",
            choices=get_args(Repeats),
            help="for rows without a time or an id that equal rows of an earlier, different file",
        )
        parser.add_argument(
            "--dates",
            dest="date_order",
            choices=get_args(DateOrder),
            help="how to read 03/04/2026, or a number: seconds since 1970, or a spreadsheet's days",
        )
        parser.add_argument(
            "--decimal-mark", choices=get_args(DecimalMark), help="how to read 1,200 or 1.200"
        )
        parser.add_argument(
            "--keep-sum-row",
            action="store_true",
            help="a row that equals the sum of the others is a player's",
        )
        parser.add_argument("--keep-similar-ids", action="store_true", help="ids that only look alike differ")
        parser.add_argument("--again", action="store_true", help="read an imported file for other results")
        parser.add_argument("--dry-run", action="store_true", help="check the file, and store nothing")

    def handle(
        self, slug: str, file: Path, column: list[tuple[str, str]], dry_run: bool, **given: Any
    ) -> None:
        given["columns"] = dict(column)
        if len(given["columns"]) < len(column):
            raise CommandError("--column names the same field twice.")
        options = Options(**{option.name: given[option.name] for option in fields(Options)})
        board = catalog.board(slug)
        if not file.is_file():
            raise CommandError(f"{file} is not a file." if file.exists() else f"{file} does not exist.")
        try:
            source = file.open("rb")
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from error
        with source, self.progress_bar("Checking" if dry_run else f"Importing into {slug}") as progress:
            if dry_run:
                report = check_file(board, source, file.name, options, progress)
            else:
                report = import_file(board, source, file.name, ACTOR, options, progress)

        self.stdout.write(f"Rows: {report.rows:,}. New: {report.new:,}. Duplicates: {report.duplicates:,}.")
        if report.windows:
            self.stdout.write(f"Windows: {listed(report.windows)}.")
        for note in report.notes:
            self.stdout.write(note)
        if report.number:
            self.stdout.write(f"This is import {report.number}.")
        if dry_run:
            self.stdout.write("Dry run: nothing was stored.")
