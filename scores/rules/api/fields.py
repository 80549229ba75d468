"""The kinds of value that callers send. Each definition serves validation and the OpenAPI schema."""

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, GetPydanticSchema, PlainSerializer, ValidationError
from pydantic_core import core_schema

from scores.rules import limits
from scores.rules.api.refusals import invalid
from scores.rules.scoring.numbers import Number, exact_json, trimmed
from scores.rules.windows.times import Micros, parse_time, to_text

_CONTROL_OR_SURROGATE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_NUL_OR_SURROGATE = re.compile("[\x00\ud800-\udfff]")
# Fillers, blank symbols, and code points that Unicode reserves for invisible characters.
_BLANK = re.compile("[\u115f\u1160\u2065\u2800\u3164\uffa0\ufff0-\ufff8\U0001d159\U000e0000-\U000e0fff]")
_WITHOUT_SHAPE = {"Zs", "Zl", "Zp", "Cc", "Cf", "Mn", "Me"}
_INTEGER = re.compile(r"[+-]?\d{1,40}(\.0+)?", re.ASCII)
_NUMBER = re.compile(r"[+-]?\d{1,40}(\.\d{1,100})?", re.ASCII)
SLUG_PATTERN = rf"[a-z0-9_-]{{1,{limits.SLUG_LENGTH}}}"
_SLUG = re.compile(SLUG_PATTERN)


def parse_text(value: object, longest: int, shortest: int = 0, multiline: bool = False) -> str:
    if not isinstance(value, str):
        raise ValueError("must be a string")
    if not shortest <= len(value) <= longest:
        raise ValueError(f"must have {shortest} to {longest:,} characters, not {len(value):,}")
    if found := (_NUL_OR_SURROGATE if multiline else _CONTROL_OR_SURROGATE).search(value):
        raise ValueError(f"must not contain U+{ord(found[0]):04X}, a control character or lone surrogate")
    return value


def is_visible(text: str) -> bool:
    """Whether it has more than spaces, formatting characters, and marks with nothing to sit on."""
    return any(unicodedata.category(char) not in _WITHOUT_SHAPE and not _BLANK.match(char) for char in text)


def parse_id(value: object, longest: int) -> str:
    text = parse_text(str(value) if type(value) is int else value, longest, 1)
    if text != text.strip():
        raise ValueError("must not start or end with white space")
    if text in (".", ".."):
        raise ValueError("must not be '.' or '..', which HTTP clients rewrite in a path")
    return text


def parse_integer(value: object, low: int, high: int) -> int:
    if isinstance(value, str) and _INTEGER.fullmatch(value):
        value = int(value.partition(".")[0])
    if isinstance(value, bool) or not isinstance(value, int | Decimal):
        raise ValueError("must be an integer")
    if not low <= value <= high:  # before int(), which would take minutes over 1e999999999
        raise ValueError(f"must lie between {low} and {high}")
    if value != int(value):
        raise ValueError("must be an integer")
    return int(value)


def parse_number(value: object) -> Number:
    """Without trailing zeros. The board says how many places it takes."""
    if isinstance(value, str) and _NUMBER.fullmatch(value):
        value = Decimal(value)
    if isinstance(value, bool) or not isinstance(value, int | Decimal):
        raise ValueError("must be a number")
    if not -limits.MAX_SCORE <= value <= limits.MAX_SCORE:
        raise ValueError(f"must lie between {-limits.MAX_SCORE} and {limits.MAX_SCORE}")
    return value if isinstance(value, int) else trimmed(value)


def parse_slug(value: object) -> str:
    if not isinstance(value, str) or not _SLUG.fullmatch(value):
        raise ValueError(f"must be 1 to {limits.SLUG_LENGTH} of the characters a-z, 0-9, _ and -")
    return value


def parse_avatar(value: object) -> str:
    url = parse_text(value, limits.AVATAR_LENGTH, 1)
    parts = urlsplit(url)
    if parts.scheme != "https" or not parts.hostname or re.search(r'[\s"<>]', url):
        raise ValueError("must be an https URL")
    return url


def parse_metadata(value: object) -> str:
    """As JSON text, so that numbers keep every digit."""
    if not isinstance(value, dict):
        raise ValueError("must be a JSON object")
    try:
        encoded = exact_json.encode(value)
    except UnicodeEncodeError:
        raise ValueError("must not contain a lone surrogate") from None
    if len(encoded) > limits.METADATA_BYTES:
        raise ValueError(f"must take at most {limits.METADATA_BYTES:,} bytes as JSON, not {len(encoded):,}")
    return encoded.decode()


def parsed_by(parse: Callable[[Any], Any], **json_schema: Any) -> GetPydanticSchema:
    return GetPydanticSchema(
        lambda *_: core_schema.no_info_plain_validator_function(parse), lambda *_: dict(json_schema)
    )


def integer(low: int, high: int) -> GetPydanticSchema:
    return parsed_by(lambda value: parse_integer(value, low, high), type="integer", minimum=low, maximum=high)


def matching(pattern: str, cause: str) -> GetPydanticSchema:
    def parse(value: object) -> str:
        if not isinstance(value, str) or not re.fullmatch(pattern, value):
            raise ValueError(cause)
        return value

    return parsed_by(parse, type="string", pattern=f"^{pattern}$")


def _identifier(longest: int) -> GetPydanticSchema:
    return parsed_by(lambda value: parse_id(value, longest), type="string", minLength=1, maxLength=longest)


def _text(longest: int, multiline: bool = False) -> GetPydanticSchema:
    return parsed_by(
        partial(parse_text, longest=longest, multiline=multiline), type="string", maxLength=longest
    )


UserId = Annotated[str, _identifier(limits.USER_ID_LENGTH)]
EventId = Annotated[str, _identifier(limits.EVENT_ID_LENGTH)]
Points = Annotated[
    Number,
    parsed_by(parse_number, type="number", minimum=-limits.MAX_SCORE, maximum=limits.MAX_SCORE),
    PlainSerializer(lambda number: number),
]
Time = Annotated[Micros, parsed_by(parse_time, type="string", format="date-time"), PlainSerializer(to_text)]
Slug = Annotated[str, parsed_by(parse_slug, type="string", pattern=f"^{SLUG_PATTERN}$")]
Name = Annotated[str, _text(limits.NAME_LENGTH)]
Proof = Annotated[str, _text(limits.PROOF_LENGTH, multiline=True)]
Reason = Annotated[str, _text(limits.REASON_LENGTH, multiline=True)]
Avatar = Annotated[str, parsed_by(parse_avatar, type="string", format="uri", maxLength=limits.AVATAR_LENGTH)]
Metadata = Annotated[str, parsed_by(parse_metadata, type="object", additionalProperties=True)]

_CAUSES = {
    "extra_forbidden": "is not a known field or parameter",
    "missing": "is required",
    "model_type": "must be a JSON object",
    "string_unicode": "must not contain a lone surrogate",
}


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    @classmethod
    def parse(cls, data: object, whole: str = "body") -> Self:
        try:
            return cls.__pydantic_validator__.validate_python(data)
        except ValidationError as failure:
            errors = failure.errors(include_url=False, include_input=False)
        # A misspelt field is also a missing one; the spelling is the cause.
        error = min(errors, key=lambda error: error["type"] != "extra_forbidden")
        field = ".".join(str(part)[:100] for part in error["loc"]) or whole
        cause = error["msg"].removeprefix("Value error, ").replace("Input should", "must")
        raise invalid(field, _CAUSES.get(error["type"], cause))
