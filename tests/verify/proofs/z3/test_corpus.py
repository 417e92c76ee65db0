"""True and false claims in pairs. Each body is true as it stands, and false with `wrong`."""

import math
from fractions import Fraction

import pytest

from constructions import (
    chi_squared,
    exists,
    for_all,
    implies,
    maximum,
    minimum,
    mixture,
    power,
    sqrt,
    total_variation,
)
from constructions.learning.dimensions import vc_dimension
from tests.verify.proofs.z3.attempts import assert_refuted, attempt, verdict
from verify import (
    adaptive_processes,
    claim,
    distributions,
    eq,
    events,
    families,
    functions,
    ge,
    hypothesis_classes,
    integers,
    le,
    lt,
    pick,
    rationals,
    require,
    sampled_from,
    sequences,
    smooth,
    there_is,
)

UNIT, SIGNED = rationals(0, 1), rationals(-3, 3)
SCALE = rationals(0, 1, open_low=True)
TINY = Fraction(1, 10**9)


@claim(p=distributions(), q=distributions(), r=distributions())
def triangle(p, q, r, wrong=False):
    return le(
        total_variation(p, r), total_variation(p, q) + (1 - wrong * TINY) * total_variation(q, r)
    )


@claim(p=distributions(), q=distributions())
def le_cam(p, q, wrong=False):
    overlap = sum(minimum((p[x], q[x])) for x in p.space)
    return eq(overlap, 1 - (1 + wrong) * total_variation(p, q))


@claim(p=distributions(), q=distributions(), max_points=3)
def le_cam_with_builtins(p, q, wrong=False):
    tests = list(p.space.events())[: 3 if wrong else None]
    return eq(min(p(A) + q(~A) for A in tests), 1 - total_variation(p, q))


@claim(p=distributions(), q=distributions(), max_points=2)
def chi_squared_bound(p, q, wrong=False):
    return le((4 + wrong) * total_variation(p, q) ** 2, chi_squared(p, q))


@claim(p=distributions(), A=events(), B=events(), max_points=3)
def union_bound(p, A, B, wrong=False):
    return (lt if wrong else le)(p(A | B), p(A) + p(B))


@claim(
    mu=distributions(),
    sigma=SCALE,
    nu=lambda mu, sigma: smooth(mu, sigma),
    A=events(),
    max_points=3,
)
def smooth_mass(mu, sigma, nu, A, wrong=False):
    return le(nu(A), mu(A) / (sigma + wrong * TINY), trivial=1)


@claim(U=families(), A=events(), max_points=2)
def mixtures_stay_below_the_envelope(U, A, wrong=False):
    return (ge if wrong else le)(mixture(U)(A), U.envelope(A))


@claim(p=distributions(), f=functions(UNIT), max_points=2)
def markov(p, f, wrong=False):
    tail = sum(p[x] * (f(x) >= Fraction(1, 2)) for x in p.space)
    return le(tail, (2 - wrong * TINY) * sum(p[x] * f(x) for x in p.space))


@claim(p=distributions())
def pigeonhole(p, wrong=False):
    n = len(p.space)
    return there_is("heavy", p.space, lambda x: n * p[x] > 1 if wrong else n * p[x] >= 1)


@claim(p=distributions(), max_points=3)
def any_heavy_point(p, wrong=False):
    x = pick("x", p.space, lambda x: 2 * p[x] >= 1)
    if x is None:
        return for_all(2 * mass < 1 for mass in p)
    # The first admissible point always passes, so only a later pick refutes this.
    return for_all(p[y] < p[x] if wrong and y < x else p[y] <= p[x] for y in p.space)


@claim(p=distributions())
def nothing_to_pick(p, wrong=False):
    x = pick("x", p.space, lambda x: p[x] > Fraction(1, 4))
    return x is not None or (len(p.space) >= 4 and not wrong)


@claim(xs=sequences(SIGNED, max_length=4))
def sum_and_maximum(xs, wrong=False):
    return le(sum(xs), (min(len(xs), 3) if wrong else len(xs)) * maximum(map(abs, xs)))


@claim(x=adaptive_processes(max_horizon=2), A=events(), max_points=2)
def hits(x, A, wrong=False):
    return le(x.expected_sum(lambda _, point: int(point in A)), 1 if wrong else x.horizon)


@claim(F=hypothesis_classes(), max_points=2)
def shattering_takes_functions(F, wrong=False):
    return (lt if wrong else le)(2 ** vc_dimension(F), len(F))


@claim(n=integers(1, 6), x=UNIT)
def geometric_sum(n, x, wrong=False):
    return eq((1 - x) * sum(x**k for k in range(min(n, 5) if wrong else n)), 1 - x**n)


@claim(x=SIGNED, y=SIGNED)
def means(x, y, wrong=False):
    return le((2 + wrong * TINY) * x * y, x**2 + y**2)


@claim(x=SIGNED)
def odd_powers(x, wrong=False):
    return le(-27 + wrong * TINY, x**3)


@claim(x=SIGNED, y=SIGNED)
def division_keeps_signs(x, y, wrong=False):
    require("y ≠ 0", y != 0)
    return implies(x <= y, x / y <= 1 if wrong else (x / y <= 1) | (y < 0))


@claim(x=SIGNED)
def negative_powers(x, wrong=False):
    require("x ≠ 1", x != 1)
    return lt(0, (x - 1) ** (-1 if wrong else -2))


@claim(x=UNIT, y=UNIT)
def caught_zero_divisor(x, y, wrong=False):
    try:
        return le(x / (x + y), 1)
    except ZeroDivisionError:
        return not wrong


@claim(x=UNIT, y=UNIT)
def roots(x, y, wrong=False):
    return le(sqrt(x * y), (x + y) / (2 + wrong))


@claim(x=UNIT)
def cube_roots(x, wrong=False):
    return (ge if wrong else le)(x, power(x, Fraction(2, 3)))


@claim(x=SIGNED)
def floors(x, wrong=False):
    return eq(math.floor(x) + (math.floor if wrong else math.ceil)(-x), 0)


@claim(x=SIGNED)
def truncation(x, wrong=False):
    return le(abs(math.floor(x) if wrong else math.trunc(x)), abs(x))


@claim(n=integers(-50))
def remainders_follow_the_divisor(n, wrong=False):
    yield eq(n // -3 * -3 + n % -3, n)
    yield (ge if wrong else le)(n % -3, 0)


@claim(n=integers(0))
def integers_are_not_reals(n, wrong=False):
    return le(n + wrong * (n > 10**6) * n * n, n * n)


@claim(n=integers(1))
def unit_fractions(n, wrong=False):
    return lt(Fraction(1, n + 1), Fraction(1, n) - wrong * TINY)


@claim(n=integers(0), k=lambda n: integers(0, n))
def dependent_integers(n, k, wrong=False):
    return (lt if wrong else le)(k, n + wrong * (n < 1000))


@claim(k=integers(-5))
def laws_of_exponents(k, wrong=False):
    return eq(Fraction(1, 2) ** (2 * k + 1) * Fraction(2) ** k, Fraction(2) ** (wrong - k - 1))


@claim(k=integers(0))
def exponentials_outgrow(k, wrong=False):
    return lt(k + wrong, 2**k)


@claim(x=UNIT, c=sampled_from([1, 2, 3]))
def listed_values(x, c, wrong=False):
    return exists((c * x <= 3 - wrong * TINY, x < 0))


@claim(x=UNIT)
def swallowed_premise(x, wrong=False):
    def checked():
        try:
            require("x is small", x < 1)
        finally:
            return x < (Fraction(1, 2) if wrong else 1)  # noqa: B012

    return checked()


BOUNDED = [
    *(triangle, le_cam, le_cam_with_builtins, chi_squared_bound, union_bound, smooth_mass),
    *(mixtures_stay_below_the_envelope, markov, pigeonhole, any_heavy_point, nothing_to_pick),
    *(sum_and_maximum, hits, shattering_takes_functions, geometric_sum),
]
FOR_ALL_VALUES = [
    *(means, odd_powers, division_keeps_signs, negative_powers, caught_zero_divisor, roots),
    *(cube_roots, floors, truncation, remainders_follow_the_divisor, integers_are_not_reals),
    *(unit_fractions, dependent_integers, laws_of_exponents, exponentials_outgrow, listed_values),
    swallowed_premise,
]


@pytest.mark.parametrize("true", BOUNDED + FOR_ALL_VALUES, ids=lambda c: c.id)
def test_the_true_one_is_proved_and_the_false_one_refuted(true):
    found = attempt(true)
    assert verdict(found) == ("proved-bounded" if true in BOUNDED else "proved"), found
    assert_refuted(true.variant(wrong=True))
