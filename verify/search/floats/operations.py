"""Operations on batches of floats, each with its derivatives. The last axis is the batch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

Floats: TypeAlias = Any
"""An array of float64. numpy's stubs lose that type at almost every operation."""

_DIFFERENCE_STEP = 1e-6


class NotCompilableError(Exception):
    """A term has no counterpart in floats."""


@dataclass(frozen=True)
class Pointwise:
    """`value` takes the operands and `out`. Each slope takes the result and the operands."""

    value: Callable[..., Any]
    slopes: Sequence[Callable[..., Any] | None]


def _filling(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *operands, out: np.copyto(out, function(*operands))


def _flat(function: Callable[..., Any], arity: int) -> Pointwise:
    return Pointwise(function, (None,) * arity)


POINTWISE = {
    "+": Pointwise(np.add, (lambda *_: 1.0, lambda *_: 1.0)),
    "-": Pointwise(np.subtract, (lambda *_: 1.0, lambda *_: -1.0)),
    "*": Pointwise(np.multiply, (lambda _, a, b: b, lambda _, a, b: a)),
    "/": Pointwise(np.divide, (lambda _, a, b: 1 / b, lambda y, a, b: -y / b)),
    "power": Pointwise(
        np.power, (lambda y, a, b: b * y / a, lambda y, a, b: y * np.log(np.abs(a)))
    ),
    "square": Pointwise(np.square, (lambda _, a: 2 * a,)),
    "sqrt": Pointwise(np.sqrt, (lambda y, _: 0.5 / y,)),
    "log": Pointwise(np.log, (lambda _, a: 1 / a,)),
    "exp": Pointwise(np.exp, (lambda y, _: y,)),
    "abs": Pointwise(np.abs, (lambda _, a: np.sign(a),)),
    "if": Pointwise(
        _filling(lambda truth, a, b: np.where(truth > 0, a, b)),
        (None, lambda _, truth, a, b: truth, lambda _, truth, a, b: 1 - truth),
    ),
    "floor": _flat(np.floor, 1),
    "<=": _flat(np.less_equal, 2),
    "<": _flat(np.less, 2),
    "=": _flat(np.equal, 2),
    "!=": _flat(np.not_equal, 2),
}

NEUTRAL = {"total": 0.0, "dot": 0.0, "product": 1.0, "min": np.inf, "max": -np.inf}
"""The reductions, with the value that pads a short one."""

REDUCTIONS: dict[str, np.ufunc] = {
    "total": np.add,
    "product": np.multiply,
    "min": np.minimum,
    "max": np.maximum,
}


def reduction_slopes(operation: str, result: Floats, operands: Floats) -> Floats | float:
    if operation == "total":
        return 1.0
    if operation == "product":
        return result / operands
    ties = operands == result
    return np.asarray(ties / ties.sum(axis=0))


def soft_extreme(operation: str, operands: Floats, softness: float) -> tuple[Floats, Floats]:
    """A smooth "max" or "min" and its slopes, at a temperature in proportion to the operands."""
    sign = 1 if operation == "max" else -1
    finite = np.isfinite(operands)
    count = finite.sum(axis=0)
    temperature = softness * np.where(finite, np.abs(operands), 0).sum(axis=0) / count + 1e-300
    top = (sign * operands).max(axis=0)
    scaled = np.maximum((sign * operands - top) / temperature, -700)
    weights = np.exp(scaled)
    total = weights.sum(axis=0)
    weights /= total
    entropy = np.log(total) - (weights * scaled).sum(axis=0)
    through_temperature = sign * softness * entropy / count * np.sign(operands) * finite
    return sign * (top + temperature * np.log(total)), weights + through_temperature


def named_function(name: str, arity: int) -> Pointwise:
    """A function of `constructions` that the trace keeps whole, with slopes by differences."""
    function: Any = (lambda: np.pi) if name == "pi" else _special().get(name)
    if function is None:
        raise NotCompilableError(name)

    def slope(position: int) -> Callable[..., Any]:
        def difference(_: Floats, *operands: Floats) -> Any:
            before, moved, after = operands[:position], operands[position], operands[position + 1 :]
            step = _DIFFERENCE_STEP * np.abs(moved) + 1e-300
            above, below = (function(*before, moved + s, *after) for s in (step, -step))
            return (above - below) / (2 * step)

        return difference

    return Pointwise(_filling(function), [slope(position) for position in range(arity)])


def _special() -> dict[str, Callable[..., Any]]:
    from scipy import special

    def lambert_w(x: Floats, branch: Any = 0) -> Floats:
        value = special.lambertw(x, np.asarray(branch).astype(int))
        return np.where(value.imag == 0, value.real, np.nan)

    return {
        "normal_cdf": special.ndtr,
        "erf": special.erf,
        "gamma": special.gamma,
        "lambert_w": lambert_w,
        "chi_squared_cdf": lambda x, k: special.chdtr(k, np.maximum(x, 0)),
        "chi_squared_tail": lambda x, k: special.chdtrc(k, np.maximum(x, 0)),
    }
