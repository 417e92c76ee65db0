"""Random formulas, against mpmath at high precision."""

import math
import operator
import re
from fractions import Fraction as F
from itertools import combinations

import mpmath
from hypothesis import given, settings
from hypothesis import strategies as st

from constructions import Real, exp, log, power, sqrt
from constructions.exact.reals.coprime_base import CoprimeBase
from constructions.exact.reals.expressions import compile_program
from constructions.exact.reals.normal_form import _Rewriting, exact_sign

mp = mpmath.mp.clone()
mp.dps = 400
NEGLIGIBLE = mp.mpf(10) ** -150

rationals = st.fractions(-6, 6, max_denominator=6)
exponents = st.sampled_from([F(1, 2), F(-1, 2), F(2, 3), F(3, 2), F(-1), F(-2), F(2), F(5)])
leaves = st.one_of(rationals, st.tuples(st.sampled_from(["log", "sqrt", "exp"]), rationals))
trees = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.tuples(st.sampled_from("+-*/"), inner, inner),
        st.tuples(st.sampled_from(["log", "sqrt", "exp", "neg"]), inner),
        st.tuples(st.just("^"), inner, exponents),
    ),
    max_leaves=7,
)
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def evaluate(tree):
    """The exact value and mpmath's. An operation outside its domain is left out."""
    if isinstance(tree, F):
        return tree, mp.mpf(tree.numerator) / tree.denominator
    operation, (x, a), *rest = tree[0], *map(evaluate, tree[1:])
    y, b = rest[0] if rest else (None, None)
    if operation in ARITHMETIC:
        undefined = operation == "/" and abs(b) < NEGLIGIBLE
        return (x, a) if undefined else (ARITHMETIC[operation](x, y), ARITHMETIC[operation](a, b))
    if operation == "exp":
        return (exp(x), mp.exp(a)) if abs(a) < 20 else (x, a)
    if operation == "neg" or abs(a) < NEGLIGIBLE:
        return -x, -a
    if operation == "^":
        return (power(x, y), a ** int(y)) if y.denominator == 1 else (power(abs(x), y), abs(a) ** b)
    return (log(abs(x)), mp.log(abs(a))) if operation == "log" else (sqrt(abs(x)), mp.sqrt(abs(a)))


def sign(reference):
    return 0 if abs(reference) < NEGLIGIBLE else int(mp.sign(reference))


@settings(max_examples=200)
@given(trees, trees)
def test_comparisons_agree_with_mpmath(first, second):
    (x, a), (y, b) = evaluate(first), evaluate(second)
    assert (x > y) - (x < y) == sign(a - b)


@settings(max_examples=200)
@given(trees)
def test_rewriting_keeps_the_value(tree):
    x, a = evaluate(tree)
    if isinstance(x, Real):
        program = compile_program(x)
        assert exact_sign(program) == sign(a)
        rewriting = _Rewriting(program, CoprimeBase())
        polynomial, ring = rewriting.run(), rewriting.ring
        common, rest = ring.split(polynomial)
        for form in (polynomial, ring.multiply(ring.term(common), rest)):
            middle = mp.mpf(tuple(map(int, ring._enclose(form, 1500).mid().man_exp())))
            assert abs(middle - a) <= NEGLIGIBLE * (1 + abs(a))


@given(trees, st.integers(20, 120))
def test_a_close_rational_falls_on_the_right_side(tree, digits):
    x, a = evaluate(tree)
    below = F(int(mp.floor(a * 10**digits - 0.5)), 10**digits)
    assert below < x < below + F(2, 10**digits)


@given(trees, trees, trees)
def test_identities_are_ties(first, second, third):
    x, y, z = (evaluate(tree)[0] for tree in (first, second, third))
    u, v = abs(x) + 1, abs(y) + F(1, 2)
    assert x * (y + z) == x * y + z * x
    assert x / u + y / v == (x * v + y * u) / (u * v)
    assert log(u * v) == log(u) + log(v)
    assert sqrt(u) * sqrt(v) == sqrt(u * v)
    assert sqrt(x * x) == abs(x)
    assert exp(x + y) == exp(x) * exp(y)
    assert exp(log(u) / 2 - log(v)) == sqrt(u) / v


@settings(max_examples=200)
@given(trees)
def test_the_printed_formula_has_the_same_value(tree):
    x, a = evaluate(tree)
    text = re.sub(r"\d+", r"mpf(\g<0>)", str(x))
    printed = eval(text, {"mpf": mp.mpf, "log": mp.log, "exp": mp.exp, "sqrt": mp.sqrt})
    assert abs(printed - a) <= NEGLIGIBLE * (1 + abs(a))


@given(
    st.lists(
        st.lists(st.sampled_from([2, 3, 6, 10**9 + 7, 2**61 - 1, 10**40 + 1]), max_size=6),
        max_size=5,
    )
)
def test_the_base_is_coprime_and_factors_every_integer(rows):
    base, integers = CoprimeBase(), [math.prod(row) for row in rows]
    for integer in integers:
        base.factor(integer)
    factored = [base.factor(integer) for integer in integers]
    assert [math.prod(b**e for b, e in row.items()) for row in factored] == integers
    factors = {factor for row in factored for factor in row}
    assert all(math.gcd(a, b) == 1 for a, b in combinations(factors, 2))
    assert all(math.isqrt(factor) ** 2 != factor for factor in factors)
