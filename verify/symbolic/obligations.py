"""What one path through a claim leaves to be shown. Provers and searches read only this."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from constructions.exact.rationals import format_rational
from verify.symbolic.terms import Term, in_order

Kind: TypeAlias = Literal[
    "real",
    "integer",
    "mass",  # a real in [0, 1]; those of one `law` sum to 1, as do the entries of one with `over`
    "point",  # a point of the space `over`, bound by "sum" or "all"
    "index",  # an integer, bound by "sum" or "all"
    "joint",  # a random variable on any finite alphabet, seen only through "entropy"
]


@dataclass(frozen=True)
class Variable:
    """An unknown, under the name that the user would give it: ``x``, ``p[2]``.

    It is finite. Its ends are terms in earlier variables, or None where there is no end. With
    `over`, it has an entry in that range for each point of a space or each index of a sequence.
    """

    name: str
    kind: Kind = "real"
    low: Term | None = None
    high: Term | None = None
    open_low: bool = False
    open_high: bool = False
    law: str = ""
    over: str = ""


@dataclass(frozen=True)
class Condition:
    """A proposition, with the name of its premise or step. A branch that was taken has none."""

    term: Term
    name: str = ""


@dataclass(frozen=True)
class SideCondition:
    """A term that the body computed, even if it then dropped it, and that must be defined.

    Only the first `premises` of the obligation's premises were in force by then.
    """

    term: Term
    premises: int


@dataclass(frozen=True)
class Hint:
    """The user's advice to a prover. It is no part of the statement, and is never assumed."""

    kind: str
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Estimate:
    """A "≲": value ≤ C·bound + plus.

    Where `constant` names a variable, that is C, and it stands inside the bound instead.
    """

    name: str
    value: Term
    bound: Term
    plus: Term
    constant: str = ""


@dataclass(frozen=True)
class Obligation:
    """For all values of the variables, the side conditions hold, and the premises imply the goals.

    Premises and goals must be defined too, each given the premises before it.
    """

    variables: tuple[Variable, ...]
    premises: tuple[Condition, ...] = ()
    goals: tuple[Condition, ...] = ()
    defined: tuple[SideCondition, ...] = ()
    hints: tuple[Hint, ...] = ()
    estimates: tuple[Estimate, ...] = ()
    """Only for a reader that asked for them. They are no part of what a proof shows."""

    def to_json(self) -> dict[str, Any]:
        """The statement as the kernel reads it: a flat table of terms, and positions in it.

        A row is an operation and its operands. A term is the position of an earlier row, and
        any other operand is text. Names of premises and hints are left out, as they prove nothing.
        """
        ends = (end for v in self.variables for end in (v.low, v.high) if end is not None)
        parts = (*self.premises, *self.goals, *self.defined)
        terms = in_order([*ends, *(part.term for part in parts)])  # type: ignore[attr-defined]
        row: dict[Term | None, int] = {term: position for position, term in enumerate(terms)}

        def written(operand: Any) -> int | str:
            if type(operand) is Term:
                return row[operand]
            return operand if isinstance(operand, str) else format_rational(operand)

        return {
            "terms": [[term.operation, *map(written, term.operands)] for term in terms],
            "variables": [
                {**vars(v), "low": row.get(v.low), "high": row.get(v.high)} for v in self.variables
            ],
            "premises": [row[premise.term] for premise in self.premises],
            "goals": [row[goal.term] for goal in self.goals],
            "defined": [[row[side.term], side.premises] for side in self.defined],
        }
