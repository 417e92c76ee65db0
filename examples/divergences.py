"""Inequalities between divergences. Run: smoothcheck check examples/divergences.py

`kl_triangle_inequality` is false. The others are true.
"""

from fractions import Fraction

from constructions import (
    exp,
    f_divergence,
    iid,
    kl,
    minimum,
    sqrt,
    squared_hellinger,
    total_variation,
)
from verify import channels, claim, convex_functions, distributions, eq, le, require


@claim(p=distributions(), q=distributions(), r=distributions())
def kl_triangle_inequality(p, q, r):
    """KL(p ‖ r) ≤ KL(p ‖ q) + KL(q ‖ r)."""
    return le(kl(p, r), kl(p, q) + kl(q, r))


@claim(p=distributions(), q=distributions())
def pinsker(p, q, constant=2):
    """2·TV(p, q)² ≤ KL(p ‖ q), in nats."""
    require("p and q differ", p != q)
    return le(constant * total_variation(p, q) ** 2, kl(p, q))


# This passes too, but its tightness stops at 1/4: the sign of a constant with room to spare.
weak_pinsker = pinsker.variant(
    id="weak_pinsker", constant=Fraction(1, 2), statement="½·TV(p, q)² ≤ KL(p ‖ q)."
)


@claim(p=distributions(), q=distributions())
def bretagnolle_huber(p, q):
    """TV(p, q) ≤ √(1 − exp(−KL(p ‖ q)))."""
    return le(total_variation(p, q), sqrt(1 - exp(-kl(p, q))), trivial=1)


@claim(p=distributions(), q=distributions())
def kl_tensorizes(p, q):
    """KL(p×p ‖ q×q) = 2·KL(p ‖ q)."""
    return eq(kl(iid(p, 2), iid(q, 2)), 2 * kl(p, q))


@claim(p=distributions(), q=distributions())
def hellinger_below_total_variation(p, q):
    """H²(p, q) ≤ TV(p, q), with H² = 1 − Σ √(p·q)."""
    return le(squared_hellinger(p, q), total_variation(p, q))


@claim(p=distributions(), q=distributions())
def total_variation_of_pairs(p, q):
    """TV(p×p, q×q) ≤ 2·TV(p, q)."""
    return le(total_variation(iid(p, 2), iid(q, 2)), 2 * total_variation(p, q), trivial=1)


@claim(p=distributions(), q=distributions())
def le_cam(p, q):
    """The best test of p against q has total error min_A p(A) + q(not A) = 1 − TV(p, q)."""
    return eq(minimum(p(A) + q(~A) for A in p.space.events()), 1 - total_variation(p, q))


@claim(p=distributions(), q=distributions(), K=channels(), f=convex_functions(zero_at=1))
def data_processing(p, q, K, f):
    """No channel K increases an f-divergence: D_f(Kp ‖ Kq) ≤ D_f(p ‖ q)."""
    return le(f_divergence(K(p), K(q), f), f_divergence(p, q, f))
