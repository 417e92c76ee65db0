"""Linear inequalities between entropies, for all finite alphabets.

A goal holds if its negation, the premises and some inequalities I(A; B | C) ≥ 0, each times a
positive weight, add up to 0 > 0. Entropies of finite laws are finite, so a linear form is defined.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from verify.proofs.kernel.errors import Rejected, need
from verify.proofs.kernel.statements import (
    Node,
    ParsedStatement,
    read_fields,
    read_list,
    read_number,
    read_statement,
    read_text,
)
from verify.proofs.kernel.work import remembered, spend

Key: TypeAlias = frozenset[str] | str | None
"""The entropy of these random variables, the scalar of this name, or the constant 1."""
Form: TypeAlias = dict[Key, Fraction]
# Each key also carries the base b of a factor 1/log b, or 0 for no such factor.
_FormInUnits: TypeAlias = dict[tuple[Fraction, Key], Fraction]

_NO_UNIT = Fraction(0)
_LONGEST_NUMBER = 20_000
_NOT_LINEAR = "it is not linear in the entropies, with rational coefficients"


class Fact(NamedTuple):
    """form > 0, or form ≥ 0. `premise` is the position of the premise that says so, if one does."""

    form: Form
    is_strict: bool = False
    premise: int | None = None


def combination(
    weighted: Iterable[tuple[Fraction | int, dict[Any, Fraction]]],
) -> dict[Any, Fraction]:
    total: dict[Any, Fraction] = {}
    for weight, form in weighted:
        spend(1 + len(form))
        for key, coefficient in form.items():
            total[key] = value = total.get(key, 0) + weight * coefficient
            size = value.numerator.bit_length() + value.denominator.bit_length()
            need(size <= _LONGEST_NUMBER, "a coefficient is too long")
    return {key: value for key, value in total.items() if value}


def information(first: frozenset[str], second: frozenset[str], given: frozenset[str]) -> Form:
    """I(A; B | C), which is at least 0 for any three sets. With B = A it is H(A | C)."""
    signed = ((1, first | given), (1, second | given), (-1, first | second | given), (-1, given))
    return combination((sign, {names: Fraction(1)}) for sign, names in signed if names)


def _constant(form: _FormInUnits) -> Fraction | None:
    return form.get((_NO_UNIT, None), Fraction(0)) if form.keys() <= {(_NO_UNIT, None)} else None


@remembered
def _linear(node: Node) -> _FormInUnits:
    operation, parts = node.operation, node.parts
    if operation == "number":
        return combination([(read_number(node.texts[0]), {(_NO_UNIT, None): Fraction(1)})])
    if operation in ("variable", "entropy"):
        key = node.texts[0] if operation == "variable" else frozenset(node.texts)
        return {(_NO_UNIT, key): Fraction(1)}
    if operation in ("+", "-"):
        signs = (1, -1) if operation == "-" else (1,) * len(parts)
        return combination(zip(signs, map(_linear, parts), strict=True))
    if operation == "*":
        product: _FormInUnits = {(_NO_UNIT, None): Fraction(1)}
        for form in map(_linear, parts):
            scale, other = _constant(form), product
            if scale is None:
                scale, other = _constant(product), form
            if scale is None:
                raise Rejected(_NOT_LINEAR)
            product = combination([(scale, other)])
        return product
    need(operation == "/", _NOT_LINEAR)
    above, below = _linear(parts[0]), parts[1]
    if below.operation == "log":
        base = _constant(_linear(below.parts[0])) or _NO_UNIT
        need(base > 1 and all(unit == _NO_UNIT for unit, _ in above), _NOT_LINEAR)
        return {(base, key): value for (_, key), value in above.items()}
    if not (divisor := _constant(_linear(below))):
        raise Rejected(_NOT_LINEAR)
    return combination([(1 / divisor, above)])


def _at_most(left: Node, right: Node, is_strict: bool) -> Iterator[Fact]:
    """Facts that together say left ≤ right, or left < right."""
    spend(1)
    if left.operation == "max":
        for part in left.parts:
            yield from _at_most(part, right, is_strict)
    elif left.operation == "abs":
        for part in (left.parts[0], Node("-", (), (Node("number", ("0",)), left.parts[0]))):
            yield from _at_most(part, right, is_strict)
    elif right.operation == "min":
        for part in right.parts:
            yield from _at_most(left, part, is_strict)
    else:
        difference = combination([(1, _linear(right)), (-1, _linear(left))])
        # One factor 1/log b throughout is positive, and so can be dropped.
        need(len({unit for unit, _ in difference}) <= 1, "it mixes entropies in different bases")
        yield Fact({key: value for (_, key), value in difference.items()}, is_strict)


def _conjuncts(node: Node, is_goal: bool) -> Iterator[Fact]:
    """What a premise implies, or what implies a goal. Any other premise need only be defined."""
    spend(1)
    if node.operation == "and":
        for part in node.parts:
            yield from _conjuncts(part, is_goal)
    elif node.operation == "or" and not node.parts:
        yield Fact({}, is_strict=True)
    elif node.operation in ("<=", "<", "="):
        left, right = node.parts
        yield from _at_most(left, right, node.operation == "<")
        yield from _at_most(right, left, False) if node.operation == "=" else ()
    else:
        need(not is_goal, "its goal is not a conjunction of inequalities")
        _define(node)


@remembered
def _define(node: Node) -> None:
    if node.operation in ("and", "or", "abs", "min", "max", "<=", "<", "=", "!="):
        for part in node.parts:
            _define(part)
    else:
        _linear(node)


def linear_system(statement: ParsedStatement) -> tuple[list[Fact], list[Fact]]:
    """What is known, and what must be shown. Raises Rejected unless all of it is linear."""
    known = [Fact({None: Fraction(1)}, is_strict=True)]
    for declared in statement.variables:
        is_plain = declared.kind in ("joint", "real", "integer") and not declared.over
        need(is_plain, "it has an unknown that is neither a random variable nor a number")
        x = Node("variable", (declared.name,))
        known += _at_most(declared.low, x, declared.open_low) if declared.low else ()
        known += _at_most(x, declared.high, declared.open_high) if declared.high else ()
    for position, premise in enumerate(statement.premises):
        known += (fact._replace(premise=position) for fact in _conjuncts(premise, False))
    for node, _ in statement.defined:
        _define(node)
    goals = [fact for goal in statement.goals for fact in _conjuncts(goal, True)]
    random = {v.name for v in statement.variables if v.kind == "joint"}
    scalars = {None, *(v.name for v in statement.variables)} - random
    for key in (key for fact in (*known, *goals) for key in fact.form):
        need(key <= random if isinstance(key, frozenset) else key in scalars, "a name is unknown")
    return known, goals


def negation(goal: Fact) -> Fact:
    return Fact(combination([(-1, goal.form)]), not goal.is_strict)


def check_entropies(data: Any, proof: Any) -> None:
    """`proof["sums"]` has a list of [weight, fact] for each goal.

    A fact is "goal" for its negation, the position of a known one, or the sets [A, B, C].
    """
    read_fields(proof, {"method", "sums"}, "a proof on entropies")
    statement = read_statement(data)
    known, goals = linear_system(statement)
    random = {v.name for v in statement.variables if v.kind == "joint"}
    sums = read_list(proof["sums"], "the sums")
    need(len(sums) == len(goals), "each inequality needs a sum of its own")

    def fact_of(entry: Any, goal: Fact) -> Fact:
        if entry == "goal":
            return negation(goal)
        if type(entry) is int:
            need(0 <= entry < len(known), "there is no such premise")
            return known[entry]
        listed = (read_list(names, "a set", len(random)) for names in read_list(entry, "a fact", 3))
        sets = [frozenset(read_text(name, "a name") for name in names) for names in listed]
        need(len(sets) == 3 and all(names <= random for names in sets), "a fact is malformed")
        return Fact(information(*sets))

    for goal, summands in zip(goals, sums, strict=True):
        weighted = []
        for summand in read_list(summands, "a sum"):
            need(len(read_list(summand, "a summand")) == 2, "a summand is a weight and a fact")
            weighted.append((read_number(summand[0]), fact_of(summand[1], goal)))
        need(all(weight > 0 for weight, _ in weighted), "a weight is not positive")
        need(any(fact.is_strict for _, fact in weighted), "the sum is no contradiction")
        need(not combination((w, fact.form) for w, fact in weighted), "the sum is not 0")
