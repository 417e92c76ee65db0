import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions import (
    InputError,
    exists,
    for_all,
    if_else,
    implies,
    log,
    maximum,
    minimum,
    negation,
)
from constructions.exact.logic import Formula


class Text(Formula):
    def __init__(self, text):
        self.text = text

    @classmethod
    def conjunction(cls, parts):
        return cls(" and ".join(part.text for part in parts))

    @classmethod
    def disjunction(cls, parts):
        return cls(" or ".join(part.text for part in parts))

    def __invert__(self):
        return Text(f"not {self.text}")

    def choose(self, if_true, if_false):
        return f"{if_true} if {self.text} else {if_false}"

    def __bool__(self):
        raise AssertionError("a quantifier branched on a formula")


@given(st.lists(st.booleans()), st.booleans(), st.booleans())
def test_on_bools_they_are_the_builtins(values, a, b):
    assert for_all(values) is all(values)
    assert exists(np.array(values, dtype=bool)) is any(values)
    assert (implies(a, b), negation(a), if_else(a, 1, 2)) == (not a or b, not a, 1 if a else 2)


@given(st.lists(st.one_of(st.fractions(), st.integers(0, 9).map(log)), min_size=1))
def test_extremes(values):
    assert (maximum(iter(values)), minimum(iter(values))) == (max(values), min(values))


def test_formulas_are_joined_without_branching():
    a, b = Text("a"), Text("b")
    assert for_all([a, True, b]).text == "a and b"
    assert implies(a, b).text == "not a or b"
    assert (for_all([a, False]), exists([a, True])) == (False, True)
    assert if_else(a, 1, 2) == "1 if a else 2"


@pytest.mark.parametrize("condition", [1, None, [False], (k for k in [False]), np.array([True])])
def test_only_conditions_are_quantified(condition):
    with pytest.raises(InputError, match="must be a bool"):
        for_all([condition])


def test_no_values_have_no_maximum():
    with pytest.raises(InputError, match="no values"):
        maximum([])
