"""Terms with sums in them. Only closed terms are ever substituted, so nothing is captured."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any
from weakref import WeakValueDictionary

from verify.proofs.kernel.errors import Rejected
from verify.proofs.kernel.work import is_metered, spend

MAX_DEPTH = 120
MAX_SIZE = 20_000

BINDERS = ("sum", "all")
COMPARISONS = ("<=", "<", "=", "!=")
# The operands of each operation: n is a number, p a proposition, t a text, q a rational and b a
# bound variable. A star repeats the letter before it.
_SIGNATURES = {
    **dict.fromkeys(("-", "/", "power", *COMPARISONS), ("nn",)),
    **dict.fromkeys(("log", "exp", "abs", "floor"), ("n",)),
    **dict.fromkeys(("+", "*"), ("n*",)),
    **dict.fromkeys(("min", "max"), ("nn*",)),
    **dict.fromkeys(("and", "or"), ("p*",)),
    "number": ("q",),
    "infinity": ("",),
    "variable": ("t",),
    "bound": ("tt",),  # A label, and the space that it runs over, or "" for the integers.
    "if": ("pnn",),
    "call": ("tn*",),
    "at": ("tn", "tb"),
    "sum": ("bn", "bnnn"),
    "all": ("bp", "bpnn"),
}


class Expression:
    """A well-sorted term. Equal terms are one object."""

    __slots__ = ("__weakref__", "depth", "height", "loose", "operands", "operation", "parts")

    operation: str
    operands: tuple[Any, ...]
    parts: tuple[Expression, ...]
    depth: int
    height: int
    """How deeply binders are nested in it."""
    loose: frozenset[Expression]
    """The bound variables in it whose binders lie outside it."""

    @property
    def is_proposition(self) -> bool:
        return self.operation in (*COMPARISONS, "and", "or", "all")


_shared: WeakValueDictionary[tuple[Any, ...], Expression] = WeakValueDictionary()


def make(operation: str, *operands: Any) -> Expression:
    """The term, with its positions in normal form, so that a[k + 1 − 1] is a[k]."""
    if is_metered():
        spend(1 + len(operands) // 8)
    _check_sorts(operation, operands)
    if operation == "at":
        operands = (operands[0], _position(operands[1]))
    elif operation in BINDERS:
        ends = tuple(map(_position, operands[2:]))
        if bool(ends) == bool(operands[0].operands[1]) or any(operands[0] in e.loose for e in ends):
            raise Rejected("a sum runs over a space, or between two ends that are fixed")
        operands = (*operands[:2], *ends)
    elif operation == "if" and operands[0] in (TRUE, FALSE):
        taken: Expression = operands[1] if operands[0] is TRUE else operands[2]
        return taken
    return _shared.get((operation, operands)) or _new(operation, operands)


def _new(operation: str, operands: tuple[Any, ...]) -> Expression:
    term = Expression()
    term.operation, term.operands = operation, operands
    term.parts = parts = tuple(operand for operand in operands if type(operand) is Expression)
    term.depth = 1 + max((part.depth for part in parts), default=0)
    term.height = (operation in BINDERS) + max((part.height for part in parts), default=0)
    term.loose = frozenset({term} if operation == "bound" else ()).union(*(p.loose for p in parts))
    if operation in BINDERS:
        term.loose -= {operands[0]}
    if term.depth > MAX_DEPTH or len(term.loose) > MAX_DEPTH:
        raise Rejected("a term is nested too deeply")
    _shared[operation, operands] = term
    return term


def _check_sorts(operation: str, operands: tuple[Any, ...]) -> None:
    for signature in _SIGNATURES.get(operation, ()):
        if signature.endswith("*"):
            signature = signature[:-2].ljust(len(operands), signature[-2])
        if len(signature) == len(operands) and all(map(_has_sort, operands, signature)):
            return
    raise Rejected(f"the rules for sums do not know this use of {operation[:20]!r}")


def _has_sort(operand: Any, sort: str) -> bool:
    if type(operand) is not Expression:
        return (type(operand), sort) in ((str, "t"), (Fraction, "q"))
    if sort == "b":
        return operand.operation == "bound"
    return sort == ("p" if operand.is_proposition else "n")


def constant(value: Fraction | int) -> Expression:
    return make("number", Fraction(value))


TRUE, FALSE, INFINITY = make("and"), make("or"), make("infinity")
ZERO, ONE = constant(0), constant(1)
MINUS_INFINITY = make("-", ZERO, INFINITY)


def linear_form(term: Expression) -> dict[Expression, int]:
    """The integer coefficient of each variable, and of `ONE`. Any other term is rejected."""
    forms: dict[Expression, dict[Expression, int]] = {}
    for part in subterms([term]):
        operation, inner = part.operation, [forms[operand] for operand in part.parts]
        form: dict[Expression, int] = {}
        if operation in ("variable", "bound"):
            form = {part: 1}
        elif operation == "number" and part.operands[0].denominator == 1:
            form = {ONE: part.operands[0].numerator}
        elif operation in ("+", "-"):
            for place, summand in enumerate(inner):
                for key, value in summand.items():
                    form[key] = form.get(key, 0) + (-value if operation == "-" and place else value)
        elif operation == "*" and len(inner) == 2 and any(set(f) <= {ONE} for f in inner):
            factor, other = inner if set(inner[0]) <= {ONE} else inner[::-1]
            form = {key: factor.get(ONE, 0) * value for key, value in other.items()}
        else:
            raise Rejected("an index, or an end of a sum, is not linear")
        if any(abs(value) > 10**18 for value in form.values()):
            raise Rejected("an index is too large")
        forms[part] = {key: value for key, value in form.items() if value}
    return forms[term]


def _position(term: Expression) -> Expression:
    form = linear_form(term)
    offset = form.pop(ONE, 0)
    parts = [
        key if form[key] == 1 else make("*", constant(form[key]), key)
        for key in sorted(form, key=lambda key: (key.operation, key.operands))
    ]
    if offset or not parts:
        parts.append(constant(offset))
    return parts[0] if len(parts) == 1 else make("+", *parts)


def subterms(
    roots: Iterable[Expression], is_leaf: Callable[[Expression], bool] = lambda term: False
) -> list[Expression]:
    """Every term under the roots, once, after its parts. The parts of a leaf are left out."""
    found: dict[Expression, None] = {}

    def visit(term: Expression) -> None:
        if term not in found:
            for part in () if is_leaf(term) else term.parts:
                visit(part)
            found[term] = None
            if len(found) > MAX_SIZE:
                raise Rejected("a term is too large")

    for root in roots:
        visit(root)
    if is_metered():
        spend(1 + len(found) // 4 + sum(len(term.parts) for term in found) // 50)
    return list(found)


def replace(term: Expression, images: Mapping[Expression, Expression]) -> Expression:
    """The term with each key replaced. A bound variable is replaced only where it is loose."""
    only_bound = all(key.operation == "bound" for key in images)

    def is_leaf(part: Expression) -> bool:
        return part in images or (only_bound and part.loose.isdisjoint(images))

    done: dict[Any, Any] = {}
    for part in subterms([term], is_leaf):
        if is_leaf(part):
            done[part] = images.get(part, part)
        else:
            done[part] = make(part.operation, *(done.get(o, o) for o in part.operands))
    result: Expression = done[term]
    return result


def instance(binder: Expression, position: Expression) -> Expression:
    """The summand, or the proposition, at one point or index."""
    return replace(binder.operands[1], {binder.operands[0]: position})


def bind(
    operation: str, variable: Expression, space: str, body: Expression, *ends: Expression
) -> Expression:
    """The sum or the "all" over a variable. Terms that differ only in its name come out equal."""
    taken, label = subterms([body]), body.height + 1
    while (bound := make("bound", str(label), space)) in taken:
        label += 1
    return make(operation, bound, replace(body, {variable: bound}), *ends)


def space_of(binder: Expression) -> str:
    """The space that a sum or an "all" runs over, or "" if it runs over integers."""
    space: str = binder.operands[0].operands[1]
    return space


def negation(proposition: Expression) -> Expression:
    opposites: dict[Expression, Expression] = {}
    for part in subterms([proposition], lambda term: term.operation not in ("and", "or")):
        operation, operands = part.operation, part.operands
        if operation in ("and", "or"):
            other = "or" if operation == "and" else "and"
            opposites[part] = make(other, *(opposites[operand] for operand in operands))
        elif operation == "all":
            opposites[part] = make("=", make("if", part, ONE, ZERO), ZERO)
        else:
            other = {"<=": "<", "<": "<=", "=": "!=", "!=": "="}[operation]
            opposites[part] = make(other, *operands[::-1])
    return opposites[proposition]


def conjuncts(propositions: Iterable[Expression]) -> tuple[Expression, ...]:
    parts = subterms(propositions, lambda term: term.operation != "and")
    return tuple(part for part in parts if part.operation != "and")


def is_defined(term: Expression) -> Expression:
    """A proposition that is true wherever it is defined, and that is where the term is."""
    if term.operation == "all":
        bound, body, *ends = term.operands
        return make("all", bound, is_defined(body), *ends)
    if term.is_proposition:
        return make("and", *map(is_defined, term.parts))
    return make("<=", term, term)


def is_finite(term: Expression) -> Expression:
    """As ∞ − ∞ is undefined, t − t is defined exactly where t is finite."""
    return is_defined(make("-", term, term))
