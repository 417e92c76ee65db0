from fractions import Fraction

import pytest

from constructions import Distribution, FloatError, InputError, SpaceMismatchError
from constructions.measures.divisible import DivisibleSpace

X = DivisibleSpace("abc", cells="bc")
MU = Distribution({"a": "1/2", "b": "1/3", "c": "1/6"})


def test_an_event_takes_its_fraction_of_each_cell():
    A = X.portion({"a": 1, "c": "1/2"})
    assert A.masses(MU) == (Fraction(1, 2), 0, Fraction(1, 12))
    assert A.mass(MU) == Fraction(7, 12)
    assert A.atoms == {"a"}
    assert str(A) == "{atom 'a', 1/2 of cell 'c'}"
    assert "<td>1/2</td>" in A._repr_html_()


def test_inclusion_compares_every_fraction():
    A = X.portion([0, "1/2", 1])
    assert X.event() <= A <= X.event("bc") <= X.whole
    assert not X.event("b") <= A
    with pytest.raises(SpaceMismatchError):
        assert DivisibleSpace("abc").whole <= A


def test_a_measure_is_non_atomic_if_it_lives_on_cells():
    assert not X.is_non_atomic(MU)
    assert X.is_non_atomic(Distribution({"a": 0, "b": 1, "c": 0}))
    assert DivisibleSpace("abc").is_non_atomic(MU)


@pytest.mark.parametrize(
    ("fractions", "error", "message"),
    [
        (["1/2", 0, 0], InputError, "is an atom"),
        ([0, 2, 0], InputError, r"\[0, 1\]"),
        ([0, 1], InputError, "2 fractions for 3 points"),
        ({"d": 1}, SpaceMismatchError, "not a point"),
        ([0, 0.5, 0], FloatError, "float"),
    ],
)
def test_a_bad_event_is_named(fractions, error, message):
    with pytest.raises(error, match=message):
        X.portion(fractions)
