"""Definition 6: continuous submeasures. The envelope μ_U is always a submeasure."""

from collections.abc import Callable, Iterable
from fractions import Fraction

from constructions.exact.logic import minimum
from constructions.measures.family import Family
from constructions.measures.space import Event
from verify import Assertions, Result, claim, events, families, le, require

Functional = Callable[[Family, Iterable[object]], Fraction]


def _lower_envelope(U: Family, A: Iterable[object]) -> Fraction:
    return minimum(mu(A) for mu in U)


@claim(
    id="definition-6.monotone",
    source="Section 3, after Definition 6",
    U=families(),
    A=events(),
    B=events(),
    instances=1000,
    proof_effort=1,
)
def monotone(U: Family, A: Event, B: Event) -> Assertions:
    r"""If $A \subseteq B$, then $\mu_U(A) \le \mu_U(B)$."""
    require("A ⊆ B", A <= B)
    return le(U.envelope(A), U.envelope(B), "μ_U(A) ≤ μ_U(B)", trivial=1)


@claim(
    id="definition-6.subadditive",
    source="Section 3, after Definition 6",
    U=families(),
    A=events(),
    B=events(),
    instances=1000,
    mutants=[{"envelope": _lower_envelope}],
    proof_effort=1,
)
def subadditive(
    U: Family, A: Event, B: Event, envelope: Functional = Family.envelope
) -> Assertions:
    r"""$\mu_U(A \cup B) \le \mu_U(A) + \mu_U(B)$."""
    bound = envelope(U, A) + envelope(U, B)
    return le(envelope(U, A | B), bound, "μ_U(A ∪ B) ≤ μ_U(A) + μ_U(B)", trivial=1)


RESULT = Result(
    "definition-6",
    "The envelope is a submeasure",
    [monotone, subadditive],
    also_numbered="Definition 6",
)
