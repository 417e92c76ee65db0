"""Labelled data, the risk of a function, and the exact probability that a learner fails.

A learner is a `Mechanism` whose records are examples (x, y) and whose outputs are functions, each
given as the event on which it equals 1.
"""

from collections.abc import Callable, Iterable, Set
from fractions import Fraction

from constructions.errors import InputError, SpaceMismatchError, TooLargeError
from constructions.exact.logic import minimum
from constructions.exact.ranges import check_non_negative, check_probability
from constructions.learning.classes import HypothesisClass, as_class
from constructions.measures.distribution import Distribution, as_distribution
from constructions.measures.space import Event, Point, Space, SpaceLike, as_space
from constructions.privacy.mechanisms import Mechanism, as_mechanism

MAX_POINTS_FOR_EXAMPLES = 10**6


def example_space(space: SpaceLike) -> Space:
    """X × {0, 1}.

    >>> list(example_space("ab"))
    [('a', 0), ('a', 1), ('b', 0), ('b', 1)]
    """
    points = as_space(space)
    if len(points) > MAX_POINTS_FOR_EXAMPLES:
        raise TooLargeError(
            f"examples are listed on up to {MAX_POINTS_FOR_EXAMPLES:,} points, not "
            f"{len(points):,}; merge the points that the class does not tell apart"
        )
    return Space(((x, y) for x in points for y in (0, 1)), points.name)


def labelled(
    marginal: Distribution, labels: Set[Point] | Callable[[Point], object]
) -> Distribution:
    """The law of (x, y), with x drawn from `marginal`.

    `labels` is the set of points that get the label 1, or the function x ↦ P(y = 1 | x).

    >>> print(labelled(Distribution(["1/3", "2/3"]), {1}))
    (1/3, 0, 0, 2/3)
    >>> print(labelled(Distribution(["1/3", "2/3"]), lambda x: "1/4"))
    (1/4, 1/12, 1/2, 1/6)
    """
    as_distribution(marginal)
    if isinstance(labels, Set):
        ones = marginal.space.event(labels)
        chances = [Fraction(x in ones) for x in marginal.space]
    elif callable(labels):
        chances = [check_probability(labels(x), f"P(y = 1 | {x!r})") for x in marginal.space]
    else:
        raise InputError("labels must be a set of points, or a function x ↦ P(y = 1 | x)")
    masses = []
    for mass, chance in zip(marginal, chances, strict=True):
        masses += [mass * (1 - chance), mass * chance]
    return Distribution.unchecked(masses, example_space(marginal.space))


def risk(function: Event, data: Distribution) -> Fraction:
    """L_D(f) = P(f(x) ≠ y), for a law D of examples.

    >>> X = Space(2)
    >>> risk(X.whole, labelled(Distribution(["1/3", "2/3"]), {1}))
    Fraction(1, 3)
    """
    if not isinstance(function, Event):
        raise InputError(f"a function must be an event such as X.event([0]), not {function!r}")
    if as_distribution(data).space != example_space(function.space):
        raise SpaceMismatchError(
            f"the data must be a law of examples (x, y) with x in {function.space}; "
            "labelled(marginal, labels) builds one"
        )
    return data((x, int(x not in function)) for x in function.space)


def accurate_functions(
    candidates: Iterable[Event], functions: HypothesisClass, data: Distribution, epsilon: object
) -> list[Event]:
    """The candidates h with L_D(h) ≤ min_f L_D(f) + ε, the minimum being over `functions`."""
    excess = check_non_negative(epsilon, "ε")
    allowed = minimum(risk(f, data) for f in as_class(functions)) + excess
    return [h for h in candidates if risk(h, data) <= allowed]


def failure_probability(
    learner: Mechanism, functions: HypothesisClass, data: Distribution, epsilon: object
) -> Fraction:
    """P(L_D(output) > min_f L_D(f) + ε), over the sample from D = `data` and the learner's coins.

    The learner is (ε, δ)-accurate on D when this is at most δ. Its outputs need not lie in the
    class. Raises TooLargeError if there are too many samples to sum over.

    >>> F = HypothesisClass([[], [0]], 1)
    >>> copy = Mechanism(lambda data: {F[data[0][1]]: 1}, example_space(1), 1, F)
    >>> failure_probability(copy, F, labelled(Distribution([1]), lambda x: "4/5"), "1/2")
    Fraction(1, 5)
    """
    accurate = accurate_functions(as_mechanism(learner).outputs, functions, data, epsilon)
    return learner.on_sample(data)(~learner.outputs.event(accurate))
