"""L-BFGS on many starts at once, a column each.

scipy's minimisers take one start at a time, and a call of a compiled program costs about the same
for thirty columns as for one. Nothing here calls BLAS, so no result depends on its threads.
"""

from collections import deque
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from verify.search.floats.operations import Floats

Objective: TypeAlias = Callable[[Floats], tuple[Floats, Floats]]
"""From coordinates to the values and gradients. A value is ∞ where it is undefined."""

_MEMORY = 7
_SUFFICIENT_DECREASE = 1e-4
_BACKTRACK = 0.25


def _dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("ib,ib->b", a, b)


def minimize(objective: Objective, start: Floats, evaluations: int, stride: float) -> Floats:
    """The coordinates reached. No step moves a coordinate by more than `stride`."""
    here = start
    value, gradient = objective(here)
    history: deque[tuple[Floats, Floats, Floats]] = deque(maxlen=_MEMORY)
    scale = stride / 8 / (np.abs(gradient).max(axis=0) + 1e-300)
    step = -scale * gradient
    for _ in range(evaluations - 1):
        new_value, new_gradient = objective(here + step)
        accepted = new_value <= value + _SUFFICIENT_DECREASE * _dot(gradient, step)
        change = new_gradient - gradient
        curvature = _dot(step, change)
        is_convex = accepted & (curvature > 1e-300)
        history.append((step, change, np.where(is_convex, 1 / curvature, 0)))
        scale = np.where(is_convex, curvature / _dot(change, change), scale * (1 + 2 * accepted))
        here = np.where(accepted, here + step, here)
        value = np.where(accepted, new_value, value)
        gradient = np.where(accepted, new_gradient, gradient)
        direction = _direction(gradient, history, np.minimum(scale, 1e100))
        direction /= np.maximum(1, np.abs(direction).max(axis=0) / stride)
        step = np.where(accepted & np.isfinite(direction).all(axis=0), direction, _BACKTRACK * step)
    return here


def _direction(
    gradient: Floats, history: deque[tuple[Floats, Floats, Floats]], scale: Floats
) -> Floats:
    direction, shares = -gradient, []
    for step, change, weight in reversed(history):
        shares.append(weight * _dot(step, direction))
        direction -= shares[-1] * change
    direction *= scale
    for (step, change, weight), share in zip(history, reversed(shares), strict=True):
        direction += (share - weight * _dot(change, direction)) * step
    return direction
