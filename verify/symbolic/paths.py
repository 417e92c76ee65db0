"""One run of a claim on symbols: what it has assumed, and which way it went at each fork."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

from verify.symbolic.interpreter.frames import located, running_quantifier
from verify.symbolic.obligations import Condition, Hint, SideCondition, Variable
from verify.symbolic.obstacles import DeadPath, Obstacle, Refusal, WorkBudget
from verify.symbolic.running_sums import RunningSum, finished
from verify.symbolic.terms import FALSE, TRUE, Term, negated, variables_in

NOT_REPEATABLE = "two runs of one path differed; a claim must depend on its inputs and picks alone"

_FORK_COST = 10
_LARGEST_LISTED_VALUE = 64


class Decision(NamedTuple):
    cases: tuple[Any, ...]
    taken: int
    is_forced: bool


@dataclass(frozen=True)
class Start:
    """The decisions that lead to a path not yet run, and what the policy noted about it."""

    decisions: tuple[Decision, ...] = ()
    note: Any = None


class SymbolicPath(ABC):
    """Follows the decisions of its start, then takes the first possible case of each fork.

    Each other possible case goes into `others`, to be run later. Which cases are possible is the
    policy of a subclass.
    """

    avoids_forks = True
    """Whether a choice of an infinite value, or a product with one, is one term and no fork."""
    joined_builtins: tuple[str, ...] = ("max", "min", "sorted")
    """The builtins that give one term, where they would fork on each comparison."""

    def __init__(self, budget: WorkBudget, start: Start) -> None:
        self.budget = budget
        self._script, self._note = start.decisions, start.note
        self._decisions: list[Decision] = []
        self.others: list[Start] = []
        self.variables: list[Variable] = []
        self.premises: list[Condition] = []
        self.defined: dict[Term | RunningSum, int] = {}
        """What must be defined, with the number of premises that were in force by then."""
        self.hints: list[Hint] = []
        self.input_of: dict[str, str] = {}
        """The input that each variable is a part of."""
        self.stop: Obstacle | DeadPath | None = None
        """What first ended the run. It stands even if the claim caught it and went on."""

    @abstractmethod
    def _possible(self, cases: tuple[Any, ...]) -> list[tuple[int, Any]]:
        """The positions of the cases to be run, each with a note for its path."""

    def halt(self, reason: Obstacle | DeadPath) -> NoReturn:
        self.stop = self.stop or reason
        raise self.stop

    def refuse(self, what: str, *culprits: Term) -> NoReturn:
        """Stop, because the claim did `what` to these terms."""
        inputs = (self.input_of.get(name, name) for name in variables_in(culprits))
        self.halt(Refusal(located(what), inputs))

    def refuse_inside_quantifier(self, what: str) -> None:
        """On numbers a quantifier stops at its first decisive term. On symbols it reads on."""
        if running_quantifier() is not None:
            self.refuse(f"it {what} inside for_all or exists")

    def declare(self, *variables: Variable) -> None:
        """Add one variable, or all the masses of one law."""
        if self.stop is not None:
            raise self.stop
        self.variables.extend(variables)

    def computed(self, term: Term, is_partial: bool = True) -> None:
        """The body has done an operation that is not polynomial, and maybe not always defined."""
        if is_partial:
            self.defined.setdefault(term, len(self.premises))

    def added(self, total: RunningSum, earlier: RunningSum | Term) -> None:
        """The body has added two numbers that may both be infinite."""
        if type(earlier) is RunningSum and self.defined.get(earlier) == len(self.premises):
            del self.defined[earlier]
        self.defined[total] = len(self.premises)

    def side_conditions(self) -> tuple[SideCondition, ...]:
        return tuple(SideCondition(finished(term), count) for term, count in self.defined.items())

    def assume(self, fact: Term, name: str = "") -> None:
        if self.stop is not None or fact is FALSE:
            self.halt(DeadPath())
        if fact is not TRUE:
            self.premises.append(Condition(fact, name))

    def branch(self, condition: Term) -> bool:
        return self.fork((condition, negated(condition))) == 0

    def meets(self, premise: Term, name: str) -> bool:
        """A branch on a named premise."""
        before = len(self.premises)
        is_met = self.branch(premise)
        if is_met and len(self.premises) > before:
            self.premises[-1] = Condition(self.premises[-1].term, name)
        return is_met

    def choose(self, count: int) -> int:
        """Each of 0, …, count − 1 in turn."""
        return 0 if count == 1 else self.fork((TRUE,) * count)

    def fork(self, cases: Sequence[Term]) -> int:
        """The position of a case that holds. The cases may overlap, and must cover everything."""
        decision = self._decide(tuple(cases))
        if not decision.is_forced:
            self.assume(cases[decision.taken])
        return decision.taken

    def likely_values(self, integer: Term) -> Iterable[int]:
        """The values to fork on where a true int is needed. Only counts have few enough."""
        names = variables_in([integer])
        if any(v.kind == "integer" and v.name in names for v in self.variables):
            return ()
        return range(_LARGEST_LISTED_VALUE + 1)

    def _decide(self, cases: tuple[Any, ...]) -> Decision:
        self.budget.spend(_FORK_COST + len(cases))
        if len(self._decisions) < len(self._script):
            decision = self._script[len(self._decisions)]
            if decision.cases != cases:
                self.halt(Obstacle(NOT_REPEATABLE))
        else:
            if self.stop is not None or not (possible := self._possible(cases)):
                self.halt(DeadPath())
            for position, note in reversed(possible[1:]):
                self.others.append(
                    Start((*self._decisions, Decision(cases, position, False)), note)
                )
            position, self._note = possible[0]
            decision = Decision(cases, position, is_forced=len(possible) == 1)
        self._decisions.append(decision)
        return decision

    @property
    def is_unrepeated(self) -> bool:
        """Whether the run has ended before its script did."""
        return len(self._decisions) < len(self._script)


CURRENT_PATH: ContextVar[SymbolicPath | None] = ContextVar("the path being run", default=None)
