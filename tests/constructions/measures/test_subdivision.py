from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from constructions import Distribution, InputError, TooLargeError
from constructions.measures.distribution import uniform
from constructions.measures.divisible import DivisibleSpace
from constructions.measures.subdivision import (
    Piece,
    cut_from_cells,
    gather_atoms,
    heaviest_subset,
    medium_subset,
)
from tests.process_strategies import portions
from tests.strategies import laws_on, scales


def last_admissible(name, options, admissible=None):
    return next((x for x in reversed(options) if admissible is None or admissible(x)), None)


@settings(max_examples=200)
@given(portions(), scales, st.data())
def test_a_medium_subset_is_found_whenever_one_exists(A, epsilon, data):
    mu = data.draw(laws_on(A.space))
    diffuse = A.mass(mu) - mu(A.atoms)
    # With the atoms S, the masses within reach fill the interval [μ(S), μ(S) + diffuse].
    reach = max(min(mu(S) + diffuse, epsilon) for S in A.atoms.subsets() if mu(S) <= epsilon)
    for B in (medium_subset(mu, A, epsilon), medium_subset(mu, A, epsilon, pick=last_admissible)):
        assert B.is_subset
        assert B.portion <= A
        assert B.portion.mass(mu) == B.mass
        assert epsilon / 2 < B.mass <= epsilon if reach > epsilon / 2 else B.mass == reach


@given(portions(), scales, st.data())
def test_a_cut_has_the_wanted_mass_or_all_there_is(A, wanted, data):
    mu = data.draw(laws_on(A.space))
    piece = cut_from_cells(mu, A, wanted)
    assert piece.is_subset
    assert piece.portion.mass(mu) == min(wanted, A.mass(mu) - mu(A.atoms))


def test_a_piece_that_overdraws_is_no_subset():
    X, mu = DivisibleSpace(2, cells=[1]), uniform(2)
    A = X.portion([0, "1/2"])
    assert not Piece(A, mu, X.space.event(), (Fraction(1, 3),)).is_subset
    assert not Piece(A, mu, X.space.event(), (Fraction(-1, 9),)).is_subset
    assert not Piece(A, mu, X.atoms, (Fraction(0),)).is_subset


def test_gathering_stops_at_the_first_excess_in_the_picked_order():
    mu = Distribution(["1/4", "1/4", "1/2"])
    assert gather_atoms(mu, mu.space, "1/4") == {0, 1}
    assert gather_atoms(mu, mu.space, "1/4", last_admissible) == {2}
    assert gather_atoms(mu, [0], "1/4") == {0}


@settings(max_examples=200)
@given(portions(), scales | st.just(Fraction(0)), st.data())
def test_the_heaviest_subset_matches_the_best_vertex(A, budget, data):
    mu, base = data.draw(laws_on(A.space)), data.draw(laws_on(A.space))
    # A linear programme with one constraint has an optimum that cuts at most one cell.
    values = []
    for whole in A.space.events():
        gain, cost = (sum(p[x] * A[x] for x in whole) for p in (mu, base))
        if cost <= budget:
            cut = (x for x in A.ambient.cells - whole if base[x])
            extras = [mu[x] * min(A[x], (budget - cost) / base[x]) for x in cut]
            values.append(gain + max(extras, default=0))
    B = heaviest_subset(mu, base, A, budget)
    assert A.ambient.portion(B.fractions) == B
    assert B <= A
    assert B.mass(base) <= budget
    assert B.mass(mu) == max(values)


def test_bad_input_is_named():
    mu, A = uniform(13), DivisibleSpace(13, cells=[]).whole
    with pytest.raises(InputError, match="positive"):
        medium_subset(mu, A, 0)
    with pytest.raises(InputError, match="negative"):
        heaviest_subset(mu, mu, A, -1)
    with pytest.raises(TooLargeError, match="limit is 12"):
        heaviest_subset(mu, mu, A, 1)
