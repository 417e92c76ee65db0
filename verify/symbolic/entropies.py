"""Tracing a claim that sees its laws only through entropies, so that alphabets do not matter.

All its random variables are taken to lie on one probability space. Laws that the claim keeps apart
can always be put on one, so that assumes nothing.
"""

import sys
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, NoReturn, cast

from constructions.exact.reals.functions import log_of_base
from constructions.measures.channels import Channel, markov_chain
from constructions.measures.distribution import Distribution
from constructions.measures.general import General
from constructions.measures.operations import marginal, positions_of
from verify.claims.domains.base import Domain
from verify.claims.domains.joint import Channels, JointLaws
from verify.claims.domains.measures import Distributions
from verify.claims.domains.scalars import Integers, Rationals
from verify.claims.domains.source import SeededSource
from verify.evaluation.error_reports import describe
from verify.evaluation.instances import Inputs
from verify.evaluation.task import Task
from verify.evaluation.trust import is_ours
from verify.symbolic.coverage import Coverage
from verify.symbolic.interpreter.frames import located, unwatched
from verify.symbolic.obligations import Variable
from verify.symbolic.obstacles import Exhausted, Obstacle, OutOfBudget, OutsideTheory, WorkBudget
from verify.symbolic.paths import SymbolicPath
from verify.symbolic.plain_paths import PlainPath
from verify.symbolic.python_types import FRACTION
from verify.symbolic.symbols import Symbol, proposition
from verify.symbolic.terms import ZERO, Term
from verify.symbolic.tracer import Tracer
from verify.symbolic.tracing import Traced
from verify.symbolic.unknowns import Unknowns

_BUDGET = 500_000
_LOOKS_INSIDE = "it reads more of a law than its entropies"


def entropy_obligations(task: Task) -> Traced:
    """Raises Obstacle unless the inputs are joint laws, laws, channels and numbers."""
    domains = task.claim.inputs.values()
    has_laws = any(isinstance(domain, JointLaws | Channels) for domain in domains)
    if not has_laws or not all(map(_is_known, domains)) or task.options.family is not None:
        raise OutsideTheory("it is not about joint laws and channels alone")
    try:
        tracer = Tracer(task.evaluator(), WorkBudget(_BUDGET))
        coverage, made = Coverage(any_size={None: 1}, has_space=True), []
        for path in tracer.paths(PlainPath):
            trace = tracer.run(_RandomVariables(path, tracer.evaluator.inputs, coverage))
            if trace.refusal:
                raise OutsideTheory(trace.refusal.reason)
            made.append(trace.obligation())
            coverage.premises |= dict.fromkeys(trace.run.premises)
    except OutOfBudget:
        raise Exhausted("it has too many cases, or too much work, to be traced") from None
    except Exception as error:
        raise Obstacle(describe(error)) from error
    if not any(obligation.goals for obligation in made):
        raise OutsideTheory("nothing meets its premises, or it asserts nothing")
    coverage.paths = len(made)
    return Traced(tuple(made), coverage)


def _is_known(domain: object) -> bool:
    kind = type(domain)
    is_joint = issubclass(kind, JointLaws) and kind.__module__ == JointLaws.__module__
    return is_joint or kind in (Distributions, Channels, Rationals, Integers)


class _Hidden(General):
    """It has a small `sample` of its kind, on which a call fails as it would on any other."""

    __slots__ = ("_pool", "_sample")

    def __init__(self, pool: "_RandomVariables", sample: Any) -> None:
        self._pool, self._sample = pool, sample

    def answer(self, function: str, *arguments: Any, **named: Any) -> Any:
        if function not in _VOCABULARY:
            self._refuse()
        return _VOCABULARY[function](*arguments, **named)

    def _refuse(self, *_: object) -> NoReturn:
        self._pool.path.halt(Obstacle(located(_LOOKS_INSIDE)))

    def __getattr__(self, attribute: str) -> NoReturn:
        if hasattr(self._sample, attribute):
            self._refuse()
        raise AttributeError(f"{type(self._sample).__name__} has no attribute {attribute!r}")

    __getitem__ = __iter__ = __len__ = __contains__ = __call__ = __bool__ = _refuse
    __eq__ = __ne__ = __hash__ = __str__ = __repr__ = __format__ = __reduce_ex__ = _refuse

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """``isinstance`` looks here before it says no, which on a law might have been yes."""
        asker: Any = sys._getframe(1)
        while (module := asker.f_globals.get("__name__", "")) == "abc":
            asker = asker.f_back
        return type(self) if is_ours(module) else self._refuse()


class _Law(_Hidden):
    """The law of one random variable, or the joint law of a tuple of them."""

    __slots__ = ("_names",)

    def __init__(self, pool: "_RandomVariables", sample: Distribution, names: Any) -> None:
        super().__init__(pool, sample)
        self._names: str | tuple[str, ...] = names

    def _at(self, coordinates: Any) -> tuple[str, ...]:
        if isinstance(self._names, str):
            self._refuse()
        return tuple(self._names[i] for i in positions_of(self._sample, coordinates))


class _Channel(_Hidden):
    """One channel, or several in a row."""

    __slots__ = ("_steps",)

    def __init__(self, pool: "_RandomVariables", sample: Channel, steps: tuple[str, ...]) -> None:
        super().__init__(pool, sample)
        self._steps = steps

    def __call__(self, p: Any) -> Any:  # type: ignore[override]
        return _marginal(_markov_chain(p, self), 1)

    def joint(self, p: Any) -> Any:
        return _markov_chain(p, self)

    def then(self, following: Any) -> "_Channel":
        if type(following) is not _Channel:
            self._refuse()
        sample = self._sample.then(following._sample)
        return _Channel(self._pool, sample, self._steps + following._steps)


class _RandomVariables(Unknowns):
    def __init__(self, path: SymbolicPath, inputs: Inputs, coverage: Coverage) -> None:
        super().__init__(path, {}, 1, frozenset(), coverage)
        self._samples = SeededSource("sample", inputs.fixed, (2, 2))
        self._samples.begin()
        self._reserved = set(inputs.claim.inputs)
        self._names: list[str] = []
        self._outputs: dict[tuple[str, str], str] = {}
        self._targets: dict[str, str] = {}

    def value_of(self, name: str, domain: Domain[Any]) -> Any:
        if isinstance(domain, Rationals | Integers):
            return super().value_of(name, domain)
        sample = unwatched(domain.draw, self._samples)
        if isinstance(domain, Channels):
            self._targets[name] = sample.target.name or "Y"
            return _Channel(self, sample, (name,))
        if not isinstance(domain, JointLaws):
            return _Law(self, sample, self._new(sample.space.name or "X"))
        labels = [factor.name for factor in sample.space.factors]
        if not all(labels) or len(set(labels)) < len(labels):
            labels = [f"{name}[{position}]" for position in range(len(labels))]
        law = _Law(self, sample, tuple(map(self._new, labels)))
        for first, second, given in domain.independences:
            self._assume_independent(law._at(first), law._at(second), law._at(given))
        return law

    def _new(self, label: str) -> str:
        while label in self._reserved:
            label += "′"
        self._reserved.add(label)
        self._names.append(label)
        self.path.declare(Variable(label, "joint"))
        return label

    def output(self, channel: str, source: str) -> str:
        """What the channel makes of a random variable, with noise of its own."""
        if (channel, source) not in self._outputs:
            others = tuple(name for name in self._names if name != source)
            made = self._outputs[channel, source] = self._new(self._targets[channel])
            if others:
                self._assume_independent((made,), others, (source,))
        return self._outputs[channel, source]

    def _assume_independent(self, *groups: tuple[str, ...]) -> None:
        first, second, given = (", ".join(group) for group in groups)
        name = f"{first} ⊥ {second}{f' | {given}' if given else ''}"
        self.path.assume(proposition(self.information(*groups) == 0), name)

    def entropy(self, *groups: Iterable[str]) -> Any:
        names = sorted({name for group in groups for name in group})
        return Symbol(self.path, Term("entropy", *names) if names else ZERO, FRACTION)

    def information(self, first: Any, second: Any, given: Any) -> Any:
        together = self.entropy(first, second, given) + self.entropy(given)
        return self.entropy(first, given) + self.entropy(second, given) - together


def _law(value: Any, beside: Any = None) -> _Law:
    if type(value) is not _Law:
        (value if issubclass(type(value), _Hidden) else beside)._refuse()
    return cast(_Law, value)


def _in_base(nats: Any, base: Any) -> Any:
    return nats if base is None else nats / log_of_base(Fraction(base))


def _entropy(p: Any, *, base: Any = None) -> Any:
    names = _law(p)._names
    return _in_base(p._pool.entropy([names] if isinstance(names, str) else names), base)


def _conditional_entropy(joint: Any, of: Any = 0, given: Any = 1, *, base: Any = None) -> Any:
    pool, known = _law(joint)._pool, joint._at(given)
    return _in_base(pool.entropy(joint._at(of), known) - pool.entropy(known), base)


def _mutual_information(
    joint: Any, first: Any = 0, second: Any = 1, *, given: Any = (), base: Any = None
) -> Any:
    groups = map(_law(joint)._at, (first, second, given))
    return _in_base(joint._pool.information(*groups), base)


def _are_independent(joint: Any, first: Any = 0, second: Any = 1, *, given: Any = ()) -> Any:
    return _mutual_information(joint, first, second, given=given) == 0


def _marginal(joint: Any, coordinates: Any) -> _Law:
    is_single = not isinstance(coordinates, Iterable)
    coordinates = coordinates if is_single else tuple(coordinates)
    names, sample = _law(joint)._at(coordinates), unwatched(marginal, joint._sample, coordinates)
    return _Law(joint._pool, sample, names[0] if is_single else names)


def _markov_chain(p: Any, *channels: Any) -> _Law:
    law = _law(p, next((c for c in channels if type(c) is _Channel), None))
    if not isinstance(law._names, str) or any(type(c) is not _Channel for c in channels):
        law._refuse()
    sample = unwatched(markov_chain, law._sample, *(channel._sample for channel in channels))
    names = [law._names]
    for channel in channels:
        names.append(names[-1])
        for step in channel._steps:
            names[-1] = law._pool.output(step, names[-1])
    return _Law(law._pool, sample, tuple(names))


_VOCABULARY: dict[str, Callable[..., Any]] = {
    "entropy": _entropy,
    "conditional_entropy": _conditional_entropy,
    "mutual_information": _mutual_information,
    "are_independent": _are_independent,
    "marginal": _marginal,
    "markov_chain": _markov_chain,
}
