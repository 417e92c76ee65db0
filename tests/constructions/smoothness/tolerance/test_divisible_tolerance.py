from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions import Family, SpaceMismatchError
from constructions.measures.distribution import uniform
from constructions.measures.divisible import DivisibleSpace
from constructions.smoothness.tolerance.divisible import DivisibleTolerance
from tests.strategies import laws_on, scales, small_families


@given(small_families(4), scales, st.data())
def test_on_atoms_it_is_the_largest_envelope_within_the_budget(U, z, data):
    base = data.draw(laws_on(U.space))
    rho = DivisibleTolerance(U, base, DivisibleSpace(U.space, cells=[]))
    assert rho(z) == max(U.envelope(A) for A in U.space.events() if base(A) <= z)


@given(small_families(4), scales, st.data())
def test_on_cells_it_equals_its_dual(U, z, data):
    base = data.draw(laws_on(U.space))

    def dual(mu):
        prices = [0, *(mu[x] / base[x] for x in base.support)]
        return min(c * z + sum(max(0, mu[x] - c * base[x]) for x in U.space) for c in prices)

    rho = DivisibleTolerance(U, base, DivisibleSpace(U.space))
    member, event = rho.attained_by(z)
    assert rho(z) == event.mass(member) == max(map(dual, U))
    assert event.mass(base) <= z


def test_it_shows_its_values_and_refuses_a_second_space():
    U = Family([[1, 0]])
    assert DivisibleTolerance(U, uniform(2), DivisibleSpace(2))("1/8") == Fraction(1, 4)
    assert "1/4 of cell 0" in DivisibleTolerance(U, uniform(2), DivisibleSpace(2))._repr_html_()
    with pytest.raises(SpaceMismatchError):
        DivisibleTolerance(U, uniform(2), DivisibleSpace(3))
