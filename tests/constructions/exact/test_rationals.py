import math
import sys
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions import FloatError, InputError, log
from constructions.exact.rationals import (
    approximate,
    format_rational,
    number,
    parse_rational,
    rational,
    scale_to_integers,
    unit_scale,
)

TINY = F(1, 3**21_000)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (" -2 / 6 ", F(-1, 3)),
        (".5", F(1, 2)),
        ("1e-3", F(1, 1000)),
        (Decimal("0.1"), F(1, 10)),
        (True, 1),
    ],
)
def test_reading(value, expected):
    assert rational(value) == expected


@pytest.mark.parametrize(
    "value",
    [
        "",
        "1/0",
        "1/-2",
        "nan",
        "inf",
        "1e99999999999",
        "1/2/3",
        "٣",
        None,
        1j,
        Decimal("NaN"),
        pytest.param("9" * 200_001, id="long"),
    ],
)
def test_bad_input(value):
    with pytest.raises(InputError):
        rational(value)


@pytest.mark.parametrize(
    ("value", "advice"),
    [
        (1 / 3, r"Fraction\(1, 3\)"),
        (np.float32(2), "write 2"),
        (math.log(2), "log"),
        (math.inf, "INFINITY"),
    ],
)
def test_a_float_is_refused_with_its_spelling(value, advice):
    with pytest.raises(FloatError, match=advice):
        rational(value)


def test_numpy_integers_stop_overflowing():
    assert rational(F(np.int64(2**40), 3)) * rational(np.int64(2**40)) == F(2**80, 3)


@given(st.fractions(), st.booleans())
def test_text_round_trips_at_any_size(value, is_long):
    value += is_long * TINY
    assert parse_rational(format_rational(value)) == value


@given(st.lists(st.fractions()))
def test_scaling_uses_the_least_denominator(values):
    integers, common = scale_to_integers(values)
    assert [F(integer, common) for integer in integers] == values
    assert math.gcd(common, *integers) == 1


def test_scales():
    assert unit_scale("1", "ε") == 1
    assert number(log(2)) == unit_scale(log(2), "ε")
    for bad in (0, "3/2", -1, 1 + TINY):
        with pytest.raises(InputError, match="ε must lie in"):
            unit_scale(bad, "ε")


def test_approximation_never_overflows():
    assert list(map(approximate, (TINY, 1 + TINY, 1 / TINY, -1 / TINY))) == [
        0,
        1,
        math.inf,
        -math.inf,
    ]


@pytest.mark.parametrize("digits", [600, 602, 603, 641, 5000])
def test_formatting_ignores_the_strictest_cap_on_digits(digits):
    cap = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(640)
    try:
        assert format_rational(F(1 - 10**digits, 2)) == f"-{'9' * digits}/2"
    finally:
        sys.set_int_max_str_digits(cap)
