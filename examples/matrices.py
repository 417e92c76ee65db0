"""Matrix lemmas. Run: smoothcheck check examples/matrices.py

Each true lemma is followed by a variant that is false.
"""

from constructions import det, identity, inverse, log, norm, outer, singular_values
from verify import (
    claim,
    eq,
    le,
    matrices,
    rationals,
    require,
    sequences,
    vectors,
)


@claim(xs=sequences(vectors()), lam=rationals(0, None, open_low=True), instances=1000)
def elliptical_potential(xs, lam, clip=lambda leverage: min(1, leverage)):
    """Σ min(1, x_tᵀ V_{t−1}⁻¹ x_t) ≤ 2 log(det V_T / det V_0), with V_t = λI + Σ_{s≤t} x_s x_sᵀ."""
    V = start = lam * identity(len(xs[0]))
    total = 0
    for x in xs:
        total += clip(x @ inverse(V) @ x)
        V = V + outer(x, x)
    return le(total, 2 * log(det(V) / det(start)))


elliptical_potential_unclipped = elliptical_potential.variant(
    id="elliptical_potential_unclipped",
    xs=sequences(vectors(max_norm=1)),
    clip=lambda leverage: leverage,
    statement="If every ‖x_t‖ ≤ 1, the minimum with 1 can be left out, whatever λ is.",
)


@claim(A=matrices(), u=vectors(), v=vectors(), instances=1000)
def sherman_morrison(A, u, v, form=lambda B, u, v: v @ B @ u):
    """(A + uvᵀ)⁻¹ = A⁻¹ − A⁻¹uvᵀA⁻¹ / (1 + vᵀA⁻¹u)."""
    require("A is invertible", det(A) != 0)
    B = inverse(A)
    require("the denominator is not 0", 1 + form(B, u, v) != 0)
    return eq((B - B @ outer(u, v) @ B / (1 + form(B, u, v))) @ (A + outer(u, v)), identity(len(A)))


sherman_morrison_transposed = sherman_morrison.variant(
    id="sherman_morrison_transposed",
    form=lambda B, u, v: u @ B @ v,
    statement="The same with uᵀA⁻¹v in the denominator, which is right only for a symmetric A.",
)


@claim(A=matrices(), B=matrices(), instances=1000)
def mirsky(A, B, order="fro"):
    """Σ (σ_i(A) − σ_i(B))² ≤ ‖A − B‖_F², with the singular values in the same order."""
    return le(norm(singular_values(A) - singular_values(B)), norm(A - B, order))


mirsky_in_the_spectral_norm = mirsky.variant(
    id="mirsky_in_the_spectral_norm",
    order=2,
    statement="The same with the spectral norm of A − B, which bounds each term but not their sum.",
)
