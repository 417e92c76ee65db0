"""More true statements about sums, written in as many ways as users write them."""

from fractions import Fraction
from itertools import accumulate, pairwise

from constructions import (
    Distribution,
    chi_squared,
    covariance,
    entropy,
    exp,
    expectation,
    kl,
    log,
    mixture,
    power,
    probability,
    renyi,
    sqrt,
    sum_over,
    total_variation,
    uniform,
    variance,
)
from tests.verify.proofs.sums.statements import LAW, NON_NEGATIVE, POSITIVE, REAL, SCALE, UNIT
from verify import (
    claim,
    eq,
    events,
    families,
    functions,
    ge,
    gt,
    integers,
    le,
    rationals,
    require,
    sequences,
    smooth,
)


@claim(p=LAW, q=LAW)
def strict_gibbs(p, q):
    require("p and q differ", p != q)
    return gt(kl(p, q), 0)


@claim(p=LAW, q=LAW, epsilon=POSITIVE)
def close_in_kl(p, q, epsilon):
    require("KL ≤ ε", kl(p, q) <= epsilon)
    return le(total_variation(p, q), sqrt(epsilon / 2))


@claim(p=LAW, q=LAW)
def overlap(p, q):
    return ge(sum(map(min, p, q)), exp(-kl(p, q)) / 2)


@claim(p=LAW, q=LAW)
def cross_entropy(p, q):
    total = 0
    for x, mass in p.items():
        total -= mass * log(q[x])
    return le(entropy(p), total)


@claim(p=LAW, q=LAW)
def renyi_orders(p, q):
    yield le(renyi(p, q, Fraction(1, 2)), kl(p, q))


@claim(p=LAW, q=LAW)
def jensen_shannon(p, q):
    m = mixture([p, q])
    return le((kl(p, m) + kl(q, m)) / 2, log(2))


@claim(p=LAW)
def collisions(p):
    return ge(sum_over(p.space, lambda x: p[x] ** 2), Fraction(1, len(p)))


@claim(p=LAW)
def min_entropy(p):
    return ge(-sum(m * log(m) for m in p if m > 0), -log(max(p)))


@claim(p=LAW)
def kl_to_uniform(p):
    return eq(kl(p, uniform(p.space)), log(len(p.space)) - entropy(p))


@claim(p=LAW, f=functions(REAL), t=POSITIVE)
def chebyshev(p, f, t):
    mean = expectation(p, f)
    return le(probability(p, lambda x: abs(f(x) - mean) >= t), variance(p, f) / t**2)


@claim(p=LAW, f=functions(REAL), g=functions(REAL))
def correlation(p, f, g):
    return le(covariance(p, f, g) ** 2, variance(p, f) * variance(p, g))


@claim(p=LAW, q=LAW, f=functions())
def bounded_means(p, q, f):
    difference = sum((p[i] - q[i]) * f[i] for i in range(len(p)))
    return le(abs(difference), 2 * total_variation(p, q))


@claim(p=LAW, f=functions(UNIT))
def tilting(p, f):
    tilted = Distribution.normalized([p[x] * (1 + f(x)) for x in p.space])
    return (le(tilted[x], 2 * p[x]) for x in p.space)


@claim(mu=LAW, sigma=SCALE, nu=lambda mu, sigma: smooth(mu, sigma))
def smooth_chi_squared(mu, sigma, nu):
    return le(chi_squared(nu, mu), 1 / sigma - 1)


@claim(p=LAW, q=LAW)
def scheffe(p, q):
    A = p.space.event(x for x in p.space if p[x] > q[x])
    return eq(p(A) - q(A), total_variation(p, q))


@claim(U=families(members=2), A=events(), B=events())
def subadditive(U, A, B):
    return le(U.envelope(A | B), U.envelope(A) + U.envelope(B))


@claim(p=LAW, f=functions(UNIT), lam=REAL)
def hoeffding_in_logs(p, f, lam):
    return le(log(expectation(p, lambda x: exp(lam * f(x)))), lam * expectation(p, f) + lam**2 / 8)


@claim(m=integers(1), T=lambda m: integers(m))
def tail_of_squares(m, T):
    return le(sum(Fraction(1, t * t) for t in range(m + 1, T + 1)), Fraction(1, m))


@claim(p=LAW, q=LAW, eta=POSITIVE)
def dense_part(p, q, eta):
    A = p.space.event(x for x in p.space if p[x] > eta * q[x])
    require("A has mass", p(A) > 0)
    return gt(p(A), eta * q(A))


@claim(n=integers(0))
def squares(n):
    return eq(sum(k * k for k in range(n + 1)), Fraction(n * (n + 1) * (2 * n + 1), 6))


@claim(T=integers(1), r=rationals(0, 1, open_high=True))
def geometric(T, r):
    return le(sum(r**t for t in range(T)), 1 / (1 - r))


@claim(a=sequences(NON_NEGATIVE))
def squared_totals(a):
    return le(sum(x / (1 + s) ** 2 for x, s in zip(a, accumulate(a), strict=True)), 1)


@claim(a=sequences(REAL), b=lambda a: sequences(REAL, length=len(a)))
def inner_product(a, b):
    product = sum(x * y for x, y in zip(a, b, strict=True))
    return le(product**2, sum(x * x for x in a) * sum(y * y for y in b))


@claim(a=sequences(REAL))
def telescope(a):
    return eq(sum(y - x for x, y in pairwise(a)), a[-1] - a[0])


@claim(a=sequences(UNIT, min_length=0))
def weierstrass(a):
    product = 1
    for x in a:
        product *= 1 - x
    return ge(product, 1 - sum(a))


@claim(T=integers(1), start=UNIT)
def quadratic_decay(T, start):
    x = start
    for _ in range(T):
        x = x - x * x
    return le(x, Fraction(1, T + 1))


@claim(T=integers(0))
def nested_roots(T):
    x = Fraction(0)
    for _ in range(T):
        x = sqrt(2 + x)
    return le(x, 2)


@claim(T=integers(1), a=rationals(0, 1, open_low=True, open_high=True))
def negative_powers(T, a):
    return le(sum(power(t, -a) for t in range(1, T + 1)), power(T, 1 - a) / (1 - a))


FURTHER = [value for value in list(globals().values()) if type(value) is type(squares)]
