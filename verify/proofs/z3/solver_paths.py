"""z3 as the tracer's policy: terms are put in normal form, and only feasible cases are run."""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import attrgetter

from verify.proofs.z3 import operations
from verify.proofs.z3.facts import SolverFacts, Translations, Workshop
from verify.proofs.z3.polynomials import SolverKind, SolverTerm
from verify.symbolic.interpreter.frames import located, unwatched
from verify.symbolic.obligations import Variable
from verify.symbolic.obstacles import OutsideTheory, WorkBudget
from verify.symbolic.paths import Start
from verify.symbolic.terms import Term, constant, in_order, variable, variables_in

_RELATIONS: dict[str, SolverKind] = {"<=": "<=", "<": "<", "=": "=", "!=": "distinct"}
_POLYNOMIAL = frozenset({"number", "+", "-", "*", "abs", "if", "and", "or", *_RELATIONS})
_IDENTITY = attrgetter("name", "kind", "low", "high", "open_low", "open_high")
_CONSTANT = "combines an unknown with an irrational or infinite number"


class SolverPath(SolverFacts):
    """A side condition is settled where it arises: the path forks, and raises where it fails.

    Side conditions and the cases taken are therefore kept as facts in normal form alone.
    """

    # z3 does better with many small problems than with one that has the cases inside it.
    avoids_forks = False
    joined_builtins = ()

    def __init__(self, workshop: Workshop, budget: WorkBudget, start: Start) -> None:
        super().__init__(workshop, budget, start)
        self._translations = workshop.translations
        self._own: dict[Term, SolverTerm] = {}
        """The normal forms that hold on this path alone."""

    def __contains__(self, term: object) -> bool:
        return term in self._translations.forms or term in self._own

    def normal(self, term: Term) -> SolverTerm:
        known = self._translations.forms.get(term) or self._own.get(term)
        return known or unwatched(self._translate, term)

    def declare(self, *variables: Variable) -> None:
        super().declare(*variables)
        key = tuple(map(_IDENTITY, variables))
        if key not in self._translations.longer:
            self._translations.longer[key] = unwatched(self._with, variables)
        self._translations = self._translations.longer[key]
        for bound in self._translations.ranges:
            self.add_fact(self.normal(bound))

    def _with(self, variables: Sequence[Variable]) -> Translations:
        """The last mass of a law is 1 less the others."""
        terms = self.terms
        earlier = self._translations.forms.items()
        forms = {term: form for term, form in earlier if term.operation == "variable"}
        rest = terms.one
        for unknown in variables:
            if unknown.law and unknown is variables[-1]:
                form = rest
            else:
                kind: SolverKind = "integer" if unknown.kind == "integer" else "real"
                form = terms.atom(kind, self.input_of[unknown.name], unknown.name)
                rest = terms.add(rest, form, -1) if unknown.law else rest
            forms[variable(unknown.name)] = form
        return Translations(forms, [bound for unknown in variables for bound in _range(unknown)])

    def computed(self, term: Term, is_partial: bool = True) -> None:
        self.normal(term)

    def assume(self, fact: Term, name: str = "") -> None:
        super().assume(fact, name)
        self.add_fact(self.normal(fact))

    def branch(self, condition: Term) -> bool:
        return self.splits(self.normal(condition))

    def fork(self, cases: Sequence[Term]) -> int:
        return self._split([self.normal(case) for case in cases])

    def _translate(self, root: Term) -> SolverTerm:
        shared, own = self._translations.forms, self._own
        for term in in_order([root], self):
            parts = term.parts
            form = self._form(term, [shared.get(part) or own[part] for part in parts])
            is_shared = _is_polynomial(term) and not any(map(own.__contains__, parts))
            (shared if is_shared else own)[term] = form
        return self.normal(root)

    def _form(self, term: Term, parts: list[SolverTerm]) -> SolverTerm:
        terms, operation = self.terms, term.operation
        if operation == "number":
            return terms.number(term.operands[0])
        if operation in ("+", "*"):
            return reduce(terms.add if operation == "+" else terms.multiply, parts)
        if operation == "-":
            return terms.add(parts[0], parts[1], -1)
        if operation in _RELATIONS:
            return terms.compare(parts[0], _RELATIONS[operation], parts[1])
        if operation in ("and", "or"):
            return terms.join(operation, parts)
        if operation == "if":
            return terms.choose(*parts)
        if operation == "abs":
            is_negative = terms.compare(parts[0], "<", terms.zero)
            return terms.choose(is_negative, terms.add(terms.zero, parts[0], -1), parts[0])
        if operation == "/":
            return terms.multiply(parts[0], operations.reciprocal(self, parts[1]))
        if operation == "floor":
            return operations.floor(self, parts[0])
        if operation == "power":
            return self._power(*parts)
        name = term.operands[0] if operation == "call" else operation
        what = f"takes {name} of an unknown" if variables_in([term]) else _CONSTANT
        return self.halt(OutsideTheory(located(f"it {what}, which z3 has no theory of")))

    def _power(self, base: SolverTerm, exponent: SolverTerm) -> SolverTerm:
        if (fixed := exponent.constant) is None:
            if base.constant is None or base.constant <= 0 or not exponent.is_whole:
                self.refuse_for("it has an unknown exponent", exponent)
            return operations.exponential(self, base.constant, exponent)
        if fixed.denominator != 1:
            base = operations.root(self, base, fixed.denominator)
        return operations.integer_power(self, base, fixed.numerator)


def _range(unknown: Variable) -> Iterator[Term]:
    term = variable(unknown.name)
    if unknown.low is not None:
        yield Term("<" if unknown.open_low else "<=", unknown.low, term)
    if unknown.high is not None and not unknown.law:
        yield Term("<" if unknown.open_high else "<=", term, unknown.high)


def _is_polynomial(term: Term) -> bool:
    """Whether the operation neither forks nor adds a fact."""
    if term.operation not in ("/", "power"):
        return term.operation in _POLYNOMIAL
    value = constant(term.operands[1])
    if value is None:
        return False
    return value != 0 if term.operation == "/" else value >= 0 and value.denominator == 1
