import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions.errors import InputError
from constructions.measures.named import diracs, spike
from constructions.smoothness.disjoint_sets import disjoint_sets
from tests.constructions.smoothness.classes_of_laws import listed_or_constrained
from tests.constructions.smoothness.picks import random_picks
from tests.strategies import scales


@given(listed_or_constrained(6), scales, random_picks, st.data())
def test_the_sets_partition_the_first_and_are_heavy(family, share, pick, data):
    order = data.draw(st.permutations(family.space.points))
    tails = (order[start:] for start in range(len(order)))
    chain = [tail for tail in tails if family.envelope(tail) > 0]
    epsilon = share * family.envelope(chain[-1]) / 2
    result = disjoint_sets(family, chain, epsilon, pick=pick)
    assert sorted(x for A in result.sets for x in A) == sorted(order)
    nested = [None, *map(set, chain), set()]
    for i, (A, mu) in enumerate(zip(result.sets, result.members, strict=True)):
        assert nested[result.cuts[i]] - nested[result.cuts[i + 1]] == A
        assert mu in family
        assert mu(nested[result.cuts[i]]) > 3 * epsilon / 2
        assert mu(A) >= epsilon


def test_diracs_give_one_set_for_each_point():
    result = disjoint_sets(diracs(5), [range(start, 5) for start in range(5)], "1/2")
    assert result.sets == tuple({x} for x in range(5))
    assert result._repr_html_().count("<tr>") == 6


def test_bad_chains_are_named():
    with pytest.raises(InputError, match="must decrease"):
        disjoint_sets(diracs(2), [[0], [1]], "1/2")
    with pytest.raises(InputError, match="below 2ε"):
        disjoint_sets(spike(3, "1/4"), [[0, 1, 2], [1]], "1/4")
    with pytest.raises(InputError, match="chose nothing"):
        disjoint_sets(diracs(2), [[0]], "1/2", pick=lambda *_: None)
