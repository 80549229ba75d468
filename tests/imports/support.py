import io
from contextlib import closing

from openpyxl import Workbook

from scores.imports.options import Options
from scores.imports.reader import EventReader
from scores.imports.sources import Source
from scores.imports.staging import Staging
from scores.rules.boards.board_rules import BoardRules


def read(content, filename="scores.csv", board=None, **options):
    """The events of a file, and the notes on it."""
    rules = BoardRules.parse(
        {"id": 1, "uid": "uid", "slug": "paris", "timezone": "Europe/Paris"} | (board or {})
    )
    options = Options(window="2024-05", **options)
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    source = Source(rules, file, filename, options)
    with closing(Staging()) as staging, closing(source.table.rows()) as rows:
        reader = EventReader(source, rows, 0, staging.count_copy)
        return [entry for _, entry in reader], reader.notes


def workbook(*sheets, formats=()):
    book, saved = Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for place, number_format in formats:
        sheet[place].number_format = number_format
    book.save(saved)
    return saved.getvalue()
