"""Adaptive processes: each point is drawn from a law that may depend on the points before it."""

from __future__ import annotations

import random
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, product
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from constructions.arguments import expect
from constructions.display import html_table
from constructions.errors import InputError, TooLargeError
from constructions.exact.logic import for_all, if_else
from constructions.exact.rationals import number, unit_scale
from constructions.exact.strict import is_strict, ratio, strict
from constructions.measures.distribution import Distribution
from constructions.measures.family import DistributionClass
from constructions.measures.space import Point, Space, SpaceLike, as_space, same_space

T = TypeVar("T")
History: TypeAlias = tuple[Point, ...]

# The total length of the histories that one exact computation may list.
MAX_TREE_SIZE = 1_000_000


class Predictable(Generic[T]):
    """A value for each round that depends only on the earlier points, such as an event A_t.

    `values` maps each history, a tuple of points, to the value for the next round. Calling it on
    a history that it does not list raises InputError.

    >>> A = Predictable({(): {0}, (0,): {1}, (1,): {0, 1}})
    >>> A((0,))
    {1}
    """

    def __init__(self, values: Mapping[History, T]) -> None:
        expect(values, Mapping, "a dict from histories to values")
        self._values = dict(values)
        for history in self._values:
            if not isinstance(history, tuple):
                raise InputError(f"a history is a tuple of points, such as (0,), not {history!r}")

    def __call__(self, history: Iterable[Point]) -> T:
        if not isinstance(history, Iterable):
            raise InputError(f"a history is a tuple of points, such as (0,), not {history!r}")
        past = tuple(history)
        if past not in self._values:
            raise InputError(f"no value is given for the round after the history {past}")
        value: T = strict(self._values[past]) if is_strict() else self._values[past]
        return value

    def items(self) -> Iterator[tuple[History, T]]:
        """Each history with its value."""
        return iter(self._values.items())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Predictable) and self._values == other._values

    def __hash__(self) -> int:
        return hash(frozenset(self._values))

    def __str__(self) -> str:
        return "; ".join(f"{describe_history(past)}: {value}" for past, value in self.items())

    def __repr__(self) -> str:
        return f"Predictable({self._values})"

    def _repr_html_(self) -> str:
        rows = ([describe_history(past), value] for past, value in self.items())
        return html_table(["history", "value"], rows)


class Round(NamedTuple):
    """A history that can occur, its probability, and the law of the point that follows it."""

    history: History
    probability: Fraction
    law: Distribution


class AdaptiveProcess:
    """Points x_1, …, x_T, where x_t has the law ``rule((x_1, …, x_{t−1}))``.

    `rule` is a function of the history, or a dict from histories to laws. It is asked only about
    histories of positive probability, and must answer the same each time. Every law and
    expectation is exact. One that needs too many histories raises TooLargeError.

    >>> sticky = AdaptiveProcess({(): ["1/2", "1/2"], (0,): [1, 0], (1,): ["1/4", "3/4"]}, 2)
    >>> print(sticky.marginal(2))
    (5/8, 3/8)
    >>> sticky.probability(lambda x: x[0] == x[1])
    Fraction(7, 8)
    """

    def __init__(
        self,
        rule: Callable[[History], Any] | Mapping[History, Any],
        horizon: int,
        space: SpaceLike | None = None,
    ) -> None:
        if not isinstance(horizon, int) or horizon < 1:
            raise InputError(f"the horizon must be a positive integer, not {horizon!r}")
        if isinstance(rule, Distribution) or not (callable(rule) or isinstance(rule, Mapping)):
            raise InputError(
                "the rule must be a function or a dict from histories to laws; "
                "for a fixed law, use AdaptiveProcess.independent([law] * horizon)"
            )
        self._rule = Predictable(rule) if isinstance(rule, Mapping) else rule
        self.horizon = horizon
        if space is None:
            first = self._rule(())
            space = (first if isinstance(first, Distribution) else Distribution(first)).space
        self.space = as_space(space)

    @classmethod
    def independent(cls, laws: Iterable[Distribution]) -> AdaptiveProcess:
        """The oblivious process, whose t-th point has the t-th law whatever came before."""
        fixed = tuple(laws)
        return cls(lambda history: fixed[len(history)], len(fixed))

    def law_after(self, history: Iterable[Point] = ()) -> Distribution:
        """μ_t: the law of the next point, given the history."""
        past = tuple(history)
        if len(past) >= self.horizon:
            raise InputError(f"no round follows {past}, as the horizon is {self.horizon}")
        law = self._rule(past)
        if not isinstance(law, Distribution):
            return Distribution(law, self.space)
        same_space(self.space, law)
        return law

    @cached_property
    def _tree(self) -> list[list[tuple[History, Distribution]]]:
        # Probabilities are not kept, so that a strict evaluation never meets cached plain ones.
        levels = [[((), self.law_after(()))]]
        size = 0
        while True:
            supports = [law.support for _, law in levels[-1]]
            size += len(levels) * sum(map(len, supports))
            check_tree_size(size, len(levels))
            if len(levels) == self.horizon:
                return levels
            branches = zip(levels[-1], supports, strict=True)
            longer = [(*past, x) for (past, _), support in branches for x in support]
            levels.append([(past, self.law_after(past)) for past in longer])

    def rounds(self) -> Iterator[Round]:
        """Every history shorter than the horizon that can occur, shortest first."""
        chances = [ratio(1, 1)]
        for played, level in enumerate(self._tree, 1):
            rounds = [Round(h, p, law) for (h, law), p in zip(level, chances, strict=True)]
            yield from rounds
            if played < self.horizon:
                chances = [p * law[x] for _, p, law in rounds for x in law.support]

    def paths(self) -> Iterator[tuple[History, Fraction]]:
        """Every sequence (x_1, …, x_T) that can occur, with its probability."""
        for history, probability, law in self.rounds():
            if len(history) == self.horizon - 1:
                yield from (((*history, x), probability * law[x]) for x in law.support)

    def law(self) -> Distribution:
        """The law of (x_1, …, x_T), on the sequences that can occur."""
        return self.law_of(lambda path: path)

    def law_of(self, statistic: Callable[[History], Hashable]) -> Distribution:
        """The law of a function of the whole sequence, on the values that it can take."""
        masses: dict[Hashable, Fraction] = {}
        for path, probability in self.paths():
            value = statistic(path)
            masses[value] = masses.get(value, 0) + probability
        return Distribution.unchecked(masses.values(), Space(masses))

    def marginal(self, t: int) -> Distribution:
        """The law of x_t, for t from 1 to T."""
        if t not in range(1, self.horizon + 1):
            raise InputError(f"the rounds are numbered 1 to {self.horizon}, not {t!r}")
        level = [(p, law) for history, p, law in self.rounds() if len(history) == t - 1]
        masses = (_total(p * law[x] for p, law in level) for x in self.space)
        return Distribution.unchecked(masses, self.space)

    def expectation(self, function: Callable[[History], object]) -> Fraction:
        """E f(x_1, …, x_T), for a function of the sequence as one tuple."""
        return _total(p * number(function(path)) for path, p in self.paths())

    def probability(self, condition: Callable[[History], object]) -> Fraction:
        """The probability that the sequence meets a condition."""
        return _total(if_else(condition(path), p, ratio(0, 1)) for path, p in self.paths())

    def expected_sum(self, term: Callable[[History, Point], object]) -> Fraction:
        """E Σ_t term(x_{<t}, x_t). A bool counts as 0 or 1."""
        return _total(
            p * _total(law[x] * number(term(history, x)) for x in law.support)
            for history, p, law in self.rounds()
        )

    def expected_hits(self, events: Callable[[History], Iterable[Point]]) -> Fraction:
        """E #{t : x_t ∈ A_t}, for predictable events A_t = ``events(x_{<t})``."""
        return _total(p * law(events(history)) for history, p, law in self.rounds())

    def is_constrained_to(self, family: DistributionClass) -> bool:
        """Whether every μ_t is, almost surely, a member of the family."""
        same_space(self, family)
        return all(law in family for level in self._tree for _, law in level)

    def is_smooth(self, base: Distribution, sigma: object) -> bool:
        """Whether every μ_t has, almost surely, a density of at most 1/σ against the base."""
        same_space(self, base)
        scale = unit_scale(sigma, "σ")
        laws = (law for level in self._tree for _, law in level)
        return for_all(scale * law[x] <= base[x] for law in laws for x in self.space)

    def sample(self, seed: int = 0) -> History:
        """One sequence, drawn exactly. No tree is built, so the horizon may be long."""
        source = random.Random(seed)
        history: History = ()
        for _ in range(self.horizon):
            weights, total = self.law_after(history).scaled()
            position = bisect_right(list(accumulate(weights)), source.randrange(total))
            history = (*history, self.space[position])
        return history

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AdaptiveProcess) and self._tree == other._tree

    def __hash__(self) -> int:
        return hash((self.space, self.horizon))

    def __str__(self) -> str:
        try:
            return str(Predictable({past: law for level in self._tree for past, law in level}))
        except TooLargeError:
            return repr(self)

    def __repr__(self) -> str:
        return f"<AdaptiveProcess of {self.horizon} rounds on {self.space}>"

    def _repr_html_(self) -> str:
        try:
            rows = [[describe_history(past), p, *law] for past, p, law in self.rounds()]
        except TooLargeError:
            rows = []
        return html_table(["history", "probability", *self.space], rows, repr(self)[1:-1])


def all_histories(space: Space, horizon: int) -> list[History]:
    """Every history shorter than the horizon, shortest first. Raises TooLargeError."""
    size = 0
    for length in range(1, horizon + 1):
        size += length * len(space) ** length
        check_tree_size(size, length)
    return [past for length in range(horizon) for past in product(space, repeat=length)]


def check_tree_size(size: int, rounds: int) -> None:
    """Raises TooLargeError if histories of this total length are too many to list."""
    if size > MAX_TREE_SIZE:
        raise TooLargeError(
            f"the histories of {rounds} rounds hold more than {MAX_TREE_SIZE:,} points in all, "
            "the limit for an exact law. Shorten the horizon, or draw sequences with sample()"
        )


def describe_history(history: History) -> str:
    """How a history is named in a table or a witness."""
    return "after " + ", ".join(map(repr, history)) if history else "first"


def _total(terms: Iterable[Fraction]) -> Fraction:
    return sum(terms, ratio(0, 1))
