"""Empirical risk minimisation, and Hedge."""

import math
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from constructions.errors import InputError
from constructions.exact.ranges import check_count
from constructions.exact.rationals import RationalLike, approximate, rational, unit_scale
from constructions.exact.strict import ratio
from constructions.learning.classes import HypothesisClass, as_class
from constructions.learning.protocol import Learner
from constructions.measures.space import Point
from constructions.picks import Pick, first_admissible, pick_one


class Scoreboard:
    """Each function's mistakes less the fewest, kept as bytes so that a state can hold them."""

    def __init__(self, functions: HypothesisClass) -> None:
        self.space = as_class(functions).space
        self.values = value_table(functions)
        self.level = np.zeros(len(functions), dtype=np.int32).tobytes()

    def at(self, point: Point) -> NDArray[np.bool_]:
        """Each function's value at the point."""
        row: NDArray[np.bool_] = self.values[self.space.index(point)]
        return row

    def gaps(self, scores: bytes) -> NDArray[np.int32]:
        """How far each function is behind the leaders."""
        return np.frombuffer(scores, dtype=np.int32)

    def after(self, scores: bytes, point: Point, label: int) -> tuple[bytes, int]:
        """The scores after one more example, and by how much the least loss rose."""
        gaps = self.gaps(scores) + (self.at(point) != label)
        rise = int(gaps.min())
        return (gaps - rise).tobytes(), rise


def value_table(functions: HypothesisClass) -> NDArray[np.bool_]:
    """The values of the functions, indexed by the position of the point and then by function."""
    n = len(as_class(functions).space)
    packed = b"".join(mask.to_bytes(-(-n // 8), "little") for mask in functions.masks)
    rows = np.frombuffer(packed, dtype=np.uint8).reshape(len(functions), -1)
    return np.unpackbits(rows, axis=1, count=n, bitorder="little").T.astype(bool, order="C")


class ERM(Learner):
    """Predicts with a member that has made the fewest mistakes so far.

    Ties go to `pick`, before the next point is seen; by default, to the first in the class.

    >>> from constructions.learning.classes import thresholds
    >>> [int(ERM(thresholds(4))([(1, 0)], x)) for x in range(4)]
    [0, 0, 1, 1]
    """

    def __init__(self, functions: HypothesisClass, *, pick: Pick = first_admissible) -> None:
        self.functions = functions
        self.pick = pick
        self._board = Scoreboard(functions)

    def start(self) -> tuple[bytes, int]:
        return self._with_leader(self._board.level)

    def update(self, state: tuple[bytes, int], point: Point, label: int) -> tuple[bytes, int]:
        return self._with_leader(self._board.after(state[0], point, label)[0])

    def predict(self, state: tuple[bytes, int], point: Point) -> int:
        return state[1] >> self.functions.space.index(point) & 1

    def _with_leader(self, scores: bytes) -> tuple[bytes, int]:
        leaders = np.flatnonzero(self._board.gaps(scores) == 0).tolist()
        leader = pick_one(self.pick, "minimizer", map(self.functions.members.__getitem__, leaders))
        return scores, leader.mask


class Hedge(Learner):
    """Follows a random expert, with odds β to the power of that expert's mistakes so far.

    Give a rational β = e^(−η) in (0, 1] as `base`, or give the `horizon` T to have it tuned:
    η is then close to √(8 ln K / T) for K experts. On every sequence, the regret against the
    experts is at most (ln K)/η + ηT/8, which is √(T ln K / 2) at that η. A cover can serve as the
    experts.

    >>> from constructions.learning.classes import all_functions
    >>> Hedge(all_functions(1), base="1/2")([(0, 1), (0, 1)], 0)
    Fraction(4, 5)
    """

    def __init__(
        self,
        experts: HypothesisClass,
        horizon: int | None = None,
        *,
        base: RationalLike | None = None,
    ) -> None:
        if (horizon is None) == (base is None):
            raise InputError("Hedge needs either a horizon, to tune its base, or the base itself")
        self.experts = as_class(experts)
        if base is None:
            base = _tuned_base(len(experts), check_count(horizon, "the horizon", least=1))
        self.base = unit_scale(rational(base, "the base"), "the base")
        self._board = Scoreboard(experts)

    def start(self) -> bytes:
        return self._board.level

    def update(self, state: bytes, point: Point, label: int) -> bytes:
        return self._board.after(state, point, label)[0]

    def predict(self, state: bytes, point: Point) -> Fraction:
        gaps = self._board.gaps(state).tolist()
        top, bottom, widest = self.base.numerator, self.base.denominator, max(gaps)
        weights = [top**gap * bottom ** (widest - gap) for gap in gaps]
        votes = zip(weights, self._board.at(point).tolist(), strict=True)
        return ratio(sum(weight for weight, says_one in votes if says_one), sum(weights))

    def estimate(self, state: bytes, point: Point) -> float:
        weights = approximate(self.base) ** self._board.gaps(state)
        return min(1.0, float(weights @ self._board.at(point) / weights.sum()))


def _tuned_base(experts: int, horizon: int) -> Fraction:
    # Any base gives a learner, so floats may choose it. Two digits keep the exact weights short.
    odds = math.expm1(math.sqrt(8 * math.log(experts) / horizon))
    return 1 / (1 + Fraction(f"{odds:.1e}"))
