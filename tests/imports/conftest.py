import io

import pytest

from scores.actions.setup.boards import ensure_main_board
from scores.imports.options import Options
from scores.imports.store import import_file
from scores.queries.boards import catalog
from scores.rules.progress import no_progress
from tests.support.api import Api


@pytest.fixture
def api(make_key):
    """Without the board `main`, since most tests here make a board of their own."""
    return Api(make_key("admin"))


@pytest.fixture
def main(api):
    ensure_main_board()


@pytest.fixture
def load(api):
    """`load(content)` imports text or bytes, and returns the report."""

    def load(content, board="main", filename="scores.csv", progress=no_progress, **options):
        file = io.BytesIO(content.encode() if isinstance(content, str) else content)
        return import_file(catalog.board(board), file, filename, "tests", Options(**options), progress)

    return load
