"""The rate in T that a regret bound promises, once its scale ε is chosen well."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, Literal, TypeAlias, cast

from constructions.display import html_table
from constructions.errors import InputError
from constructions.exact.rationals import RationalLike, number
from constructions.exact.reals.functions import ExactReal, log, power

Bound: TypeAlias = Literal["erm", "recursive-cover"]
Shape: TypeAlias = Literal["linear", "power"]

_RANGES: dict[str, tuple[str, Callable[[Fraction], bool]]] = {
    "T": ("above 1", lambda T: T > 1),
    "d": ("positive", lambda d: d > 0),
    "sigma": ("in (0, 1]", lambda sigma: 0 < sigma <= 1),
    "a": ("in (0, 1)", lambda a: 0 < a < 1),
}


@dataclass(frozen=True)
class ClosedForm:
    """A sympy `expression`. Called with a rational for each symbol, it gives an exact real."""

    expression: Any

    def __call__(self, **values: RationalLike) -> ExactReal:
        """Raises InputError for a value that is missing or out of its range."""
        given = {name: number(value, name) for name, value in values.items()}
        for name in sorted(given.keys() & _RANGES.keys()):
            wanted, holds = _RANGES[name]
            if not holds(given[name]):
                raise InputError(f"{name} must be {wanted}, not {given[name]}")
        return cast(ExactReal, _evaluated(self.expression, given))

    def __str__(self) -> str:
        return str(self.expression)

    __repr__ = __str__


def _evaluated(expression: Any, values: Mapping[str, Fraction]) -> Any:
    if expression.is_Symbol:
        if expression.name not in values:
            raise InputError(f"the formula needs a value for {expression.name}")
        return values[expression.name]
    if expression.is_Rational:
        return Fraction(int(expression.p), int(expression.q))
    parts = [_evaluated(part, values) for part in expression.args]
    if expression.is_Add or expression.is_Mul:
        return sum(parts) if expression.is_Add else math.prod(parts)
    return power(*parts) if expression.is_Pow else log(*parts)


@dataclass(frozen=True)
class OptimizedBound:
    """The infimum `value` of `bound` over ε > 0, which grows as T^`exponent`·ln^`log_exponent` T.

    It is reached at `epsilon`, or approached as ε → 0 where that is 0. A tolerance function
    lives on [0, 1], so for a T so small that `epsilon` exceeds 1, the best allowed ε is 1.
    """

    bound: ClosedForm
    epsilon: ClosedForm
    value: ClosedForm
    exponent: ClosedForm
    log_exponent: ClosedForm

    def _repr_html_(self) -> str:
        names = ("bound", "best ε", "infimum", "power of T", "power of ln T")
        return html_table(["", "formula"], zip(names, vars(self).values(), strict=True))


@cache
def optimize_bound(bound: Bound, tolerance: Shape) -> OptimizedBound:
    """Minimize a regret bound over ε, by algebra, with its universal constant set to 1.

    ================= ==============================================
    "erm"             √((ρ(ε)/ε)·d·T·ln⁵T) + ρ(ε)·T
    "recursive-cover" ln^(3/2)T · (√((ρ(ε)/ε)·d·T)·ln T + ρ(ε)·T·√d)
    ================= ==============================================

    These are Theorems 6 and 7 of arXiv:2602.20585v1. The `tolerance` is "linear", ρ(z) = z/σ,
    or "power", ρ(z) = z^a with 0 < a < 1. Raises InputError for any other name.

    >>> best = optimize_bound("erm", "power")
    >>> best.exponent, best.log_exponent
    (1/(a + 1), 5*a/(a + 1))
    >>> best.exponent(a="1/2"), optimize_bound("recursive-cover", "linear").exponent
    (Fraction(2, 3), 1/2)
    """
    import sympy

    # L stands for ln T, which sympy would not know to be positive.
    epsilon, T, L, d, sigma, a = sympy.symbols("epsilon T L d sigma a", positive=True)
    shapes = {"linear": epsilon / sigma, "power": epsilon**a}
    if tolerance not in shapes:
        raise InputError(f'the tolerance must be "linear" or "power", not {tolerance!r}')
    rho, outer = shapes[tolerance], L ** sympy.Rational(3, 2)
    root = sympy.sqrt(rho / epsilon * d * T)
    bounds = {
        "erm": (root * sympy.sqrt(L**5), rho * T),
        "recursive-cover": (outer * root * L, outer * rho * T * sympy.sqrt(d)),
    }
    if bound not in bounds:
        raise InputError(f'the bound must be "erm" or "recursive-cover", not {bound!r}')

    def degree(product: Any, symbol: Any) -> Any:
        logarithm = sympy.expand_log(sympy.log(product), force=True)
        return sympy.factor(sympy.expand(symbol * logarithm.diff(symbol)))

    # Each term is a multiple of a power of ε. The first does not rise with ε, and the second does.
    smooth, dummies = bounds[bound]
    falls, rises = -degree(smooth, epsilon), degree(dummies, epsilon)
    if falls == 0:
        best, value = sympy.Integer(0), smooth
    else:
        # The sum is convex in ln ε, so it is least where falls·smooth = rises·dummies.
        balance = (falls * smooth / (rises * dummies)).subs(epsilon, 1)
        best = balance ** sympy.factor(1 / (falls + rises))
        value = sympy.factor(1 + rises / falls) * dummies.subs(epsilon, 1) * best**rises
    results = smooth + dummies, best, value, degree(value, T), degree(value, L)
    return OptimizedBound(*(ClosedForm(result.subs(L, sympy.log(T))) for result in results))
