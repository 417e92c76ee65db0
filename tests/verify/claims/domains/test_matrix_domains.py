"""The domains of vectors, matrices, monotone sequences and factorized joint laws."""

from itertools import islice, pairwise

import pytest
from hypothesis import given, settings

import constructions
import verify
from constructions import InputError, are_independent, is_psd, norm, rank
from verify import (
    Scope,
    check,
    claim,
    joint_distributions,
    le,
    matrices,
    monotone_sequences,
    psd_matrices,
    rationals,
    symmetric_matrices,
    unit_vectors,
    vectors,
)
from verify.claims.domains.scope import numbered_space
from verify.claims.domains.source import SeededSource

MEMBERS = [
    (unit_vectors(), lambda x: x @ x == 1),
    (vectors(max_norm=2), lambda x: norm(x) <= 2),
    (vectors(3, entries=rationals(1, 2)), lambda x: len(x) == 3 and min(x) >= 1),
    (matrices(2, "dimension"), lambda A: len(A) == 2),
    (symmetric_matrices(), lambda A: A == A.T),
    (psd_matrices(), is_psd),
    (psd_matrices(definite=True), lambda A: is_psd(A, definite=True)),
    (
        monotone_sequences(rationals(0, 1), decreasing=True),
        lambda terms: all(a >= b for a, b in pairwise(terms)),
    ),
    (
        joint_distributions(2, "Y", 2, independent=(0, 2), given=1),
        lambda law: are_independent(law, 0, 2, given=1),
    ),
    (
        joint_distributions(2, 2, 2, 2, parents={2: 1, 3: 2}),
        lambda law: (
            are_independent(law, 0, (2, 3), given=1) and are_independent(law, (0, 1), 3, given=2)
        ),
    ),
]


def draws(domain, count=40):
    source = SeededSource("seed")
    for _ in range(count):
        source.begin()
        yield domain.draw(source), source


@pytest.mark.parametrize(("domain", "is_member"), MEMBERS)
def test_every_value_meets_the_definition(domain, is_member):
    for value, source in draws(domain):
        assert is_member(value)
        assert is_member(domain.nearby(value, source))
        assert domain.from_json(domain.to_json(value), source) == value
    spaces = {name: numbered_space(2, name) for name in ("dimension", "Y")}
    listed = list(islice(domain.enumerate(Scope(spaces, 2, 2)), 200))
    assert all(map(is_member, listed))
    assert len(set(listed)) == len(listed) > 1


def test_conditionally_independent_coordinates_may_depend_on_each_other():
    assert not all(are_independent(law, 0, 2) for law, _ in draws(MEMBERS[-2][0]))


def test_many_spaces_give_few_cells():
    assert max(len(law) for law, _ in draws(joint_distributions(*"ABCDEFGH"), 5)) <= 512


def test_semidefinite_matrices_have_every_rank():
    assert {rank(A) for A, _ in draws(psd_matrices(3), 300)} == {0, 1, 2, 3}


def test_a_stored_value_outside_the_domain_is_refused():
    with pytest.raises(InputError, match="not positive semidefinite"):
        psd_matrices().from_json([["1", "2"], ["2", "1"]], Scope({}))


@settings(max_examples=10, deadline=None)
@given(psd_matrices().strategy())
def test_a_domain_is_a_hypothesis_strategy(A):
    assert is_psd(A)


def test_the_least_dimension_of_a_fault_is_found():
    @claim(x=vectors())
    def one_norm(x):
        return le(norm(x, 1), 2 * norm(x))

    assert len(check(one_norm, solver=False).witness.inputs["x"]) == 5


def test_the_two_packages_share_no_name():
    assert not set(constructions.__all__) & set(verify.__all__)
