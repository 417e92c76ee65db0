"""Hidden constants: what the instances needed, and witnesses that no constant is enough."""

import dataclasses
import math
from fractions import Fraction
from typing import Any

from constructions.errors import InputError
from constructions.measures.space import Space
from verify.claims.asymptotic import Unbounded
from verify.claims.domains.scope import SpaceName
from verify.evaluation.evaluator import Evaluation, Evaluator
from verify.evaluation.instances import Inputs, Instance
from verify.outcomes.hidden_constant import ConstantReport, FarReport, Growth, Trend
from verify.search.tally import Tally

_MAX_DOUBLINGS = 4000
_SAFETY = Fraction(999, 1000)


def constant_report(tally: Tally, far: FarReport | None = None) -> ConstantReport | None:
    """None for a claim with no "≲"."""
    if not tally.needed:
        return None
    tables: dict[str, list[tuple[tuple[Any, ...], float]]] = {}
    for (along, values), needed in tally.needed.items():
        if along:
            tables.setdefault(along, []).append((values, needed))
    growth = tuple(
        Growth(along, tuple((", ".join(map(str, at)), _finite(c)) for at, c in _sorted(rows)))
        for along, rows in tables.items()
    )
    far = far or FarReport()
    return ConstantReport(
        _finite(max(tally.needed["", ()], far.needed)),
        growth,
        not tally.informative_bounds,
        trend=_trend(far, tally.exhaustive),
        courses=far.courses,
        thresholds=far.thresholds,
        direction=far.direction,
    )


def _trend(far: FarReport, is_exhaustive: bool) -> Trend:
    trends = {course.trend for course in far.courses}
    trends |= {"unclear" if t.since is None else "level" for t in far.thresholds}
    if "growing" in trends:
        return "growing"
    return "level" if trends == {"level"} or (is_exhaustive and not trends) else "unclear"


def _sorted(rows: list[tuple[tuple[Any, ...], float]]) -> list[tuple[tuple[Any, ...], float]]:
    return sorted(rows, key=lambda row: [(isinstance(value, str), value) for value in row[0]])


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def beat_constant(
    evaluator: Evaluator, family: Unbounded, constant: Fraction
) -> tuple[Evaluator, Evaluation, str]:
    """A member of the family that fails for this constant, and why one exists for every constant.

    Raises InputError if sympy or the exact evaluator does not bear the family out.
    """
    import sympy

    symbol = sympy.Symbol("L", positive=True)
    formula = sympy.sympify(family.needed(symbol))
    if sympy.limit(formula, symbol, sympy.oo) is not sympy.oo:
        raise InputError(f"the constant needed, {formula}, was not shown to tend to ∞")

    def just_below(size: int) -> Fraction:
        """sympy only proposes this constant; the exact evaluator then tries it."""
        value = sympy.Rational(formula.subs(symbol, size).evalf(30))
        return Fraction(int(value.p), int(value.q)) * _SAFETY

    low = high = family.start
    while just_below(high) < constant:
        low, high = high, 2 * high + 1
        if high.bit_length() > _MAX_DOUBLINGS:
            raise InputError(f"no member of the family within reach beats the constant {constant}")
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if just_below(middle) < constant else (low, middle)

    tried = sorted({family.start, 2 * family.start + 1, 4 * family.start + 3, high})
    for size in tried:
        if (bound := just_below(size)) > 0:
            _must_fail(evaluator, family, size, bound)
    return (
        *_must_fail(evaluator, family, high, constant),
        f"along a constructed family the constant must be at least {formula}, which sympy shows "
        f"to tend to ∞ with L. The formula is written, not derived; exact evaluation bears it out "
        f"at L = {', '.join(map(str, tried))}",
    )


def _must_fail(
    evaluator: Evaluator, family: Unbounded, size: int, constant: Fraction
) -> tuple[Evaluator, Evaluation]:
    evaluator = Evaluator(evaluator.inputs, dataclasses.replace(evaluator.focus, constant=constant))
    evaluation = evaluator.strictly(_instance(evaluator.inputs, dict(family.inputs(size))))
    if evaluation.status == "error":
        assert evaluation.problem is not None
        raise evaluation.problem
    if evaluation.status != "failed":
        raise InputError(
            f"the constructed instance for L = {size} does not fail as its formula promises "
            f"(it is {evaluation.status})"
        )
    return evaluator, evaluation


def _instance(inputs: Inputs, values: dict[str, Any]) -> Instance:
    """The values as an instance, each checked to lie in its domain."""
    sizes: dict[SpaceName, int] = {}
    parts = list(values.values())
    for value in parts:
        if isinstance(value, tuple | list):
            parts.extend(value)
        space = getattr(value, "space", None)
        if isinstance(space, Space) and space.name in inputs.free:
            sizes.setdefault(space.name, len(space))
    scope = inputs.scope(sizes)
    return inputs.build(
        scope, lambda name, domain: domain.from_json(domain.to_json(values[name]), scope)
    )
