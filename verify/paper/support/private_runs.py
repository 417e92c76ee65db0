"""Running the exponential mechanism, for the repairs of Theorems 12 and 21.

The mechanism outputs h with probability at most min(1, r^(−Δ)) ≤ t^(−Δ), where Δ is the number of
mistakes that h makes beyond the best function, and 1 ≤ t ≤ r. The mean of t^(−Δ) is a power. That
gives a sample size for the instance at hand, and the learner is then run with that many examples.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from constructions import (
    Distribution,
    Event,
    Family,
    HypothesisClass,
    Mechanism,
    ceil,
    exp,
    exponential_learner,
    log,
    minimum,
    risk,
)
from verify import Assertions, le, lesssim, note, require
from verify.paper.support.private_samples import farthest_apart, noisily_labelled

Learner: TypeAlias = Callable[[HypothesisClass, int, Fraction], Mechanism]

_MOST_EXAMPLES = 5_000
_MOST_WORK = 100_000

RUN_READING = (
    "δ is e^(−L). D labels by one of the two functions that are farthest apart, with as much noise "
    "as leaves the other an excess risk of 2ε. m is the size at which the bound of "
    "theorem-21.moment puts the learner's failure on that D below δ. The learner is then run with "
    "m examples, by an exact sum over all samples, wherever they are few enough to sum over."
)


def gain_per_example(p: Fraction, q: Fraction, r: Fraction) -> Fraction:
    """1 − E[t^(−Δ)] for one example, on which h alone errs with probability p > q, and the best
    function alone with probability q."""
    t = minimum([r, 2 * p / (p + q)])
    return (t - 1) * (p / t - q)


def with_few_examples(H: HypothesisClass, m: int, r: Fraction) -> Mechanism:
    """A faulty learner, which takes a quarter of its examples."""
    return exponential_learner(H, m // 4 + 1, r)


def learns_within(
    bound: Any,
    H: HypothesisClass,
    F: HypothesisClass,
    U: Family,
    *,
    epsilon: Fraction,
    alpha: Fraction,
    L: int,
    learner: Learner,
) -> Iterator[Assertions]:
    """The learner over H is (ε, e^(−L))-accurate for F on a hard D, with m ≲ `bound` examples."""
    mu, f, g = farthest_apart(F, U)
    require("two functions are more than ε apart", mu(f ^ g) > epsilon)
    noise = note("the label noise", max(Fraction(0), Fraction(1, 2) - epsilon / mu(f ^ g)))
    D = noisily_labelled(mu, f, noise)
    risks = {h: risk(h, D) for h in H}
    allowed, best = risk(f, D) + epsilon, min(H, key=risks.__getitem__)
    bad = [h for h in H if risks[h] > allowed]
    require("the learner has an inaccurate output", len(bad) > 0)
    # This base is at most 1 + α/2 ≤ e^(α/2), and has few digits.
    r = note("the base r", 1 + Fraction(1, ceil(2 / alpha)))
    gain = min(gain_per_example(_errs_alone(h, best, D), _errs_alone(best, h, D), r) for h in bad)
    m = note("m", ceil((log(len(bad)) + L) / gain))
    if _can_sum_over_samples(H, D, m):
        failure = _chance_of(frozenset(bad), learner, H, m, r, D)
        yield le(failure, exp(-L), "run with m examples, it fails with probability at most δ")
    yield lesssim(m, bound, "m ≲ the bound")


@lru_cache(maxsize=256)
def _chance_of(
    outputs: frozenset[Event],
    learner: Learner,
    H: HypothesisClass,
    m: int,
    r: Fraction,
    D: Distribution,
) -> Fraction:
    """Kept, as instances that differ only a little in ε or α ask for the same run."""
    return learner(H, m, r).on_sample(D)(outputs)


def _errs_alone(h: Event, other: Event, D: Distribution) -> Fraction:
    return D((x, int(x in other)) for x in h ^ other)


def _can_sum_over_samples(H: HypothesisClass, D: Distribution, m: int) -> bool:
    """The sum has a term for each tally of the kinds of example, with digits in proportion to m."""
    if m > _MOST_EXAMPLES:
        return False
    patterns = {frozenset(h for h in H if (x in h) != y) for x, y in D.support}
    kinds = len({wrong if len(wrong) < len(H) else frozenset() for wrong in patterns})
    digits = m * max(mass.denominator for mass in D).bit_length()
    return math.comb(m + kinds - 1, m) * (digits + 100) * len(H) <= _MOST_WORK
