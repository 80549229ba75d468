"""From a cell as people write it to the value that the API would take. Each raises ValueError."""

import json
import re
import unicodedata
from decimal import Decimal

from scores.rules.text.spreadsheet_formulas import unguard

SPREADSHEET_DIGITS = 15

_SCIENTIFIC = re.compile(r"-?\d([.,]\d+)?E\+\d\d")
_TRUTHS = dict.fromkeys(("true", "t", "yes", "y", "1"), True) | dict.fromkeys(
    ("false", "f", "no", "n", "0"), False
)


def text(cell: object) -> str:
    if isinstance(cell, str):
        return unguard(cell)
    if isinstance(cell, bool) or not isinstance(cell, int | float):
        raise ValueError(f"the spreadsheet has turned this into {cell}; format the column as text")
    if abs(cell) >= 10**SPREADSHEET_DIGITS:
        raise ValueError(f"a spreadsheet keeps {SPREADSHEET_DIGITS} digits of {cell}; format it as text")
    return str(cell).removesuffix(".0")


def identifier(cell: object) -> str:
    if isinstance(cell, str) and _SCIENTIFIC.fullmatch(cell):
        raise rounded(cell)
    return text(cell)


def look(text: str) -> str:
    """The same for two texts that nobody can tell apart on a screen."""
    if not text.isascii():
        visible = (each for each in text if unicodedata.category(each) != "Cf")
        text = unicodedata.normalize("NFC", "".join(visible))
    return " ".join(text.split())


def truth(cell: object) -> bool:
    try:
        return _TRUTHS[str(cell).lower()]
    except KeyError:
        raise ValueError(f"must be true or false, not {str(cell)[:100]!r}") from None


def json_object(cell: object) -> object:
    try:
        return json.loads(str(cell), parse_float=Decimal, parse_constant=int)  # int() refuses NaN
    except (ValueError, ArithmeticError, RecursionError):
        raise ValueError('must be a JSON object, such as {"map": "dunes"}') from None


def rounded(cell: str) -> ValueError:
    return ValueError(f"{cell!r} is a number that a spreadsheet has rounded; format the column as text")
