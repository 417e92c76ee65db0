"""Lemma 16: a set of mass above ε, with no point above ε, has a subset of mass in (ε/2, ε]."""

from collections.abc import Iterator
from fractions import Fraction

from constructions.exact.logic import for_all
from constructions.measures.distribution import Distribution
from constructions.measures.divisible import DivisibleSpace
from constructions.measures.space import Event
from constructions.measures.subdivision import Piece, cut_from_cells, gather_atoms, medium_subset
from verify import (
    Finding,
    Result,
    boundary_case,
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
from verify.claims.relations import Statement
from verify.paper.support.divisible import DivisibleSpaces, MostlyAboveAtoms, MostlyWhole

PROOF = "Appendix E, proof of Lemma 16"
MODEL = (
    "X has atoms and divisible cells. A takes whole cells, which loses nothing, as a cell that it "
    "cuts can be counted as two; B may take any part of a cell."
)
INPUTS = {
    "mu": distributions(),
    "X": DivisibleSpaces(),
    "A": events(),
    "epsilon": rationals(0, 1, open_low=True, open_high=True),
}
CASE_INPUTS = {**INPUTS, "A": MostlyWhole(), "epsilon": lambda mu, X, A: MostlyAboveAtoms(mu, X, A)}


def _has_medium_mass(B: Piece, epsilon: Fraction) -> Iterator[Statement]:
    yield step("B ⊆ A", B.is_subset)
    yield lt(epsilon / 2, B.mass, "ε/2 < μ(B)")
    yield le(B.mass, epsilon, "μ(B) ≤ ε")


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
    instances=1500,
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
    yield from _has_medium_mass(note("B", medium_subset(mu, X.event(A), epsilon)), epsilon)


@claim(id="lemma-16.atomic-case", source=PROOF, reading=MODEL, instances=2000, **CASE_INPUTS)
def atomic_case(
    mu: Distribution, X: DivisibleSpace, A: Event, epsilon: Fraction, strictly: bool = False
) -> Iterator[Statement]:
    r"""Let $\mu(A) > \epsilon$, with atoms of mass at most $\epsilon/2$ each and
    $m \ge \epsilon/2$ in all. Adding atoms until the sum first exceeds $\epsilon/2$ gives
    $\mu(B) \in (\epsilon/2, \epsilon]$."""
    m = _mass_of_small_atoms(mu, A, A & X.atoms, epsilon)
    if strictly:
        require("m > ε/2", gt(m, epsilon / 2))
    else:
        require("m ≥ ε/2", ge(m, epsilon / 2))
        boundary_case("m = ε/2", m == epsilon / 2)
    atoms = gather_atoms(mu, A & X.atoms, epsilon / 2, pick=pick)
    yield from _has_medium_mass(note("B", cut_from_cells(mu, X.event(A), 0, atoms)), epsilon)


atomic_case_repaired = atomic_case.repaired(
    strictly=True,
    statement=(
        r"If the atoms of $A$ have total mass $m > \epsilon/2$, adding them until the sum first "
        r"exceeds $\epsilon/2$ gives $\mu(B) \in (\epsilon/2, \epsilon]$."
    ),
    instances=1500,
)


@claim(id="lemma-16.diffuse-case", source=PROOF, reading=MODEL, instances=1000, **CASE_INPUTS)
def diffuse_case(
    mu: Distribution, X: DivisibleSpace, A: Event, epsilon: Fraction, fill_up: bool = False
) -> Iterator[Statement]:
    r"""Let $\mu(A) > \epsilon$, with atoms of total mass $m < \epsilon/2$. These atoms and a
    non-atomic piece $C$ of mass $\epsilon/2$ give
    $\mu(B) = m + \epsilon/2 \in (\epsilon/2, \epsilon]$."""
    m = _mass_of_small_atoms(mu, A, A & X.atoms, epsilon)
    if fill_up:
        require("m ≤ ε/2", le(m, epsilon / 2))
    else:
        require("m < ε/2", lt(m, epsilon / 2))
    piece = note("μ(C)", epsilon - m if fill_up else epsilon / 2)
    yield gt(mu(A & X.cells), piece, "the non-atomic part holds C")
    B = note("B", cut_from_cells(mu, X.event(A), piece, A & X.atoms))
    yield from _has_medium_mass(B, epsilon)


diffuse_case_repaired = diffuse_case.repaired(
    fill_up=True,
    statement=(
        r"If $m \le \epsilon/2$, all atoms of $A$ and a non-atomic piece $C$ of mass "
        r"$\epsilon - m$ give $\mu(B) = \epsilon$."
    ),
)

RESULT = Result(
    "lemma-16",
    "A subset of mass about ε",
    [statement, atomic_case, atomic_case_repaired, diffuse_case, diffuse_case_repaired],
    findings=[
        Finding(
            "The greedy sum of Lemma 16 never exceeds ε/2 when the atoms weigh exactly ε/2",
            ["lemma-16.atomic-case"],
            severity="boundary",
            cause=(
                "The case m ≥ ε/2 adds atoms until their mass exceeds ε/2. At m = ε/2 the atoms "
                "run out first, and all of them together miss the open end of (ε/2, ε]."
            ),
            repair="Take this case for m > ε/2, and move m = ε/2 to the other one.",
            consequence="None: the lemma stands, and so does Lemma 15.",
        ),
        Finding(
            "The subset of Lemma 16 has mass exactly ε/2 when A has no atoms",
            ["lemma-16.diffuse-case"],
            severity="typo",
            cause=(
                "The case m < ε/2 ends with μ(B) = m + ε/2. At m = 0, which covers every "
                "non-atomic measure, this is ε/2 and lies outside (ε/2, ε]."
            ),
            repair=("Take C of mass ε − m, which the proof shows is available. Then μ(B) = ε."),
            consequence="None: the lemma stands, and so does Lemma 15.",
        ),
    ],
    also_numbered="Lemma 26",
)
