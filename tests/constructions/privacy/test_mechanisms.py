from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions.errors import InputError, SpaceMismatchError, TooLargeError
from constructions.measures.distribution import Distribution, uniform
from constructions.measures.space import Space
from constructions.privacy.counting import CountingMechanism
from constructions.privacy.mechanisms import Mechanism
from constructions.privacy.weights import power_law, weighted_average
from tests.constructions.privacy import naive
from tests.strategies import laws_on


@given(naive.mechanisms(), st.data())
def test_the_law_on_a_sample_is_the_sum_over_data_sets(mechanism, data):
    source = data.draw(laws_on(mechanism.records))
    expected = naive.output_masses(mechanism, [source] * mechanism.size)
    assert list(mechanism.on_sample(source)) == expected


@given(naive.mechanisms(), st.data())
def test_the_law_on_independent_entries_is_the_sum_over_data_sets(mechanism, data):
    sources = [data.draw(laws_on(mechanism.records, 2)) for _ in range(mechanism.size)]
    assert list(mechanism.on_independent(sources)) == naive.output_masses(mechanism, sources)


@given(naive.mechanisms())
def test_neighbours_show_every_pair_of_laws_and_no_other(mechanism):
    listed = list(mechanism.neighbours())
    for pair in listed:
        first, second = pair.datasets()
        assert naive.differ_in_one_entry(first, second)
        assert (mechanism(first), mechanism(second)) == (pair.first_law, pair.second_law)
    expected = {(p, q) for p, q in naive.neighbouring_laws(mechanism) if p != q}
    assert {(p, q) for p, q, _ in listed if p != q} == expected


@given(naive.mechanisms(), st.data())
def test_composition_draws_each_entry_and_maps_the_output(inner, data):
    sources = {z: data.draw(laws_on(inner.records)) for z in "ab"}
    outer = inner.composed("ab", sources.get, lambda y: y % 2, 2)
    for dataset in naive.datasets(outer):
        masses = naive.output_masses(inner, [sources[z] for z in dataset])
        assert list(outer(dataset)) == [sum(masses[0::2]), sum(masses[1::2])]
    source = data.draw(laws_on(outer.records))
    assert list(outer.on_sample(source)) == naive.output_masses(outer, [source] * outer.size)


def test_a_counting_mechanism_is_given_the_counts_of_kinds():
    seen = []
    mechanism = CountingMechanism(lambda c: seen.append(c) or [1], "abC", 3, 1, kind=str.isupper)
    mechanism("aCb")
    assert seen == [Counter({False: 2, True: 1})]


@pytest.mark.parametrize("sort", [Mechanism, CountingMechanism])
def test_large_computations_are_refused_before_any_law_is_computed(sort):
    mechanism = sort(lambda _: pytest.fail("a law was computed"), 10, 10**6, 2)
    with pytest.raises(TooLargeError, match="limit"):
        mechanism.neighbours()
    with pytest.raises(TooLargeError, match="limit"):
        mechanism.on_sample(uniform(10))


def test_runaway_denominators_are_refused():
    with pytest.raises(TooLargeError, match="bits"):
        power_law(Fraction(21, 20), [0, 10**9], Space(2))
    laws = (Distribution.from_integers([1, 2**100_000 + k], Space(2)) for k in range(10))
    with pytest.raises(TooLargeError, match="bits"):
        weighted_average((law, 1) for law in laws)


def test_bad_input_names_its_cause():
    mechanism = Mechanism(lambda _: [1, 0], 2, 2, 2)
    with pytest.raises(InputError, match="takes 2 entries, not 1"):
        mechanism([0])
    with pytest.raises(SpaceMismatchError, match="5 is not a point"):
        mechanism([0, 5])
    with pytest.raises(SpaceMismatchError):
        mechanism.on_sample(uniform(3))
    with pytest.raises(InputError, match="sum to 2"):
        Mechanism(lambda _: [1, 1], 2, 1, 2)([0])
    with pytest.raises(SpaceMismatchError):
        Mechanism(lambda _: uniform(3), 2, 1, 2)([0])
    for size in (-1, 1.5, "2"):
        with pytest.raises(InputError, match="non-negative integer"):
            Mechanism(lambda _: [1], 2, size, 1)


def test_the_table_shows_laws_and_escapes_labels():
    html = CountingMechanism(lambda _: ["1/3", "2/3"], ["<b>", "c"], 20, 2)._repr_html_()
    assert "2/3" in html
    assert "first 16 rows" in html
    assert "<b>" not in html
