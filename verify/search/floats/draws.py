"""Batches of random positions: on every scale, and in the shapes that extremal instances take."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from verify.search.floats.charts import ALMOST_ONE, TINY, Block, Chart
from verify.search.floats.operations import Floats

_DECADES = np.array([1, 1, 1, 1, 2, 3, 3, 6, 14, 60]) * np.log(10)


def draw_positions(chart: Chart, random: Generator, count: int) -> Floats:
    positions = np.empty((len(chart.names), count))
    earlier: Floats | None = None
    for block in chart.blocks:
        if block.is_integer:
            drawn = _integers(block, random, count)
        elif block.size == 1:
            drawn = _scalars(random, count)[None]
        else:
            drawn = _shapes(random, block.size, count)
            if earlier is not None and len(earlier) == block.size:
                # Many inequalities are tight, or nearly false, where two inputs almost agree.
                drawn = np.where(random.random(count) < 0.2, earlier, drawn)
            earlier = drawn
            drawn = drawn * (1 - random.random(drawn.shape) * _levels(random, count) ** 2 / 2)
            if block.extent != "law":
                drawn *= np.where(
                    random.random(count) < 0.5, 1, (10.0 * block.size) ** -random.random(count)
                )
        positions[block.rows] = _spread(block, drawn.clip(TINY, ALMOST_ONE), random)
    return positions


def jostled(chart: Chart, position: Floats, random: Generator, count: int) -> Floats:
    """Positions around a local minimum, some of them far enough to lie in another's basin."""
    coordinates = chart.coordinates(position[:, None], logarithmic=False)
    spread = np.abs(coordinates).mean() * 10 ** -random.random(count)
    moved = coordinates + spread * random.standard_normal((len(position), count))
    return chart.whole(chart.positions(moved, logarithmic=False)[0])


def _spread(block: Block, shares: Floats, random: Generator) -> Floats:
    """From shares of 1 to the block's own extent."""
    count = shares.shape[1]
    if block.extent in ("half-line", "line"):
        shares = shares / np.where(random.random(count) < 0.4, 1, _levels(random, count))
    if block.is_integer or block.extent in ("law", "half-line"):
        return shares
    signs = np.where(random.random(shares.shape) < random.random(count), -1, 1)
    if block.extent == "line":
        return shares * signs
    if block.origin < 0 < block.origin + block.span:
        zero = float(-block.origin / block.span)
        around_zero = zero + shares * np.where(signs > 0, 1 - zero, -zero)
        return np.where(random.random(count) < 0.5, around_zero, shares)
    return shares


def _levels(random: Generator, count: int) -> Floats:
    """Numbers below 1, mostly of a modest size."""
    return np.exp(-_DECADES[random.integers(len(_DECADES), size=count)] * random.random(count))


def _scalars(random: Generator, count: int) -> Floats:
    style, level = random.random(count), _levels(random, count)
    return np.where(style < 0.45, random.random(count), np.where(style < 0.85, level, 1 - level))


def _integers(block: Block, random: Generator, count: int) -> Floats:
    span = max(float(block.span), 1)
    reach = np.where(random.random(count) < 0.5, span, min(span, 1000))
    return np.asarray(((reach + 1) ** random.random((block.size, count)) - 1) / span)


def _shapes(random: Generator, size: int, count: int) -> Floats:
    index = np.arange(size)[:, None]

    def uniform(count: int) -> Floats:
        return random.random((size, count))

    def steps(count: int) -> Floats:
        second = np.where(
            index < 2 * size * random.random(count), *(_levels(random, count) for _ in range(2))
        )
        return np.where(index < size ** random.random(count), _levels(random, count), second)

    def periodic(count: int) -> Floats:
        return np.where(index % random.integers(1, 4, count), _levels(random, count) ** 2, 1)

    makers: list[Callable[[int], Floats]] = [
        uniform,
        lambda count: np.sort(uniform(count), axis=0)[::-1],
        lambda count: _levels(random, count) ** uniform(count),
        lambda count: np.where(uniform(count) < random.random(count), uniform(count), 1e-9),
        lambda count: np.where(index, _levels(random, count), 1),
        lambda count: np.exp(-index * 30 ** random.random(count) / size),
        lambda count: (index + 1.0) ** (-2 * random.random(count)),
        steps,
        periodic,
    ]
    shapes = np.concatenate([make(-(-count // len(makers))) for make in makers], axis=1)
    shapes /= shapes.max(axis=0)
    shapes[:, ::4] = shapes[::-1, ::4]
    return shapes[:, random.permutation(shapes.shape[1])[:count]]
