"""A claim: a Python function, the domains of its inputs, and what it is about."""

from __future__ import annotations

import dataclasses
import inspect
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from typing import Any, Literal, TypeAlias

from constructions.errors import InputError
from verify.claims.asymptotic import Unbounded
from verify.claims.domains.base import Domain
from verify.claims.relations import Chain, Statement

DEFINED_CLAIMS = "__claims__"

Role: TypeAlias = Literal["statement", "step"]
Assertions: TypeAlias = Statement | Chain | bool | Iterable[Statement | Chain | bool]
"""What the body of a claim returns or yields."""


@dataclass(frozen=True)
class Dependent:
    """A domain that is built from other inputs, or from settings."""

    build: Callable[..., Domain[Any]]
    needs: tuple[str, ...]


def _module_being_run() -> str | None:
    frame = sys._getframe()
    while frame.f_code.co_name != "<module>" or frame.f_code.co_filename == "<string>":
        if frame.f_back is None:
            return None
        frame = frame.f_back
    return str(frame.f_globals.get("__name__"))


@dataclass(frozen=True, eq=False, repr=False)
class Claim:
    """What `claim` makes of a function. Its options are described there."""

    id: str
    body: Callable[..., Any] | None = None
    inputs: Mapping[str, Domain[Any] | Dependent] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    statement: str = ""
    source: str = ""
    reading: str = ""
    role: Role = "statement"
    ours: bool = False
    uses: Sequence[str] = ()
    repairs: str | None = None
    disputed: str = ""
    unchecked: str = ""
    instances: int | None = None
    min_points: int = 1
    max_points: int | None = None
    proof_effort: int | Fraction | None = None
    growth: Sequence[str | tuple[str, ...]] | None = None
    unbounded: Sequence[Unbounded] = ()
    mutants: Sequence[Mapping[str, Any]] = ()
    examples: Sequence[Mapping[str, Any]] = ()
    # Where a child process can find this claim again.
    module: str | None = field(default_factory=_module_being_run, init=False)

    def __post_init__(self) -> None:
        if not isinstance(self.id, str) or not self.id.strip():
            raise InputError(f"a claim's id must be some text, not {self.id!r}")
        if self.role not in ("statement", "step"):
            raise InputError(f"{self.id}: role must be 'statement' or 'step', not {self.role!r}")
        for name in ("instances", "min_points", "max_points"):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int) and value >= 1):
                raise InputError(f"{self.id}: {name} must be a positive integer, not {value!r}")
        effort = self.proof_effort
        if effort is not None and not (isinstance(effort, int | Fraction) and effort >= 0):
            raise InputError(
                f"{self.id}: proof_effort must be a rational from 0 up, not {effort!r}"
            )
        if isinstance(self.uses, str):
            object.__setattr__(self, "uses", (self.uses,))
        if isinstance(self.unbounded, Unbounded):
            object.__setattr__(self, "unbounded", (self.unbounded,))
        if isinstance(self.examples, Mapping):
            object.__setattr__(self, "examples", (self.examples,))
        self._check_examples()

    def _check_examples(self) -> None:
        examples = self.examples
        if not (isinstance(examples, Sequence) and all(isinstance(e, Mapping) for e in examples)):
            raise InputError(f'{self.id}: examples must be a list such as [{{"n": 4, "p": "1/4"}}]')
        for name in (name for example in examples for name in example if name not in self.inputs):
            raise InputError(f"{self.id}: an example gives {name!r}, which is not an input")

    def __repr__(self) -> str:
        return f"<claim {self.id}>"

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Run the body on values of your own."""
        if self.body is None:
            raise InputError(f"{self.id} has no body: {self.unchecked}")
        given = inspect.signature(self.body).bind_partial(*args, **kwargs).arguments
        return self.body(**{**self.settings, **given})

    def variant(self, /, **changes: Any) -> Claim:
        """The same body with other inputs, settings or options."""
        if self.body is None:
            raise InputError(f"{self.id} has no body to share")
        options = {name: getattr(self, name) for name in _OPTIONS}
        return _assemble(self.body, options, {**self.inputs, **self.settings}, changes)

    def repaired(self, /, **changes: Any) -> Claim:
        """The corrected twin of this claim: the same body, under the id ``<id>.repaired``."""
        own = {"id": f"{self.id}.repaired", "repairs": self.id, "disputed": "", "unbounded": ()}
        return dataclasses.replace(self, mutants=(), **own).variant(**changes)  # type: ignore[arg-type]


_OPTIONS = tuple(
    f.name
    for f in dataclasses.fields(Claim)
    if f.name not in ("body", "inputs", "settings", "unchecked", "module")
)


def claim(function: Callable[..., Any] | None = None, /, **keywords: Any) -> Decorator:
    """Turn a function into a `Claim`.

    A keyword that names a parameter of the function gives that input's domain, or a function from
    other inputs to a domain. A parameter with a default and no domain is a setting, which
    `Claim.variant` can change. Any other keyword is an option:

    id
        The claim's name; by default, the function's.
    statement, source, reading
        What is claimed (by default, the docstring), where it is printed, and how it was read.
    role
        "statement" or "step"; by default, as the id suggests.
    ours
        Marks a variant or reading of your own, which is no line of the paper.
    uses, repairs
        The ids of the results that it rests on, and of the claim that it corrects.
    disputed
        A written argument against the statement, which the body's computation supports.
    examples
        Instances to try first, such as ``[{"n": 400, "p": "1/4"}]``.
    instances
        How many instances to evaluate.
    min_points, max_points
        The sizes that a space may take in the search.
    proof_effort
        A multiple of the provers' usual budget; 0 for no attempt.
    growth, unbounded
        For a "≲": the inputs by which to tabulate the constant, and `Unbounded` families.
    mutants
        Changes of settings, each of which must make the claim false.

    >>> from verify import integers, le
    >>> @claim(n=integers(1, 20))
    ... def doubling(n):
    ...     return le(n + 1, 2 * n)
    >>> doubling(3)
    4 ≤ 6
    """

    def decorate(body: Callable[..., Any]) -> Claim:
        if not inspect.isfunction(body):
            raise InputError("claim takes its domains by name: @claim(p=distributions())")
        parameters = inspect.signature(body).parameters
        identifier = body.__name__ if "id" in parameters else keywords.get("id", body.__name__)
        options = {
            "id": identifier,
            "statement": inspect.getdoc(body) or "",
            "role": _default_role(str(identifier)),
        }
        defaults = {name: p.default for name, p in parameters.items() if p.default is not p.empty}
        made = _assemble(body, options, defaults, keywords)
        caller = sys._getframe(1)
        if not caller.f_code.co_flags & inspect.CO_OPTIMIZED:
            # Outside any function. If it stands in a class, or a later claim takes its name,
            # it must still be found.
            caller.f_globals.setdefault(DEFINED_CLAIMS, []).append(made)
        return made

    return decorate if function is None else decorate(function)


Decorator: TypeAlias = Callable[[Callable[..., Any]], Claim]


def unchecked(id: str, statement: str, reason: str, **options: Any) -> Claim:
    """A statement that no finite computation can test, with the reason."""
    if not reason.strip():
        raise InputError(f"{id}: say why it is unchecked")
    for name in options.keys() - set(_OPTIONS):
        raise InputError(f"{id}: {name!r} is not an option of a claim")
    return Claim(
        id, statement=statement, unchecked=reason, **{"role": _default_role(id), **options}
    )


def _default_role(identifier: str) -> Role:
    parts = identifier.removesuffix(".repaired").split(".")
    # "lemma-3.1" is a numbered statement; "lemma-3.overlap" is a step of its proof.
    return (
        "statement"
        if len(parts) == 1 or parts[-1] == "statement" or parts[-1].isdigit()
        else "step"
    )


def _assemble(
    body: Callable[..., Any],
    options: dict[str, Any],
    arguments: dict[str, Any],
    keywords: Mapping[str, Any],
) -> Claim:
    parameters = inspect.signature(body).parameters
    for name, value in keywords.items():
        if name in parameters:
            arguments[name] = value
        elif name in _OPTIONS and not isinstance(value, Domain):
            options[name] = value
        else:
            near = get_close_matches(name, [*parameters, *_OPTIONS], n=1)
            raise InputError(
                f"{body.__name__} has no parameter {name!r}, and claim has no such option"
                + (f"; did you mean {near[0]!r}?" if near else "")
            )
    inputs, settings = {}, {}
    for name, parameter in parameters.items():
        if name not in arguments:
            raise InputError(
                f"the input {name!r} of {body.__name__} has no domain; "
                f"give it one, as in @claim({name}=distributions())"
            )
        value = arguments[name]
        if isinstance(value, Domain | Dependent):
            inputs[name] = value
        elif parameter.default is not parameter.empty:
            settings[name] = value
        else:
            inputs[name] = _dependent(name, value, parameters)
    return Claim(body=body, inputs=_in_drawing_order(inputs), settings=settings, **options)


def _dependent(name: str, build: object, parameters: Mapping[str, object]) -> Dependent:
    if not callable(build):
        raise InputError(
            f"the domain of {name!r} is {build!r}; use a domain such as integers(1, 9), "
            "or sampled_from([...]) for listed values"
        )
    wanted = inspect.signature(build).parameters
    needs = tuple(need for need in wanted if need in parameters)
    missing = [need for need, p in wanted.items() if need not in needs and p.default is p.empty]
    if missing or not needs:
        if (called := getattr(build, "__name__", "<lambda>")) != "<lambda>":
            raise InputError(f"the domain of {name!r} must be called: {called}(...)")
        if missing:
            raise InputError(f"the domain of {name!r} depends on {missing[0]!r}, which is no input")
    return Dependent(build, needs)


def _in_drawing_order(
    inputs: Mapping[str, Domain[Any] | Dependent],
) -> dict[str, Domain[Any] | Dependent]:
    graph = {
        name: [need for need in domain.needs if need in inputs]
        if isinstance(domain, Dependent)
        else []
        for name, domain in inputs.items()
    }
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        raise InputError(f"inputs depend on each other: {' → '.join(error.args[1])}") from None
    ordered: dict[str, Domain[Any] | Dependent] = {}
    while len(ordered) < len(inputs):
        name = next(n for n in inputs if n not in ordered and set(graph[n]) <= ordered.keys())
        ordered[name] = inputs[name]
    return ordered
