"""A path on which some work is done once, at a generic point, for all the points."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

from verify.symbolic.general.positions import (
    Extent,
    always_computed,
    distance,
    is_partial,
    linear,
    shifted,
)
from verify.symbolic.obligations import Condition, Hint, Kind, Variable
from verify.symbolic.obstacles import Exhausted, Refusal, WorkBudget
from verify.symbolic.paths import Start
from verify.symbolic.plain_paths import PlainPath
from verify.symbolic.running_sums import RunningSum, finished
from verify.symbolic.symbols import proposition
from verify.symbolic.terms import ONE, ZERO, Term, constant, in_order, joined, number, variable

_MOST_CASES = 64
_CASE_COST = 200
_DEEPEST = 6


class Unmet(BaseException):
    """Ends a case at a premise that it misses."""


@dataclass(eq=False)
class Case:
    """One way through the forks of some work, and what the work did on that way."""

    script: tuple[bool, ...]
    takes_premises: bool
    forks: list[tuple[Term, bool]] = field(default_factory=list)
    value: Any = None
    computed: list[Term | RunningSum] = field(default_factory=list)
    premises: list[str] = field(default_factory=list)
    is_unmet: bool = False
    goals: list[Condition] = field(default_factory=list)
    hints: list[Hint] = field(default_factory=list)


class GeneralPath(PlainPath):
    """Inside `explore`, a fork divides the work into cases, and leaves the path as it is."""

    def __init__(self, budget: WorkBudget, start: Start) -> None:
        super().__init__(budget, start)
        self.location = ""
        self.cases: list[Case] = []
        """The cases being run, outermost first."""
        self.extents: dict[Term, Extent] = {}
        """What each generic point or index runs over."""
        self.definitions: list[Any] = []
        """How the variables that are no inputs follow from those that are."""
        self.vocabulary: dict[str, Callable[..., Any]] = {}
        self.spaces: dict[str, Any] = {}
        self.dropped_premises: frozenset[str] = frozenset()
        self.has_branched = False
        self.rebindings = 0
        """How often the body has given a name a new value."""

    def refuse(self, what: str, *culprits: Term) -> NoReturn:
        self.halt(Refusal(f"{what} ({self.location})" if self.location else what))

    def refuse_inside_sums(self, what: str) -> None:
        if self.cases:
            self.refuse(f"it {what} inside a sum or a loop of unknown length")

    def unused(self, *names: str) -> str:
        """The first of the names that is free, or else the first with primes."""
        name = next((name for name in names if name not in self.input_of), names[0])
        while name in self.input_of:
            name += "′"
        self.input_of[name] = name
        return name

    def generic(self, extent: Extent) -> Term:
        """A new point or index. No two binders share one."""
        kind: Kind = "point" if extent.space else "index"
        name = self.unused(f"{'x' if extent.space else 't'}{len(self.extents) + 1}")
        self.variables.append(Variable(name, kind, over=extent.space))
        self.extents[variable(name)] = extent
        return variable(name)

    def explore(self, work: Callable[[], Any], takes_premises: bool = False) -> list[Case]:
        """Do the work once for each way through its forks."""
        done: list[Case] = []
        pending: list[tuple[bool, ...]] = [()]
        while pending:
            if len(done) >= _MOST_CASES or len(self.cases) >= _DEEPEST:
                self.halt(Exhausted("a term of a sum has too many cases, or too many sums in it"))
            self.budget.spend(_CASE_COST)
            self.cases.append(case := Case(pending.pop(), takes_premises))
            try:
                case.value = work()
            except Unmet:
                case.is_unmet = True
            finally:
                self.cases.pop()
            taken = tuple(outcome for _, outcome in case.forks)
            pending += [(*taken[:k], False) for k in range(len(case.script), len(taken))]
            done.append(case)
        return done

    def fork(self, cases: Sequence[Term]) -> int:
        if not self.cases:
            before, taken = len(self.premises), super().fork(cases)
            self.has_branched |= len(self.premises) > before
            return taken
        if len(cases) != 2 or cases[0] is cases[1]:
            self.refuse_inside_sums("makes a choice")
        possible = [k for k in self._not_ruled_out(cases) if not self._is_out_of_range(cases[k])]
        if len(possible) == 1:
            return possible[0]
        for condition, outcome in (fork for case in self.cases for fork in case.forks):
            if condition in cases:
                return int(outcome != (condition is cases[0]))
        case = self.cases[-1]
        outcome = len(case.forks) >= len(case.script) or case.script[len(case.forks)]
        case.forks.append((cases[0], outcome))
        return int(not outcome)

    def _is_out_of_range(self, case: Term) -> bool:
        """Whether the ranges of the indices rule the case out, as they do 2 ** t having t < 0."""
        if case.operation not in ("<", "<=") or any(map(is_partial, in_order([case]))):
            return False
        excess = distance(case.operands[1], case.operands[0])
        return self._is_plainly_non_negative(shifted(excess, -(case.operation == "<=")))

    def likely_values(self, integer: Term) -> tuple[int, ...]:
        return ()

    def assume(self, fact: Term, name: str = "") -> None:
        if not self.cases:
            return super().assume(fact, name)
        if not self.cases[-1].takes_premises:
            self.refuse("it states a premise inside a sum")
        self.cases[-1].premises.append(name)
        if not (self.branch(fact) if fact.operands else fact.operation == "and"):
            raise Unmet
        return None

    def computed(self, term: Term, is_partial: bool = True) -> None:
        if not self.cases:
            super().computed(term, is_partial)
        elif is_partial:
            self.cases[-1].computed.append(term)

    def added(self, total: RunningSum, earlier: RunningSum | Term) -> None:
        if self.cases:
            self.cases[-1].computed.append(total)
        else:
            super().added(total, earlier)

    def owe(self, condition: Any) -> None:
        """The trace is right only where this holds, so it has to be proved with the rest."""
        if condition is not True:
            self.computed(only_if(proposition(condition)))

    def owe_order(self, low: Term, high: Term) -> None:
        if not self._is_plainly_non_negative(distance(low, high)):
            self.computed(only_if(Term("<=", low, high)))

    def _is_plainly_non_negative(self, integer: Term) -> bool:
        """Each index goes to its worse end, innermost first, and then each input to its least."""
        for index, extent in reversed(self.extents.items()):
            if slope := linear(integer).get(index):
                # Only its linear part moves: t − t·t is not least where t is.
                move = distance(index, extent.first if slope > 0 else extent.last)
                integer = shifted(integer, Term("*", number(slope), move))
        if not (form := linear(integer)).keys() - {ONE}:
            return form.get(ONE, 0) >= 0
        least = {variable(v.name): constant(v.low) for v in self.variables if v.low is not None}
        least[ONE] = constant(ONE)
        if any(least.get(key) is None or (c < 0 and key is not ONE) for key, c in form.items()):
            return False
        return sum(c * (least[key] or 0) for key, c in form.items()) >= 0


def only_if(condition: Term) -> Term:
    """A term that is defined exactly where the condition holds."""
    return Term("/", ONE, Term("if", condition, ONE, ZERO))


def merged(
    cases: Sequence[Case],
    of_case: Callable[[Case], Term],
    choose: Callable[[Term, Term, Term], Term],
    depth: int = 0,
) -> Term:
    """One term for all the cases, which follows their forks in order."""
    if len(cases) == 1:
        return of_case(cases[0])
    sides = [[case for case in cases if case.forks[depth][1] is side] for side in (True, False)]
    terms = [merged(side, of_case, choose, depth + 1) for side in sides if side]
    return terms[0] if len(set(terms)) == 1 else choose(cases[0].forks[depth][0], *terms)


def choose_number(condition: Term, if_true: Term, if_false: Term) -> Term:
    return Term("if", condition, if_true, if_false)


def debts(cases: Sequence[Case], kept: Callable[[Case], list[Term]]) -> Term:
    """A term that is 0, and defined where all that the cases computed beyond `kept` is."""

    def of_case(case: Case) -> Term:
        computed = list(dict.fromkeys(map(finished, case.computed)))
        covered = always_computed(kept(case)) | _parts_of(computed)
        owed = [Term("<=", term, term) for term in computed if term not in covered]
        return Term("if", joined("and", owed), ZERO, ZERO) if owed else ZERO

    return merged(cases, of_case, choose_number)


def _parts_of(terms: list[Term]) -> set[Term]:
    inner = (always_computed([term]) - {term} for term in terms)
    return set[Term]().union(*inner)
