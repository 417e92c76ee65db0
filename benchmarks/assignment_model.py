"""The baseline for N(ε): the direct assignment model in CP-SAT, and a race against it."""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from ortools.sat.python import cp_model

from benchmarks.harness import timed
from benchmarks.instances import Cell
from constructions.measures.family import Family
from constructions.measures.space import are_disjoint
from constructions.smoothness.packing.fragmentation import fragmentation

TIME_LIMIT = 10.0


@dataclass(frozen=True)
class Outcome:
    """Bounds on N(ε), and the seconds that they took."""

    lower: int
    upper: int
    seconds: float

    @property
    def proved(self) -> bool:
        return self.lower == self.upper and self.seconds <= TIME_LIMIT

    def agrees_with(self, other: "Outcome") -> bool:
        return max(self.lower, other.lower) <= min(self.upper, other.upper)


def run_ours(cell: Cell) -> Outcome:
    """One call of `fragmentation`, whose sets are then checked against the definition."""
    seconds, result = timed(lambda: fragmentation(cell.family, cell.epsilon))
    large = all(cell.family.envelope(A) >= cell.epsilon for A in result.sets)
    if not (large and are_disjoint(result.sets)):
        raise AssertionError(f"the sets for {result} are not valid")
    return Outcome(result.lower, result.upper, seconds)


def run_baseline(cell: Cell) -> Outcome:
    """CP-SAT with its default settings, on all cores. Building the model is not timed."""
    model, slots = assignment_model(cell.family, cell.epsilon)
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = TIME_LIMIT
    seconds, status = timed(lambda: solver.solve(model))
    if status == cp_model.UNKNOWN:
        return Outcome(0, slots, seconds)
    return Outcome(round(solver.objective_value), round(solver.best_objective_bound), seconds)


def assignment_model(family: Family, epsilon: Fraction) -> tuple[cp_model.CpModel, int]:
    """Each point goes to at most one slot, and a slot counts if some member gives it mass ε.

    There are no more slots than the points' largest masses could fill, and they are used in order.
    """
    rows, denominator = family.scaled()
    demand = math.ceil(epsilon * denominator)
    slots = sum(min(max(column), demand) for column in zip(*rows, strict=True)) // demand
    model = cp_model.CpModel()
    holds = [[model.new_bool_var("") for _ in family.space] for _ in range(slots)]
    used = [model.new_bool_var("") for _ in range(slots)]
    for choices in zip(*holds, strict=True):
        model.add_at_most_one(choices)
    for points, counts in zip(holds, used, strict=True):
        served = [model.new_bool_var("") for _ in rows]
        model.add(sum(served) == counts)
        for row, serves in zip(rows, served, strict=True):
            model.add(cp_model.LinearExpr.weighted_sum(points, row) >= demand * serves)
    for earlier, later in pairwise(used):
        model.add_implication(later, earlier)
    model.maximize(sum(used))
    return model, slots
