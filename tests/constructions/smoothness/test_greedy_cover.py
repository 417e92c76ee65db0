from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from constructions import Distribution, Family
from constructions.errors import InputError, TooLargeError
from constructions.measures.named import diracs
from constructions.smoothness.greedy_cover import greedy_cover
from tests.constructions.smoothness.classes_of_laws import listed_or_constrained
from tests.constructions.smoothness.picks import random_picks, seeded_pick
from tests.strategies import scales

RULES = ["printed", "sign-only", "repaired"]


def admissible(mass, event, earlier, epsilon, rule):
    i, base = len(earlier), Fraction(1, 2) if rule == "printed" else 2
    penalty = sum(base ** (i - j) * mu(event) for j, mu in enumerate(earlier))
    return mass >= epsilon and mass >= 2 / epsilon * penalty


@settings(max_examples=150)
@given(listed_or_constrained(4), scales, st.sampled_from(RULES), st.none() | random_picks)
def test_picks_follow_the_rule_and_stop_only_when_none_is_left(family, epsilon, rule, pick):
    run = greedy_cover(family, epsilon, rule, pick=pick)
    for i, (A, mu) in enumerate(zip(run.sets, run.members, strict=True)):
        assert mu in family
        assert admissible(mu(A), A, run.members[:i], epsilon, rule)
        assert run.remainders[i] == set(A).difference(*run.sets[i + 1 :])
    events = list(family.space.events())
    assert run.stopped or rule == "printed"
    if run.stopped:
        assert not any(
            admissible(family.envelope(A), A, run.members, epsilon, rule) for A in events
        )
    if run.stopped and rule != "sign-only":
        assert all(family.envelope(A) <= epsilon + run.mass(A) for A in events)
    assert all(run.mass(A) == run.total * run.distribution(A) for A in events)


def test_a_cycle_is_reported_exactly_when_many_laps_are_admissible():
    cycles = 0
    for seed in range(120):
        leak = seed % 3
        rows = [[12 * (x == k) + leak * (x == 0) for x in range(3)] for k in range(3)]
        family, epsilon = Family(map(Distribution.normalized, rows)), Fraction(2 + seed % 5, 6)
        run = greedy_cover(family, epsilon, "printed", pick=seeded_pick(seed), max_steps=5)
        picks = list(zip(run.sets, run.members, strict=True))

        def lasts(period, picks=picks, epsilon=epsilon):
            longer = picks + picks[-period:] * (24 // period)
            members = [mu for _, mu in longer]
            return all(
                admissible(mu(A), A, members[:i], epsilon, "printed")
                for i, (A, mu) in enumerate(longer)
            )

        assert run.cycle == next(filter(lasts, range(1, len(run) + 1)), None)
        cycles += run.cycle is not None
    assert 20 < cycles < 100


def test_a_cycle_that_is_tight_only_in_the_limit():
    # Alternating on two Diracs, the weight on a pick's own point rises to 1/3.
    assert greedy_cover(diracs(2), "2/3", "printed").cycle == 2
    assert greedy_cover(diracs(2), "0.666666", "printed", max_steps=50).stopped


def test_the_step_limit_is_not_stopping():
    run = greedy_cover(diracs(2), 1, "printed", max_steps=9, stop_at_cycle=False)
    assert (len(run), run.stopped, run.cycle) == (9, False, 2)
    assert "for ever" in run._repr_html_()
    assert "cut short" in greedy_cover(diracs(3), 1, max_steps=2)._repr_html_()


def test_correcting_the_sign_alone_leaves_the_measure_too_small():
    family = Family([["1/12", "11/12"], [1, 0]])

    def whole_space_first(name, options, admissible):
        return next(filter(admissible, reversed(options) if name == "A_1" else options), None)

    masses = [greedy_cover(family, "1/4", rule, pick=whole_space_first).mass([0]) for rule in RULES]
    assert masses[1:] == [Fraction(2, 3), Fraction(4, 3)]


def test_bad_input_is_named():
    with pytest.raises(InputError, match="rule must be one of"):
        greedy_cover(diracs(2), 1, "fixed")
    with pytest.raises(InputError, match="max_steps"):
        greedy_cover(diracs(2), 1, max_steps=0)
    with pytest.raises(TooLargeError, match="default search"):
        greedy_cover(diracs(15), 1, pick=seeded_pick(0))
    with pytest.raises(InputError, match="chose nothing"):
        greedy_cover(diracs(2), 1, pick=lambda *_: None)
