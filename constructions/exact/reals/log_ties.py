"""The commonest tie, as in an identity of entropies: a linear combination of logs that cancel."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from constructions.exact.reals.coprime_base import CoprimeBase
from constructions.exact.reals.expressions import Program

_LINEAR = frozenset({"logs", "+", "-", "neg"})


def logs_cancel(program: Program) -> bool:
    """True only if the value is exactly 0. It spares the general rewriting, which is far slower."""
    if not all(step[0] in _LINEAR for step in program):
        return False
    sums = [
        (times, *step[1:])
        for step, times in zip(program, _multiples(program), strict=True)
        if step[0] == "logs"
    ]
    return not any(factored_logs(_over_one_scale(sums), CoprimeBase()).values())


def _multiples(program: Program) -> list[int]:
    """How many times each step counts in the last."""
    multiples = [0] * (len(program) - 1) + [1]
    for position in reversed(range(len(program))):
        operation, *operands = program[position]
        if operation != "logs":
            *added, last = operands
            for operand in added:
                multiples[operand] += multiples[position]
            multiples[last] += multiples[position] if operation == "+" else -multiples[position]
    return multiples


def _over_one_scale(sums: list[tuple[Any, ...]]) -> list[tuple[int, int, int]]:
    common = math.lcm(*(scale for _, _, scale in sums))
    scaled = ((times * (common // scale), terms) for times, terms, scale in sums)
    return [(factor * weight, n, d) for factor, terms in scaled for weight, n, d in terms]


def factored_logs(terms: Sequence[tuple[int, int, int]], base: CoprimeBase) -> dict[int, int]:
    """Σ w·log(n/d), as the weight on the log of each factor in the base."""
    weights: defaultdict[int, int] = defaultdict(int)
    for weight, numerator, denominator in terms:
        weights[numerator] += weight
        weights[denominator] -= weight
    totals: defaultdict[int, int] = defaultdict(int)
    for integer, weight in weights.items():
        for factor, exponent in base.factor(integer).items() if weight else ():
            totals[factor] += weight * exponent
    return totals
