"""The one path that a given instance takes."""

from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain, groupby, islice
from typing import Any, cast

from constructions.errors import InputError
from constructions.measures.distribution import Distribution
from constructions.measures.space import Space
from verify.claims.domains.base import Domain
from verify.evaluation.instances import Inputs, Instance
from verify.evaluation.task import Task
from verify.symbolic.coverage import Coverage
from verify.symbolic.decomposing import answers_for
from verify.symbolic.obligations import Kind, Obligation, Variable
from verify.symbolic.obstacles import Obstacle, Refusal, WorkBudget
from verify.symbolic.paths import Start
from verify.symbolic.plain_paths import GuidedPath, PlainPath
from verify.symbolic.terms import Term
from verify.symbolic.tracer import Trace, Tracer
from verify.symbolic.unknowns import Unknowns

_BUDGET = 3_000_000


class _GuidedUnknowns(Unknowns):
    """Makes the choices that lead to an instance, and notes its value for each variable.

    An input that is held still makes its domain's conditions on the unknowns into premises.
    """

    def __init__(
        self, path: GuidedPath, instance: Instance, answers: Mapping[str, list[Any]], held: Set[str]
    ) -> None:
        super().__init__(path, instance.spaces, 1, frozenset(), Coverage())
        self._values, self._instance = path.values, instance
        self._wanted, self._held = answers, held
        self._remaining: Iterator[Any] = iter(())

    def value_of(self, name: str, domain: Domain[Any]) -> Any:
        if name not in self._wanted:
            return self._instance.values[name]
        self._remaining = iter(self._wanted[name])
        return super().value_of(name, domain)

    def _choose(self, count: int) -> int:
        return int(next(self._remaining))

    def count(self, what: str, least: int, most: int | None) -> int:
        return self._log(int(next(self._remaining)))

    def _symbol(self, unknown: Variable) -> Any:
        self._values[unknown.name] = next(self._remaining)
        return super()._symbol(unknown)

    def _ranging(self, kind: Kind, low: Any, high: Any, open_low: bool, open_high: bool) -> Any:
        if self._input not in self._held:
            return super()._ranging(kind, low, high, open_low, open_high)
        self._assume_within(value := next(self._remaining), low, high, open_low, open_high)
        return value

    def real(self) -> Fraction:
        return next(self._remaining) if self._input in self._held else super().real()

    def distribution(self, space: Space) -> Distribution:
        if self._input not in self._held:
            return super().distribution(space)
        return Distribution.unchecked(islice(self._remaining, len(space)), space)


@dataclass(frozen=True)
class Followed:
    """`values` are the instance's own. The inputs that are `held` keep theirs throughout."""

    obligation: Obligation
    values: dict[str, Any]
    held: frozenset[str]
    input_of: Mapping[str, str]
    """The input that each variable is a part of."""
    _start: Instance = field(repr=False)
    _inputs: Inputs = field(repr=False)
    _unknowns: Unknowns = field(repr=False)

    @property
    def has_the_only_shape(self) -> bool:
        """Whether no size, choice or held value could make another instance's variables differ."""
        answers = chain.from_iterable(self._unknowns.answers.values())
        return not (self.held or self._inputs.free) and all(type(a) is Term for a in answers)

    def instance_at(self, values: Mapping[str, Fraction | int]) -> Instance | None:
        """The instance with these values for some variables, or None if it is out of its domains.

        The masses of each law are rescaled to sum to 1.
        """
        numbers = self.values | dict(values)
        for law, group in groupby(self.obligation.variables, key=lambda unknown: unknown.law):
            names = [unknown.name for unknown in group]
            if law and (total := sum(numbers[name] for name in names)):
                numbers |= {name: Fraction(numbers[name], total) for name in names}
        answers = self._unknowns.replayed(lambda term: numbers[term.operands[0]])

        def value_of(name: str, domain: Domain[Any]) -> Any:
            value = (
                self._start.values[name] if name in self.held else answers.value_of(name, domain)
            )
            return domain.from_json(domain.to_json(value), answers)

        try:
            return self._inputs.build(answers, value_of)
        except (InputError, ArithmeticError):
            return None


def follow(
    task: Task,
    instance: Instance,
    *,
    held: Iterable[str] = (),
    picks: Iterable[object] = (),
    budget: int = _BUDGET,
) -> Followed:
    """Trace the claim at this instance's sizes, the way that it goes, with these picks if it can.

    A premise is recorded even if the instance misses it. An input is held at its value if it is
    named in `held`, or if the body cannot take it unknown. Raises Obstacle if that does not help.
    """
    follower = _Follower(task, instance, list(picks), budget)
    kept = follower.unreadable | set(held)
    first = trace = follower.run(kept)
    while isinstance(trace, Refusal):
        reason, blamed = trace.reason, trace.inputs - kept
        if not blamed:
            raise trace
        integers = [n for n, value in instance.values.items() if n in blamed and type(value) is int]
        # The fewest that get past this refusal, and integers first, which are often shapes.
        tries = (*({name} for name in integers), integers or blamed, blamed)
        for more in dict.fromkeys(map(frozenset, tries)):
            trace = follower.run(kept | more)
            if not (isinstance(trace, Refusal) and trace.reason == reason):
                break
        kept |= more
    if trace.is_dead or trace.is_unmet:
        raise Obstacle("the instance takes a path that ends at an unmet premise")
    path = cast(GuidedPath, trace.unknowns.path)
    if isinstance(first, Refusal) and not path.values:
        raise first
    values = dict.fromkeys((e.constant for e in trace.estimates if e.constant), 1) | path.values
    return Followed(
        trace.obligation(), values, kept, path.input_of, instance, follower.inputs, trace.unknowns
    )


class _Follower:
    def __init__(self, task: Task, instance: Instance, picks: list[object], budget: int) -> None:
        self._tracer = Tracer(task.evaluator(), WorkBudget(budget), estimates=True)
        self._instance, self._picks = instance, picks
        self.inputs = self._tracer.evaluator.inputs
        self._answers: dict[str, list[Any]] = {}
        unreadable: set[str] = set()
        for name in reversed(instance.values):
            domain, value = instance.domains[name], instance.values[name]
            is_free = name not in self.inputs.pinned and name not in unreadable
            if is_free and (found := answers_for(domain, value, instance.spaces)) is not None:
                self._answers[name] = found
            else:
                # Nothing would say how the inputs that its domain depends on may move.
                unreadable |= {name, *getattr(task.claim.inputs[name], "needs", ())}
        self.unreadable = frozenset(unreadable & instance.values.keys())

    def run(self, held: Set[str]) -> Trace | Refusal:
        result = self._run(held, GuidedPath.joined_builtins)
        if isinstance(result, Refusal):
            # The builtins all and any might have stopped before the term that was refused.
            result = self._run(held, PlainPath.joined_builtins)
        return result

    def _run(self, held: Set[str], joined_builtins: tuple[str, ...]) -> Trace | Refusal:
        path = GuidedPath(self._tracer.budget, Start())
        path.joined_builtins = joined_builtins
        unknowns = _GuidedUnknowns(path, self._instance, self._answers, held)
        try:
            trace = self._tracer.run(unknowns, self._picks)
        except Refusal as refusal:
            return refusal
        return trace.refusal or trace
