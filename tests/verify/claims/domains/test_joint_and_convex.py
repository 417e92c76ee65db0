import json
import math
from fractions import Fraction
from itertools import islice, product

import pytest

from constructions import (
    InputError,
    Space,
    are_independent,
    expectation,
    marginal,
    markov_chain,
    mutual_information,
)
from verify import (
    Merge,
    Scope,
    channels,
    check,
    claim,
    convex_functions,
    distributions,
    functions,
    ge,
    joint_distributions,
    le,
    rationals,
)
from verify.claims.domains.source import SeededSource

DOMAINS = {
    "joint": joint_distributions(),
    "mixed factors": joint_distributions(None, 2, Space("ab"), None),
    "independent": joint_distributions("X", "Y", "Z", independent=(0, 2)),
    "all independent": joint_distributions("X", "X", 2, independent=(2, 0, 1)),
    "channel": channels(),
    "channel to itself": channels("X", "X"),
    "convex": convex_functions(),
    "generator": convex_functions(zero_at=1),
}


def draws(domain, count=40, interior=False):
    source = SeededSource("domains", points=(1, 3), interior=interior)
    for _ in range(count):
        source.begin()
        yield domain.draw(source), source


@pytest.mark.parametrize("domain", DOMAINS.values(), ids=DOMAINS)
def test_drawn_nearby_and_fitted_values_are_members_and_round_trip(domain):
    for value, source in draws(domain):
        fitted = (domain.fit(other, source) for other in islice(domain.simpler(value), 4))
        for member in (value, domain.nearby(value, source), *fitted):
            assert (
                domain.from_json(json.loads(json.dumps(domain.to_json(member))), source) == member
            )


@pytest.mark.parametrize("name", ["joint", "independent", "channel"])
def test_interior_draws_have_no_zero_mass(name):
    assert not any(
        DOMAINS[name].on_boundary(value) for value, _ in draws(DOMAINS[name], interior=True)
    )


def test_only_the_listed_coordinates_are_independent():
    laws = [law for law, _ in draws(DOMAINS["independent"])]
    assert all(are_independent(law, 0, 2) for law in laws)
    assert not all(are_independent(law, 0, 2, given=1) for law in laws)


def test_enumeration_is_complete_and_has_no_repeats():
    scope = Scope({None: Space(2), "X": Space(2, "X"), "Y": Space(3, "Y")}, denominator=2)
    for domain, count in (
        (joint_distributions(), math.comb(7, 2)),
        (joint_distributions(independent=(0, 1)), 6 + 3 + 2 * 3),
        (channels(), 6**2),
    ):
        listed = list(domain.enumerate(scope))
        assert len(set(listed)) == len(listed) == count


def test_listed_convex_functions_are_the_distinct_maxima_of_two_lines():
    grid = [Fraction(k, 4) for k in range(-12, 13)]
    lines = list(product((-1, 0, 1), repeat=2))
    expected = {tuple(max(a * t + b, c * t + d) for t in grid) for a, b in lines for c, d in lines}
    listed = [tuple(map(f, grid)) for f in convex_functions().enumerate(Scope({}))]
    assert sorted(listed) == sorted(expected)


@pytest.mark.parametrize("point", [1, Fraction(1, 2), -2])
def test_listed_convex_functions_with_a_zero_are_those_of_all_that_have_it(point):
    scope = Scope({}, denominator=2, length=2)
    expected = [f for f in convex_functions().enumerate(scope) if f(point) == 0]
    assert list(convex_functions(zero_at=point).enumerate(scope)) == expected != []


def test_merging_points_pushes_every_marginal_forward():
    merge = Merge(Space(3, "X"), Space(2, "X"), lost=0, kept=2)
    domain = joint_distributions(merge.old, "Y", merge.old)
    for law, _ in draws(domain, 10):
        merged = domain.merged(law, merge)
        assert all(marginal(merged, i) == merge.distribution(marginal(law, i)) for i in range(3))


@pytest.mark.parametrize(
    ("domain", "data"),
    [
        (joint_distributions(2, 2), ["1/2", "1/2"]),
        (joint_distributions(2, 2, independent=(0, 1)), ["1/2", 0, 0, "1/2"]),
        (channels(2, 2), [[1, 0]]),
        (channels(2, 2), [[1, 0], [1, 1]]),
        (convex_functions(), []),
        (convex_functions(), [[0.5, 0]]),
        (convex_functions(zero_at=1), [[1, 0]]),
    ],
)
def test_values_outside_the_domain_are_refused(domain, data):
    with pytest.raises(InputError):
        domain.from_json(data, Scope({}))


@pytest.mark.parametrize(
    "call",
    [
        lambda: joint_distributions(["X", "Y"]),
        lambda: joint_distributions(0, 2),
        lambda: joint_distributions(independent=(0, 0)),
        lambda: joint_distributions(independent=(0, 2)),
        lambda: joint_distributions(independent=True),
        lambda: convex_functions(max_lines=0),
    ],
)
def test_bad_arguments(call):
    with pytest.raises(InputError):
        call()


def test_the_search_tells_data_processing_from_its_reverse():
    @claim(p=distributions(), K=channels(), L=channels("Y", "Z"), max_points=3, instances=500)
    def processing(p, K, L, relation=le):
        joint = markov_chain(p, K, L)
        return relation(mutual_information(joint, 0, 2), mutual_information(joint, 0, 1))

    assert check(processing, solver=False).passed
    witness = check(processing.variant(relation=ge), solver=False).witness
    assert sorted(space.points for space in witness.spaces) == [1, 2, 2]


def test_the_search_tells_jensen_from_its_reverse():
    @claim(p=distributions(), x=functions(rationals(0, 1)), f=convex_functions(), instances=500)
    def jensen(p, x, f, relation=le):
        return relation(f(expectation(p, x)), expectation(p, lambda point: f(x(point))))

    assert check(jensen, solver=False).passed
    witness = check(jensen.variant(relation=ge), solver=False).witness
    assert (len(witness.inputs["p"]), len(witness.inputs["f"])) == (2, 2)
