"""A family of witnesses as formulas in its parameter, in place of one member with huge numbers."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from verify.claims.asymptotic import Unbounded
from verify.claims.claim import Claim
from verify.claims.values import plain, show
from verify.outcomes.outcome import Outcome
from verify.outcomes.review import Illustration
from verify.outcomes.rows import Shown
from verify.outcomes.witness import Witness

_PARAMETER = "L"
_SAMPLES = 14
_HIGHEST_DEGREE = 6


def family_of(claim: Claim, outcome: Outcome, witness: Witness) -> Illustration | None:
    """The family that the witness was taken from. An input with no simple formula is left out."""
    if not witness.constructed or not claim.unbounded:
        return None
    import sympy

    def agreement(family: Unbounded) -> int:
        member = family.inputs(family.start)
        return sum(_is_same(member[shown.name], shown, witness) for shown in witness.worked.inputs)

    family = max(claim.unbounded, key=agreement)
    L = sympy.Symbol(_PARAMETER, positive=True)
    sizes = range(family.start, family.start + _SAMPLES)
    members = [family.inputs(size) for size in sizes]
    values = []
    for shown in witness.worked.inputs:
        series = [member[shown.name] for member in members]
        if all(plain(value) == plain(series[0]) for value in series):
            if _is_same(series[0], shown, witness) or len(claim.unbounded) == 1:
                values.append(shown)
        elif (formula := _formula(L, sizes, series)) is not None:
            values.append(_shown(shown.name, formula))
    needed = _shown("needed", sympy.sympify(family.needed(L)))
    return Illustration(outcome.id, values=tuple(values), parameter=_PARAMETER, needed=needed)


def _is_same(value: object, shown: Shown, witness: Witness) -> bool:
    return show(value) == shown.text or plain(value) == witness.inputs[shown.name]


def _shown(name: str, formula: Any) -> Shown:
    import sympy

    return Shown(
        name, str(formula).replace("**", "^"), latex=sympy.latex(formula, fold_short_frac=True)
    )


def _formula(L: Any, sizes: Sequence[int], series: Sequence[Any]) -> Any:
    """A ratio of polynomials, in L or in 2^L, that was fitted to a few terms and gives the rest."""
    import sympy

    if not all(isinstance(value, int | Fraction) for value in series):
        return None
    x = sympy.Dummy()
    terms = [sympy.Rational(value.numerator, value.denominator) for value in series]
    scales: tuple[Callable[[Any], Any], ...] = (lambda size: size, lambda size: 2**size)
    for degree in range(1, _HIGHEST_DEGREE + 1):
        for scale in scales:
            points = [(scale(size), term) for size, term in zip(sizes, terms, strict=True)]
            for above in range(degree + 1):
                fit = _fitted(x, points, above, degree - above)
                if fit is not None:
                    return sympy.powsimp(sympy.factor(fit).subs(x, scale(L)))
    return None


def _fitted(x: Any, points: Sequence[tuple[int, Any]], above: int, below: int) -> Any:
    """The ratio p/q of these degrees with p(a) = b·q(a) at every point (a, b), if there is one."""
    import sympy

    rows = [
        [a**k for k in range(above + 1)] + [-b * a**k for k in range(below + 1)] for a, b in points
    ]
    for solution in sympy.Matrix(rows).to_DM().to_field().nullspace().to_Matrix().tolist():
        halves = solution[: above + 1], solution[above + 1 :]
        p, q = (sympy.Poly(half[::-1], x).as_expr() for half in halves)
        if all(q.subs(x, a) != 0 for a, _ in points):
            return p / q
    return None
