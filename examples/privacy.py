"""Differential privacy. Run: smoothcheck check examples/privacy.py

`naive_group_privacy` and `permute_and_flip_renyi` are false. The others are true.
The input `ratio` is e^ε, which keeps the masses rational.
"""

from itertools import permutations
from math import prod

from constructions import Distribution, hockey_stick, log, maximum, renyi
from verify import channels, claim, distributions, functions, integers, le, note, rationals, require


def privacy_delta(p, q, ratio):
    """The least δ for which the output laws p and q are (log ratio, δ)-indistinguishable."""
    return maximum([hockey_stick(p, q, ratio), hockey_stick(q, p, ratio)])


@claim(
    p=distributions(),
    q=distributions(),
    r=distributions(),
    ratio=rationals(1, 4),
    delta=rationals(0, 1),
)
def naive_group_privacy(p, q, r, ratio, delta, factor=lambda ratio: 2):
    """(ε, δ)-privacy gives (2ε, 2δ)-privacy for groups of two."""
    require("p and q are (ε, δ)-close", le(privacy_delta(p, q, ratio), delta))
    require("q and r are (ε, δ)-close", le(privacy_delta(q, r, ratio), delta))
    return le(privacy_delta(p, r, ratio**2), factor(ratio) * delta, trivial=1)


group_privacy = naive_group_privacy.variant(
    id="group_privacy",
    factor=lambda ratio: 1 + ratio,
    statement="(ε, δ)-privacy gives (2ε, (1 + e^ε)·δ)-privacy for groups of two.",
)


@claim(
    p=distributions(), q=distributions(), K=channels(), ratio=rationals(1, 4), delta=rationals(0, 1)
)
def post_processing(p, q, K, ratio, delta):
    """(ε, δ)-privacy survives any randomized post-processing K."""
    require("p and q are (ε, δ)-close", le(privacy_delta(p, q, ratio), delta))
    return le(privacy_delta(K(p), K(q), ratio), delta, trivial=1)


def permute_and_flip(scores, ratio):
    """Visit the items in random order, and stop at each with probability e^(−ε·its gap)."""
    stops = [ratio ** (score - max(scores)) for score in scores]
    masses = [0] * len(stops)
    for order in permutations(range(len(stops))):
        for turn, item in enumerate(order):
            masses[item] += stops[item] * prod(1 - stops[earlier] for earlier in order[:turn])
    return Distribution.normalized(masses)


@claim(
    scores=functions(integers(0, 3)),
    change=functions(integers(0, 1)),
    ratio=rationals(1, 4),
    max_points=3,
)
def permute_and_flip_renyi(scores, change, ratio):
    """If each score rises by at most 1, permute-and-flip at ε has D₂ ≤ ε²/4."""
    before = note("before", permute_and_flip(list(scores), ratio))
    after = note("after", permute_and_flip([scores(x) + change(x) for x in scores.space], ratio))
    return le(renyi(before, after, 2), log(ratio) ** 2 / 4)
