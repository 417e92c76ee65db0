"""Lemma 16: a set of mass above ε, with no point above ε, has a subset of mass in (ε/2, ε]."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from constructions import Distribution, DivisibleSpace, Event, for_all, medium_subset
from verify import (
    Finding,
    Result,
    Statement,
    boundary_case,
    chain,
    claim,
    distributions,
    events,
    ge,
    gt,
    le,
    lt,
    note,
    pick,
    rationals,
    require,
    step,
)
from verify.paper.support.divisible import DivisibleSpaces

PROOF = "Appendix E, proof of Lemma 16"
MODEL = (
    "X has atoms and divisible cells. A takes whole cells, which loses nothing, as a cell that it "
    "cuts can be counted as two; B may take any part of a cell."
)
INPUTS: dict[str, Any] = {
    "mu": distributions(),
    "X": DivisibleSpaces(),
    "A": events(),
    "epsilon": rationals(0, 1, open_low=True, open_high=True),
}


def _has_medium_mass(mass: Fraction, epsilon: Fraction) -> Iterator[Statement]:
    yield lt(epsilon / 2, note("μ(B)", mass), "ε/2 < μ(B)")
    yield le(mass, epsilon, "μ(B) ≤ ε")


def _added_greedily(mu: Distribution, atoms: Event, epsilon: Fraction) -> Event:
    """Atoms in any order, until their mass first exceeds ε/2 or none is left."""
    B = atoms.space.event()
    while atoms != B and mu(B) <= epsilon / 2:
        B |= [pick("next atom", list(atoms - B))]
    return note("B", B)


def _mass_of_small_atoms(mu: Distribution, A: Event, atoms: Event, epsilon: Fraction) -> Fraction:
    """m, once the proof has dealt with any atom of mass in (ε/2, ε]."""
    require("μ(A) > ε", gt(mu(A), epsilon))
    require("each atom of A has mass at most ε/2", for_all(2 * mu[x] <= epsilon for x in atoms))
    return note("m", mu(atoms))


@claim(
    id="lemma-16.statement",
    source="Appendix E, Lemma 16",
    reading=f"{MODEL} The construction of B finds one whenever one exists.",
    uses=["lemma-16.atomic-case", "lemma-16.diffuse-case"],
    instances=1000,
    **INPUTS,
    proof_effort=1,
)
def statement(
    mu: Distribution, X: DivisibleSpace, A: Event, epsilon: Fraction
) -> Iterator[Statement]:
    r"""If $\mu(A) > \epsilon$ and $\mu(\{x\}) \le \epsilon$ for all $x \in A$, some
    $B \subseteq A$ has $\mu(B) \in (\epsilon/2, \epsilon]$."""
    require("μ(A) > ε", gt(mu(A), epsilon))
    require("each point of A has mass at most ε", for_all(mu[x] <= epsilon for x in A & X.atoms))
    B = note("B", medium_subset(mu, X.event(A), epsilon))
    yield step("B ⊆ A", B.is_subset)
    yield from _has_medium_mass(B.mass, epsilon)


CASE: dict[str, Any] = {"source": PROOF, "reading": MODEL, **INPUTS}


@claim(id="lemma-16.atomic-case", instances=1500, max_points=3, **CASE)
def atomic_case(
    mu: Distribution, X: DivisibleSpace, A: Event, epsilon: Fraction
) -> Iterator[Statement]:
    r"""Let $\mu(A) > \epsilon$, with atoms of mass at most $\epsilon/2$ each and
    $m \ge \epsilon/2$ in all. Adding atoms until the sum first exceeds $\epsilon/2$ gives
    $\mu(B) \in (\epsilon/2, \epsilon]$."""
    m = _mass_of_small_atoms(mu, A, A & X.atoms, epsilon)
    require("m ≥ ε/2", ge(m, epsilon / 2))
    boundary_case("m = ε/2", m == epsilon / 2)
    return _has_medium_mass(mu(_added_greedily(mu, A & X.atoms, epsilon)), epsilon)


@claim(id="lemma-16.atomic-case.repaired", repairs="lemma-16.atomic-case", instances=2000, **CASE)
def atomic_case_repaired(
    mu: Distribution, X: DivisibleSpace, A: Event, epsilon: Fraction
) -> Iterator[Statement]:
    r"""If the atoms of $A$ have total mass $m > \epsilon/2$, adding them until the sum first
    exceeds $\epsilon/2$ gives $\mu(B) \in (\epsilon/2, \epsilon]$."""
    require("m > ε/2", gt(_mass_of_small_atoms(mu, A, A & X.atoms, epsilon), epsilon / 2))
    return _has_medium_mass(mu(_added_greedily(mu, A & X.atoms, epsilon)), epsilon)


@claim(id="lemma-16.diffuse-case", instances=1000, max_points=3, **CASE)
def diffuse_case(
    mu: Distribution, X: DivisibleSpace, A: Event, epsilon: Fraction
) -> Iterator[Statement]:
    r"""Let $\mu(A) > \epsilon$, with atoms of total mass $m < \epsilon/2$. These atoms and a
    non-atomic piece $C$ of mass $\epsilon/2$ give
    $\mu(B) = m + \epsilon/2 \in (\epsilon/2, \epsilon]$."""
    m = _mass_of_small_atoms(mu, A, A & X.atoms, epsilon)
    require("m < ε/2", lt(m, epsilon / 2))
    yield gt(mu(A & X.cells), epsilon / 2, "the non-atomic part holds C")
    yield from _has_medium_mass(m + epsilon / 2, epsilon)


@claim(
    id="lemma-16.diffuse-case.repaired",
    repairs="lemma-16.diffuse-case",
    source=PROOF,
    reading="Any space. `total` is μ(A), and a non-atomic set has a subset of any smaller mass.",
    total=rationals(0, 1),
    m=lambda total: rationals(0, total),
    epsilon=INPUTS["epsilon"],
    instances=300,
)
def diffuse_case_repaired(total: Fraction, m: Fraction, epsilon: Fraction) -> Iterator[Statement]:
    r"""If $m \le \epsilon/2$, all atoms of $A$ and a non-atomic piece $C$ of mass $\epsilon - m$
    give $\mu(B) = \epsilon$."""
    require("μ(A) > ε", gt(total, epsilon))
    require("m ≤ ε/2", le(m, epsilon / 2))
    piece = note("μ(C)", epsilon - m)
    yield from chain(total - m).gt(piece, "the non-atomic part holds C").gt(0, "μ(C) > 0")
    yield from _has_medium_mass(m + piece, epsilon)


RESULT = Result(
    "lemma-16",
    "A subset of mass about ε",
    [statement, atomic_case, atomic_case_repaired, diffuse_case, diffuse_case_repaired],
    findings=[
        Finding(
            "Both cases in the proof of Lemma 16 can stop at the open end of (ε/2, ε]",
            ["lemma-16.diffuse-case", "lemma-16.atomic-case"],
            severity="typo",
            stakes="local",
            priority=30,
            quote=r"Taking $B := A_{\mathrm{at}} \cup C$ yields "
            r"$\mu(B) = m + \epsilon/2 \in (\epsilon/2, \epsilon]$.",
            witness={
                "lemma-16.diffuse-case": "Take a non-atomic μ and ε = <<epsilon>>. Then m = <<m>>, "
                "and μ(B) = <<μ(B)>>, which is ε/2.<<?points = 1>>",
                "lemma-16.atomic-case": "With ε = <<epsilon>> and m = <<m>>, the atoms run out "
                "before their sum exceeds ε/2.",
            },
            cause="The second case stops at ε/2 when m = 0, and the first when m = ε/2.",
            repair="Take the first case for m > ε/2. In the second, choose C of mass ε − m, which "
            "the proof shows is available.",
            consequence="The lemma stands.",
        ),
    ],
    also_numbered="Lemma 26",
)
