from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from constructions import Distribution, InputError, SpaceMismatchError
from constructions.exact.reals.functions import sqrt
from constructions.measures.distribution import uniform
from constructions.measures.processes import AdaptiveProcess
from constructions.smoothness.couplings import (
    DUMMY,
    density_coupling,
    density_truncation,
    light_point_coupling,
    light_point_truncation,
    truncate,
)
from tests.process_strategies import naive_paths, process_tables
from tests.strategies import events_on, laws_on, scales, spaces


def denser_than(law, base, cap):
    return {x for x in law.space if (law[x] / base[x] > cap if base[x] else law[x] > 0)}


@settings(max_examples=150)
@given(spaces(), scales, scales, st.data())
def test_one_step_follows_the_definitions(space, epsilon, eta, data):
    law, base = data.draw(laws_on(space)), data.draw(laws_on(space))
    cells = data.draw(events_on(space))
    dense = denser_than(law, base, 2 * eta / epsilon)
    light = {x for x in space if x in cells or base[x] <= epsilon}
    for step, removed in [
        (density_truncation(law, base, epsilon, 2 * eta), dense),
        (light_point_truncation(law, base, epsilon, eta, cells), dense & light),
        (light_point_truncation(law, base, str(epsilon), eta, cells), dense & light),
    ]:
        assert step.removed == removed
        assert step.dummy_probability == law(removed)
        assert step.removed_mass(base) == base(removed)
        assert list(step.truncated_law) == [
            *(law[x] * (x not in removed) for x in space),
            law(removed),
        ]
        assert list(step.truncated_base) == [*(mass / 2 for mass in base), Fraction(1, 2)]
        for (x, image), mass in step.joint_law.items():
            assert mass == law[x] * ((image is DUMMY) == (x in removed))


def test_irrational_masses_take_the_generic_route():
    law = Distribution([sqrt(2) / 2, 1 - sqrt(2) / 2])
    assert truncate(law, uniform(2), 1).dummy_probability == sqrt(2) / 2
    assert truncate(law, uniform(2), 1, keep_heavier_than="1/3").removed == set()
    assert truncate(law, uniform(2), 1, keep_heavier_than="1/3", cells=[0]).removed == {0}
    assert truncate(Distribution([1, 0]), uniform(2), sqrt(3)).removed == {0}


@given(process_tables(), scales, st.data())
def test_several_rounds_match_a_sum_over_paths(drawn, epsilon, data):
    space, horizon, table = drawn
    base = data.draw(laws_on(space))
    coupling = density_coupling(AdaptiveProcess(table, horizon), base, epsilon, 1)

    def image(path):
        dense = [denser_than(table[path[:t]], base, 1 / epsilon) for t in range(horizon)]
        return tuple(DUMMY if x in A else x for x, A in zip(path, dense, strict=True))

    expected = [(path, image(path), p) for path, p in naive_paths(*drawn).items()]
    assert list(coupling.paths()) == expected
    assert all(coupling.image(path) == tilde for path, tilde, _ in expected)
    assert dict(coupling.joint.paths()) == {
        tuple(zip(path, tilde, strict=True)): p for path, tilde, p in expected
    }
    for sequence, probability in coupling.truncated.paths():
        assert probability == sum(p for _, tilde, p in expected if tilde == sequence)
    for count, mass in coupling.dummy_count().items():
        assert mass == sum(p for _, tilde, p in expected if tilde.count(DUMMY) == count)
    assert coupling.expected_dummies() == sum(p * tilde.count(DUMMY) for _, tilde, p in expected)


def test_the_truncated_process_forgets_which_point_was_replaced():
    base = Distribution(["1/8", "1/8", "3/4"])
    table = {(): ["1/2", "1/2", 0], (0,): [1, 0, 0], (1,): [0, 0, 1]}
    coupling = light_point_coupling(AdaptiveProcess(table, 2), base, "1/2", "1/2")
    assert coupling.step_after([0]).dummy_probability == 1
    assert coupling.truncated.law_after([DUMMY])[DUMMY] == Fraction(1, 2)
    assert "after 1" in coupling._repr_html_()
    assert "{0, 1} becomes x_∅" in coupling.step_after()._repr_html_()


def test_bad_input_is_named_at_once():
    process = AdaptiveProcess.independent([uniform(2)])
    with pytest.raises(InputError, match="ε must lie"):
        density_coupling(process, uniform(2), 0, 1)
    with pytest.raises(InputError, match="negative"):
        truncate(uniform(2), uniform(2), -1)
    with pytest.raises(SpaceMismatchError):
        light_point_coupling(process, uniform(3), 1, 1)
    twice = truncate(uniform(2), uniform(2), 1).truncated_law
    with pytest.raises(InputError, match="already holds the dummy"):
        str(truncate(twice, twice, 1).truncated_law)
