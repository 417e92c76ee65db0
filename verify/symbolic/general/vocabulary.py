"""Divergences, entropy and moments, as sums over a space of unknown size."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from constructions.exact.logic import maximum, truth
from constructions.exact.ranges import check_non_negative
from constructions.exact.rationals import number
from constructions.exact.reals.functions import INFINITY, log, log_of_base, power, sqrt
from verify.symbolic.general.measures import GeneralEvent, GeneralLaw, GeneralSpace, masses_of
from verify.symbolic.general.rows import (
    Rows,
    sum_of,
    zipped,
)
from verify.symbolic.obligations import Hint
from verify.symbolic.symbols import Symbol
from verify.symbolic.terms import Term, variable

_ZERO = Fraction(0)


def _named(total: Any, function: str, *laws: GeneralLaw) -> Any:
    """The sum, under the name that a reader of the proof knows it by."""
    if all(law.name for law in laws):
        name = function.format(*(law.name for law in laws))
        laws[0].path.hints.append(Hint("name", (total.term, variable(name))))
    return total


def _divergence(p: Any, q: Any, term: Callable[[Any, Any], Any], name: str = "") -> Any:
    total = sum_of(masses_of(p, q).mapped(lambda masses: term(*masses)), _ZERO)
    return _named(total, name, p, q) if name else total


def _total_variation(p: Any, q: Any) -> Any:
    return _divergence(p, q, lambda a, b: abs(a - b) / 2, "TV({}, {})")


def _hockey_stick(p: Any, q: Any, gamma: Any) -> Any:
    gamma = check_non_negative(gamma, "γ")
    return _divergence(p, q, lambda a, b: maximum([a - gamma * b, _ZERO]))


def _kl(p: Any, q: Any) -> Any:
    return _divergence(p, q, lambda a, b: a * log(a / b) if b > 0 else a * INFINITY, "KL({} ‖ {})")


def _chi_squared(p: Any, q: Any) -> Any:
    return _divergence(
        p, q, lambda a, b: (a - b) ** 2 / b if b > 0 else a * INFINITY, "χ²({} ‖ {})"
    )


def _squared_hellinger(p: Any, q: Any) -> Any:
    return 1 - _divergence(p, q, lambda a, b: sqrt(a * b))


def _renyi(p: Any, q: Any, order: Any) -> Any:
    alpha = check_non_negative(order, "the order")
    if alpha == 1:
        return _kl(p, q)
    if alpha == 0 or alpha == INFINITY:
        p.refuse("takes a Rényi divergence of order 0 or ∞ of")
    is_small = bool(alpha < 1)

    def term(a: Any, b: Any) -> Any:
        if is_small or b > 0:
            return power(a, alpha) * power(b, 1 - alpha)
        return a * INFINITY

    return log(_divergence(p, q, term)) / (alpha - 1)


def _f_divergence(p: Any, q: Any, f: Any, slope_at_infinity: Any = None) -> Any:
    if slope_at_infinity is None or number(f(Fraction(1))) != 0:
        p.refuse("takes an f-divergence, without f(1) = 0 and slope_at_infinity, of")
    slope = number(slope_at_infinity)
    return _divergence(p, q, lambda a, b: b * number(f(a / b)) if b > 0 else a * slope)


def _entropy(p: Any, *, base: Any = None) -> Any:
    nats = _named(sum_of(masses_of(p).mapped(lambda m: -m[0] * log(m[0])), _ZERO), "H({})", p)
    if type(base) is Symbol:
        p.refuse("takes an entropy, to an unknown base, of")
    return nats if base is None else nats / log_of_base(base)


def _with_values(p: Any, *functions: Any) -> Rows:
    """The mass of each point, followed by the value of each function there."""
    masses_of(p)
    if any(f is None or type(f) in (GeneralLaw, GeneralSpace) for f in functions):
        p.refuse("uses as numbers the points of")
    columns = [f if isinstance(f, Rows) else p.space.mapped(f) for f in functions]
    return zipped(p.path, [p, *columns])


def _expectation(p: Any, f: Any = None) -> Any:
    return sum_of(_with_values(p, f).mapped(lambda row: row[0] * number(row[1])), _ZERO)


def _probability(p: Any, condition: Any) -> Any:
    rows = _with_values(p, condition)
    return sum_of(rows.mapped(lambda row: row[0] if truth(row[1]) else _ZERO), _ZERO)


def _covariance(p: Any, f: Any, g: Any) -> Any:
    """Centred, which shows that a variance is not negative. It is the same for finite means."""
    first, second = _expectation(p, f), _expectation(p, g)
    for mean in (first, second):
        p.path.computed(Term("-", mean.term, mean.term))

    def term(row: tuple[Any, ...]) -> Any:
        mass, a, b = row
        return mass * ((a - first) ** 2 if f is g else (a - first) * (b - second))

    return sum_of(_with_values(p, f, g).mapped(term), _ZERO)


def _sum_over(points: Any, term: Any) -> Any:
    if type(points) not in (GeneralSpace, GeneralEvent):
        raise TypeError("sum_over takes a space or an event first")
    return sum_of(points.mapped(lambda point: number(term(point))), _ZERO)


VOCABULARY: dict[str, Callable[..., Any]] = {
    "total_variation": _total_variation,
    "hockey_stick": _hockey_stick,
    "kl": _kl,
    "chi_squared": _chi_squared,
    "squared_hellinger": _squared_hellinger,
    "renyi": _renyi,
    "f_divergence": _f_divergence,
    "entropy": _entropy,
    "expectation": _expectation,
    "probability": _probability,
    "covariance": _covariance,
    "variance": lambda p, f=None: _covariance(p, f, f),
    "sum_over": _sum_over,
}
