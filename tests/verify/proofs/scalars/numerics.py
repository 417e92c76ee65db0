"""Random statements, and an evaluator in mpmath that shares nothing with the kernel."""

import itertools
import operator
from fractions import Fraction

import mpmath

mp = mpmath.mp.clone()
mp.dps = 120
TIE = mp.mpf(10) ** -90
RANGES = ["", " [0, 1]", " (0, 1)", " (0, inf)", " [0, inf)", " [-1, 1]", " (-inf, 0)", " (1, 3]"]
PLACES = [Fraction(k, 8) for k in range(-24, 25, 2)] + [
    Fraction(3, 7),
    Fraction(1, 10**6),
    9,
    -9,
    40,
]


class Undefined(Exception):
    pass


class OutOfReach(Exception):
    """The numbers are too large, or too near zero, to be told apart from a tie."""


def snapped(x):
    if mp.isnan(x):
        raise Undefined
    if mp.isfinite(x) and (abs(x) > 10**20 or TIE < abs(x) < mp.mpf(10) ** -40):
        raise OutOfReach
    return mp.zero if abs(x) <= TIE else x


def times(a, b):
    return a * b if a and b else mp.zero


def divided(a, b):
    if not b:
        raise Undefined
    return a / b


def log(a):
    if a < 0:
        raise Undefined
    return mp.log(a)


def exp(a):
    if mp.isfinite(a) and abs(a) > 80:
        raise OutOfReach
    return mp.exp(a)


def power(a, b):
    if not b:
        return mp.one
    if mp.isinf(b):
        raise OutOfReach
    is_whole = abs(b - mp.nint(b)) < TIE
    if (a < 0 and not is_whole) or (not a and b < 0):
        raise Undefined
    return a ** int(mp.nint(b)) if is_whole else exp(times(log(a), b))


def compared(relation):
    return lambda a, b: relation(0 if a == b else snapped(a - b), 0)


OPERATIONS = {
    "+": lambda *parts: sum(parts),
    "-": operator.sub,
    "*": lambda a, *rest: times(a, OPERATIONS["*"](*rest)) if rest else a,
    "/": divided,
    "power": power,
    "log": log,
    "exp": exp,
    "abs": abs,
    "min": lambda *parts: min(parts),
    "max": lambda *parts: max(parts),
    "floor": lambda a: mp.floor(a + TIE) if mp.isfinite(a) else mp.nan,
    "infinity": lambda: mp.inf,
    "pi": lambda: +mp.pi,
    "normal_cdf": mp.ncdf,
    "erf": mp.erf,
    "<=": compared(operator.le),
    "<": compared(operator.lt),
    "=": compared(operator.eq),
    "!=": compared(operator.ne),
    "and": lambda *parts: all(parts),
    "or": lambda *parts: any(parts),
}


def value(term, point):
    if term.operation in ("number", "variable"):
        exact = point.get(term.operands[0], term.operands[0])
        return mp.mpf(exact.numerator) / exact.denominator
    if term.operation == "if":
        return value(term.parts[1 if value(term.parts[0], point) else 2], point)
    name = term.operands[0] if term.operation == "call" else term.operation
    result = OPERATIONS[name](*(value(part, point) for part in term.parts))
    return result if isinstance(result, bool) else snapped(result)


def is_in_range(unknown, point):
    x = Fraction(point[unknown.name])
    here = mp.mpf(x.numerator) / x.denominator
    for end, is_open, sign in (
        (unknown.low, unknown.open_low, 1),
        (unknown.high, unknown.open_high, -1),
    ):
        gap = 1 if end is None else snapped(here - value(end, point)) * sign
        if gap < 0 or (is_open and not gap):
            return False
    return unknown.kind != "integer" or x.denominator == 1


def counterexample(obligation, generator, tries=150):
    """A point at which the statement is false or undefined, if one is found."""
    points = [{}]
    for unknown in obligation.variables:
        wider = ({**p, unknown.name: x} for p, x in itertools.product(points, PLACES))
        points = [point for point in wider if is_in_range(unknown, point)]
        points = generator.sample(points, min(tries, len(points)))
    for point in points:
        try:
            if all(value(premise.term, point) for premise in obligation.premises) and not all(
                value(goal.term, point) for goal in obligation.goals
            ):
                return point
        except Undefined:
            return point
        except OutOfReach:
            continue
    return None


def random_term(generator, names, depth):
    if depth == 0 or generator.random() < 0.15:
        return generator.choice([*names, *names, *names, "0", "1", "1", "2", "(1/2)", "(-1)"])
    a, b = (random_term(generator, names, depth - k) for k in (1, generator.randint(1, depth)))
    shapes = [
        *(f"({a} {sign} {b})" for sign in "++--**/"),
        *(f"{name}({a})" for name in ("log", "exp", "sqrt", "abs")),
        f"log(1 + {a})",
        f"({a}*log({a}))",
        f"({a})**2",
        generator.choice(
            [
                f"({a})**{b}",
                f"min({a}, {b})",
                f"max({a}, {b})",
                f"floor({a})",
                f"normal_cdf({a})",
                f"({a} if {a} < {b} else {b})",
                f"({a})**(1/3)",
            ]
        ),
    ]
    return generator.choice(shapes)


def random_lemma(generator):
    """Many are false or undefined, and many are a true shape with parts that may not fit it."""
    names = ["x", "y"][: generator.choice([1, 1, 2])]
    ranges = "; ".join(
        generator.choice(["", "", "", "", "int "]) + name + generator.choice(RANGES)
        for name in names
    )
    a, b, c, d = (random_term(generator, names, generator.randint(1, k)) for k in (3, 2, 2, 1))
    relation = generator.choice(["<=", "<=", "<=", "<", "!=", "=="])
    goal = generator.choice(
        [
            *[f"{a} {relation} {b}"] * 4,
            f"log({a}) {relation} {a} - 1",
            f"1 + {a} {relation} exp({a})",
            f"{a}/{a} {relation} 1",
            f"2*sqrt({b}*{c}) {relation} {b} + {c}",
            f"{b} - {c} {relation} {b}*log({b}/{c})",
            f"log({b}*{c}) {relation} log({b}) + log({c})",
            f"sqrt(({a})**2) {relation} {a}",
            f"{a} {relation} {b} or {b} {relation} {c}",
        ]
    )
    premise = f"{c} {generator.choice(['<=', '<', '==', '!='])} {d} | "
    return f"{ranges} | {premise if generator.random() < 0.4 else ''}{goal}"
