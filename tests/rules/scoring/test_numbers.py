import struct
from decimal import Decimal
from random import Random

import pytest

from scores.rules.api.fields import parse_number
from scores.rules.api.refusals import Refusal
from scores.rules.scoring.numbers import to_units


def units(text, decimals):
    return to_units(parse_number(Decimal(text)), decimals, "points")


@pytest.mark.parametrize(
    ("noise", "too_far", "decimals", "meant"),
    [
        ("1.0000001", "1.0000001" + "0" * 50 + "1", 0, 1),
        ("1.00000000000000000001", "1.0000005", 6, 1_000_000),
        ("0e-999999999", "1e-999999999", 0, 0),
        ("-0.9999999", "-0.99999989", 2, -100),
        ("5000000.0009999", "5000000.0010001", 2, 500_000_000),
        ("0.30000000000000004", "5.551115123125783e-17", 1, 3),
    ],
)
def test_the_limits_of_noise(noise, too_far, decimals, meant):
    assert units(noise, decimals) == meant
    with pytest.raises(Refusal):
        units(too_far, decimals)


def test_a_time_survives_a_32_bit_float():
    random = Random(1)
    for milliseconds in random.sample(range(1, 1_000_000), 2_000):
        (widened,) = struct.unpack("f", struct.pack("f", milliseconds / 1000))
        if len(repr(widened).partition(".")[2]) > 6:
            assert units(repr(widened), 3) == milliseconds
