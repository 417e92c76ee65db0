"""Exact privacy audits, over every pair of neighbouring data sets and every event.

A mechanism is (α, β)-private if P(M(S) ∈ E) ≤ e^α P(M(S′) ∈ E) + β whenever S and S′ differ in
one entry. Here the factor e^α is called the `ratio`.
"""

import itertools
from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from constructions.display import html_table
from constructions.errors import InputError
from constructions.exact.rationals import NonRational, number
from constructions.exact.reals.expressions import compile_program
from constructions.exact.reals.functions import INFINITY, Real, is_infinite
from constructions.measures.distribution import Distribution
from constructions.measures.space import Event
from constructions.privacy.mechanisms import (
    DataSet,
    Mechanism,
    Neighbours,
    as_mechanism,
    describe_dataset,
)


@dataclass(frozen=True)
class PrivacyAudit:
    """The mechanism is (ln `ratio`, `beta`)-private, and the worst case shows that this is tight.

    `first` and `second` differ in one entry, and `event` has the two stated probabilities on
    them. Both are None when no two data sets are neighbours.
    """

    ratio: Fraction
    beta: Fraction
    first: DataSet | None
    second: DataSet | None
    event: Event
    first_probability: Fraction
    second_probability: Fraction

    def _repr_html_(self) -> str:
        rows = [
            [name, describe_dataset(dataset), probability]
            for name, dataset, probability in (
                ("S", self.first, self.first_probability),
                ("S′", self.second, self.second_probability),
            )
            if dataset is not None
        ]
        bounds = html_table(["e^α", "β", "worst event E"], [[self.ratio, self.beta, self.event]])
        return bounds + html_table(["", "data set", "P(output ∈ E)"], rows)


def audit_privacy(mechanism: Mechanism, ratio: object) -> PrivacyAudit:
    """The least β for which the mechanism is (α, β)-private, where e^α = `ratio` ≥ 1.

    It is the largest hockey-stick divergence between the laws on neighbouring data sets. The
    ratio may be a real such as ``exp(alpha)``. Raises TooLargeError if the pairs are too many.

    >>> biased = Mechanism(lambda data: ["3/4", "1/4"] if data[0] else ["1/4", "3/4"], 2, 1, 2)
    >>> audit = audit_privacy(biased, ratio=2)
    >>> audit.beta, audit.first, audit.second, audit.event
    (Fraction(1, 4), (0,), (1,), {1})
    """
    factor = number(ratio, "the ratio e^α")
    if is_infinite(factor) or not factor >= 1:
        raise InputError(f"the ratio is e^α, so it must be finite and at least 1, not {factor}")
    worst, worst_event = None, as_mechanism(mechanism).outputs.event()
    masses = (Fraction(0), Fraction(0))
    for pair in _distinct_neighbours(mechanism):
        event = _likelier_outputs(pair.first_law, pair.second_law, factor)
        p, q = pair.first_law(event), pair.second_law(event)
        # Written with differences, so that equal pairs are never compared as two reals.
        if worst is None or (
            event and (p, q) != masses and p - masses[0] > factor * (q - masses[1])
        ):
            worst, worst_event, masses = pair, event, (p, q)
    beta = masses[0] - factor * masses[1] if masses[1] else masses[0]
    return _audit(factor, beta, worst, worst_event)


def audit_pure_privacy(mechanism: Mechanism) -> PrivacyAudit:
    """The least e^α for which the mechanism is (α, 0)-private; INFINITY if there is none.

    >>> biased = Mechanism(lambda data: ["3/4", "1/4"] if data[0] else ["1/4", "3/4"], 2, 1, 2)
    >>> audit_pure_privacy(biased).ratio
    Fraction(3, 1)
    """
    worst, worst_event = None, as_mechanism(mechanism).outputs.event()
    top, bottom = 0, 1
    for pair in _distinct_neighbours(mechanism):
        for position, (p, q) in enumerate(_over_one_denominator(pair.first_law, pair.second_law)):
            if p * bottom > top * q:
                worst, worst_event = pair, Event(mechanism.outputs, 1 << position)
                top, bottom = p, q
    ratio = max(number(top) / bottom, Fraction(1)) if bottom else number(INFINITY)
    return _audit(ratio, Fraction(0), worst, worst_event)


def _distinct_neighbours(mechanism: Mechanism) -> list[Neighbours]:
    first_seen: dict[tuple[Hashable, Hashable], Neighbours] = {}
    written: dict[int, Hashable] = {}

    def key(law: Distribution) -> Hashable:
        if law.is_rational:
            return law
        # Comparing formulas is far quicker than comparing their values.
        if id(law) not in written:
            written[id(law)] = tuple(map(_formula, law))
        return written[id(law)]

    for pair in mechanism.neighbours():
        first_seen.setdefault((key(pair.first_law), key(pair.second_law)), pair)
    return list(first_seen.values())


def _formula(mass: object) -> Hashable:
    if isinstance(mass, Real):
        return tuple(compile_program(mass))
    return ("symbol", id(mass)) if isinstance(mass, NonRational) else mass


def _over_one_denominator(p: Distribution, q: Distribution) -> list[tuple[Any, Any]]:
    """The masses side by side, as integers in proportion to them if they are rational."""
    if not (p.is_rational and q.is_rational):
        return list(zip(p, q, strict=True))
    (first, first_total), (second, second_total) = p.scaled(), q.scaled()
    return [(a * second_total, b * first_total) for a, b in zip(first, second, strict=True)]


def _likelier_outputs(p: Distribution, q: Distribution, factor: Fraction) -> Event:
    """{y : p(y) > factor · q(y)}, the event on which p − factor · q is largest."""
    masses = _over_one_denominator(p, q)
    likelier = (a > b and (b == 0 or a > factor * b) for a, b in masses)
    return Event(p.space, sum(1 << i for i in itertools.compress(itertools.count(), likelier)))


def _audit(ratio: Fraction, beta: Fraction, pair: Neighbours | None, event: Event) -> PrivacyAudit:
    if pair is None:
        return PrivacyAudit(ratio, beta, None, None, event, Fraction(0), Fraction(0))
    first, second = pair.datasets()
    return PrivacyAudit(
        ratio, beta, first, second, event, pair.first_law(event), pair.second_law(event)
    )
