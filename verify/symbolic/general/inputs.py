"""The value that stands for all of a domain, on a space or of a length that is not known."""

import dataclasses
from collections.abc import Callable
from typing import Any, NamedTuple

from constructions.exact.logic import for_all
from verify.claims.domains.base import DomainOnSpace
from verify.claims.domains.containers import Functions, Sequences
from verify.claims.domains.joint import Channels, JointLaws
from verify.claims.domains.measures import Distributions, Events, Families, SmoothLaws
from verify.claims.domains.scalars import Integers, Rationals, SampledFrom
from verify.claims.domains.scope import SpaceName
from verify.evaluation.instances import Inputs
from verify.evaluation.trust import is_ours
from verify.symbolic.coverage import Coverage
from verify.symbolic.general.builtin_forms import FORMS
from verify.symbolic.general.general_paths import GeneralPath
from verify.symbolic.general.measures import (
    GeneralEvent,
    GeneralFamily,
    GeneralFunction,
    GeneralLaw,
    GeneralSpace,
)
from verify.symbolic.general.positions import Extent, shifted
from verify.symbolic.general.rows import Rows, integer_term, zipped
from verify.symbolic.obligations import Hint, Variable
from verify.symbolic.obstacles import OutsideTheory, Refusal
from verify.symbolic.python_types import FRACTION, INT
from verify.symbolic.symbols import Symbol, term_of
from verify.symbolic.terms import ONE, ZERO, Term, in_order, number, variable
from verify.symbolic.unknowns import Unknowns

_MOST_MEMBERS = 4


class SmoothGeneralLaws(NamedTuple):
    base: GeneralLaw
    sigma: Any


class SequencesOfLength(NamedTuple):
    element: Any
    length: Symbol


class GeneralInputs(Unknowns):
    """Makes the inputs of one path."""

    path: GeneralPath

    def __init__(self, path: GeneralPath, inputs: Inputs, coverage: Coverage) -> None:
        super().__init__(path, inputs.fixed, _MOST_MEMBERS, frozenset(), coverage)
        self.claim, self._least_points = inputs.claim, inputs.claim.min_points
        self.general_spaces: dict[SpaceName, GeneralSpace] = {}
        self.families: dict[str, GeneralFamily] = {}
        self.entries: dict[str, Callable[[Any], Any]] = {}
        """For each variable that is a part of the present input, that part of a value."""

    def general_value(self, name: str, domain: Any) -> Any:
        self.entries = {}
        if type(domain) in GENERAL_VALUES and self._is_open(domain):
            self._input = name
            return GENERAL_VALUES[type(domain)](domain, name, self)
        self._check_plain(name, domain)
        return self.value_of(name, domain)

    def _is_open(self, domain: Any) -> bool:
        """Whether the domain leaves a space or a length free."""
        if type(domain) is Families:
            return self._is_open(domain._member)
        if type(domain) is Sequences:
            return bool(domain.limit != domain._shortest or self._is_open(domain._element))
        if isinstance(domain, DomainOnSpace):
            is_named = domain._name is None or type(domain._name) is str
            return domain._points is None and is_named and domain._name not in self.spaces
        return type(domain) in (SmoothGeneralLaws, SequencesOfLength)

    def _check_plain(self, name: str, domain: Any) -> None:
        """The other domains run as they do on a space of known size, if all their code is ours."""
        is_scalar = isinstance(domain, Rationals | Integers | SampledFrom)
        is_fixed = type(domain) in (*GENERAL_VALUES, SmoothLaws) and not self._is_open(domain)
        if not (is_scalar or is_fixed) or not is_ours(type(domain).__module__):
            kind = OutsideTheory if isinstance(domain, JointLaws | Channels) else Refusal
            self.path.halt(kind(f"the domain of {name} has no form for every size"))
        for part in ("_element", "_values", "_member") if is_fixed else ():
            if hasattr(domain, part):
                self._check_plain(name, getattr(domain, part))

    def space_of(self, domain: Any) -> GeneralSpace:
        name = domain._name
        if name not in self.general_spaces:
            label = self.path.unused(name or "X", "Ω")
            self.general_spaces[name] = space = GeneralSpace(self.path, label, name is not None)
            self.coverage.has_space = True
            self.coverage.any_size[name] = self._least_points
            if self._least_points > 1:
                self.assume(space.size() >= self._least_points)
        return self.general_spaces[name]

    def declare_entries(
        self, unknown: Variable, read: Callable[[Any], Any]
    ) -> Callable[[Term], Any]:
        """The entry, at each position, of a new variable that has one for each."""
        unknown = dataclasses.replace(unknown, name=self.path.unused(unknown.name))
        self.path.declare(unknown)
        self.coverage.has_unknowns, self.entries[unknown.name] = True, read
        types = INT if unknown.kind == "integer" else FRACTION
        return lambda position: Symbol(self.path, Term("at", unknown.name, position), types)

    def entries_in(self, domain: Any, name: str, over: str) -> Callable[[Term], Any]:
        if not isinstance(domain, Rationals | Integers) or not is_ours(type(domain).__module__):
            self.path.refuse(f"the entries of {name} are not plain numbers")
        low, high = (
            None if e is None else term_of(self.path, e) for e in (domain.low, domain.high)
        )
        if any(t.operation in ("sum", "at") for t in in_order(filter(None, (low, high)))):
            self.path.refuse(f"the range of {name} depends on a sum")
        is_real = isinstance(domain, Rationals)
        is_open = (domain.open_low, domain.open_high) if isinstance(domain, Rationals) else (0, 0)
        opens = bool(low and is_open[0]), bool(high and is_open[1])
        unknown = Variable(name, "real" if is_real else "integer", low, high, *opens, over=over)
        self._record_range(unknown)
        return self.declare_entries(unknown, tuple)


def _law(space: GeneralSpace, name: str, inputs: GeneralInputs, read: Any = tuple) -> GeneralLaw:
    inputs.coverage.has_masses = True
    masses = Variable(name, "mass", ZERO, ONE, law=name, over=space.extent.space)
    return GeneralLaw(space, inputs.declare_entries(masses, read), name)


def _smooth_law(domain: SmoothGeneralLaws, name: str, inputs: GeneralInputs) -> GeneralLaw:
    law, path = _law(domain.base.space, name, inputs), inputs.path
    pairs = zipped(path, [law, domain.base])
    inputs.assume(FORMS[for_all](path, pairs.mapped(lambda m: domain.sigma * m[0] <= m[1])))
    return law


def _family(domain: Any, name: str, inputs: GeneralInputs) -> GeneralFamily:
    if type(domain._member) is not Distributions:
        inputs.path.refuse(f"the members of {name} have no form for every size")
    inputs.answers[name], space = [], inputs.space_of(domain._member)
    places = range(inputs.count("members", domain._least, domain._most))
    laws = [_law(space, f"{name}{k + 1}", inputs, lambda U, k=k: tuple(U[k])) for k in places]
    inputs.families[name] = family = GeneralFamily(laws)
    return family


def _event(domain: Any, name: str, inputs: GeneralInputs) -> GeneralEvent:
    """A point is in the event where a variable for it is positive."""
    space = inputs.space_of(domain)
    flags = Variable(name, "real", ZERO, ONE, over=space.extent.space)
    flag = inputs.declare_entries(flags, lambda event: [int(x in event) for x in event.space])
    inputs.path.hints.append(Hint("event", (variable(*inputs.entries),)))
    return GeneralEvent(space, lambda position: Term("<", ZERO, flag(position).term))


def _function(domain: Any, name: str, inputs: GeneralInputs) -> GeneralFunction:
    space = inputs.space_of(domain)
    return GeneralFunction(space, inputs.entries_in(domain._values, name, space.extent.space))


def _sequence(domain: Any, name: str, inputs: GeneralInputs) -> Rows:
    path = inputs.path
    most = None if domain.limit is None else number(domain.limit)
    length = Variable(path.unused(f"len({name})"), "integer", number(domain._shortest), most)
    path.declare(length)
    inputs.entries[length.name] = len
    inputs.coverage.any_length[name] = domain._shortest, domain.limit
    extent = Extent("", ZERO, shifted(variable(length.name), -1))
    return Rows(path, extent, inputs.entries_in(domain._element, name, "indices"))


def _sequence_of_length(domain: SequencesOfLength, name: str, inputs: GeneralInputs) -> Rows:
    path, length = inputs.path, integer_term(inputs.path, domain.length)
    if any(part.operation == "sum" for part in in_order([length])):
        path.refuse(f"the length of {name} is the size of a space")
    path.owe_order(ZERO, length)
    extent = Extent("", ZERO, shifted(length, -1))
    return Rows(path, extent, inputs.entries_in(domain.element, name, "indices"))


GENERAL_VALUES: dict[type, Callable[[Any, str, GeneralInputs], Any]] = {
    Distributions: lambda domain, name, inputs: _law(inputs.space_of(domain), name, inputs),
    SmoothGeneralLaws: _smooth_law,
    Families: _family,
    Events: _event,
    Functions: _function,
    Sequences: _sequence,
    SequencesOfLength: _sequence_of_length,
}
"""By the exact class of a domain, as a subclass may have other values."""
