"""The randomness that domains draw from: sparse, tied and extreme instances, and dense ones."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import floor, isqrt
from random import Random
from typing import Literal, TypeAlias, TypeVar

from constructions.measures.space import Space
from verify.claims.domains.scope import Scope, SpaceName, numbered_space
from verify.claims.domains.shapes import shaped_weights

T = TypeVar("T")

Style: TypeAlias = Literal["grid", "sparse", "dense", "skewed"]

DEFAULT_MAX_POINTS = 6
DENSE_WEIGHT = 1000
LARGEST_INTEGER = 10**12
_FARTHEST = 10**15
_BOLDEST_FACTOR = 32
_SIGNIFICANT_DIGITS = 4
_KEPT_BITS = 16
_EVENLY_DRAWN = 16

_STYLES: tuple[Style, ...] = (
    "grid",
    "grid",
    "grid",
    "sparse",
    "sparse",
    "dense",
    "dense",
    "skewed",
)
_DENOMINATORS = (2, 3, 4, 4, 5, 6, 6, 8, 10, 12, 16, 24)
_KINSHIPS = ("none", "none", "none", "none", "none", "some", "some", "rotated")


@dataclass(frozen=True)
class Far:
    """How far beyond the usual an instance goes. A field that is 0 stays as usual."""

    size: int = 0
    """The number of points, and of terms."""
    integer: int = 0
    """How large integers get, and rationals that have no end."""
    digits: int = 0
    """Scalars come within 10^−digits of an end, and masses get that small."""


class Source(Scope, ABC):
    """Random choices for one instance at a time. Everything derives from `integer`.

    An instance has one `style` and one `denominator`, so that its masses and scalars often tie.
    While `interior` is set, domains should keep away from their boundaries.
    While `far` is set, they should give large values with a pattern: `how_many`, `weights`, `shape`
    and `rational` then do so by themselves.
    """

    far: Far | None = None
    has_extreme = False
    """Whether the instance so far has a huge or a tiny number. Far out, not every one does."""
    most_points: int | None = None
    """A limit on spaces that the user declared, which holds far out too."""

    def __init__(
        self,
        fixed: Mapping[SpaceName, Space] | None = None,
        points: tuple[int, int] = (1, DEFAULT_MAX_POINTS),
        interior: bool = False,
    ) -> None:
        super().__init__(fixed or {})
        self._fixed_spaces = dict(self.spaces)
        self.interior = interior
        self.points = (min(max(2, points[0]), points[1]), points[1]) if interior else points
        self.style: Style = "grid"
        self._kinship = "none"
        self._earlier: list[int] = []

    @abstractmethod
    def integer(self, low: int, high: int) -> int:
        """A uniform integer, bounds included."""

    def begin(self, style: Style | None = None, denominator: int | None = None) -> None:
        """Start a new instance."""
        self.spaces = dict(self._fixed_spaces)
        self.style = style or self.choice(_STYLES)
        self.denominator = denominator or self.choice(_DENOMINATORS)
        self._kinship = self.choice(_KINSHIPS)
        self._earlier = []
        self.has_extreme = False

    def _new_space(self, name: SpaceName) -> Space:
        low, high = self.points
        if self.far and self.far.size:
            return numbered_space(self.how_many(low, high, self.most_points), name)
        if high > _EVENLY_DRAWN:
            return numbered_space(self.how_many(low, high, high), name)
        size = self.integer(low, high)
        # One point is soon exhausted, and most faults already show on a few.
        if size == 1 or self.chance(1, 3):
            size = min(max(size, 2), self.integer(min(max(low, 2), high), high))
        return numbered_space(size, name)

    def how_many(self, least: int, usual: int, most: int | None) -> int:
        """A number of terms or the like: up to `usual`, and far out up to `most`, if any."""
        if self.far and self.far.size:
            return max(least, min(self.far.size, self.far.size if most is None else most))
        if usual > max(least, _EVENLY_DRAWN):
            # Large instances are dear, and the climb visits them too.
            return least - 1 + self.magnitude(usual - least + 1)
        return self.integer(least, usual)

    def shape(self, count: int) -> list[int]:
        """Weights with a pattern: constant, two-valued, geometric, sorted, spiked and the like."""
        weights = shaped_weights(count, tiny := self.tiny(), self.integer)
        if self.far and self.far.digits and max(weights) > min(filter(None, weights)) * isqrt(tiny):
            self.has_extreme = True
        return weights

    def tiny(self) -> int:
        """The reciprocal of a small number, on a log scale."""
        digits = self.far.digits if self.far and self.far.digits else 3
        least = digits - 1 if self.chance(1, 3) else digits // 2
        tiny: int = self.integer(2, 20) * 10 ** self.integer(least, digits - 1)
        return tiny

    def huge(self, most: int) -> int:
        """An integer up to `most`: far out, of the order that has been reached."""
        top = min(most, self.far.integer) if self.far and self.far.integer else most
        self.has_extreme = True
        return top if self.chance(1, 4) else self.integer(-(-top // 3), top)

    def rescaled(self, value: Fraction) -> Fraction:
        """The value times a factor near 1 or far from it, kept to a few significant digits."""
        factor = 1 + Fraction(self.magnitude(_BOLDEST_FACTOR << 8), 1 << 8)
        moved = value * factor if self.chance(1, 2) else value / factor
        bits = abs(moved.numerator).bit_length() - moved.denominator.bit_length()
        unit = Fraction(10) ** (bits * 3 // 10 - _SIGNIFICANT_DIGITS)
        return round(moved / unit) * unit

    def choice(self, options: Sequence[T]) -> T:
        return options[self.integer(0, len(options) - 1)]

    def chance(self, times: int, out_of: int) -> bool:
        return self.integer(1, out_of) > out_of - times

    def shuffled(self, items: Sequence[T]) -> list[T]:
        rest = list(items)
        return [rest.pop(self.integer(0, len(rest) - 1)) for _ in items]

    def magnitude(self, high: int) -> int:
        """An integer from 1 to `high`, with every order of magnitude about as likely."""
        return self.integer(1, min(high, 1 << self.integer(0, high.bit_length())))

    def weights(self, count: int) -> list[int]:
        """Non-negative integers, not all zero, in the instance's style."""
        if self._kinship != "none" and len(self._earlier) == count:
            weights = self._related(self._earlier)
        else:
            weights = self._fresh(count)
        if self.interior and not all(weights):
            factor = self.choice((1, 4, 30))
            weights = [factor * weight or 1 for weight in weights]
        self._earlier = weights
        return weights

    def _fresh(self, count: int) -> list[int]:
        if self.far and (count > DEFAULT_MAX_POINTS or self.chance(2, 3)):
            return self.shape(count)
        if self.style == "dense":
            return [self.integer(1, DENSE_WEIGHT) for _ in range(count)]
        if self.style == "skewed":
            return [self.magnitude(DENSE_WEIGHT**2) for _ in range(count)]
        if self.chance(1, 12):
            # Many strict inequalities fail at the uniform law alone.
            return [1] * count
        if self.style == "grid":
            return self._split(self.denominator, count)
        weights = [0] * count
        for part in self._split(self.denominator, self.integer(1, max(2, count // 2))):
            weights[self.integer(0, count - 1)] += part
        return weights

    def _split(self, total: int, parts: int) -> list[int]:
        cuts = sorted([self.integer(0, total) for _ in range(parts - 1)])
        return [high - low for low, high in zip([0, *cuts], [*cuts, total], strict=True)]

    def _related(self, earlier: list[int]) -> list[int]:
        if self._kinship == "rotated":
            return earlier[-1:] + earlier[:-1]
        kind = self.integer(0, 5)
        if kind == 0:
            return earlier
        if kind == 1:
            return self.shuffled(earlier)
        return self._fresh(len(earlier)) if kind == 2 else self.nudged(earlier)

    def nudged(self, weights: Sequence[int]) -> list[int]:
        """Weights near the given ones, at a distance of any order of magnitude."""
        if self.far:
            return self._reshaped(weights)
        total = sum(weights)
        on_grid = total < DENSE_WEIGHT and self.chance(1, 4)
        if total > DENSE_WEIGHT**3:
            moved = [-(-weight * DENSE_WEIGHT**2 // total) for weight in weights]
        elif on_grid:
            moved = list(weights)
        else:
            finer = 10 if total < DENSE_WEIGHT**2 and self.chance(1, 16) else 1
            factor = finer * -(-DENSE_WEIGHT // total)
            moved = [weight * factor for weight in weights] if factor > 1 else list(weights)
        least = int(self.interior)
        reach = 1 if on_grid else self.magnitude(sum(moved) // 4)
        kind = self.integer(0, 3)
        if on_grid or kind < 2:
            giver = self.integer(0, len(moved) - 1)
            amount = max(0, min(reach, moved[giver] - least))
            moved[giver] -= amount
            moved[(giver + self.integer(1, max(1, len(moved) - 1))) % len(moved)] += amount
        elif kind == 2:
            moved = [max(least, weight + self.integer(-reach, reach)) for weight in moved]
        else:
            position = self.integer(0, len(moved) - 1)
            moved[position] = max(least, moved[position] * self.integer(2, 32) // 12)
        return moved if any(moved) else list(weights)

    def _reshaped(self, weights: Sequence[int]) -> list[int]:
        """A step that keeps a pattern, and tiny weights tiny: a part of the row is rescaled."""
        position, kind = self.integer(0, len(weights) - 1), self.integer(0, 3)
        if kind == 0:
            position = self.choice((0, len(weights) - 1))
        factor = self.rescaled(Fraction(1))
        excess = max(0, min(filter(None, weights)).bit_length() - _KEPT_BITS)
        moved = []
        for i, weight in enumerate(weights):
            is_chosen = (i == position, weight == weights[position], i >= position)[kind % 3]
            moved.append(
                (weight >> excess) * (factor.numerator if is_chosen else factor.denominator)
            )
        return moved

    def rational(self, low: Fraction, high: Fraction) -> Fraction:
        """A rational in the closed range, in the instance's style."""
        if self.far and self.chance(3 if self.far.digits else 2, 4):
            offset = (high - low) / self._far_reciprocal(self.far)
            return high - offset if self.chance(1, 4) else low + offset
        if self._earlier and self.chance(1, 8):
            tie = Fraction(self.choice(self._earlier), sum(self._earlier))
            if low <= tie <= high:
                return tie
        if self.style == "skewed":
            offset = (high - low) / self.magnitude(_FARTHEST if self.chance(1, 6) else 10_000)
            return high - offset if self.chance(1, 3) else low + offset
        if self.style == "dense":
            denominator = self.integer(DENSE_WEIGHT // 10, DENSE_WEIGHT)
        else:
            denominator = self.denominator * self.choice((1, 1, 1, 2))
        first = -(-low.numerator * denominator // low.denominator)
        last = high.numerator * denominator // high.denominator
        if first >= last:
            return low + (high - low) * Fraction(self.integer(0, denominator), denominator)
        return Fraction(self.integer(first, last), denominator)

    def _far_reciprocal(self, far: Far) -> int:
        """Small scalars matter on the scale of one over the instance's size, or its root."""
        scale = max(far.size, far.integer)
        if far.digits and not (scale and self.chance(1, 2)):
            self.has_extreme = True
            return self.tiny()
        scale = self.choice((scale, scale, isqrt(scale), self.magnitude(scale + 1)))
        return max(2, scale * self.choice((1, 2, 4, 4, 4, 8, 16)) // 4)


class SeededSource(Source):
    """A source that gives the same draws for the same seed, on every machine."""

    def __init__(
        self,
        seed: str,
        fixed: Mapping[SpaceName, Space] | None = None,
        points: tuple[int, int] = (1, DEFAULT_MAX_POINTS),
        interior: bool = False,
    ) -> None:
        super().__init__(fixed, points, interior)
        self._generator = Random(seed)
        self._random = self._generator.random

    def integer(self, low: int, high: int) -> int:
        if 0 < (span := high - low + 1) < 1 << 40:
            return low + floor(self._random() * span)
        return self._generator.randint(low, high)

    def chance(self, times: int, out_of: int) -> bool:
        return self._random() * out_of < times

    def choice(self, options: Sequence[T]) -> T:
        return options[floor(self._random() * len(options))]
