import itertools
import math
import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions.errors import FloatError, InputError, TooLargeError
from constructions.learning.bisection import bisection_adversary
from constructions.learning.protocol import Learner
from constructions.learning.rational_thresholds import IndexedFamily, spilling_family
from tests.constructions.smoothness.picks import random_picks

HALF = Fraction(1, 2)
spills = st.lists(
    st.tuples(st.fractions(-1, 1, max_denominator=8), st.sampled_from(["1/4", "1/40"])), max_size=2
)


def arbitrary_learner(seed):
    return lambda history, x: Fraction(random.Random(f"{seed}{history}{x}").randint(0, 4), 4)


class RepeatLastLabel(Learner):
    def start(self):
        return 0

    def predict(self, state, point):
        return state

    def update(self, state, point, label):
        return label


def samples(members):
    for draw in itertools.product(*(member.items() for member in members)):
        yield [x for x, _ in draw], math.prod(mass for _, mass in draw)


def naive_joint(family, learner, members, labeller, midpoint):
    joint = [0, 0]
    for (*past, last), probability in samples(members):
        if family.position(last) == midpoint:
            one = learner(tuple((x, labeller(x)) for x in past), last)
            joint = [joint[0] + probability * (1 - one), joint[1] + probability * one]
    return tuple(joint)


@given(spills, st.integers(0, 99), random_picks)
def test_every_probability_equals_the_sum_over_all_samples(spills, seed, pick):
    family, learner = spilling_family(HALF, spills), arbitrary_learner(seed)
    play = bisection_adversary(family, learner, HALF, 3, pick=pick)
    low, high, target = 0, 1, play.target
    for t, step in enumerate(play.rounds, 1):
        members, c = [earlier.member for earlier in play.rounds[:t]], step.midpoint
        assert c == Fraction(low + high, 2)
        assert step.rehearsed == naive_joint(family, learner, members, family.threshold(c), c)
        assert step.played == naive_joint(family, learner, members, target, c)
        assert step.rehearsed[step.side] == min(step.rehearsed)
        assert low < step.interval[0] < target.r < step.interval[1] < high
        low, high = step.interval
        assert c == (low if step.side else high)
        inside = {x for mu in members for x in mu.space if x and low < family.position(x) < high}
        assert step.leak == sum(p for xs, p in samples(members) if inside & set(xs)) <= HALF / 8
        assert step.mistake == sum(
            p * abs(target(last) - learner(tuple((x, target(x)) for x in past), last))
            for (*past, last), p in samples(members)
        )
    assert play.expected_mistakes >= HALF * 3 / 8


def test_a_light_spill_stays_inside_and_a_heavy_one_is_cut_off():
    def first_round(share):
        family = spilling_family(HALF, [("-1/8", share)])
        return bisection_adversary(family, lambda history, x: 1, HALF, 1).rounds[0]

    assert (first_round("1/16").interval[0], first_round("1/16").leak) == (HALF / 2, HALF / 8)
    assert (first_round("1/15").interval[0], first_round("1/15").leak) == (Fraction(7, 16), 0)


def test_argmax_lets_a_constant_learner_win():
    diracs = spilling_family()
    assert bisection_adversary(diracs, lambda history, x: 1, 1, 5).expected_mistakes == 5
    assert bisection_adversary(diracs, lambda history, x: 1, 1, 5, side=max).expected_mistakes == 0


def test_a_learner_with_few_states_plays_a_long_game():
    family = spilling_family(HALF, [("1/3", "1/4"), ("-1/3", "1/4")])
    play = bisection_adversary(family, RepeatLastLabel(), HALF, 40)
    assert play.expected_mistakes >= HALF * 40 / 8
    assert play._repr_html_().count("<tr>") == 41


def test_the_member_is_a_free_choice_among_the_heavy_ones():
    family = IndexedFamily(lambda i: [{0: 1}, {i: "1/4", 0: "3/4"}, {i: 1}])

    def last(name, options, admissible=None):
        return list(filter(admissible or (lambda option: True), options))[-1]

    assert bisection_adversary(family, RepeatLastLabel(), HALF, 1).rounds[0].mass == HALF / 2
    assert bisection_adversary(family, RepeatLastLabel(), HALF, 1, pick=last).rounds[0].mass == 1


@pytest.mark.slow
def test_refusals():
    family = spilling_family("1/4", [(k, "1/16") for k in range(1, 13)])
    with pytest.raises(InputError, match="no member has mass"):
        bisection_adversary(family, lambda history, x: 1, 1, 1)
    with pytest.raises(FloatError):
        bisection_adversary(family, lambda history, x: 0.5, HALF, 1)
    with pytest.raises(InputError, match="must be a probability"):
        bisection_adversary(family, lambda history, x: 2, HALF, 1)
    with pytest.raises(TooLargeError, match="400 rounds"):
        bisection_adversary(family, RepeatLastLabel(), HALF, 10**6)
    with pytest.raises(TooLargeError, match="30,000 states"):
        bisection_adversary(family, lambda history, x: 1, HALF, 30)
