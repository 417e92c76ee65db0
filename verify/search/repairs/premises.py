"""Premises from templates, ranked by how much of the claim they keep."""

import dataclasses
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import combinations, permutations
from operator import and_
from typing import Any

from constructions.errors import InputError
from constructions.measures.distribution import Distribution
from verify.claims.domains.base import EmptyDomainError
from verify.claims.domains.containers import Function
from verify.evaluation.edits import AddedPremise
from verify.evaluation.instances import Instance
from verify.evaluation.pickers import RandomPicker
from verify.evaluation.stored import evaluate_stored
from verify.evaluation.task import Task
from verify.outcomes.witness import Witness

Premises = tuple[AddedPremise, ...]

_DRAWS = 600
_ROUND = tuple(
    map(Fraction, ("0", "1", "2", "1/2", "3", "4", "1/4", "1/3", "2/3", "3/4", "3/2", "5"))
)
_LEAST_SHARE_KEPT = Fraction(1, 12)
_STRICT = {"≤": "<", "≥": ">"}
_LEAST_KEPT = 3
_MOST_COMBINED = 150
# Keeping this much more of the instances is worth a less round number, or a strict inequality.
_PLAINNESS = 0.02


def _is_number(value: object) -> bool:
    return isinstance(value, int | Fraction) and not isinstance(value, bool)


class _Sample:
    """Instances on which the claim held, and those on which it failed or raised."""

    def __init__(self, task: Task, witnesses: Sequence[Witness], draws: int) -> None:
        evaluator = task.evaluator()
        inputs, source = evaluator.inputs, evaluator.inputs.source(task.seed("premises"))
        self.held: list[dict[str, Any]] = []
        self.failed = [evaluate_stored(evaluator, w)[1].instance.values for w in witnesses]
        seen = set()
        for _ in range(draws):
            source.begin()
            with suppress(EmptyDomainError):
                instance: Instance = inputs.draw(source)
                if (key := repr(instance.to_json())) not in seen:
                    seen.add(key)
                    status = evaluator(instance, RandomPicker(source)).status
                    if status in ("held", "failed", "error"):
                        (self.held if status == "held" else self.failed).append(instance.values)

    def meeting(self, premise: AddedPremise, instances: list[dict[str, Any]]) -> int:
        """As a mask."""
        try:
            return sum(1 << i for i, values in enumerate(instances) if premise.condition(values))
        except (TypeError, InputError):
            return 0

    def leaves_room(self, premises: Premises, kept: int) -> bool:
        """Whether enough is left, and nothing is pinned to one value."""
        left = [values for position, values in enumerate(self.held) if kept >> position & 1]
        if len(left) < _LEAST_KEPT or len(left) < _LEAST_SHARE_KEPT * len(self.held):
            return False
        strictly = (
            dataclasses.replace(p, symbol=_STRICT.get(p.symbol, p.symbol)) for p in premises
        )
        if not all(self.meeting(premise, left) for premise in strictly):
            return False
        names = {name for p in premises for name in (*p.names, p.other) if name in left[0]}
        return all(len({_variety(values[name]) for values in left}) > 1 for name in names)  # type: ignore[index]


def _variety(value: Any) -> object:
    return value if _is_number(value) else frozenset(value)


def _bounds(failures: list[Fraction], is_whole: bool) -> Iterator[tuple[str, Fraction]]:
    """Round numbers, and those just past the failures."""
    ends = [sign * end for end in _ROUND for sign in (1, -1)]
    for edge, rounding in ((min(failures), math.floor), (max(failures), math.ceil)):
        ends += [edge - 1, edge + 1] if is_whole else []
        if 0 < (size := abs(edge)) < 10**300 and float(size):
            units = (Fraction(10) ** (math.floor(math.log10(size)) - more) for more in (0, 1))
            ends += [unit * rounding(edge / unit) for unit in units]
    for end in dict.fromkeys(map(Fraction, ends)):
        if not is_whole or end.denominator == 1:
            yield from ((symbol, end) for symbol in ("≤≥" if is_whole else "≤≥<>"))


def _templates(sample: _Sample) -> Iterator[AddedPremise]:
    every = sample.held + sample.failed
    scalars = [name for name in every[0] if all(_is_number(values[name]) for values in every)]
    for name, value in every[0].items():
        if name in scalars:
            is_whole = all(isinstance(values[name], int) for values in every)
            bounds = _bounds([Fraction(values[name]) for values in sample.failed], is_whole)
            yield from (AddedPremise("value", (name,), *bound) for bound in bounds)
        elif isinstance(value, Distribution):
            yield AddedPremise("entries", (name,), ">", Fraction(0))
        elif isinstance(value, tuple | Function) and all(map(_is_number, value)):
            for end in map(Fraction, ("0", "1", "-1", "1/2")):
                yield from (AddedPremise("entries", (name,), symbol, end) for symbol in "≤≥<>")
            if isinstance(value, tuple):
                yield from (AddedPremise("neighbours", (name,), symbol) for symbol in "≤≥")
    for first, second in permutations(scalars, 2):
        yield from (AddedPremise("value", (first,), symbol, second) for symbol in "≤<")
    for pair in combinations(scalars, 2):
        for end in (Fraction(0), Fraction(1)):
            yield from (AddedPremise("sum", pair, symbol, end) for symbol in "≤≥")
            yield from (AddedPremise("product", pair, symbol, end) for symbol in "≤≥")


def _awkwardness(premise: AddedPremise) -> int:
    end = premise.other
    roundness = 0 if isinstance(end, str) or end in (0, 1, -1) else 1 + (abs(end) not in _ROUND)
    return roundness + (premise.symbol in "<>") + (len(premise.names) > 1)


def ranked_premises(
    task: Task, witnesses: Sequence[Witness], offered: Sequence[Premises], budget: int
) -> list[Premises]:
    """Those that shut out every known failure, the weakest first; and then pairs that do.

    Each is another way out, and no mere stronger form of those already `offered`.
    """
    sample = _Sample(task, witnesses, min(_DRAWS, budget))
    if not sample.held or not sample.failed:
        return []
    masks = {
        premise: (sample.meeting(premise, sample.held), sample.meeting(premise, sample.failed))
        for premise in _templates(sample)
    }

    covered = 0
    for premises in offered:
        covered |= reduce(and_, (sample.meeting(premise, sample.held) for premise in premises))
    shapes = [premises[0].shape for premises in offered]

    def worth(premises: Premises, kept: int) -> float:
        return kept.bit_count() / len(sample.held) - _PLAINNESS * sum(map(_awkwardness, premises))

    def is_new(premises: Premises, kept: int) -> bool:
        gained = (kept & ~covered).bit_count()
        return premises[0].shape not in shapes and gained >= _LEAST_KEPT

    def best(candidates: dict[Premises, int]) -> list[Premises]:
        new = (p for p, kept in candidates.items() if is_new(p, kept))
        ordered = sorted(new, key=lambda premises: -worth(premises, candidates[premises]))
        return [p for p in ordered[:_MOST_COMBINED] if sample.leaves_room(p, candidates[p])]

    partial = [p for p, (kept, failing) in masks.items() if kept and failing]
    pairs: dict[Premises, int] = {
        (first, second): masks[first][0] & masks[second][0]
        for first, second in combinations(sorted(partial, key=_awkwardness)[:_MOST_COMBINED], 2)
        if not masks[first][1] & masks[second][1]
    }
    return best({(p,): kept for p, (kept, failing) in masks.items() if not failing}) + best(pairs)
