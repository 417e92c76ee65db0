"""The one path that a given instance takes."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby
from typing import Any

from constructions.errors import InputError
from verify.claims.domains.base import Domain
from verify.evaluation.instances import Inputs, Instance
from verify.evaluation.task import Task
from verify.symbolic.coverage import Coverage
from verify.symbolic.decomposing import answers_for
from verify.symbolic.obligations import Obligation, Variable
from verify.symbolic.obstacles import Obstacle, Refusal, WorkBudget
from verify.symbolic.paths import Start
from verify.symbolic.plain_paths import GuidedPath
from verify.symbolic.tracer import Tracer
from verify.symbolic.unknowns import Unknowns

_BUDGET = 3_000_000


class _GuidedUnknowns(Unknowns):
    """Makes the choices that lead to an instance, and notes its value for each variable."""

    def __init__(
        self, path: GuidedPath, instance: Instance, answers: Mapping[str, list[Any]]
    ) -> None:
        super().__init__(path, instance.spaces, 1, frozenset(), Coverage())
        self._values, self._instance, self._wanted = path.values, instance, answers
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
    evaluator, picks, held = task.evaluator(), list(picks), set(held)
    tracer = Tracer(evaluator, WorkBudget(budget), estimates=True)
    answers = {
        name: found
        for name, value in instance.values.items()
        if name not in held and name not in evaluator.inputs.pinned
        if (found := answers_for(instance.domains[name], value, instance.spaces)) is not None
    }
    first: Refusal | None = None
    while True:
        path = GuidedPath(tracer.budget, Start())
        try:
            trace = tracer.run(_GuidedUnknowns(path, instance, answers), picks)
            if trace.refusal is None:
                break
            raise trace.refusal
        except Refusal as refusal:
            first = first or refusal
            blamed = refusal.inputs & answers.keys()
            if not blamed:
                raise
            integers = {name for name in blamed if isinstance(instance.values[name], int)}
            for name in [name for name in answers if name in integers][:1] or blamed:
                del answers[name]
    if trace.is_dead or trace.is_unmet:
        raise Obstacle("the instance takes a path that ends at an unmet premise")
    if first is not None and not path.values:
        raise first
    values = dict.fromkeys((e.constant for e in trace.estimates if e.constant), 1) | path.values
    kept = frozenset(instance.values.keys() - answers.keys())
    return Followed(
        trace.obligation(), values, kept, path.input_of, instance, evaluator.inputs, trace.unknowns
    )
