"""True statements about every space and every length, each with a false twin."""

from fractions import Fraction
from itertools import accumulate

from constructions import (
    chi_squared,
    entropy,
    exp,
    expectation,
    kl,
    log,
    sqrt,
    squared_hellinger,
    total_variation,
    variance,
)
from verify import (
    claim,
    distributions,
    events,
    functions,
    ge,
    integers,
    le,
    rationals,
    require,
    sequences,
)

LAW, REAL, UNIT = distributions(), rationals(None, None), rationals(0, 1)
POSITIVE, NON_NEGATIVE = rationals(0, None, open_low=True), rationals(0, None)
SCALE = rationals(0, 1, open_low=True)


@claim(p=LAW, q=LAW)
def pinsker(p, q, c=1):
    return le(c * 2 * total_variation(p, q) ** 2, kl(p, q))


@claim(p=LAW, q=LAW)
def bretagnolle_huber(p, q, c=1):
    return le(c * total_variation(p, q) ** 2, 1 - exp(-kl(p, q)))


@claim(p=LAW, q=LAW)
def le_cam(p, q, c=1):
    h2 = squared_hellinger(p, q)
    return le(c * total_variation(p, q) ** 2, h2 * (2 - h2))


@claim(p=LAW, q=LAW)
def kl_below_chi_squared(p, q, c=1):
    return le(c * kl(p, q), log(1 + chi_squared(p, q)))


@claim(p=LAW, q=LAW)
def hellinger_below_kl(p, q, c=1):
    return le(c * 2 * squared_hellinger(p, q), kl(p, q))


@claim(p=LAW, q=LAW, r=LAW)
def triangle(p, q, r, c=1):
    return le(c * total_variation(p, r), total_variation(p, q) + total_variation(q, r))


@claim(p=LAW, f=functions(REAL), g=functions(REAL))
def cauchy_schwarz(p, f, g, c=1):
    cross = sum(p[x] * f(x) * g(x) for x in p.space)
    return le(
        c * cross**2, expectation(p, lambda x: f(x) ** 2) * expectation(p, lambda x: g(x) ** 2)
    )


@claim(p=LAW, f=functions(UNIT))
def popoviciu(p, f, c=1):
    return le(c * variance(p, f), Fraction(1, 4))


@claim(p=LAW, q=LAW, f=functions(REAL))
def donsker_varadhan(p, q, f, c=1):
    return le(expectation(p, f) + c - 1, kl(p, q) + log(expectation(q, lambda x: exp(f(x)))))


@claim(mu=LAW, nu=LAW, sigma=SCALE, A=events())
def smooth_events(mu, nu, sigma, A, c=1):
    require("ν ≤ μ/σ", (nu[x] <= mu[x] / sigma for x in mu.space))
    return le(c * nu(A), mu(A) / sigma)


@claim(a=functions(POSITIVE), b=functions(POSITIVE))
def log_sum(a, b, c=1):
    total = sum(x * log(x / y) for x, y in zip(a, b, strict=True))
    return ge(total, sum(a) * log(c * sum(a) / sum(b)))


@claim(p=LAW)
def entropy_below_log_n(p, c=1):
    return le(c * entropy(p), log(len(p)))


@claim(p=LAW, f=functions(UNIT), lam=REAL)
def hoeffding(p, f, lam, c=1):
    mean = expectation(p, f)
    return le(expectation(p, lambda x: exp(lam * (f(x) - mean))), exp(lam**2 / 8 / c))


@claim(p=LAW, q=LAW)
def total_variation_below_chi_squared(p, q, c=1):
    return le(c * 4 * total_variation(p, q) ** 2, chi_squared(p, q))


@claim(T=integers(1))
def inverse_roots(T, c=1):
    return le(c * sum(1 / sqrt(t) for t in range(1, T + 1)), 2 * sqrt(T))


@claim(a=sequences(POSITIVE))
def adagrad(a, c=1):
    return le(c * sum(x / sqrt(s) for x, s in zip(a, accumulate(a), strict=True)), 2 * sqrt(sum(a)))


@claim(a=sequences(NON_NEGATIVE))
def self_normalised(a, c=1):
    total = running = 0
    for x in a:
        running += x
        total += x / (1 + running)
    return le(c * total, log(1 + running))


@claim(T=integers(1))
def harmonic(T, c=1):
    return le(c * sum(Fraction(1, t) for t in range(1, T + 1)), 1 + log(T))


@claim(T=integers(1))
def inverse_squares(T, bound=2):
    return le(sum(Fraction(1, t**2) for t in range(1, T + 1)), bound)


@claim(a=sequences(NON_NEGATIVE))
def elliptical_potential(a, c=1):
    total = sum(min(1, a[t] / (1 + sum(a[:t]))) for t in range(len(a)))
    return le(total, 2 * log(1 + sum(a)) / c)


@claim(e=sequences(REAL))
def frank_wolfe(e, c=1):
    require("the start", e[0] <= Fraction(2, 3))
    for t in range(1, len(e)):
        g = Fraction(2, t + 2)
        require("the step", e[t] <= (1 - g) * e[t - 1] + g**2 / 2)
    for t in range(1, len(e) + 1):
        yield le(c * e[t - 1], Fraction(2, t + 2))


@claim(T=integers(1))
def stirling(T, c=1):
    return ge(sum(log(t) for t in range(1, T + 1)), T * log(T) - T + c)


EVERY_SPACE = [
    *(pinsker, bretagnolle_huber, le_cam, kl_below_chi_squared, hellinger_below_kl, triangle),
    *(cauchy_schwarz, popoviciu, donsker_varadhan, smooth_events, log_sum, entropy_below_log_n),
    *(hoeffding, total_variation_below_chi_squared),
]
EVERY_LENGTH = [
    *(inverse_roots, adagrad, self_normalised, harmonic, inverse_squares, elliptical_potential),
    *(frank_wolfe, stirling),
]

_LOOSE = {
    inverse_squares: {"bound": Fraction(1644, 1000)},
    elliptical_potential: {"c": Fraction(1387, 1000)},
}
TWINS = {
    statement: statement.variant(**_LOOSE.get(statement, {"c": Fraction(1001, 1000)}))
    for statement in EVERY_SPACE + EVERY_LENGTH
}
