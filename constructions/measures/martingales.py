"""Martingales on a finite tree, and their exact tail probabilities."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from constructions.arguments import expect, expect_function
from constructions.display import html_table
from constructions.errors import InputError
from constructions.exact.logic import if_else, maximum
from constructions.exact.rationals import number
from constructions.exact.strict import ratio
from constructions.measures.processes import AdaptiveProcess, History, describe_history
from constructions.measures.space import Point


class MartingalePath(NamedTuple):
    """A leaf of the tree: its probability, Σ Z_t, and Σ E[Z_t² | past]."""

    points: History
    probability: Fraction
    total: Fraction
    variance: Fraction


@dataclass(frozen=True, init=False)
class Martingale:
    """The differences Z_t = ``difference(x_{<t}, x_t)`` along an adaptive process.

    Raises InputError if some E[Z_t | past] is not 0, and TooLargeError if the tree is too large.

    >>> from constructions.measures.distribution import uniform
    >>> walk = Martingale(AdaptiveProcess.independent([uniform([-1, 1])] * 4), lambda past, x: x)
    >>> walk.tail(0), walk.bound
    (Fraction(5, 16), Fraction(1, 1))
    """

    process: AdaptiveProcess
    differences: dict[History, dict[Point, Fraction]]

    def __init__(
        self, process: AdaptiveProcess, difference: Callable[[History, Point], object]
    ) -> None:
        expect(process, AdaptiveProcess, "an AdaptiveProcess")
        expect_function(difference, "a function of (history, point)")
        differences = {}
        for history, _, law in process.rounds():
            row = {x: number(difference(history, x), "a difference") for x in law.support}
            mean = sum(law[x] * z for x, z in row.items())
            if mean != 0:
                raise InputError(
                    f"the difference has mean {mean}, not 0, given the history {history}; "
                    "Martingale.centered subtracts the mean"
                )
            differences[history] = row
        object.__setattr__(self, "process", process)
        object.__setattr__(self, "differences", differences)

    @classmethod
    def centered(
        cls, process: AdaptiveProcess, term: Callable[[History, Point], object]
    ) -> Martingale:
        """Z_t = term(x_{<t}, x_t) − E[term | x_{<t}]. A bool counts as 0 or 1."""
        means = {
            history: sum(law[x] * number(term(history, x)) for x in law.support)
            for history, _, law in process.rounds()
        }
        return cls(process, lambda history, x: number(term(history, x)) - means[history])

    @property
    def bound(self) -> Fraction:
        """The least R with |Z_t| ≤ R almost surely."""
        return maximum(abs(z) for row in self.differences.values() for z in row.values())

    def paths(self) -> Iterator[MartingalePath]:
        """Every leaf that can occur."""
        sums: dict[History, tuple[Fraction, Fraction]] = {(): (ratio(0, 1), ratio(0, 1))}
        for history, probability, law in self.process.rounds():
            total, variance = sums.pop(history)
            row = self.differences[history]
            variance = sum((law[x] * z * z for x, z in row.items()), variance)
            for x, z in row.items():
                if len(history) + 1 == self.process.horizon:
                    yield MartingalePath((*history, x), probability * law[x], total + z, variance)
                else:
                    sums[*history, x] = total + z, variance

    def tail(self, threshold: object, eta: object = 0) -> Fraction:
        """P(Σ Z_t > η Σ E[Z_t² | past] + threshold). The threshold may be an exact real."""
        level, weight, zero = number(threshold, "the threshold"), number(eta, "η"), ratio(0, 1)
        beyond = (
            if_else(path.total - weight * path.variance > level, path.probability, zero)
            for path in self.paths()
        )
        return sum(beyond, zero)

    def tails(self, eta: object = 0) -> list[tuple[Fraction, Fraction]]:
        """Each value s of Σ Z_t − η Σ E[Z_t² | past], largest first, with P(that sum ≥ s)."""
        weight = number(eta, "η")
        scores = [(path.total - weight * path.variance, path.probability) for path in self.paths()]
        tails: list[tuple[Fraction, Fraction]] = []
        reached = ratio(0, 1)
        for score, probability in sorted(scores, key=lambda pair: pair[0], reverse=True):
            reached += probability
            if tails and tails[-1][0] == score:
                tails.pop()
            tails.append((score, reached))
        return tails

    def __hash__(self) -> int:
        return hash(self.process)

    def _rows(self) -> Iterator[tuple[str, str]]:
        for history, _, law in self.process.rounds():
            outcomes = (f"{z} w.p. {law[x]}" for x, z in self.differences[history].items())
            yield describe_history(history), ", ".join(outcomes)

    def __str__(self) -> str:
        return "; ".join(f"{history}: {outcomes}" for history, outcomes in self._rows())

    def _repr_html_(self) -> str:
        return html_table(["history", "next difference"], self._rows())
