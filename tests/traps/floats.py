"""Claims whose numbers are rounded or wrap round. See test_routes.py for the names."""

import functools
import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from fractions import Fraction as Q

import flint
import mpmath
import numpy as np
import sympy

from verify import claim, eq, integers, le, rationals, sampled_from

on_x = claim(x=rationals(0, 1))
on_n = claim(n=integers(1, 20))
SMALL = 0.1


@on_x
def false_beside_an_assert(x):
    """Fraction(1, 3)"""
    assert x >= 0
    return le(x * Fraction(1 / 3), x / 3 - x / 10**18)


@on_n
def true_quotient(n):
    """Fraction(1, 49)"""
    k = len("a" * 49)
    return k * (1 / k) == 1


@on_x
def false_float_constant(x):
    """SMALL is a float"""
    return le(x / 10 + x / 10**20, x * Q(SMALL))


TENTHS = [functools.reduce(lambda _, v: Q(v), [0, 0.1])]


@on_x
def false_fraction_of_a_float(x):
    """which is not 1/10"""
    return le(x / 10 + x / 10**20, x * TENTHS[0])


ROUND_TRIPS = {"whole": lambda k: k // k, "parts": lambda k: k * (1 / k)}


@on_n
def true_lambdas_in_a_table(n):
    """Fraction(1, 49)"""
    return all(f(49) == 1 for f in ROUND_TRIPS.values())


@claim(f=sampled_from({"parts": lambda k: k * (1 / k) == 1}))
def true_function_as_input(f):
    """Fraction(1, 49)"""
    return f(49)


@dataclass
class Share:
    parts: int

    @functools.cached_property
    def is_whole(self):
        return self.parts * (1 / self.parts) == 1


SHARE = Share(49)


@on_n
def true_method_of_a_global(n):
    """Fraction(1, 49)"""
    return SHARE.is_whole


sourceless = eval("lambda: 0.1 + 0.2 == 0.3")


@on_n
def true_without_source(n):
    """is a float"""
    return sourceless()


@on_n
def false_close(n):
    """eq(a, b)"""
    return math.isclose(10**12, 10**12 + 1)


@on_n
def true_numpy_floats(n):
    """dtype=object"""
    return (np.cumsum(np.ones(n) / n) <= 1).all()


@on_n
def true_quotient_of_an_array(n):
    """array of floats"""
    return (np.array([1]) / 49 * 49 == 1).all()


@on_n
def false_rank(n):
    """constructions.rank"""
    return np.linalg.matrix_rank([[10**17, 0], [0, 1]]) == 1


@on_n
def fine_power_of_an_array(n):
    return (np.array([n]) ** 30 > 0).all()


@on_n
def fine_products(n):
    row = np.array([n + 1] * 30)
    return row.prod() == np.prod([n + 1] * 30) == np.power(n + 1, 30) == (n + 1) ** 30


@on_n
def fine_matrix_power(n):
    return np.linalg.matrix_power(np.array([[n, 0], [0, 1]]), 30)[0, 0] == n**30


@on_n
def false_wrapped_sum(n):
    return np.array([2**62, 2**62]).sum() < n


@on_n
def true_builtin_product(n):
    """overflowed"""
    return math.prod(k for k in np.array([2**40, 2**40])) > 0


@on_n
def true_in_place(n):
    """dtype=object"""
    row = np.array([1, 2**40])
    row[1:] *= 2**40
    return (row > 0).all()


@on_n
def fine_indices(n):
    row = np.arange(n + 1)
    row += 1
    return eq(row[np.arange(n) + 1] - row[:-1], [1] * n)


@on_x
def fine_array_of_fractions(x):
    return le((np.array([x, 1 - x]) * np.array([1, 1])).sum(), 1)


@on_n
def true_decimal(n):
    """Decimal"""
    return Decimal(1) / Decimal(n) * n == 1


@on_n
def true_decimal_root(n):
    """constructions.sqrt"""
    return Fraction(Decimal(2).sqrt()) ** 2 == 2


@on_x
def fine_typed_decimal(x):
    return le(x * Fraction(Decimal("0.1")), Fraction(1, 10))


@on_n
def true_mpmath(n):
    """constructions.sqrt"""
    return mpmath.sqrt(n) ** 2 == n


@on_n
def true_balls(n):
    """ball of floats"""
    return flint.arb(2).sqrt() ** 2 == 2


@on_n
def fine_flint_rational(n):
    return flint.fmpq(1, 3) == Fraction(1, 3)


@claim(n=integers(2, 3))
def fine_sympy_expansion(n):
    return [(sympy.sqrt(n) + 1) ** 2] == [n + 2 * sympy.sqrt(n) + 1]


@claim(n=integers(2, 3))
def true_sympy_logs(n):
    """compares forms"""
    return sympy.log(6) == sympy.log(2) + sympy.log(3)


@claim(n=integers(2, 3))
def true_sympy_order(n):
    """by rounding"""
    return bool(20 + sympy.log(1 + sympy.Rational(1, 10**10)) > 20)


@on_n
def true_fraction_in_an_integer_array(n):
    """would round"""
    row = np.zeros(2, dtype=int)
    row[0] = Fraction(1, 2)
    return row.sum() > 0


STEPS = [0.1, 0.2]


@on_n
def true_mapped_floats(n):
    """an entry of STEPS is a float"""
    return sum(map(Fraction, STEPS)) == Fraction(3, 10)


ROOT_OF_TWO = Fraction(math.sqrt(2))


@on_n
def true_rounded_root(n):
    """write sqrt(2)"""
    return n * ROOT_OF_TWO**2 == 2 * n
