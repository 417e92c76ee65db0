"""The formula behind an exact real, and balls that certainly contain its value."""

import operator
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any, TypeAlias

from constructions.exact.rationals import NonRational

Ball: TypeAlias = Any  # a flint.arb: a midpoint and a radius

# A program lists the distinct subformulas of a formula, each after its operands.
#   ("rational", n, d)                     n/d in lowest terms
#   ("logs", ((w, n, d), ...), scale)      Σ w·log(n/d) / scale, all integers
#   ("root", (c0, c1, ...), k)             the k-th smallest real root, from 0, of Σ c_i·x^i, which
#                                          is irreducible and has only real roots
#   (operation, *positions)                an operation on the steps at those positions
# A divisor is never zero. The argument of "log" or "^" is positive, except under a small
# natural exponent.
Step: TypeAlias = tuple[Any, ...]
Program: TypeAlias = Sequence[Step]

LEAVES = ("rational", "logs", "root")

# Arb has one precision for the whole process. A ball is valid at whichever is in force, so only
# those who change it take turns.
_PRECISION_LOCK = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_PRECISION_LOCK.acquire,
        after_in_parent=_PRECISION_LOCK.release,
        after_in_child=_PRECISION_LOCK.release,
    )


@cache
def flint() -> Any:
    """The python-flint module, imported when the first irrational number is built."""
    import flint

    return flint


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Compute balls with this many bits, and then restore the precision. Safe among threads."""
    with _PRECISION_LOCK:
        context = flint().ctx
        before, context.prec = context.prec, bits
        try:
            yield
        finally:
            context.prec = before


def _rational_ball(numerator: int, denominator: int) -> Ball:
    ball = flint().arb(numerator)
    return ball if denominator == 1 else ball / denominator


@lru_cache(maxsize=512)
def _log_ball(numerator: int, denominator: int, precision: int) -> Ball:
    """Searches meet the same few masses again and again. `precision` is the one in force."""
    return _rational_ball(numerator, denominator).log()


def _logs_ball(terms: Sequence[tuple[int, int, int]], scale: int) -> Ball:
    with _PRECISION_LOCK:
        precision, total = flint().ctx.prec, 0
        for weight, n, d in terms:
            total += _log_ball(n, d, precision) * weight
    return total / scale


@lru_cache(maxsize=256)
def _real_roots(coefficients: tuple[int, ...], precision: int) -> list[Ball]:
    with working_precision(precision):
        roots = flint().fmpz_poly(list(coefficients)).complex_roots()
    # The balls are disjoint, and a real root's imaginary part is exactly 0.
    return sorted((z.real for z, _ in roots if z.imag.is_zero()), key=lambda ball: ball.mid())


def root_ball(coefficients: tuple[int, ...], index: int) -> Ball:
    """A ball around a "root" step, at the precision in force."""
    return _real_roots(coefficients, flint().ctx.prec)[index]


def _monotone(function: Callable[[Ball], Ball], x: Ball) -> Ball:
    """Far out, Arb's bound on how an error in x spreads is much coarser than the ends are."""
    if not abs(x) > 1000 or x.is_exact():
        return function(x)
    return function(x.lower()).union(function(x.upper()))


# The functions that no rewriting looks into.
SPECIAL_FUNCTIONS: dict[str, Callable[..., Ball]] = {
    "pi": lambda: flint().arb.pi(),
    "normal_cdf": lambda x: _monotone(lambda y: y.erfc(), -x / flint().arb(2).sqrt()) / 2,
    "chi_squared_cdf": lambda x, k: _monotone(lambda y: y.gamma_lower(k / 2, regularized=1), x / 2),
    "chi_squared_tail": lambda x, k: _monotone(
        lambda y: y.gamma_upper(k / 2, regularized=1), x / 2
    ),
    "gamma": operator.methodcaller("gamma"),
    "lambert_w": lambda x, lower=None: x.lambertw(0 if lower is None else -1),
}

BALL_OPERATIONS: dict[str, Callable[..., Ball]] = {
    "rational": _rational_ball,
    "logs": _logs_ball,
    "root": root_ball,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "neg": operator.neg,
    "log": operator.methodcaller("log"),
    "exp": operator.methodcaller("exp"),
    **SPECIAL_FUNCTIONS,
}


class RealExpression(NonRational):
    """An operation on operands, with a low-precision ball that settles most comparisons."""

    __slots__ = ("_ball", "_operands", "_operation")

    _ball: Ball
    _operands: tuple[Any, ...]
    _operation: str


def compile_program(root: RealExpression) -> list[Step]:
    """The steps of `root`, which comes last. Subformulas of equal structure share one step."""
    steps: dict[Step, int] = {}
    positions: dict[int, int] = {}
    # A sum of many terms is a deep tree, so nothing here or downstream recurses.
    pending = [root]
    while pending:
        node = pending[-1]
        if node._operation in LEAVES:
            step = (node._operation, *node._operands)
        else:
            missing = [operand for operand in node._operands if id(operand) not in positions]
            if missing:
                pending += reversed(missing)
                continue
            step = (node._operation, *[positions[id(operand)] for operand in node._operands])
        positions[id(pending.pop())] = steps.setdefault(step, len(steps))
    return list(steps)


def enclose(program: Program, precision: int) -> list[Ball]:
    """A ball around the value of every step, computed with `precision` bits."""
    balls: list[Ball] = []
    with working_precision(precision):
        for operation, *operands in program:
            if operation not in LEAVES:
                operands = [balls[position] for position in operands]
            balls.append(BALL_OPERATIONS[operation](*operands))
    return balls


def ball_sign(ball: Ball) -> int | None:
    """The sign that all the points of the ball share, or None."""
    if ball > 0:
        return 1
    if ball < 0:
        return -1
    return 0 if ball.is_zero() else None


def precisions(program: Program) -> list[int]:
    """The rising precisions worth trying: more for long inputs, fewer for long programs."""
    integers: list[int] = []
    for operation, *operands in program:
        if operation == "rational":
            integers += operands
        elif operation == "logs":
            integers += [part for term in operands[0] for part in term]
        elif operation == "root":
            integers += operands[0]
    # Two sides that agree to fourth order in an input's last digit still get separated.
    wanted = 4096 + 6 * max((integer.bit_length() for integer in integers), default=0)
    affordable = max(4096, min(1 << 19, (1 << 24) // (len(program) + len(integers) // 3)))
    last = min(wanted, affordable)
    return [*(bits for bits in (192, 1024, 1 << 13, 1 << 15, 1 << 17) if bits < last), last]
