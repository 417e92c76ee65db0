import math
from fractions import Fraction

import pytest

from constructions.errors import InputError
from constructions.exact.rationals import approximate
from constructions.learning.rates import optimize_bound

BOUNDS = {
    "erm": lambda rho, e, d, T: math.sqrt(rho / e * d * T * math.log(T) ** 5) + rho * T,
    "recursive-cover": lambda rho, e, d, T: (
        math.log(T) ** 1.5 * (math.sqrt(rho / e * d * T) * math.log(T) + rho * T * math.sqrt(d))
    ),
}
SCALES = [10 ** (-k / 200) for k in range(12_000)]
CASES = [("linear", {"sigma": Fraction(1, 7)})]
CASES += [("power", {"a": Fraction(k, 6)}) for k in (1, 3, 5)]


def by_brute_force(bound, T, sigma=1, a=1):
    return min((BOUNDS[bound](e ** float(a) / sigma, e, 3, T), e) for e in SCALES)


@pytest.mark.parametrize("bound", BOUNDS)
@pytest.mark.parametrize(("shape", "given"), CASES)
def test_the_algebra_matches_a_search_over_epsilon(bound, shape, given):
    best, sizes = optimize_bound(bound, shape), (10**12, 10**20)
    least = [by_brute_force(bound, T, **given) for T in sizes]
    for T, (value, epsilon) in zip(sizes, least, strict=True):
        assert approximate(best.value(T=T, d=3, **given)) == pytest.approx(value, rel=1e-4)
        found = approximate(best.epsilon(T=T, d=3, **given))
        assert found == (0 if shape == "linear" else pytest.approx(epsilon, rel=0.02))
    logs = (20 / 12) ** float(best.log_exponent(**given))
    slope = math.log10(least[1][0] / least[0][0] / logs) / 8
    assert slope == pytest.approx(float(best.exponent(**given)), abs=1e-4)


def test_the_bound_itself_is_evaluated_exactly():
    bound = optimize_bound("erm", "power").bound(T=100, d=2, a="1/2", epsilon="1/4")
    assert approximate(bound) == pytest.approx(BOUNDS["erm"](0.5, 0.25, 2, 100))
    assert "1/(a + 1)" in optimize_bound("erm", "power")._repr_html_()


def test_bad_input_is_named():
    value = optimize_bound("erm", "power").value
    for call, message in [
        (lambda: optimize_bound("hedge", "power"), "the bound must be"),
        (lambda: optimize_bound("erm", "cubic"), "the tolerance must be"),
        (lambda: value(T=10, d=1), "needs a value for a"),
        (lambda: value(T=10, d=1, a=1), r"a must be in \(0, 1\)"),
        (lambda: value(T=1, d=1, a="1/2"), "T must be above 1"),
    ]:
        with pytest.raises(InputError, match=message):
            call()
