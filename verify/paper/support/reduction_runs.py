"""Running Lemma 18's reduction end to end, with the exponential mechanism as the inner learner."""

from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

from constructions.learning.classes import HypothesisClass, thresholds
from constructions.measures.distribution import Distribution
from constructions.measures.space import Event, Space
from constructions.privacy.accuracy import failure_probability, labelled, risk
from constructions.privacy.mechanisms import Mechanism
from constructions.privacy.reduction import ThresholdReduction
from verify import Domain, distributions, note, sampled_from

Outer: TypeAlias = Callable[[ThresholdReduction, Mechanism], Mechanism]


def laws_on_indices(count: int) -> Domain[Distribution]:
    """The distributions ν on [K]."""
    return distributions(space=Space(count))


def thresholds_on_indices(count: int) -> Domain[Event]:
    """The thresholds g′ on [K], each named by the first index where it is 1."""
    return sampled_from({f"1[a ≥ {i}]": g for i, g in enumerate(thresholds(count))})


def least_error(learner: Mechanism, data: Distribution, beta: Fraction) -> Fraction:
    """The least α such that the output's risk exceeds α with probability at most β."""
    law = learner.on_sample(data)
    risks = {h: risk(h, data) for h in law.space}
    return min(a for a in risks.values() if law(h for h in risks if risks[h] > a) <= beta)


def inner_failure(
    inner: Mechanism,
    F: HypothesisClass,
    reduction: ThresholdReduction,
    nu: Distribution,
    threshold: Event,
    alpha: Fraction,
) -> Fraction:
    """β: how often the inner learner fails on μ = Σ ν_a μ_a, labelled by the threshold's lift."""
    data = labelled(reduction.marginal(nu), reduction.lift(threshold))
    return note("β", failure_probability(inner, F, data, alpha))


def outer_failure(
    outer: Mechanism, nu: Distribution, threshold: Event, error: Fraction
) -> Fraction:
    """How often the outer learner errs by more than `error`, on ν labelled by the threshold."""
    return failure_probability(outer, thresholds(nu.space), labelled(nu, threshold), error)


def reusing_one_example(reduction: ThresholdReduction, inner: Mechanism) -> Mechanism:
    """A faulty outer learner, which fills the inner data set from its first example."""
    outer = reduction.learner(inner)
    return Mechanism(
        lambda data: outer([data[0]] * outer.size), outer.records, outer.size, outer.outputs
    )
