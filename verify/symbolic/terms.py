"""Expressions as the body computed them. Nothing is simplified: x/x stays a quotient.

Values are extended reals, with the exact evaluator's conventions: log 0 = −∞, 0·∞ = 0, x⁰ = 1.
Undefined are x/0, ∞ − ∞, ∞/∞, ⌊∞⌋, the log of a negative number, a negative power of 0, and a
power of a negative number that is no integer. A term is defined if its operands and its own
operation are, except that "if" needs only the branch that it takes.
"""

from __future__ import annotations

from collections.abc import Container, Iterable
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, Literal, TypeAlias
from weakref import ref

Operation: TypeAlias = Literal[
    "number",  # (Fraction,)
    "infinity",  # ()
    "variable",  # (name,)
    "+",  # any number of terms
    "*",  # any number of terms
    "-",  # (a, b)
    "/",  # (a, b)
    "power",  # (base, exponent); a square root has the exponent 1/2
    "log",  # (a,), natural
    "exp",  # (a,)
    "abs",  # (a,)
    "floor",  # (a,)
    "min",  # one term or more
    "max",  # one term or more
    "ranked",  # (k, *terms): the k-th smallest, where k is a Python int from 0
    "if",  # (proposition, a, b)
    "call",  # (name, *terms): a named function of `constructions`, such as "normal_cdf" or "pi"
    "at",  # (name, position): the entry of a variable that has one for each point or index
    "sum",  # (point, summand) over a space, or (index, summand, first, last) over integers
    "entropy",  # (*names): of the "joint" variables of those names together, in sorted order
    "<=",  # (a, b), as are the next three
    "<",
    "=",
    "!=",
    "and",  # any number of propositions; with none, true
    "or",  # any number of propositions; with none, false
    "all",  # like "sum", with a proposition for the summand
]


class Term:
    """A number or a proposition. Equal terms are the same object, so compare with ``is``."""

    __slots__ = ("__weakref__", "operands", "operation")

    operation: Operation
    operands: tuple[Any, ...]

    def __new__(cls, operation: Operation, *operands: Any) -> Term:
        key = (operation, operands)
        if (known := _shared.get(key)) is None or (term := known()) is None:
            term = super().__new__(cls)
            term.operation, term.operands = key
            _shared[key] = ref(term, partial(_forget, key))
        return term

    def __repr__(self) -> str:
        operands = ("…" if type(x) is Term else str(x) for x in self.operands)
        return f"<{' '.join([self.operation, *operands])}>"

    def __deepcopy__(self, memo: object) -> Term:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.operation, *self.operands)

    @property
    def parts(self) -> list[Term]:
        return [operand for operand in self.operands if type(operand) is Term]


# A WeakValueDictionary, but without its calls into Python, which are slow while a run is watched.
_shared: dict[tuple[Any, ...], ref[Term]] = {}


def _forget(key: tuple[Any, ...], dead: ref[Term], shared: dict[Any, Any] = _shared) -> None:
    if shared.get(key) is dead:
        del shared[key]


def number(value: Fraction | int) -> Term:
    return _number(int(value.numerator), int(value.denominator))


@lru_cache(maxsize=4096)
def _number(numerator: int, denominator: int) -> Term:
    return Term("number", Fraction(numerator, denominator))


def variable(name: str) -> Term:
    return Term("variable", name)


TRUE, FALSE = Term("and"), Term("or")
ZERO, ONE, INFINITE = number(0), number(1), Term("infinity")


def constant(term: Term) -> Fraction | None:
    """The value of a term that is a plain number."""
    return term.operands[0] if term.operation == "number" else None


def joined(operation: Literal["and", "or"], propositions: Iterable[Term]) -> Term:
    neutral, decisive = (TRUE, FALSE) if operation == "and" else (FALSE, TRUE)
    parts = dict.fromkeys(propositions)
    parts.pop(neutral, None)
    if decisive in parts:
        return decisive
    return next(iter(parts)) if len(parts) == 1 else Term(operation, *parts)


@lru_cache(maxsize=4096)
def negated(proposition: Term) -> Term:
    operation, operands = proposition.operation, proposition.operands
    if operation in ("<", "<="):
        return Term("<=" if operation == "<" else "<", operands[1], operands[0])
    if operation in ("=", "!="):
        return Term("!=" if operation == "=" else "=", *operands)
    if operation in ("and", "or"):
        return Term("or" if operation == "and" else "and", *map(negated, operands))
    return Term("=", Term("if", proposition, ONE, ZERO), ZERO)


def in_order(roots: Iterable[Term], known: Container[Term] = ()) -> list[Term]:
    """Every term under the roots, once, after its parts. The order depends on the roots alone.

    The terms that are `known` are left out, and not looked into.
    """
    done: dict[Term, None] = {}
    pending = [(root, False) for root in reversed(list(roots))]
    while pending:
        term, is_ready = pending.pop()
        if is_ready:
            done[term] = None
        elif term not in done and term not in known:
            pending.append((term, True))
            pending.extend((part, False) for part in reversed(term.parts))
    return list(done)


def variables_in(roots: Iterable[Term]) -> list[str]:
    """The names of the variables under the roots."""
    named = (term for term in in_order(roots) if term.operation in ("variable", "at", "entropy"))
    return list({name: None for term in named for name in term.operands if type(name) is str})
