"""Running Lemma 18's reduction end to end, with the exponential mechanism as the inner learner."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, TypeAlias

from constructions import (
    Distribution,
    Event,
    HypothesisClass,
    Mechanism,
    Space,
    ThresholdReduction,
    failure_probability,
    labelled,
    risk,
    thresholds,
)
from verify import Domain, Scope, Size, Source, Symbols, distributions, note, sampled_from

Outer: TypeAlias = Callable[[ThresholdReduction, Mechanism], Mechanism]


def laws_on_indices(count: int) -> Domain[Distribution]:
    """The distributions ν on [K]."""
    return distributions(space=Space(count))


class ThresholdsOnIndices(Domain[Event]):
    """The thresholds g′ on [K]. They are shown as in the paper, and stored counting from 0."""

    def __init__(self, count: int) -> None:
        named = {f"1[a ≥ {i}]": g for i, g in enumerate(thresholds(count))}
        self._listed: Domain[Event] = sampled_from(named)

    def show(self, value: Event) -> str:
        return f"1[i ≥ {len(value.space) - len(value) + 1}]"

    def draw(self, source: Source) -> Event:
        return self._listed.draw(source)

    def to_json(self, value: Event) -> Any:
        return self._listed.to_json(value)

    def from_json(self, data: Any, scope: Scope) -> Event:
        return self._listed.from_json(data, scope)

    def enumerate(self, scope: Scope) -> Iterable[Event] | None:
        return self._listed.enumerate(scope)

    def extent(self, scope: Scope) -> str:
        return ""

    def simpler(self, value: Event) -> Iterable[Event]:
        return self._listed.simpler(value)

    def size(self, value: Event) -> Size:
        return self._listed.size(value)

    def measure(self, value: Event) -> tuple[int, str]:
        return len(value), "ones"

    def symbolic(self, symbols: Symbols) -> Event:
        return symbols.choice(list(self.enumerate(symbols) or ()))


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
