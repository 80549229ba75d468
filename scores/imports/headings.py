"""How a column is named, and what its heading suggests that it holds."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import product
from string import ascii_uppercase

from scores.rules.boards.board_settings import column_letters

HEADING_LENGTH = 100
LETTERS = ["".join(each) for length in (1, 2) for each in product(ascii_uppercase, repeat=length)]

_PLAIN_WORDS = {
    "user_id": """userid playerid driverid uid player driver user username playername drivername nickname
        gamertag athlete competitor runner rider name id team club""",
    "points": """points score pts rating elo time laptime besttime bestlap lap total totalpoints totalscore
        highscore value result""",
    "occurred_at": "date timestamp datetime when playedat createdat",
    "team": "team teamid teamname clan guild club squad alliance constructor",
}
PLAIN = {field: words.split() for field, words in _PLAIN_WORDS.items()}
"""Headings that say what they hold, the likeliest first."""

# Parts of a heading that may stand for a field which changes what counts, and where.
_HINTS = {
    "team": r"team|clan|guild|club|squad|alliance|constructor",
    "occurred_at": r"date|time|when|day|month|occur|created|[ _]at$|^(at|ts)$",
    "event_id": r"event|^(uu|gu)?id$",
    "segment": r"segment|region|mode$",
    "verified": r"verif|confirm|valid",
}


def headings_of(cells: Iterable[object]) -> list[str]:
    return [str(cell)[:HEADING_LENGTH] for cell in cells]


def headed(name: str, headings: Sequence[str]) -> list[int]:
    """The columns with this very heading, or else with one that differs only in case and punctuation."""
    letters = column_letters(name)
    exact = [place for place, heading in enumerate(headings) if name and heading == name]
    return exact or [
        place for place, each in enumerate(headings) if letters and column_letters(each) == letters
    ]


def named(name: str, headings: Sequence[str]) -> list[int]:
    """The columns that a heading or a letter may mean. After a $, it is always a letter."""
    letter = name.removeprefix("$").upper()
    lettered = [LETTERS.index(letter)] if letter in LETTERS[: len(headings)] else []
    if lettered and name.startswith("$"):
        return lettered
    found = headed(name, headings)
    return sorted(found + [place for place in lettered if not (found and headings[place])])


def name_of(place: int, headings: Sequence[str]) -> str:
    """The plainest name that means this column alone."""
    letter = letter_of(place)
    return next(
        (each for each in (headings[place], letter) if named(each, headings) == [place]), f"${letter}"
    )


def letter_of(place: int) -> str:
    return LETTERS[place] if place < len(LETTERS) else str(place + 1)


def likeness_to_header(cells: Sequence[object]) -> tuple[int, int]:
    """How many fields have a plain heading in this line, and how many of its cells have words."""
    words = [column_letters(cell) for cell in cells if isinstance(cell, str) and any(map(str.isalpha, cell))]
    plain = sum(not set(words).isdisjoint(PLAIN[field]) for field in ("user_id", "points", "occurred_at"))
    return (plain, len(words)) if len(cells) > 1 and (plain or len(words) > 1) else (0, 0)


def misspelt(heading: str, spellings: Iterable[str]) -> str | None:
    return next(iter(get_close_matches(column_letters(heading), spellings, 1, 0.7)), None)


def hinted(heading: str) -> list[str]:
    return [field for field, words in _HINTS.items() if re.search(words, heading, re.IGNORECASE)]
