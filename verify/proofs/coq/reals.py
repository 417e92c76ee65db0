"""Terms that stand for Coq's own real numbers, and how they are written.

They are built from numbers, variables, π, log, exp, the four operations on two operands, and
powers to a whole number. Coq matches them by their form, so nothing here simplifies.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from typing import TypeVar

from flint import fmpz

from verify.proofs.coq.drafts import MAX_CHARACTERS, need
from verify.proofs.kernel.quotients import Indeterminate, Quotient, fraction
from verify.symbolic.terms import ONE, ZERO, Term, in_order, number, variable

T = TypeVar("T")

MAX_BITS = 10_000
PI = Term("call", "pi")


def minus(a: Term, b: Term) -> Term:
    return Term("-", a, b)


def raised(base: Term, exponent: int) -> Term:
    return Term("power", base, number(exponent))


def exponent_of(power: Term) -> int:
    return int(power.operands[1].operands[0])


def paired_up(join: Callable[[T, T], T], parts: Sequence[T]) -> T:
    """Joins halves, as Coq is slow on what is deeply nested."""
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    return join(paired_up(join, parts[:half]), paired_up(join, parts[half:]))


def bits(value: Fraction) -> int:
    return max(part.bit_length() for part in value.as_integer_ratio())


def digits(value: int) -> str:
    need(value.bit_length() <= MAX_BITS, "a number has too many digits for Coq")
    return f"({fmpz(value)})" if value < 0 else str(fmpz(value))


def number_text(value: Fraction) -> str:
    top = digits(value.numerator)
    return top if value.denominator == 1 else f"({top} / {digits(value.denominator)})"


@lru_cache(maxsize=4096)
def text(term: Term) -> str:
    """A variable's name is written as it is, so it must be one that we made."""
    match term.operation, term.operands:
        case "number", (value,):
            return number_text(value)
        case "variable", (name,):
            return str(name)
        case "call", _:
            return "PI"
        case "log" | "exp", (inner,):
            return f"({'ln' if term.operation == 'log' else 'exp'} {text(inner)})"
    left, right = map(text, term.operands)
    need(len(left) + len(right) <= MAX_CHARACTERS // 10, "a value is too long for Coq")
    return f"({left} {'^' if term.operation == 'power' else term.operation} {right})"


def substituted(root: Term, values: Mapping[Term, Term]) -> Term:
    images = dict(values)
    for term in in_order([root], values):
        operands = (images[x] if type(x) is Term else x for x in term.operands)
        images[term] = Term(term.operation, *operands)
    return images[root]


class Spelling:
    """One term for each of the kernel's atoms and quotients, throughout a file."""

    def __init__(self) -> None:
        self.atoms: dict[Term, Indeterminate] = {}
        self._variables: dict[str, Term] = {}

    def variable(self, name: str) -> Term:
        """The user's names do not enter proofs."""
        if name not in self._variables:
            self._variables[name] = term = variable(f"x{len(self._variables)}")
            self.atoms[term] = Indeterminate("variable", name=name)
        return self._variables[name]

    def of_atom(self, atom: Indeterminate) -> Term:
        if atom.kind == "variable":
            return self.variable(atom.name)
        need(atom.kind in ("pi", "log", "exp", "root"), f"the export does not know {atom.kind}")
        term = PI if atom.kind == "pi" else applied(atom, self.of(atom.argument))
        self.atoms[term] = atom
        return term

    def of(self, f: Quotient) -> Term:
        if not f.bottom.is_one():
            return Term("/", self.of(f.numerator), self.of(f.denominator))
        atoms, monomials = [self.of_atom(atom) for atom in f.atoms], []
        for powers, scale in f.top.terms():
            pairs = zip(atoms, map(int, powers), strict=True)
            parts = [atom if k == 1 else raised(atom, k) for atom, k in pairs if k]
            monomials.append(product([number(fraction(scale))] * (scale != 1) + parts))
        return paired_up(lambda a, b: Term("+", a, b), monomials or [ZERO])


def product(parts: Sequence[Term]) -> Term:
    return reduce(lambda a, b: Term("*", a, b), parts) if parts else ONE


def applied(atom: Indeterminate, inner: Term) -> Term:
    """The atom's function, at another argument."""
    if atom.kind == "root":
        return Term("exp", Term("/", Term("log", inner), number(atom.index)))
    return Term("log" if atom.kind == "log" else "exp", inner)
