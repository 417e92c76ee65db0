from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions import Family, InputError, SpaceMismatchError, TooLargeError, dirac, uniform
from constructions.measures.event_tables import envelope_table, subset_sums
from tests.strategies import small_families


@given(
    st.sampled_from([6, 2**14, 2**30, 2**62, 10**50]).flatmap(
        lambda top: small_families(max_weight=top)
    )
)
def test_the_envelope_is_the_largest_mass_at_every_integer_width(family):
    table = envelope_table(family)
    for event in family.space.events():
        largest = max(sum(member[x] for x in event) for member in family)
        assert family.envelope(iter(event)) == table[event] == largest
        assert family.maximizer(event)(event) == largest
    rows, denominator = family.scaled()
    assert Family([[F(w, denominator) for w in row] for row in rows]) == family


@pytest.mark.parametrize("bits", [15, 31, 63])
def test_subset_sums_do_not_overflow_at_the_edge_of_a_type(bits):
    for top in (2**bits - 2, 2**bits - 1):
        assert list(subset_sums([top, 1])) == [0, top, 1, top + 1]
        assert list(subset_sums([-top, -2])) == [0, -top, -2, -top - 2]


def test_large_tables_are_refused():
    with pytest.raises(TooLargeError, match="24"):
        envelope_table(Family([uniform(25)]))


def test_a_table_refuses_events_of_another_space():
    with pytest.raises(SpaceMismatchError):
        envelope_table(Family([uniform(2)]))[uniform("ab").support]


def test_names_and_membership():
    family = Family({"fair": ["1/2", "1/2"], "sure": [1, 0]})
    assert family.names == ("fair", "sure")
    assert uniform(2) in family
    assert dirac(1, 2) not in family
    assert "fair" in family._repr_html_()


def test_bad_families():
    with pytest.raises(InputError, match="at least one"):
        Family([])
    with pytest.raises(InputError, match="member 2"):
        Family([[1, 0], [1, 1]])
    with pytest.raises(SpaceMismatchError):
        Family([uniform(2), uniform(3)])
