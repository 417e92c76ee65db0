"""Tests that the symbolic form of a user's own domain reaches the values that it draws."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from verify.claims.domains.base import Domain, EmptyDomainError
from verify.claims.domains.source import SeededSource, Source
from verify.evaluation.instances import Inputs
from verify.evaluation.trust import is_ours
from verify.symbolic.obstacles import Obstacle

_DRAWS = 12
_MOST_POINTS = 3


def audit_domains(
    inputs: Inputs, points: int, reaches: Callable[[str, Domain[Any], Any, Source], bool]
) -> None:
    """Raises Obstacle if a drawn value is missed. The built-in domains have tests instead."""
    least = inputs.points[0]
    source = SeededSource("audit", inputs.fixed, (least, max(least, min(points, _MOST_POINTS))))
    for _ in range(_DRAWS):
        source.begin()
        with suppress(EmptyDomainError):
            for name, declared in inputs.draw(source).domains.items():
                for domain in _foreign_parts(declared):
                    value = domain.draw(source)
                    if not reaches(name, domain, value, source):
                        raise Obstacle(
                            f"the symbolic form of {type(domain).__name__} has no value equal to "
                            f"{domain.show(value)}, which it draws"
                        )


def _foreign_parts(value: object) -> Iterator[Domain[Any]]:
    if isinstance(value, Domain) and not is_ours(type(value).__module__):
        yield value
    elif isinstance(value, Domain):
        for part in vars(value).values():
            yield from _foreign_parts(part)
