"""Tests that the symbolic form of a user's own domain reaches the values that it draws."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from constructions.exact.logic import truth
from verify.claims.domains.base import Domain, EmptyDomainError
from verify.claims.domains.source import SeededSource, Source
from verify.evaluation.instances import Inputs
from verify.evaluation.trust import is_ours
from verify.proofs.z3.coverage import Coverage
from verify.proofs.z3.execution import Execution
from verify.proofs.z3.obstacles import DeadPath, Obstacle
from verify.proofs.z3.symbols import proposition
from verify.proofs.z3.unknowns import Unknowns

_DRAWS = 12
_MOST_POINTS = 3
_ANY_LENGTH = 64


def audit_domains(execution: Execution, inputs: Inputs, points: int) -> None:
    """Raises Obstacle if a drawn value is missed. The built-in domains have tests instead."""
    least = inputs.points[0]
    source = SeededSource("audit", inputs.fixed, (least, max(least, min(points, _MOST_POINTS))))
    for _ in range(_DRAWS):
        source.begin()
        with suppress(EmptyDomainError):
            for name, declared in inputs.draw(source).domains.items():
                for domain in _foreign_parts(declared):
                    value = domain.draw(source)
                    if not reaches(execution, name, domain, value, source):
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


def reaches(
    execution: Execution, name: str, domain: Domain[Any], value: object, source: Source
) -> bool:
    """Whether the domain's symbolic form can equal the value, on the spaces of the source."""
    for path in execution.paths():
        unknowns = Unknowns(path, source.spaces, _ANY_LENGTH, frozenset(), Coverage())
        with suppress(DeadPath):
            with execution.guard.watching(path):
                equal = proposition(path, truth(unknowns.value_of(name, domain) == value))
            path.finish()
            if path.solve(equal) is not None:
                return True
    return False
