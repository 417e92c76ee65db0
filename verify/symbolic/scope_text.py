"""A `Coverage` in words."""

from collections.abc import Iterator

from verify.claims.domains.scope import DIVISIBLE_CELLS
from verify.claims.values import show
from verify.symbolic.coverage import Coverage, ListedValues
from verify.symbolic.obligations import Variable
from verify.symbolic.printing import range_text

_MOST_CASES = 3


def conditions(coverage: Coverage) -> tuple[str, ...]:
    """The ranges of the scalars, and the names of the premises."""
    ranges = (
        " or ".join(_values(name, case) for case in cases)
        if len(cases) <= _MOST_CASES
        else f"{name} in its domain"
        for name, cases in coverage.ranges.items()
    )
    return (*ranges, *coverage.premises)


def bounds_text(coverage: Coverage) -> str:
    """The sizes and the listed values that the scope is confined to."""
    bounds = [*_spaces(coverage), *_lengths(coverage)]
    for name, cases in coverage.listed.items():
        first = ListedValues("first", (coverage.length,))
        bounds.append(_values(name, next(iter(cases)) if len(cases) == 1 else first))
    return ", ".join(bounds)


def scope_text(coverage: Coverage) -> str:
    if coverage.is_unbounded:
        return "all values"
    free = ["all real masses"] * coverage.has_masses
    if coverage.ranges:
        *others, last = coverage.ranges
        free.append(f"all values of {', '.join(others)}{' and ' * bool(others)}{last}")
    if coverage.has_masses and not coverage.any_size and DIVISIBLE_CELLS not in coverage.remarks:
        free.append("no divisible cells")
    return ", ".join(filter(None, [bounds_text(coverage), *free, *coverage.remarks]))


def _values(name: str, case: Variable | ListedValues) -> str:
    if isinstance(case, Variable):
        return range_text(case)
    items = list(map(show, case.items))
    if case.kind == "shares":
        return f"{name} at {', '.join(items)} of its range"
    if case.kind == "span":
        return f"{name} = {' to '.join(dict.fromkeys(items))}"
    if case.kind == "first":
        return f"the first {items[0]} values of {name}"
    if case.kind == "options":
        items[-1:] = [f"{items[-1]} more"] if case.items[-1] else []
    return f"{name} ∈ {{{', '.join(items)}}}"


def _lengths(coverage: Coverage) -> Iterator[str]:
    for name, (least, limit) in coverage.any_length.items():
        start = f" from {least}" if least > 1 else ""
        yield f"every length of {name}{start}{'' if limit is None else f' up to {limit}'}"
    for (name, what), (least, most) in coverage.counts.items():
        noun = what.replace("ies", "y").removesuffix("s") if most == 1 else what
        yield f"{'up to ' * (least < most)}{most} {noun}{f' in {name}' * (noun != name)}"


def _spaces(coverage: Coverage) -> Iterator[str]:
    yield from (f"the given family as {name}" for name in coverage.pinned)
    for name, least in coverage.any_size.items():
        start = f" of at least {least} points" if least > 1 else ""
        yield f"every finite space{'' if name is None else f' {name}'}{start}"
    fixed = {name: (size, size) for name, size in coverage.fixed.items()}
    for name, (least, most) in (coverage.points | fixed).items():
        sizes = "" if least == most else "up to " if least == 1 else f"{least} to "
        yield f"{sizes}{most} point{'s' * (most != 1)}{'' if name is None else f' in {name}'}"
