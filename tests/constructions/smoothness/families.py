"""Listed and constrained families for the tests of tolerance functions and N(ε)."""

import random
from fractions import Fraction

from hypothesis import strategies as st

from constructions import Distribution, Family, Space
from constructions.measures.constrained import SmoothFamily, TotalVariationBall
from constructions.smoothness.tolerance.bounds import concave_majorant, step_tolerance
from constructions.smoothness.tolerance.family import ToleranceFamily
from tests.strategies import families_on, laws_on, scales, spaces

levels = st.sampled_from(sorted({Fraction(k, d) for d in range(1, 13) for k in range(d + 1)}))


@st.composite
def rising_pairs(draw, places=levels):
    zs = sorted(draw(st.sets(places, min_size=1, max_size=4)))
    values = sorted(draw(st.lists(levels, min_size=len(zs), max_size=len(zs))))
    return list(zip(zs, values, strict=True))


def concave_tolerances():
    inner = rising_pairs(levels.filter(lambda z: 0 < z < 1))
    return inner.map(lambda pairs: concave_majorant(step_tolerance([*pairs, (1, Fraction(5, 4))])))


def constrained_on(space):
    base = laws_on(space)
    return st.one_of(
        st.builds(SmoothFamily, base, scales),
        st.builds(TotalVariationBall, base, levels),
        st.builds(ToleranceFamily, base, concave_tolerances()),
    )


def any_family_on(space):
    return st.one_of(families_on(space), families_on(space, 3, 10**25), constrained_on(space))


def any_families(max_points=5):
    return spaces(max_points).flatmap(any_family_on)


def families_with_bases(max_points=5):
    return spaces(max_points).flatmap(lambda space: st.tuples(any_family_on(space), laws_on(space)))


def random_family(points, members, seed, scale=100):
    """Weights of about `scale` each, spread like those of a flat Dirichlet law."""
    source, space = random.Random(seed), Space(points)

    def weight():
        return int(source.expovariate(1) * 1000) * scale // 1000 + source.randrange(scale // 50 + 1)

    rows = ([weight() for _ in space] for _ in range(members))
    return Family(Distribution.normalized(row, space) for row in rows)
