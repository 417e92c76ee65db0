"""The rates in T that Theorems 6 and 7 promise, for ρ(z) = z/σ and for ρ(z) = z^a."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from constructions import log, optimize_bound, power, sqrt
from verify import Assertions, claim, eq, integers, le, lt, note, rationals, require

Bound: TypeAlias = Literal["erm", "recursive-cover"]

HALF = Fraction(1, 2)
SIZES = {"T": integers(3, search_to=10**12), "d": integers(1, search_to=20), "instances": 80}
SOURCE = "Not in the paper: the bound of Theorem {}, optimized over ε"
READING = "C = 1. The best ε and the exponents are derived by algebra, and checked on numbers."


def _theorem_6(rho: Any, epsilon: Any, d: int, T: int) -> Any:
    return sqrt(rho / epsilon * d * T * log(T) ** 5) + rho * T


def _theorem_7(rho: Any, epsilon: Any, d: int, T: int) -> Any:
    return power(log(T), 3 * HALF) * (sqrt(rho / epsilon * d * T) * log(T) + rho * T * sqrt(d))


PRINTED = {"erm": _theorem_6, "recursive-cover": _theorem_7}


@claim(
    id="theorem-6.rate.linear",
    ours=True,
    source=SOURCE.format(6),
    reading=f"{READING} Only ε ≤ σ is tried, as the bound exceeds T beyond that.",
    sigma=rationals(0, 1, open_low=True),
    epsilon=lambda sigma: rationals(0, sigma, open_low=True),
    mutants=[{"exponent": Fraction(9, 20)}, {"exponent": Fraction(11, 20)}],
    **SIZES,
)
def erm_linear(
    T: int,
    d: int,
    sigma: Fraction,
    epsilon: Fraction,
    learner: Bound = "erm",
    exponent: Fraction = HALF,
) -> Iterator[Assertions]:
    r"""For $\rho(z) = z/\sigma$ and $T \ge 3$, the infimum is $\sqrt{dT \ln^5 T/\sigma}$,
    approached as $\epsilon \to 0$."""
    bound, rate = PRINTED[learner], note("rate", power(T, exponent) * sqrt(d * log(T) ** 5 / sigma))
    yield lt(rate, bound(epsilon / sigma, epsilon, d, T), "no ε beats the rate")
    small = epsilon / T
    near = rate * (1 + epsilon / sigma)
    yield le(bound(small / sigma, small, d, T), near, "ε/T is within a factor 1 + ε/σ of it")
    best = optimize_bound(learner, "linear")
    yield eq((best.exponent(), best.log_exponent()), (exponent, 5 * HALF), "the algebra agrees")


@claim(
    id="theorem-6.rate.power",
    ours=True,
    source=SOURCE.format(6),
    reading=READING,
    a=rationals(0, 1, open_low=True, open_high=True),
    epsilon=rationals(0, 1, open_low=True),
    mutants=[{"exponent": lambda a: HALF}, {"exponent": lambda a: 1 - a / 2}],
    **SIZES,
)
def erm_power(
    T: int,
    d: int,
    a: Fraction,
    epsilon: Fraction,
    learner: Bound = "erm",
    exponent: Callable[[Fraction], Fraction] = lambda a: 1 / (1 + a),
    of_d: Callable[[Fraction], Fraction] = lambda a: a / (1 + a),
    of_log: Callable[[Fraction], Fraction] = lambda a: 5 * a / (1 + a),
) -> Iterator[Assertions]:
    r"""For $\rho(z) = z^a$ with $0 < a < 1$ and large $T$, the infimum is
    $T^{1/(1+a)} (d \ln^5 T)^{a/(1+a)}$, up to a factor between 1 and 3."""
    bound, best = PRINTED[learner], optimize_bound(learner, "power")
    star = note("ε*", best.epsilon(T=T, d=d, a=a))
    require("T is so large that ε* ≤ 1", star <= 1)
    rate = note("rate", power(T, exponent(a)) * power(d, of_d(a)) * power(log(T), of_log(a)))
    least = note("the bound at ε*", bound(power(star, a), star, d, T))
    yield le(least, bound(power(epsilon, a), epsilon, d, T), "no ε beats ε*")
    yield le(rate, least, "it is at least the rate")
    yield le(least, 3 * rate, "it is at most 3 times the rate")
    derived = best.exponent(a=a), best.log_exponent(a=a)
    yield eq(derived, (exponent(a), of_log(a)), "the algebra agrees")


cover_linear = erm_linear.variant(
    id="theorem-7.rate.linear", source=SOURCE.format(7), learner="recursive-cover"
)
cover_power = erm_power.variant(
    id="theorem-7.rate.power",
    source=SOURCE.format(7),
    statement=r"For $\rho(z) = z^a$ with $0 < a < 1$ and large $T$, the infimum is "
    r"$T^{1/(1+a)} \sqrt d \, (\ln T)^{3/2 + 2a/(1+a)}$, up to a factor between 1 and 3.",
    learner="recursive-cover",
    of_d=lambda a: HALF,
    of_log=lambda a: 3 * HALF + 2 * a / (1 + a),
)
