"""A claim's inputs taken together: drawing, listing, changing and reading whole instances."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import tee
from typing import Any, cast

from constructions.errors import InputError
from constructions.measures.distribution import Distribution
from constructions.measures.family import Family
from constructions.measures.space import Space
from verify.claims.claim import Claim, Dependent
from verify.claims.domains.base import Domain, EmptyDomainError, Merge, Size
from verify.claims.domains.containers import ANY_LENGTH
from verify.claims.domains.scope import Scope, SpaceName, numbered_space
from verify.claims.domains.source import DEFAULT_MAX_POINTS, Far, SeededSource, Source
from verify.claims.values import Json
from verify.evaluation.options import Options
from verify.evaluation.survey import SurveyingSource
from verify.outcomes.reach import DIMENSION
from verify.outcomes.witness import Boundary

_SURVEY_DRAWS = 6
_MAX_DEAD_ENDS = 1000
MAX_STORED_POINTS = 100_000
LARGEST_SIZE = 256
_SIZES = (8, 12, 16, 24, 32, 48, 64, 96, 128, 192)


class NotListableError(Exception):
    """A domain cannot be enumerated."""


@dataclass(slots=True)
class Instance:
    """One value for each input, with the domain that it came from and the sizes of the spaces."""

    spaces: dict[SpaceName, Space]
    values: dict[str, Any]
    domains: dict[str, Domain[Any]]

    def to_json(self) -> dict[str, Json]:
        return {name: self.domains[name].to_json(value) for name, value in self.values.items()}

    @property
    def points(self) -> int:
        return sum(map(len, self.spaces.values()))

    def size(self) -> Size:
        return Size.total(self.domains[name].size(value) for name, value in self.values.items())


class Inputs:
    """The joint domain of a claim's inputs."""

    def __init__(self, claim: Claim, options: Options) -> None:
        self.claim = claim
        self.points = options.points(claim)
        self.has_point_limit = bool(options.max_points or claim.max_points)
        self._longest = 0
        self._has_dependents = any(isinstance(each, Dependent) for each in claim.inputs.values())
        self.fixed: dict[SpaceName, Space] = {}
        self.free: tuple[SpaceName, ...] = ()
        self.pinned: dict[str, Any] = {}
        self._survey()
        if options.family is not None:
            self._pin(options.family)
        self._unpinned = [name for name in claim.inputs if name not in self.pinned]

    def surveyed(self, far: Far | None = None) -> SurveyingSource:
        """What the domains ask for in a few draws."""
        survey = SurveyingSource(self.points)
        survey.far = far
        for _ in range(_SURVEY_DRAWS):
            survey.begin()
            with suppress(EmptyDomainError):
                self.draw(survey)
        return survey

    def _survey(self) -> None:
        survey = self.surveyed()
        for name, spaces in survey.fixed.items():
            if len(spaces) == 1:
                self.fixed[name] = spaces.pop()
            elif name in survey.free:
                raise InputError(
                    "the inputs fix their shared space to different points; "
                    'give the spaces names, as in distributions(2, space="Y")'
                )
        self.free = tuple(name for name in survey.free if name not in self.fixed)
        self._longest = survey.longest

    def _pin(self, family: Family) -> None:
        """Put the user's family, with its points numbered, in place of each family input."""
        if None not in self.free or len(family.space) < self.claim.min_points:
            raise InputError(f"{self.claim.id} has no space that this family could lie on")
        self.fixed[None] = space = numbered_space(len(family.space))
        self.free = tuple(name for name in self.free if name is not None)
        numbered = Family([Distribution.unchecked(member, space) for member in family])
        for name, domain in self.claim.inputs.items():
            if isinstance(domain, Domain) and domain.takes_family:
                self.pinned[name] = domain.from_json(domain.to_json(numbered), self.scope({}))
        if not self.pinned:
            raise InputError(f"{self.claim.id} has no input that is a family")

    def domain(self, name: str, values: Mapping[str, Any]) -> Domain[Any]:
        """The domain of an input, given the values of those before it."""
        declared = self.claim.inputs[name]
        if not isinstance(declared, Dependent):
            return declared
        known = {**self.claim.settings, **values}
        domain = declared.build(**{need: known[need] for need in declared.needs})
        if not isinstance(domain, Domain):
            raise InputError(f"the function for the input {name!r} must return a domain")
        return domain

    def build(self, scope: Scope, value_of: Callable[[str, Domain[Any]], Any]) -> Instance:
        """An instance, made one input at a time. Raises EmptyDomainError if there is none."""
        values: dict[str, Any] = {}
        domains = {}
        for name in self.claim.inputs:
            domains[name] = domain = self.domain(name, values)
            values[name] = self.pinned[name] if name in self.pinned else value_of(name, domain)
        return Instance(scope.spaces, values, domains)

    def source(self, seed: str, interior: bool = False) -> SeededSource:
        source = SeededSource(seed, self.fixed, self.points, interior)
        source.most_points = self.points[1] if self.has_point_limit else None
        return source

    @property
    def has_open_size(self) -> bool:
        """Whether some space or sequence has no declared limit."""
        return self._longest == ANY_LENGTH or (bool(self.free) and not self.has_point_limit)

    def sizes(self) -> list[int]:
        """The numbers of points or terms past the usual that a search may climb through."""
        points = self.points[1] if self.has_point_limit else max(LARGEST_SIZE, self.points[1])
        top = min(LARGEST_SIZE, max(self._longest, points if self.free else 0))
        return [*(size for size in _SIZES if size < top), top] if top > DEFAULT_MAX_POINTS else []

    def at_size(self, size: int, source: Source) -> Instance:
        """An instance whose spaces and sequences have this size, as far as their limits allow."""
        source.far = Far(size=size)
        source.begin()
        return self.draw(source)

    def draw(self, source: Source) -> Instance:
        if self._has_dependents or self.pinned:
            return self.build(source, lambda _, domain: domain.draw(source))
        domains = cast("dict[str, Domain[Any]]", self.claim.inputs)
        values = {name: domain.draw(source) for name, domain in domains.items()}
        return Instance(source.spaces, values, domains)

    def scope(self, sizes: Mapping[SpaceName, int], denominator: int = 1, length: int = 1) -> Scope:
        """The scope with these sizes for the spaces that the claim does not fix."""
        spaces = {name: numbered_space(size, name) for name, size in sizes.items()}
        return Scope(spaces | self.fixed, denominator, length)

    def enumerate(self, scope: Scope, extents: dict[str, set[str]]) -> Iterator[Instance]:
        """Every instance in the scope. `extents` collects what each input's domain covered."""
        names = list(self.claim.inputs)
        known: dict[str, Iterator[Any]] = {}
        dead_ends = 0

        def listing(name: str, domain: Domain[Any]) -> Iterable[Any]:
            if name in self.pinned:
                return [self.pinned[name]]
            extents.setdefault(name, set()).add(domain.extent(scope))
            if (listed := known.get(name) or domain.enumerate(scope)) is None:
                raise NotListableError(name)
            if domain is self.claim.inputs[name] and name != names[0]:
                # It is gone through again for each value of the inputs before it.
                known[name], listed = tee(listed)
            return listed

        def extend(values: dict[str, Any], domains: dict[str, Domain[Any]]) -> Iterator[Instance]:
            nonlocal dead_ends
            name = names[len(values)]
            dead_ends += 1
            if dead_ends > _MAX_DEAD_ENDS:
                raise NotListableError(name)
            try:
                domain = self.domain(name, values)
            except EmptyDomainError:
                return
            domains = {**domains, name: domain}
            for value in listing(name, domain):
                if name == names[-1]:
                    dead_ends = 0
                    yield Instance(scope.spaces, {**values, name: value}, domains)
                else:
                    yield from extend({**values, name: value}, domains)

        for name, domain in self.claim.inputs.items():
            if isinstance(domain, Domain) and not any(True for _ in listing(name, domain)):
                return
        yield from extend({}, {}) if names else [Instance(scope.spaces, {}, {})]

    def from_json(
        self,
        sizes: Mapping[SpaceName, int],
        data: Mapping[str, Json],
        as_json: Callable[[Domain[Any], Any], Json] = lambda _, given: given,
    ) -> Instance:
        """Read stored values. Raises InputError, naming the input, if one is out of its domain."""
        for name in sorted(data.keys() ^ self.claim.inputs.keys()):
            problem = "is not an input of" if name in data else "is missing, an input of"
            raise InputError(f"{name!r} {problem} {self.claim.id}")
        for size in sizes.values():
            if not self.claim.min_points <= size <= MAX_STORED_POINTS:
                limits = f"{self.claim.min_points} to {MAX_STORED_POINTS:,}"
                raise InputError(f"a space must have {limits} points, not {size}")
        scope = self.scope(sizes)

        def read(name: str, domain: Domain[Any]) -> Any:
            try:
                return domain.from_json(as_json(domain, data[name]), scope)
            except (InputError, TypeError, ValueError, LookupError, ArithmeticError) as error:
                raise InputError(f"the input {name!r}: {error}") from None

        return self.build(scope, read)

    def changed(
        self,
        instance: Instance,
        changes: Mapping[str, Any],
        spaces: Mapping[SpaceName, Space] | None = None,
        trusted: bool = False,
    ) -> Instance | None:
        """The instance with other values, and the inputs that depend on them made to fit again.

        `trusted` says that the new values already lie in their old domains.
        """
        scope = Scope(spaces or instance.spaces)
        moved = set(changes)

        def refit(name: str, domain: Domain[Any]) -> Any:
            value = changes.get(name, instance.values[name])
            declared = self.claim.inputs[name]
            follows = isinstance(declared, Dependent) and not moved.isdisjoint(declared.needs)
            if not follows and (trusted or name not in changes):
                return value
            moved.add(name)
            fitted = domain.fit(value, scope)
            if fitted is None and follows:
                fitted = _any_value(domain, scope)
            if fitted is None:
                raise EmptyDomainError
            return fitted

        try:
            return self.build(scope, refit)
        except EmptyDomainError:
            return None

    def nearby(self, instance: Instance, source: Source) -> Instance | None:
        """The instance with one input, or sometimes each, moved a little."""
        if not (names := self._unpinned):
            return instance
        source.spaces = dict(instance.spaces)
        changes = {}
        for name in names if source.chance(1, 5) else [source.choice(names)]:
            changes[name] = instance.domains[name].nearby(instance.values[name], source)
        if self._has_dependents:
            return self.changed(instance, changes, trusted=True)
        return Instance(instance.spaces, instance.values | changes, instance.domains)

    def merged(
        self, instance: Instance, name: SpaceName, lost: int, kept: int, drops: bool = False
    ) -> Instance | None:
        """The instance with two points of a space joined."""
        old = instance.spaces[name]
        merge = Merge(old, numbered_space(len(old) - 1, name), lost, kept, drops)
        try:
            changes = {n: instance.domains[n].merged(v, merge) for n, v in instance.values.items()}
        except InputError:
            return None
        return self.changed(instance, changes, {**instance.spaces, name: merge.new})

    def resized(
        self, instance: Instance, name: SpaceName, size: int, evenly: bool
    ) -> Instance | None:
        """The instance with points left out, at the end or evenly, which keeps its pattern."""
        count = len(instance.spaces[name])
        kept = {i * count // size for i in range(size)} if evenly else range(size)
        lost = [position for position in reversed(range(count)) if position not in kept]
        if self._has_dependents:
            smaller: Instance | None = instance
            for position in lost:
                smaller = smaller and self.merged(smaller, name, position, position - 1, drops=True)
            return smaller
        values, space = instance.values, instance.spaces[name]
        try:
            for position in lost:
                new = numbered_space(len(space) - 1, name)
                merge, space = Merge(space, new, position, position - 1, drops=True), new
                values = {n: instance.domains[n].merged(v, merge) for n, v in values.items()}
        except InputError:
            return None
        return self.changed(instance, values, {**instance.spaces, name: space})

    def boundary_case(self, instance: Instance) -> Boundary | None:
        """Why the instance is a boundary case, if it is one."""
        single = [name for name in self.free if len(instance.spaces.get(name, ())) == 1]
        if single:
            return Boundary("one-dimension" if single == [DIMENSION] else "one-point")
        for name, value in instance.values.items():
            if name not in self.pinned and instance.domains[name].on_boundary(value):
                has_masses = isinstance(value, Distribution | Family)
                return Boundary("zero-mass" if has_masses else "extreme", name)
        return None


def takes_family(claim: Claim, family: Family) -> bool:
    """Whether the claim can be run on this one family."""
    try:
        Inputs(claim, Options(family=family))
    except InputError:
        return False
    return True


def _any_value(domain: Domain[Any], scope: Scope) -> Any:
    source = SeededSource("fit", scope.spaces)
    source.begin("grid", denominator=2)
    return domain.draw(source)
