"""The baseline for the hard claims: each written again in numpy, and searched with SLSQP.

It screens a batch, restarts SLSQP from the best on the relative slack, and alternates plain and
logarithmic coordinates. It is told how far to go in each size, and is not asked to confirm or
shrink what it finds. Inputs lie in (0, 1), with a column for each instance.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from scipy import optimize, special, stats

Array = Any
Sides = tuple[Array, ...]
"""The side that should be smaller, the other, and then premises that must be at least 0."""

BATCH = 256
LADDER = (2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256)
VIOLATION = -1e-9


@dataclass(frozen=True)
class Problem:
    sides: Callable[[Array, Any], Sides]
    dimension: Callable[[Any], int]
    shapes: Sequence[Any] = (None,)


def law(weights: Array) -> Array:
    return weights / weights.sum(axis=0)


def two_laws(u: Array) -> tuple[Array, Array]:
    return law(u[: len(u) // 2]), law(u[len(u) // 2 :])


def entropy(p: Array) -> Array:
    return special.entr(p).sum(axis=0)


def kl(p: Array, q: Array) -> Array:
    return (p * np.log(p / q)).sum(axis=0)


def distance(p: Array, q: Array) -> Array:
    return np.abs(p - q).sum(axis=0) / 2


def chernoff(u: Array, n: int) -> Sides:
    p, d = u[0], 4 * u[1]
    return stats.binom.sf(np.ceil((1 + d) * n * p) - 1, n, p), np.exp(-d * n * p / (2 + d))


def root_below_log(u: Array, _: None) -> Sides:
    horizon = 2 * 1e12 ** u[0]
    return np.sqrt(horizon), 5 * np.log(horizon)


def adagrad(s: Array, _: int) -> Sides:
    return (s / np.sqrt(s.cumsum(axis=0))).sum(axis=0), 1.9 * np.sqrt(s.sum(axis=0))


def two_falling_runs(a: Array, shape: tuple[int, int]) -> Sides:
    (n, j), last, sums = shape, a[-1], a.cumsum(axis=0)

    def side(shift: Array) -> Array:
        middle = (a[j:-1] ** 2 / (sums[j:-1] * (last + sums[j:-1] - shift))).sum(axis=0)
        return (last + sums[j - 1] - shift) * (middle + (shift + last) / sums[n - 1])

    falls = [*(a[j - 1 : -1] - a[j:]), *(a[: j - 2] - a[1 : j - 1])]
    return side(0), side(a[0]), a[0] - last, a[j - 1] - a[0], *falls


def hoeffding(u: Array, n: int) -> Sides:
    p, f, lam = law(u[:n]), u[n:-1], 10 * u[-1]
    centred = lam * (f - (p * f).sum(axis=0))
    return np.log1p((p * np.expm1(centred)).sum(axis=0)), 0.999 / 8 * lam**2, lam - 1e-4


def binomial_mean(u: Array, n: int) -> Sides:
    p = 1 / n + (1 - 1 / n) * u[0]
    return 0.25025 + 0 * p, stats.binom.sf(np.ceil(n * p) - 1, n, p)


def ingleton(u: Array, _: None) -> Sides:
    joint = law(u).reshape(2, 2, 2, 2, -1)

    def h(*kept: int) -> Array:
        others = tuple(axis for axis in range(4) if axis not in kept)
        return entropy(joint.sum(axis=others).reshape(2 ** len(kept), -1))

    given = sum(h(0, z) + h(1, z) - h(0, 1, z) - h(z) for z in (2, 3))
    bound = given + h(2) + h(3) - h(2, 3) + 0.089 * h(0, 1, 2, 3)
    return h(0) + h(1) - h(0, 1), bound, h(0, 1, 2, 3) - 1e-6


def fannes(u: Array, n: int) -> Sides:
    p, q = two_laws(u)
    t = distance(p, q)
    return entropy(p) - entropy(q), 0.999 * (t * np.log(n - 1) + entropy(np.array([t, 1 - t])))


def missing_mass(u: Array, n: int) -> Sides:
    p, horizon = law(u[:n]), 2000 ** u[n]
    return (p * (1 - p) ** horizon).sum(axis=0), 0.95 * n / (np.e * horizon)


def hardy(a: Array, n: int) -> Sides:
    means = a.cumsum(axis=0) / np.arange(1, n + 1)[:, None]
    return (means**2).sum(axis=0), 2.656 * (a**2).sum(axis=0)


def shapiro(x: Array, n: int) -> Sides:
    return n / 2 + 0 * x[0], (x / (np.roll(x, -1, 0) + np.roll(x, -2, 0))).sum(axis=0)


def autoconvolution(u: Array, n: int) -> Sides:
    square = np.fft.irfft(np.fft.rfft(law(u), 2 * n, axis=0) ** 2, axis=0)
    return 1.54 + 0 * u[0], 2 * n * square.max(axis=0)


def one_hit(u: Array, _: None) -> Sides:
    horizon, p = 5000 ** u[0], u[1]
    return horizon * p * (1 - p) ** horizon, 0.999 / np.e + 0 * p


def kl_against_hellinger(u: Array, _: int) -> Sides:
    p, q = two_laws(u)
    return kl(p, q), 40 * ((np.sqrt(p) - np.sqrt(q)) ** 2).sum(axis=0) / 2 + 1e-12


def rademacher(a: Array, n: int) -> Sides:
    sums = np.array(list(product((1, -1), repeat=n))) @ a
    return 0.25 + 0 * a[0], (sums**2 >= (a**2).sum(axis=0)).mean(axis=0)


def more_differences(u: Array, _: None) -> Sides:
    spectrum = np.fft.rfft(u > 0.5, 32, axis=0)
    counts = (np.fft.irfft(s, axis=0) > 0.5 for s in (spectrum**2, np.abs(spectrum) ** 2))
    return tuple(count.sum(axis=0).astype(float) for count in counts)


def up_to(top: int, least: int = 2) -> list[int]:
    return sorted({least, top, *(size for size in LADDER if least < size < top)})


def times(factor: int, more: int = 0) -> Callable[[Any], int]:
    return lambda size: factor * (size if factor else 0) + more


RUNS = [(n, j) for n in up_to(16, 3) for j in range(2, n)]
PROBLEMS = {
    "chernoff_without_the_square": Problem(chernoff, times(0, 2), LADDER),
    "root_below_log": Problem(root_below_log, times(0, 1)),
    "log_is_bounded": Problem(lambda u, _: (-np.log(u[0]), 100 + 0 * u[0]), times(0, 1)),
    "entropy_is_bounded": Problem(lambda u, _: (entropy(law(u)), 3 + 0 * u[0]), times(1), LADDER),
    "reverse_pinsker": Problem(
        lambda u, _: (kl(*two_laws(u)), 20 * distance(*two_laws(u)) + 1e-12), times(2), LADDER
    ),
    "adagrad_constant": Problem(adagrad, times(1), LADDER),
    "two_falling_runs": Problem(two_falling_runs, lambda shape: shape[0], RUNS),
    "pinsker": Problem(
        lambda u, _: (2.002 * distance(*two_laws(u)) ** 2, kl(*two_laws(u)) + 1e-14),
        times(2),
        LADDER,
    ),
    "hoeffding": Problem(hoeffding, times(2, 1), LADDER),
    "binomial_mean": Problem(binomial_mean, times(0, 1), up_to(60)),
    "ingleton_score": Problem(ingleton, times(0, 16)),
    "correlation_gap": Problem(
        lambda x, _: (0.64 * np.minimum(1, x.sum(axis=0)), -np.expm1(np.log1p(-x).sum(axis=0))),
        times(1),
        up_to(40),
    ),
    "fannes": Problem(fannes, times(2), up_to(30, 20)),
    "missing_mass": Problem(missing_mass, times(1, 1), up_to(40)),
    "hardy": Problem(hardy, times(1), up_to(200)),
    "shapiro": Problem(shapiro, times(1), up_to(14, 3)),
    "autoconvolution": Problem(autoconvolution, times(1), up_to(30)),
    "one_hit": Problem(one_hit, times(0, 2)),
    "log_against_power": Problem(lambda u, _: (-np.log(u[0]), 7.35 * u[0] ** -0.05), times(0, 1)),
    "kl_against_hellinger": Problem(kl_against_hellinger, times(2), LADDER),
    "rademacher": Problem(rademacher, times(1), up_to(7)),
    "more_differences": Problem(more_differences, times(0, 16)),
}


class Finished(Exception):
    def __init__(self, is_refuted: bool) -> None:
        self.is_refuted = is_refuted


def refutes(problem: Problem, seed: int, seconds: float) -> bool:
    """Whether it finds a violation in floats within this much processor time."""
    random, deadline = np.random.default_rng(seed), time.process_time() + seconds
    try:
        with np.errstate(all="ignore"):
            while True:
                for logarithmic, shape in product((False, True), problem.shapes):
                    restart(problem, shape, logarithmic, random, deadline)
    except Finished as finished:
        return finished.is_refuted


def restart(
    problem: Problem, shape: Any, logarithmic: bool, random: np.random.Generator, deadline: float
) -> None:
    low, high = (np.log(1e-60), -1e-12) if logarithmic else (1e-12, 1 - 1e-12)

    def measured(z: Array) -> Array:
        """The relative slack, and then the premises."""
        small, large, *premises = problem.sides(np.exp(z) if logarithmic else z, shape)
        slack = np.nan_to_num((large - small) / (np.abs(small) + np.abs(large)), nan=1)
        rows = np.array([slack, *premises])
        if ((slack < VIOLATION) & (rows[1:] >= 0).all(axis=0)).any():
            raise Finished(True)
        if time.process_time() > deadline:
            raise Finished(False)
        return rows

    def values(z: Array) -> Array:
        return measured(z[:, None])[:, 0]

    def slopes(z: Array) -> Array:
        steps = np.where(z + 1e-7 < high, 1e-7, -1e-7)
        rows = measured(np.column_stack([z, z[:, None] + np.diag(steps)]))
        return (rows[:, 1:] - rows[:, :1]) / steps

    draws = random.random((problem.dimension(shape), BATCH))
    draws = low * draws * random.random(BATCH) ** 4 + high if logarithmic else draws
    rows = measured(draws)
    start = draws[:, np.argmin(rows[0] - 10 * np.minimum(rows[1:], 0).sum(axis=0))]
    premises = {
        "type": "ineq",
        "fun": lambda z: values(z)[1:] - 1e-9,
        "jac": lambda z: slopes(z)[1:],
    }
    optimize.minimize(
        lambda z: values(z)[0],
        start.clip(low, high),
        jac=lambda z: slopes(z)[0].copy(),
        method="SLSQP",
        bounds=[(low, high)] * len(start),
        constraints=[premises] * (len(rows) > 1),
        options={"ftol": 1e-10, "maxiter": 100},
    )
