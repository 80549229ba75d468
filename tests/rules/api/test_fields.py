from decimal import Decimal

import pytest

from scores.rules.api.fields import parse_avatar
from scores.rules.api.refusals import Refusal
from scores.rules.scoring.events import Submission
from scores.rules.windows.times import to_text

LARGEST = 2**53 - 1
BAD_IDS = [
    "",
    " a",
    "a ",
    "a\u00a0",
    "\u3000a",
    "a\nb",
    "a\x7f",
    "a\x85b",
    ".",
    "..",
    "\ud800",
    True,
    [],
    Decimal("5.0"),
]
REFUSED = {
    "user_id": [*BAD_IDS, None, "x" * 65, 10**64],
    "event_id": [*BAD_IDS, "x" * 129],
    "points": [
        LARGEST + 1,
        -LARGEST - 1,
        str(LARGEST + 1),
        1.5,
        "",
        " 5",
        "1_0",
        "٣",
        "NaN",
        True,
        [1],
    ],
    "occurred_at": [
        "2024-05-14T13:05:00",
        "2024-05-14",
        "2024-05-14T13:05Z",
        "2024-02-30T00:00:00Z",
        "2024-05-14T13:05:00+24:00",
        "2024-05-14T13:05:00Z\n",
        "1970-01-01T00:00:00+00:01",
        "0001-01-01T00:00:00+23:59",
        "9999-12-31T23:59:59-23:59",
        1715691900,
    ],
    "name": ["x" * 129, "a\nb", "\udfff", 5],
    "segment": ["", "EU", "e/u", "eu\n", "x" * 65, 5],
    "proof_ref": ["x" * 257, "\0", 5],
    "metadata": [[], "{}", {"a": "x" * 1_017}, {"a": "é" * 509}, {"a": ["\ud800"]}],
    "verified": [0, "false"],
}


def parsed(field, value):
    return getattr(Submission.parse({"user_id": "mary", "points": 1, field: value}), field)


@pytest.mark.parametrize("field", REFUSED)
def test_a_value_out_of_bounds_is_refused_by_name(field):
    for value in REFUSED[field]:
        with pytest.raises(Refusal, match=f"^{field}: ") as refusal:
            parsed(field, value)
        assert refusal.value.code == "invalid"


@pytest.mark.parametrize(
    ("field", "longest"), [("user_id", 64), ("event_id", 128), ("name", 128), ("proof_ref", 256)]
)
def test_lengths_count_characters(field, longest):
    assert parsed(field, "😀" * longest) == "😀" * longest


def test_metadata_may_take_one_kibibyte():
    assert len(parsed("metadata", {"a": "x" * 1_016})) == 1_024


def test_ids_are_kept_exactly():
    for text in ("kai\u0308", "a b", "...", "007", "a/b+c=", "👩‍👩‍👧"):
        assert parsed("user_id", text) == text


def test_an_integer_may_be_spelt_in_other_ways():
    for spelling in (Decimal("5.0"), "5", "5.0", Decimal("0.5e1")):
        assert repr(parsed("points", spelling)) == "5"
    for spelling in (-LARGEST, str(-LARGEST), Decimal(f"-{LARGEST}.0")):
        assert parsed("points", spelling) == -LARGEST


@pytest.mark.parametrize(
    ("sent", "returned"),
    [
        ("2024-05-14T15:05:00+02:00", "2024-05-14T13:05:00Z"),
        ("2024-05-14t13:05:00.5z", "2024-05-14T13:05:00.500000Z"),
        ("2024-05-31T23:59:59.999999999-00:00", "2024-05-31T23:59:59.999999Z"),
        ("1969-12-31T23:00:00-01:00", "1970-01-01T00:00:00Z"),
    ],
)
def test_times_are_kept_to_the_microsecond_in_utc(sent, returned):
    assert to_text(parsed("occurred_at", sent)) == returned


@pytest.mark.parametrize(
    "url", ["http://a.example/", "javascript:alert(1)", "https://", "//a.example/", 'https://a.example/"x']
)
def test_an_avatar_is_an_https_url(url):
    with pytest.raises(ValueError, match="https URL"):
        parse_avatar(url)
