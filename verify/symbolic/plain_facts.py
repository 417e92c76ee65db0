"""What follows at a glance from ranges and earlier premises. Certificates trust it, so it is small.

A finite term is read as an affine form in *atoms*, the terms that are not affine. A form's sign
is known from a premise about the same form, or from the bounds of its atoms.
"""

from fractions import Fraction
from typing import NamedTuple, TypeAlias

from verify.symbolic.obligations import Variable
from verify.symbolic.terms import ONE, ZERO, Term, constant, in_order, negated, variable

Signs: TypeAlias = frozenset[int]
Affine: TypeAlias = dict[Term, Fraction]
"""The coefficient of each atom. That of `ONE` is the constant."""

_ANY = frozenset({-1, 0, 1})
_NON_NEGATIVE = frozenset({0, 1})
_WHERE_TRUE = {
    "<": frozenset({-1}),
    "<=": frozenset({-1, 0}),
    "=": frozenset({0}),
    "!=": frozenset({-1, 1}),
}
_MAYBE_INFINITE = ("infinity", "log", "call")
_DEPTH = 6
_WIDEST_PART = 32


class _End(NamedTuple):
    """A lower bound. Of two, the greater is the stronger."""

    value: Fraction
    is_open: bool


class PlainFacts:
    """It assumes that all terms are defined, which the side conditions see to."""

    def __init__(self) -> None:
        self._true: set[Term] = set()
        self._signs: dict[frozenset[tuple[Term, Fraction]], Signs] = {}
        self._ends: dict[tuple[Term, int], _End] = {}
        """Under (atom, ±1), a lower bound on ±atom."""
        self._forms: dict[Term, Affine | None] = {}
        """None for a term that may be infinite, or have an infinite part."""
        self._structural: dict[Term, Signs] = {}

    def declare(self, *variables: Variable) -> None:
        for unknown in variables:
            term = variable(unknown.name)
            if unknown.kind == "mass":
                self.learn(Term("and", Term("<=", ZERO, term), Term("<=", term, ONE)))
            if unknown.low is not None:
                self.learn(Term("<" if unknown.open_low else "<=", unknown.low, term))
            if unknown.high is not None:
                self.learn(Term("<" if unknown.open_high else "<=", term, unknown.high))
        if masses := [variable(v.name) for v in variables if v.law and not v.over]:
            self.learn(Term("=", Term("+", *masses), ONE))

    def learn(self, fact: Term) -> None:
        self._true.add(fact)
        if fact.operation == "and":
            for part in fact.operands:
                self.learn(part)
        if fact.operation not in _WHERE_TRUE or not (form := self._difference(fact)):
            return
        signs = _WHERE_TRUE[fact.operation] & self._signs_of(form, _DEPTH)
        self._structural.clear()
        for direction in (1, -1):
            turned = frozenset(direction * sign for sign in signs)
            self._signs[_key(form, direction)] = turned
            if -1 not in turned and len(atoms := form.keys() - {ONE}) == 1:
                [atom] = atoms
                slope, offset = direction * form[atom], direction * form.get(ONE, Fraction(0))
                end, side = _End(-offset / abs(slope), 0 not in turned), 1 if slope > 0 else -1
                self._ends[atom, side] = max(end, self._ends.get((atom, side), end))

    def rules_out(self, case: Term) -> bool:
        if case.operation == "or":
            return all(map(self.rules_out, case.operands))
        if case.operands and negated(case) in self._true:
            return True
        if case.operation == "and":
            return any(map(self.rules_out, case.operands))
        if case.operation not in _WHERE_TRUE or (form := self._difference(case)) is None:
            return False
        return not _WHERE_TRUE[case.operation] & self._signs_of(form, _DEPTH)

    def _difference(self, comparison: Term) -> Affine | None:
        left, right = map(self._form, comparison.operands)
        return None if left is None or right is None else _sum([(left, 1), (right, -1)])

    def _form(self, root: Term) -> Affine | None:
        for term in in_order([root], self._forms):
            self._forms[term] = self._new_form(term)
        return self._forms[root]

    def _new_form(self, term: Term) -> Affine | None:
        operation = term.operation
        forms = [form for part in term.parts if (form := self._forms[part]) is not None]
        if operation in _MAYBE_INFINITE or len(forms) < len(term.parts):
            return None
        if operation == "number":
            return _sum([({ONE: term.operands[0]}, 1)])
        if operation == "if" and all(form.keys() <= {ONE} for form in forms[1:]):
            values = [form.get(ONE, Fraction(0)) for form in forms[1:]]
            self._ends[term, 1] = _End(min(values), False)
            self._ends[term, -1] = _End(-max(values), False)
        if all(len(form) <= _WIDEST_PART for form in forms):
            if operation in ("+", "-"):
                signs = (1, -1) if operation == "-" else (1,) * len(forms)
                return _sum(list(zip(forms, signs, strict=True)))
            if operation == "/" and forms[1].keys() == {ONE}:
                return _sum([(forms[0], 1 / forms[1][ONE])])
            if operation == "*" and len(forms) == 2:
                for factor, other in (forms, forms[::-1]):
                    if factor.keys() <= {ONE}:
                        return _sum([(other, factor.get(ONE, 0))])
        return {term: Fraction(1)}

    def _signs_of(self, form: Affine, depth: int) -> Signs:
        signs = self._signs.get(_key(form, 1), _ANY)
        for direction in (1, -1):
            if (end := self._least(form, direction, depth)) is not None and end.value >= 0:
                signs -= {-direction, 0} if end.value or end.is_open else {-direction}
        return signs

    def _least(self, form: Affine, direction: int, depth: int) -> _End | None:
        """A lower bound on direction·form."""
        total, is_open = direction * form.get(ONE, Fraction(0)), False
        for atom, coefficient in form.items():
            if atom is ONE:
                continue
            side = direction if coefficient > 0 else -direction
            ends = [self._ends[atom, side]] if (atom, side) in self._ends else []
            if -side not in (signs := self._signs_of_atom(atom, depth)):
                ends.append(_End(Fraction(0), 0 not in signs))
            if not ends:
                return None
            total += abs(coefficient) * max(ends).value
            is_open |= max(ends).is_open
        return _End(total, is_open)

    def _signs_of_atom(self, atom: Term, depth: int) -> Signs:
        if atom.operation == "variable" or not depth:
            return _ANY
        if atom not in self._structural:
            numbers = atom.parts[atom.operation == "if" :]
            parts = [self._signs_of(self._forms[part] or {}, depth - 1) for part in numbers]
            self._structural[atom] = _signs_by_operation(atom, parts)
        return self._structural[atom]


def _signs_by_operation(atom: Term, parts: list[Signs]) -> Signs:
    operation = atom.operation
    if operation in ("*", "/") and len(parts) == 2:
        return frozenset(a * b for a in parts[0] for b in parts[1] if b or operation == "*")
    if operation == "exp":
        return frozenset({1})
    if operation == "abs":
        return frozenset(map(abs, parts[0]))
    if operation == "power":
        exponent = constant(atom.operands[1])
        if parts[0] <= _NON_NEGATIVE or (exponent is not None and exponent % 2 != 1):
            return _NON_NEGATIVE if 0 in parts[0] else frozenset({1})
    if operation in ("max", "min") and all(parts):
        pick = max if operation == "max" else min
        return frozenset(range(pick(map(min, parts)), pick(map(max, parts)) + 1))
    return frozenset().union(*parts) if operation in ("if", "ranked") else _ANY


def _sum(multiples: list[tuple[Affine, Fraction | int]]) -> Affine:
    total: Affine = {}
    for form, factor in multiples:
        for atom, coefficient in form.items():
            total[atom] = total.get(atom, 0) + factor * coefficient
    return {atom: coefficient for atom, coefficient in total.items() if coefficient}


def _key(form: Affine, direction: int) -> frozenset[tuple[Term, Fraction]]:
    """The same for all positive multiples of direction·form."""
    scale = direction * max(map(abs, form.values()), default=Fraction(1))
    return frozenset((atom, coefficient / scale) for atom, coefficient in form.items())
