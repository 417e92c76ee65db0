"""Seeded random statements that fail at a point, with ties, infinities and extreme numbers."""

import random
from fractions import Fraction

from verify.symbolic.obligations import Condition, Obligation, Variable
from verify.symbolic.terms import INFINITE, Term, negated, number, variable
from verify.symbolic.valuations import UNDEFINED, Valuation

NUMBERS = [
    0,
    0,
    1,
    1,
    2,
    3,
    4,
    -1,
    -2,
    *map(Fraction, ("1/2", "1/3", "-3/4", "9/4", "1e-44", "1e30")),
]
EXPONENTS = [0, 1, 2, 3, -1, -2, 40, Fraction(1, 2), Fraction(1, 2), Fraction(-1, 3)]
BINARY = ["+", "-", "*", "/", "min", "max"]


def _number(draw, depth):
    if depth == 0:
        leaves = [variable("x"), variable("y"), number(draw.choice(NUMBERS))]
        return draw.choice([*leaves * 4, INFINITE, Term("call", "pi")])
    a, b = _number(draw, depth - 1), _number(draw, draw.randrange(depth))
    operation = draw.choice([*BINARY, "log", "log", "exp", "abs", "floor", "power", "if", "ranked"])
    if operation == "power":
        return Term("power", a, draw.choice([variable("y"), *map(number, EXPONENTS)]))
    if operation == "if":
        return Term("if", _proposition(draw, 0), a, b)
    if operation == "ranked":
        return Term("ranked", draw.randrange(3), a, b, _number(draw, 0))
    return Term(operation, a, b) if operation in BINARY else Term(operation, a)


def _proposition(draw, depth):
    if depth and draw.random() < 0.2:
        return Term(draw.choice(["and", "or"]), *(_proposition(draw, depth - 1) for _ in range(2)))
    return Term(draw.choice(["<=", "<", "=", "!="]), _number(draw, depth), _number(draw, depth))


def failing(seed, count, goals=4):
    """The premises are what the exact evaluator finds true, and the last goal is false."""
    draw = random.Random(seed)
    for _ in range(count):
        values = {name: Fraction(draw.choice(NUMBERS)) for name in "xy"}
        value, true = Valuation(values), []
        while len(true) < goals:
            term = _proposition(draw, draw.randint(1, 3))
            try:
                true.append(term if value(term) else negated(term))
            except UNDEFINED:
                continue
        *premises, last = true
        variables = Variable("x"), Variable("y")
        shown = (Condition(premises.pop()), Condition(negated(last)))
        yield Obligation(variables, tuple(map(Condition, premises)), shown), values
