"""The mistakes of ERM on realizable labels, when ties go the worst way."""

from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from constructions.errors import InputError, TooLargeError
from constructions.exact.ranges import check_count
from constructions.exact.strict import ratio
from constructions.learning.classes import HypothesisClass
from constructions.learning.game.best_means import best_means
from constructions.learning.protocol import check_game
from constructions.measures.family import DistributionClass
from constructions.measures.space import Point

MAX_WORK = 50_000_000


def worst_erm_mistakes(
    functions: HypothesisClass, family: DistributionClass, horizon: int, target: Iterable[Point]
) -> Fraction:
    """The most expected mistakes of any ERM, over all ways to break ties and all adaptive
    adversaries within the family, when the labels are those of `target`, a member of the class.

    Only the set of consistent functions matters, so this reaches long horizons. Raises
    TooLargeError if there are too many such sets.

    >>> from constructions.learning.classes import thresholds
    >>> from constructions.measures.named import diracs
    >>> worst_erm_mistakes(thresholds(3), diracs(3), 10, [2])
    Fraction(3, 1)
    """
    check_game(functions, family)
    rounds, truth = check_count(horizon, "the horizon"), functions.space.event(target)
    if truth not in functions:
        raise InputError(f"the target {truth} is not in the class")
    kernel, positions = best_means(family), range(len(functions.space))
    bits = rounds * kernel.denominator.bit_length()
    cost = rounds * (kernel.steps + 3 * len(positions)) * (1 + bits // 512)

    # A version space is the set of its functions' differences from the target.
    spaces = [frozenset(mask ^ truth.mask for mask in functions.masks)]
    index = {spaces[0]: 0}
    starts, following = [], []
    errors: list[list[int]] = []
    work = 0
    for alive in spaces:
        work += len(alive) * (len(alive) + len(positions))
        if work + (len(errors) + 10) * cost > MAX_WORK:
            raise TooLargeError(
                f"this needs more than {MAX_WORK:,} steps, the limit. Use a shorter horizon or "
                "fewer points, or estimate one ERM's mistakes with simulate"
            )
        after = [frozenset(wrong for wrong in alive if not wrong >> i & 1) for i in positions]
        for kept in after:
            if index.setdefault(kept, len(spaces)) == len(spaces):
                spaces.append(kept)
        starts.append(len(errors))
        for wrong in alive:
            if not any(wrong != wider and wrong & wider == wrong for wider in alive):
                following.append([index[kept] for kept in after])
                errors.append([wrong >> i & 1 for i in positions])

    successor, mistake = np.array(following).T, np.array(errors, dtype=object).T
    values, scale = np.zeros(len(spaces), dtype=object), 1
    for _ in range(rounds):
        values = np.maximum.reduceat(kernel.apply(values[successor] + mistake * scale), starts)
        scale *= kernel.denominator
    return ratio(values[0].numerator, values[0].denominator * scale)
