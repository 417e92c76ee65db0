"""Definition 6: continuous submeasures. The envelope μ_U is always a submeasure."""

from typing import Any

from constructions import Event, Family
from verify import Assertions, Result, claim, events, families, le, require

INPUTS: dict[str, Any] = {
    "source": "Section 3, after Definition 6",
    "role": "statement",
    "reading": "The line reads U through at most three envelopes. Their maximisers form a family "
    "with the same values, so three members stand for any number.",
    "U": families(max_members=3),
    "A": events(),
    "B": events(),
    "instances": 1000,
}


@claim(id="definition-6.monotone", **INPUTS)
def monotone(U: Family, A: Event, B: Event) -> Assertions:
    r"""If $A \subseteq B$, then $\mu_U(A) \le \mu_U(B)$."""
    require("A ⊆ B", A <= B)
    return le(U.envelope(A), U.envelope(B), "μ_U(A) ≤ μ_U(B)", trivial=1)


@claim(id="definition-6.subadditive", **INPUTS)
def subadditive(U: Family, A: Event, B: Event) -> Assertions:
    r"""$\mu_U(A \cup B) \le \mu_U(A) + \mu_U(B)$."""
    name = "μ_U(A ∪ B) ≤ μ_U(A) + μ_U(B)"
    return le(U.envelope(A | B), U.envelope(A) + U.envelope(B), name, trivial=1)


RESULT = Result(
    "definition-6",
    "The envelope is a submeasure",
    [monotone, subadditive],
    also_numbered="Definition 6",
)
