"""Search ignores case and accents. SQLite can do that only for ASCII, so other text is stored folded too."""

import re
import unicodedata
from collections import defaultdict
from functools import cache

from django.db.models import Q

LENGTH = 128
LONGEST_PATTERN = 50
"""In letters. MariaDB compiles no expression of over 64 kB."""
_ALPHABETS = [*range(0x41, 0x530), *range(0x1E00, 0x1F00)]  # Latin, Greek and Cyrillic
_ACCENTS = "[\u0300-\u036f]*"
_WITHOUT_STROKES = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe"}
)


def fold(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_WITHOUT_STROKES)
    return "".join([letter for letter in letters if not unicodedata.combining(letter)])


def search_text(user_id: str, name: str | None) -> str | None:
    """None for a player who is all ASCII, whom the name and id themselves find."""
    if user_id.isascii() and (name is None or name.isascii()):
        return None
    return " ".join(fold(text) for text in (name, user_id) if text and not text.isascii())[:LENGTH]


def containing(text: str, *columns: str, is_json: bool = False) -> Q:
    """For columns that have no folded copy. Collations differ, but expressions match alike everywhere."""
    lookups = {"icontains": text}
    if 0 < len(folded := fold(text)) <= LONGEST_PATTERN:
        lookups["iregex"] = "".join(_pattern(part, is_json) for part in re.findall("ss|ae|oe|.", folded))
    return Q(
        *((f"{column}__{name}", value) for column in columns for name, value in lookups.items()),
        _connector=Q.OR,
    )


def _pattern(folded: str, is_json: bool) -> str:
    """For one letter, or for two that may be written as one. JSON may have either as an escape."""
    letters = _letters_by_folding().get(folded, [folded])
    ways = [f"[{re.escape(''.join(letters))}]"]
    if is_json and (codes := [f"{ord(letter):04x}" for letter in letters if not letter.isascii()]):
        ways.append(rf"\\u(?:{'|'.join(codes)})")
    if len(folded) > 1:
        ways.append("".join(_pattern(letter, is_json) for letter in folded))
    return f"(?:{'|'.join(ways)}){_ACCENTS}"


@cache
def _letters_by_folding() -> dict[str, list[str]]:
    letters = defaultdict(list)
    for letter in filter(str.isalpha, map(chr, _ALPHABETS)):
        letters[fold(letter)].append(letter)
    return dict(letters)
