import copy
import math
import operator
import pickle
from fractions import Fraction as F

import latex2mathml.converter
import numpy as np
import pytest

from constructions import (
    INFINITY,
    FloatError,
    InputError,
    Real,
    TooLargeError,
    UndecidedError,
    ceil,
    exp,
    floor,
    log,
    power,
    sqrt,
)
from constructions.exact.rationals import NonRational, approximate
from constructions.exact.reals.functions import Symbolic
from constructions.exact.strict import StrictFraction, strict, strict_arithmetic

HUGE = 10**10_000 + 1
NAMES = {
    "F": F,
    "HUGE": HUGE,
    "INFINITY": INFINITY,
    "exp": exp,
    "log": log,
    "power": power,
    "sqrt": sqrt,
}
NAMES["Z"] = 1 + exp(1) + exp(F(1, 2))


def value(text):
    return eval(text, NAMES)


TIES = """
log(6) = log(2) + log(3)
log(4) ** 2 = 4 * log(2) ** 2
log(6) ** 3 = (log(2) + log(3)) ** 3
log(4) / log(2) = 2
log(9) / log(4) = log(3) / log(2)
1 / log(2) + 1 / log(3) = log(6) / (log(2) * log(3))
sqrt(8) + sqrt(18) = sqrt(50)
sqrt(2) * sqrt(3) = sqrt(6)
1 / (sqrt(3) - sqrt(2)) = sqrt(3) + sqrt(2)
power(16, F(1, 3)) = 2 * power(2, F(1, 3))
power(4, F(1, 4)) = sqrt(2)
sqrt(3 + 2 * sqrt(2)) = 1 + sqrt(2)
sqrt(2 - sqrt(3)) = (sqrt(6) - sqrt(2)) / 2
sqrt(2 + sqrt(3)) + sqrt(2 - sqrt(3)) = sqrt(6)
power(7 + 5 * sqrt(2), F(1, 3)) = 1 + sqrt(2)
exp(-(log(3) / 2 + log(F(2, 5)) / 3)) = power(F(5, 2), F(1, 3)) / sqrt(3)
exp(1) * exp(sqrt(2)) = exp(1 + sqrt(2))
1 / Z + exp(1) / Z + exp(F(1, 2)) / Z = 1
log(exp(1) / Z) = 1 - log(Z)
sqrt(Z) ** 2 = Z
sqrt(Z) * sqrt(Z) = Z
sqrt((1 - Z) ** 2) = Z - 1
sqrt(log(4) * log(2)) = sqrt(2) * log(2)
log(sqrt(2) * power(3, F(1, 3))) = log(2) / 2 + log(3) / 3
log(sqrt(2) + 1) + log(sqrt(2) - 1) = 0
log(2 + sqrt(8)) = log(2) + log(1 + sqrt(2))
log(log(4)) = log(2) + log(log(2))
power(2, log(3, 2)) = 3
power(3, log(2)) = power(2, log(3))
(1 - Z) ** 101 = -((Z - 1) ** 101)
(1 - Z) ** 7 / (1 - Z) ** 6 = 1 - Z
log(HUGE * (HUGE + 2)) = log(HUGE) + log(HUGE + 2)
sqrt(HUGE**3) = HUGE * sqrt(HUGE)
log(HUGE * sqrt(3) + 2 * sqrt(3)) = log(HUGE + 2) + log(3) / 2
power(2, F(1, HUGE)) ** 2 = power(4, F(1, HUGE))
exp(HUGE) * exp(1) = exp(HUGE + 1)
""".strip().splitlines()


@pytest.mark.parametrize("tie", TIES)
def test_ties_are_decided_and_so_are_their_nearest_misses(tie):
    left, right = map(value, tie.split(" = "))
    assert (left == right, left <= right, left >= right) == (True, True, True)
    assert (left != right, left < right, left > right) == (False, False, False)
    assert left < right + F(1, 10**2000)
    assert left > right - F(1, 10**2000)


@pytest.mark.parametrize(
    "inequality",
    [
        "20 + log(1 + F(1, 10**10)) > 20",
        "log(1 + F(1, HUGE)) < F(1, HUGE)",
        "log(1 + F(1, HUGE)) > F(1, HUGE) - F(1, 2 * HUGE**2)",
        "sqrt(HUGE**2 + 1) > HUGE",
        "1 + exp(-(10**30)) > 1",
        "2 * power(2, 10**30) == power(2, 10**30 + 1)",
        "power(Z, 10**30) * Z == power(Z, 10**30 + 1)",
        "exp(exp(exp(100))) > 5 * exp(exp(exp(99)))",
        "exp(HUGE) > exp(HUGE - 1)",
        "power(3, 10**30) > power(2, 10**30)",
        "power(1 - F(1, 10**20), 10**20) < exp(-1)",
        "exp(exp(exp(100))) > 1",
    ],
)
def test_extreme_comparisons(inequality):
    assert value(inequality) is True


def test_a_tie_beyond_the_rules_is_undecided_and_never_guessed():
    root = sqrt(5)
    left = power(2 + root, F(1, 3)) - power(root - 2, F(1, 3))
    assert left < 1 + F(1, 10**100)
    for compare in (operator.eq, operator.ne, operator.le, operator.gt):
        with pytest.raises(UndecidedError, match="undecided"):
            compare(left, 1)


def test_long_formulas_neither_recurse_nor_blow_up():
    total = sum(log(k) for k in range(1, 3000))
    assert total == log(math.factorial(2999))
    assert str(total).endswith("log(2998) + log(2999)")
    assert pickle.loads(pickle.dumps(total)) == total

    def squared_often():
        x = log(2) + log(3) / 7 - sqrt(2) / 9
        for _ in range(60):
            x = x * x + F(1, 8)
        return x

    assert squared_often() + 1 == 1 + squared_often()
    assert len(str(squared_often())) < 3_000_000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("log(1)", 0),
        ("exp(0)", 1),
        ("sqrt(F(9, 4))", F(3, 2)),
        ("log(F(1, 8), 2)", -3),
        ("power(F(8, 27), F(-2, 3))", F(9, 4)),
        ("power(-2, -3)", F(-1, 8)),
        ("power(0, 0)", 1),
        ("exp(-2 * log(3))", F(1, 9)),
        ("exp(log(4) / 2)", 2),
        ("log(exp(3))", 3),
        ("0 * log(2)", 0),
        ("power(0, sqrt(2))", 0),
        ("0 * INFINITY", 0),
        ("(log(6) - log(2) - log(3)) * INFINITY", 0),
        ("log(2) / INFINITY", 0),
        ("exp(-INFINITY)", 0),
        ("power(F(1, 2), INFINITY)", 0),
        ("power(1, INFINITY)", 1),
        ("INFINITY ** 0", 1),
        ("INFINITY ** -1", 0),
    ],
)
def test_plainly_rational_values_are_fractions(text, expected):
    assert type(value(text)) is F
    assert value(text) == expected
    with strict_arithmetic():
        assert type(value(text)) is StrictFraction


@pytest.mark.parametrize(
    "text",
    [
        "-log(0)",
        "log(0, F(1, 2))",
        "log(INFINITY)",
        "sqrt(INFINITY)",
        "exp(INFINITY)",
        "INFINITY + INFINITY",
        "1 - -INFINITY",
        "-INFINITY / -2",
        "log(F(1, 2)) * -INFINITY",
        "(-INFINITY) ** 2",
        "power(2, INFINITY)",
        "abs(-INFINITY)",
        "max(log(2), INFINITY, 3)",
    ],
)
def test_infinite_values(text):
    assert value(text) is INFINITY


def test_infinity_is_ordered():
    assert -INFINITY < -HUGE < log(2) < exp(HUGE) < INFINITY <= INFINITY
    assert (INFINITY.is_infinite, log(0).is_infinite, exp(HUGE).is_infinite) == (True, True, False)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("INFINITY - INFINITY", InputError),
        ("log(0) + INFINITY", InputError),
        ("INFINITY / INFINITY", InputError),
        ("log(-1)", InputError),
        ("log(2, 1)", InputError),
        ("log(2, 0)", InputError),
        ("sqrt(1 - sqrt(2))", InputError),
        ("sqrt(-INFINITY)", InputError),
        ("power(-8, F(1, 3))", InputError),
        ("power(-2, sqrt(2))", InputError),
        ("log(None)", InputError),
        ("power(0, -1)", ZeroDivisionError),
        ("1 / (log(4) - 2 * log(2))", ZeroDivisionError),
        ("INFINITY / 0", ZeroDivisionError),
        ("int(INFINITY)", InputError),
        ("int(exp(10**9))", TooLargeError),
    ],
)
def test_undefined_values(text, error):
    with pytest.raises(error):
        value(text)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("log(2) + 0.5", "Fraction(1, 2)"),
        ("0.25 * log(2)", "Fraction(1, 4)"),
        ("log(2) < 0.7", "Fraction(7, 10)"),
        ("log(2) == 0.5", "Fraction(1, 2)"),
        ("log(2) ** 0.5", "sqrt(x)"),
        ("0.5 ** log(2)", "power(x, y)"),
        ("log(0.5)", "Fraction(1, 2)"),
        ("sqrt(2.0)", "write 2"),
        ("INFINITY == float('inf')", "INFINITY"),
    ],
)
def test_floats_are_refused_with_the_exact_spelling(text, advice):
    with pytest.raises(FloatError) as caught:
        value(text)
    assert advice in str(caught.value)


def test_conversion_to_float_is_for_display_only():
    assert float(log(2)) == pytest.approx(math.log(2), rel=1e-12)
    assert float(sqrt(10**40 + 1) - 10**20) == pytest.approx(5e-21, rel=1e-12, abs=0)
    extremes = (log(6) - log(2) - log(3), exp(-(10**40)), -exp(10**40), INFINITY)
    assert list(map(float, extremes)) == [0, 0, -math.inf, math.inf]
    with strict_arithmetic():
        assert approximate(sqrt(2)) == pytest.approx(2**0.5)
        assert f"{sqrt(2):.3f} {sqrt(2):>8}" == "1.414  sqrt(2)"
        with pytest.raises(FloatError, match="log, exp, sqrt"):
            math.log(sqrt(2))


@pytest.mark.parametrize("two", [2, F(2), strict(2), strict(F(2)), np.int64(2)])
def test_every_exact_type_works_on_either_side(two):
    x = sqrt(2)
    assert x + two == two + x == 2 + x
    assert x - two == -(two - x)
    assert x * two == two * x == sqrt(8)
    assert two / x == x == (x / two) * 2
    assert x**two == 2
    assert x < two
    assert two > x


def test_the_observer_sees_comparisons_of_reals():
    seen, x = [], log(2)
    with strict_arithmetic(lambda *sides: seen.append(sides)):
        assert x < 1
    assert seen == [(x, 1)]


def test_symbols_are_refused_unless_they_evaluate_functions_themselves():
    class Unknown(NonRational):
        pass

    class Recording(Symbolic):
        def evaluate(self, function, *arguments):
            return (function, *arguments)

    for operation in (
        log,
        exp,
        sqrt,
        floor,
        lambda s: log(2) + s,
        lambda s: log(2) < s,
        lambda s: log(2) ** s,
    ):
        with pytest.raises(TypeError):
            operation(Unknown())
    s = Recording()
    assert (log(s), sqrt(s), power(2, s)) == (("log", s), ("power", s, F(1, 2)), ("power", 2, s))


def test_rounding():
    three = log(1000) / log(10)
    assert (floor(three), ceil(three), floor(-three), three // 2, 7 // three) == (3, 3, -3, 1, 2)
    assert (floor(three - F(1, HUGE)), ceil(three + F(1, HUGE))) == (2, 4)
    assert (int(-sqrt(2)), round(three / 2), round(three - F(1, 2))) == (-1, 2, 2)
    assert round(sqrt(2), 2) == F(141, 100)
    assert floor(sqrt(HUGE**2 - 1)) == HUGE - 1
    assert (floor(F(-1, 2)), ceil(F(1, 2))) == (-1, 1)


def test_equal_numbers_hash_alike():
    assert len({log(4) / log(2), 2, sqrt(3 + sqrt(8)) - sqrt(2) + 1}) == 1
    assert len({log(6), log(2) + log(3), log(5), INFINITY, -log(0)}) == 3
    assert hash(sqrt(2) * sqrt(2) / HUGE) == hash(F(2, HUGE))


@pytest.mark.parametrize(
    "text",
    [
        "log(4/3)/2 + 1",
        "1 - (log(2) + log(3))",
        "-sqrt(2)*(1 + exp(-1))",
        "2**(1/3)",
        "(1 - sqrt(2))**2",
        "1/(2*log(2))",
        "(-log(2))**3",
        "exp(sqrt(2))**log(3)",
        "-∞",
    ],
)
def test_formulas_print_as_they_are_written(text):
    real = value(
        text.replace("4/3", "F(4, 3)")
        .replace("2**(1/3)", "power(2, F(1, 3))")
        .replace("∞", "INFINITY")
    )
    assert str(real) == repr(real) == text
    assert "<math" in latex2mathml.converter.convert(real.latex())
    assert pickle.loads(pickle.dumps(real)) == copy.deepcopy(real) == real


def test_latex():
    assert (sqrt(2) / 3 - log(5))._repr_latex_() == r"$\frac{\sqrt{2}}{3} - \log\left(5\right)$"


def test_a_real_is_not_built_directly():
    with pytest.raises(InputError, match="log, exp"):
        Real(2)
