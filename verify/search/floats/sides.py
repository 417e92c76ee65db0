"""The premises and goals of an obligation as pairs of numbers, so that slack can be measured."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from verify.symbolic.obligations import Obligation, Variable
from verify.symbolic.terms import ONE, ZERO, Term, number


@dataclass(frozen=True)
class Sides:
    """small ≤ large, or small = large. Floats cannot see ties, so < counts as ≤."""

    small: Term
    large: Term
    is_equality: bool = False
    is_branch: bool = False

    @property
    def has_zero(self) -> bool:
        return ZERO in (self.small, self.large)


def goal_sides(obligation: Obligation) -> list[Sides]:
    goals = []
    for sides in _all_sides(goal.term for goal in obligation.goals):
        goals.append(Sides(sides.small, sides.large))
        if sides.is_equality:
            goals.append(Sides(sides.large, sides.small))
    return goals


def premise_sides(obligation: Obligation) -> list[Sides]:
    """With the ends that depend on other variables, and without what the ranges ensure."""
    positive = {Term("variable", v.name) for v in obligation.variables if _is_positive(v)}
    named = [premise.term for premise in obligation.premises if premise.name]
    branches = _all_sides(premise.term for premise in obligation.premises if not premise.name)
    premises = [
        *_all_sides([*named, *_moving_ends(obligation.variables)]),
        *(Sides(s.small, s.large, s.is_equality, is_branch=True) for s in branches),
    ]
    return [s for s in premises if s.is_equality or s.small is not ZERO or s.large not in positive]


def _is_positive(variable: Variable) -> bool:
    low = variable.low
    at_least_zero = low is not None and low.operation == "number" and low.operands[0] >= 0
    return variable.kind == "mass" or (variable.kind == "real" and at_least_zero)


def _moving_ends(variables: Iterable[Variable]) -> Iterator[Term]:
    for variable in variables:
        term = Term("variable", variable.name)
        if variable.low is not None and variable.low.operation != "number":
            yield Term("<=", variable.low, term)
        if variable.high is not None and variable.high.operation != "number":
            yield Term("<=", term, variable.high)


def _all_sides(propositions: Iterable[Term]) -> list[Sides]:
    found: dict[Sides, None] = {}
    pending = list(propositions)[::-1]
    while pending:
        term = pending.pop()
        if term.operation == "and" or (term.operation == "or" and len(term.operands) == 1):
            pending += term.operands[::-1]
        elif term.operation == "=" and (bounds := _is_the_extreme(*term.operands)):
            pending += bounds
        elif term.operation in ("<=", "<", "="):
            if term.operands[0] is not term.operands[1]:
                found[Sides(*_balanced(*term.operands), term.operation == "=")] = None
        elif term.operation != "!=":
            found[Sides(ZERO, _margin(term))] = None
    return list(found)


def _is_the_extreme(left: Term, right: Term) -> list[Term]:
    """x = max(x, y, z) holds on an open set, and is better read as y ≤ x and z ≤ x."""
    for one, extreme in ((left, right), (right, left)):
        if extreme.operation == "max" and one in extreme.operands:
            return [Term("<=", other, one) for other in extreme.operands]
        if extreme.operation == "min" and one in extreme.operands:
            return [Term("<=", one, other) for other in extreme.operands]
    return []


def _margin(proposition: Term) -> Term:
    """A number that is negative where the proposition fails."""
    operation, operands = proposition.operation, proposition.operands
    if operation in ("and", "or") and operands:
        return Term("min" if operation == "and" else "max", *map(_margin, operands))
    if operation in ("<=", "<"):
        return Term("-", operands[1], operands[0])
    if operation == "=":
        return Term("-", ZERO, Term("abs", Term("-", *operands)))
    return Term("if", proposition, ONE, number(-1))


def _balanced(small: Term, large: Term) -> tuple[Term, Term]:
    """0 ≤ a − b as b ≤ a, whose sides have a ratio."""
    if ZERO not in (small, large):
        return small, large
    parts: tuple[list[Term], list[Term]] = ([], [])
    pending = [(small, 0), (large, 1)]
    while pending and len(pending) + len(parts[0]) + len(parts[1]) < 1000:
        term, side = pending.pop()
        if term.operation == "+":
            pending += [(part, side) for part in term.operands]
        elif term.operation == "-":
            pending += [(term.operands[0], side), (term.operands[1], 1 - side)]
        elif term is not ZERO:
            parts[side].append(term)
    if pending or not all(parts):
        return small, large
    return Term("+", *parts[0]), Term("+", *parts[1])
