import pickle
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions import (
    Distribution,
    FloatError,
    InputError,
    Space,
    SpaceMismatchError,
    dirac,
    exp,
    mixture,
    sqrt,
    uniform,
)
from constructions.exact.strict import strict_arithmetic
from tests.strategies import events_on, laws_on

SPACE = Space("abcd")
TINY = F(1, 10**10_000)
weights = st.lists(st.integers(0, 10**40), min_size=4, max_size=4).filter(any)


@given(weights, events_on(SPACE))
def test_masses_of_points_and_events(row, event):
    masses = {x: F(w, sum(row)) for x, w in zip(SPACE, row, strict=True)}
    p = Distribution(masses)
    assert p == Distribution.normalized(row, SPACE) == Distribution.from_integers(row, SPACE)
    assert hash(p) == hash(Distribution.from_integers([3 * w for w in row], SPACE))
    assert dict(p.items()) == masses
    assert p(event) == p([*event, *event]) == sum(masses[x] for x in event)
    assert p.support == {x for x in SPACE if masses[x]}
    assert pickle.loads(pickle.dumps(p)) == p


def test_huge_denominators():
    p = Distribution([TINY, 1 - TINY])
    assert p[0] == TINY
    assert p != dirac(1, 2)
    assert len(str(p)) > 30_000
    with pytest.raises(InputError, match="sum to"):
        Distribution([TINY, 1])


def test_ways_to_write_masses():
    p = Distribution(["1/10", "9/10"])
    assert p == Distribution([0.1, 0.9]) == Distribution(np.array([0.1, 0.9])) == Distribution(p)
    assert Distribution({"b": 1}, "ab") == dirac("b", "ab")
    with strict_arithmetic(), pytest.raises(FloatError):
        Distribution([0.5, 0.5])


@pytest.mark.parametrize("masses", [[], [2, -1], ["1/2"], ["x", 1], [float("nan")], "1", 3, [None]])
def test_bad_masses(masses):
    with pytest.raises(InputError):
        Distribution(masses)


def test_points_and_events_are_not_confused():
    p = uniform(2)
    with pytest.raises(InputError, match=r"p\[x\]"):
        p(0)
    with pytest.raises(InputError, match=r"p\(A\)"):
        p[[0]]
    with pytest.raises(SpaceMismatchError):
        p(Space(3).whole)


def test_real_masses():
    p = Distribution.normalized([1, exp(1), exp(2)])
    assert not p.is_rational
    assert p(p.space) == 1
    assert p[2] == exp(1) * p[1]
    assert Distribution(p.masses) == p
    assert mixture([p, uniform(3)])[0] == p[0] / 2 + F(1, 6)
    disguised = Distribution.normalized([sqrt(2), sqrt(8)])
    assert len({disguised, Distribution(["1/3", "2/3"])}) == 1


@given(st.lists(laws_on(SPACE, 10**30), min_size=3, max_size=3), laws_on(Space(3)))
def test_mixture(parts, law):
    expected = [sum(w * part[x] for w, part in zip(law, parts, strict=True)) for x in SPACE]
    assert list(mixture(parts, law)) == expected


def test_labels_stay_text_in_html():
    assert "&lt;b&gt;" in uniform(["<b>"])._repr_html_()
