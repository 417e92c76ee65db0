"""A cheap search for values that take a given path."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from random import Random
from typing import Any

from constructions.exact.rationals import approximate
from verify.symbolic.obligations import Obligation, Variable
from verify.symbolic.obstacles import WorkBudget
from verify.symbolic.valuations import UNDEFINED, Valuation

_TRIES = 12
_VALUE_COST = 20
_STEPS = 12
_REACH = 4


def point_on(obligation: Obligation, budget: WorkBudget) -> Valuation | None:
    """Values in the ranges that meet the premises."""
    random = Random(0)
    for attempt in range(_TRIES):
        budget.spend(_VALUE_COST * (len(obligation.variables) + len(obligation.premises)))
        valuation = Valuation(values := dict[str, Any]())
        try:
            for law, group in groupby(obligation.variables, key=lambda unknown: unknown.law):
                if law:
                    values |= _masses(list(group), random, at_ends=attempt % 2 == 1)
                for unknown in () if law else group:
                    values[unknown.name] = _scalar(unknown, valuation, random, attempt % 2 == 1)
        except (*UNDEFINED, LookupError):
            continue
        try:
            if all(valuation(premise.term) for premise in obligation.premises):
                return valuation
        except UNDEFINED:
            continue
    return None


def _masses(masses: Sequence[Variable], random: Random, at_ends: bool) -> dict[str, Fraction]:
    weights = [0 if at_ends and random.random() < 0.4 else random.randint(1, 7) for _ in masses]
    weights[0] += not any(weights)
    total = sum(weights)
    return {mass.name: Fraction(w, total) for mass, w in zip(masses, weights, strict=True)}


def _scalar(unknown: Variable, valuation: Valuation, random: Random, at_ends: bool) -> Fraction:
    """Raises LookupError if the value that it tries is out of range."""
    low, high = (None if end is None else valuation(end) for end in (unknown.low, unknown.high))
    first = _near(low) if low is not None else -_REACH if high is None else _near(high) - _REACH
    last = first + 2 * _REACH if high is None else _near(high)
    ends = [0] * (not unknown.open_low) + [_STEPS] * (not unknown.open_high)
    step = random.choice(ends) if at_ends and ends else random.randint(1, _STEPS - 1)
    value = first + (last - first) * Fraction(step, _STEPS)
    if unknown.kind == "integer":
        value = Fraction(math.floor(min(value, first + step)))
    is_low = low is not None and (value <= low if unknown.open_low else value < low)
    if is_low or (high is not None and (value >= high if unknown.open_high else value > high)):
        raise LookupError(unknown.name)
    return value


def _near(value: Any) -> Fraction:
    if isinstance(value, Fraction):
        return value
    return Fraction(approximate(value)).limit_denominator(1000)
