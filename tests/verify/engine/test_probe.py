import operator
from fractions import Fraction

import pytest

from constructions import kl, total_variation
from tests.verify.wrong_variants import refuted_variant
from verify import claim, distributions, eq, integers, le, probe, rationals, require
from verify.engine.probe import reading


@claim(p=distributions(), q=distributions(), instances=1500)
def pinsker(p, q, factor=2):
    return le(factor * total_variation(p, q) ** 2, kl(p, q))


def test_each_premise_is_dropped_in_turn():
    @claim(x=rationals(-2, 2), instances=500)
    def square(x):
        require("x ≠ 0", x != 0)
        require("x ≥ 0", x >= 0)
        require("x ≠ 1/2", x != Fraction(1, 2))
        return le(2, x + 1 / x)

    undefined, needed, idle = probe(square).premises
    assert (undefined.name, undefined.witness) == ("x ≠ 0", None)
    assert undefined.undefined > 0
    assert needed.witness.inputs == {"x": "-1"}
    assert (idle.witness, idle.undefined) == (None, 0)


@pytest.mark.slow
@pytest.mark.parametrize(("factor", "best"), [(2, 1), (Fraction(1, 2), 0.25)])
def test_the_closest_instance_shows_the_best_constant(factor, best):
    [closest] = probe(pinsker.variant(factor=factor)).extremes
    assert 0.99 * best < closest.ratio <= best * (1 + 1e-6)


def test_a_wrong_constant_levels_off():
    [worst] = probe(pinsker.variant(factor=4)).extremes
    assert worst.ratio == pytest.approx(2, rel=0.01)
    assert "levels off" in reading(worst)


@claim(n=integers(1, 100), instances=600)
def harmonic(n):
    return le(sum(Fraction(1, k) for k in range(1, n + 1)), 2)


@claim(p=distributions(2), q=distributions(2), instances=1500)
def reverse_pinsker(p, q):
    require("q has full support", all(q))
    return le(kl(p, q), 3 * total_variation(p, q))


@claim(p=distributions(), instances=600)
def small_support(p):
    return le(len(p.support), 2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("wrong", "along"),
    [(harmonic, "steps"), (reverse_pinsker, "denominator"), (small_support, "points")],
)
def test_a_wrong_bound_keeps_growing(wrong, along):
    assert f"keeps growing with the {along}" in reading(probe(wrong).extremes[0])


@pytest.mark.parametrize("relation", [operator.eq, eq, le], ids=["==", "eq", "le"])
def test_a_check_that_cannot_fail_has_no_refuted_variant(relation):
    @claim(x=rationals(0, 1), instances=200)
    def idle(x):
        return relation(x, x)

    assert refuted_variant(idle) is None


def test_doubling_a_side_refutes_a_real_inequality():
    assert refuted_variant(pinsker) == "the smaller side doubled"
