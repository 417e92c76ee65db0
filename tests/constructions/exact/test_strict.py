import copy
import math
import operator
import pickle
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions import FloatError, uniform
from constructions.exact.strict import (
    StrictFraction,
    StrictInt,
    is_strict,
    strict,
    strict_arithmetic,
)

numbers = st.one_of(st.integers(-9, 9), st.fractions(-9, 9, max_denominator=9))
OPERATIONS = [
    getattr(operator, name)
    for name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "lt", "le", "eq")
]


@given(numbers, numbers.filter(bool))
def test_results_are_those_of_plain_numbers_unless_they_are_floats(a, b):
    for operation in OPERATIONS:
        expected = operation(a, b)
        if isinstance(expected, float) and operation is operator.truediv and a % b == 0:
            assert operation(strict(a), strict(b)) == a // b
            continue
        if isinstance(expected, float):
            with pytest.raises(FloatError):
                operation(strict(a), strict(b))
            continue
        for result in (operation(strict(a), strict(b)), operation(strict(a), b)):
            assert result == expected
            assert type(result) in (bool, StrictInt, StrictFraction)


@pytest.mark.parametrize(
    "leak",
    [
        "1 / n",
        "n / 2",
        "2 ** -n",
        "n ** -1",
        "x ** 0.5",
        "x ** F(1, 2)",
        "2 ** x",
        "x + 0.5",
        "0.5 * x",
        "x < 0.5",
        "0.5 < x",
        "n < 0.5",
        "float(x)",
        "math.log(x)",
        "math.sqrt(x)",
        "math.exp(x)",
        "math.sqrt(n)",
        "x * np.float64(2)",
        "abs(-x) + 0.5",
        "sum([x, x]) + 0.5",
        "F(1, 2) * x + 0.5",
        "F(2) ** x",
    ],
)
def test_leaks_are_caught(leak):
    with pytest.raises(FloatError):
        eval(leak, {"n": strict(3), "x": strict(F(1, 3)), "F": F, "math": math, "np": np})


def test_strict_numbers_still_work_as_numbers():
    n, x = strict((3, F(7, 2)))
    assert (list(range(n)), "abcd"[n], math.comb(n, 2), [0] * n) == ([0, 1, 2], "d", 3, [0, 0, 0])
    assert (F(1, n), F(2) ** -n, x**-n, pow(n, 2, 5)) == (F(1, 3), F(1, 8), F(8, 343), 4)
    assert (math.floor(x), math.ceil(x), round(x), int(x), divmod(x, 2)) == (
        3,
        4,
        4,
        3,
        (1, F(3, 2)),
    )
    assert {3: "a", F(7, 2): "b"}[x] == "b"
    assert pickle.loads(pickle.dumps((n, x))) == copy.deepcopy((n, x)) == (3, F(7, 2))


def test_the_mode_reaches_masses_and_ends_with_its_block():
    seen = []
    with strict_arithmetic(lambda *sides: seen.append(sides)):
        assert uniform(2)[0] < 1
        with pytest.raises(FloatError):
            uniform(2)([0]) * 0.5
    assert seen == [(F(1, 2), 1)]
    assert not is_strict()
    assert type(uniform(2)[0]) is F
