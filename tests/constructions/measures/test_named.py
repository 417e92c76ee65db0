from fractions import Fraction

import pytest

from constructions import Distribution, InputError
from constructions.measures.named import diracs, single, spike


def test_diracs_give_every_non_empty_event_full_mass():
    family = diracs("abc")
    assert len(family) == 3
    assert all(family.envelope(A) == bool(A) for A in family.space.events())


def test_single_has_its_distribution_as_envelope():
    p = Distribution({"a": "1/3", "b": "2/3"})
    assert all(single(p).envelope(A) == p(A) for A in p.space.events())


def test_spike_moves_its_mass_over_all_points_but_the_common_one():
    fifth = Fraction(1, 5)
    assert [member.masses for member in spike(3, fifth)] == [
        (1 - fifth, fifth, 0),
        (1 - fifth, 0, fifth),
    ]


@pytest.mark.parametrize(("points", "epsilon"), [(1, "1/2"), (3, 0), (3, 2)])
def test_spike_refuses_bad_parameters(points, epsilon):
    with pytest.raises(InputError):
        spike(points, epsilon)
