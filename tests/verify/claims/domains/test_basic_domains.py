from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given

from constructions import INFINITY, Distribution, InputError, Space
from verify import (
    Scope,
    distributions,
    events,
    families,
    integers,
    mapped,
    rationals,
    sampled_from,
    sequences,
    smooth,
)
from verify.claims.domains.source import SeededSource

BASE = Distribution(["1/2", "1/3", "1/6", 0])
DOMAINS = {
    "rationals": rationals(-2, "7/2", open_low=True),
    "integers": integers(-5, 10**30),
    "listed": sampled_from({"least": min, "most": max}),
    "distributions": distributions(),
    "smooth": smooth(BASE, "2/3"),
    "families": families(),
    "events": events(),
    "sequences": sequences(distributions(), min_length=0, max_length=6),
}


def test_an_infinite_end_is_a_missing_one():
    assert str(rationals(0, INFINITY)) == str(rationals(0, None)) == "[0, ∞)"
    with pytest.raises(InputError, match="no range starts at"):
        rationals(INFINITY, None)


def test_a_mapped_domain_is_listed_and_stored_through_its_map():
    odd = mapped(integers(0, 2), lambda k: 2 * k + 1, lambda n: n // 2)
    assert list(odd.enumerate(Scope({}))) == [1, 3, 5]
    assert (odd.to_json(5), odd.from_json(2, Scope({}))) == (2, 5)


@pytest.mark.parametrize("points", [1, 2, 3, 4])
def test_enumeration_lists_each_distribution_once(points):
    listed = list(distributions().enumerate(Scope({None: Space(points)}, denominator=6)))
    naive = {
        tuple(Fraction(w, sum(row)) for w in row)
        for row in product(range(7), repeat=points)
        if 1 <= sum(row) <= 6
    }
    assert sorted(law.masses for law in listed) == sorted(naive)


def test_the_smooth_laws_listed_are_those_under_the_caps():
    scope = Scope({None: Space(4)}, denominator=9)
    under = [
        p for p in distributions().enumerate(scope) if all(p[x] <= 2 * BASE[x] for x in p.space)
    ]
    assert sorted(map(tuple, smooth(BASE, "1/2").enumerate(scope))) == sorted(map(tuple, under))


def test_enumeration_respects_open_ends():
    listed = rationals(0, 1, open_low=True).enumerate(Scope({}, denominator=3))
    assert list(map(str, listed)) == ["1", "1/2", "1/3", "2/3"]


def test_draws_mix_sparse_tied_and_dense_instances():
    source, domain = SeededSource("mix"), distributions(4)
    laws = []
    for _ in range(300):
        source.begin()
        laws.append(domain.draw(source))
    assert sum(0 in law.masses for law in laws) > 50
    assert sum(len(set(law.masses)) < 4 and 0 not in law.masses for law in laws) > 5
    assert sum(law.scaled()[1] > 500 for law in laws) > 50


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("rationals", "-2", r"not in \(-2, 7/2\]"),
        ("rationals", 0.5, "must be a string"),
        ("integers", "1/2", "not an integer"),
        ("integers", True, "not an integer"),
        ("listed", "median", "not one of"),
        ("distributions", ["1/2", "1/3"], "sum to 5/6"),
        ("distributions", ["1"], "must have 2 entries"),
        ("distributions", ["3/2", "-1/2"], "negative"),
        ("smooth", ["0", "0", "1", "0"], "not 2/3-smooth"),
        ("families", [], "at least one member"),
        ("events", [2], "not a point"),
        ("sequences", [["1", "0"]] * 7, "0 to 6 entries"),
    ],
)
def test_values_outside_a_domain_are_refused(name, data, message):
    with pytest.raises(InputError, match=message):
        DOMAINS[name].from_json(data, Scope({None: Space(2)}))


@given(smooth(BASE, "2/3").strategy())
def test_a_domain_is_a_hypothesis_strategy(law):
    assert all(Fraction(2, 3) * law[x] <= BASE[x] for x in law.space)
    assert law(law.space) == 1


def test_a_law_is_cut_to_its_caps_and_the_excess_poured_in_order():
    law = Distribution([0, "1/10", "2/5", "1/2"])
    fitted = smooth(BASE, "2/3").fit(law, Scope({}))
    assert fitted == Distribution(["13/20", "1/10", "1/4", 0])
