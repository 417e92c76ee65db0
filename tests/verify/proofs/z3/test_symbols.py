"""Random expressions, on symbols and on Python's own numbers."""

import math
import operator
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.verify.proofs.z3.attempts import attempt, verdict
from verify import claim, eq, integers, rationals, require

UNARY = [abs, operator.neg, math.floor, math.ceil, math.trunc, lambda x: x**2, lambda x: x**3]
BINARY = [
    *(operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod, min, max),
    *(operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne),
    lambda x, y: Fraction(1) * x / y,
]
numbers = st.fractions(-3, 3, max_denominator=4)
expressions = st.recursive(
    st.sampled_from("xyn") | st.integers(-2, 3) | numbers,
    lambda parts: (
        st.tuples(st.sampled_from(UNARY), parts) | st.tuples(st.sampled_from(BINARY), parts, parts)
    ),
    max_leaves=6,
)


def as_function(expression):
    if isinstance(expression, tuple):
        operation, parts = expression[0], [as_function(part) for part in expression[1:]]
        return lambda values: operation(*[part(values) for part in parts])
    return operator.itemgetter(expression) if isinstance(expression, str) else lambda _: expression


@pytest.mark.slow
@settings(max_examples=150, deadline=None)
@given(expressions, numbers, numbers, st.integers(-3, 3))
def test_at_a_given_point_z3_finds_the_value_that_python_does(expression, x0, y0, n0):
    function = as_function(expression)
    try:
        expected = function({"x": x0, "y": y0, "n": n0})
    except ZeroDivisionError:
        assume(False)

    @claim(x=rationals(x0, x0), y=rationals(y0, y0), n=integers(-3, 3))
    def value(x, y, n, offset=0):
        require("n is given", n == n0)
        return eq(function({"x": x, "y": y, "n": n}), expected + offset)

    found = attempt(value)
    assert verdict(found) == "proved" or "power above" in found.reason, found
    assert verdict(attempt(value.variant(offset=1))) != "proved"
