"""Claims made at random from the habits of ordinary Python, each of known truth.

Each says that a·n² + b·n + c is at most one of several bounds. The habits decide how the value is
computed, where the bounds are kept, and how the comparison is asserted.
"""

import random
import textwrap
from collections import Counter
from fractions import Fraction

import pytest

from verify import check
from verify.processes.claim_modules import load_file

HEADER = """
import functools, math, operator
from decimal import Decimal
from fractions import Fraction
import mpmath, numpy as np, sympy
from constructions import for_all
from verify import *
"""
# Each gives the value, in the arithmetic of a textbook. A claim of sound habits must be settled.
SOUND_VALUES = [
    "{a} * n**2 + {b} * n + {c}",
    "sum(k * n**i for i, k in enumerate([{c}, {b}, {a}]))",
    "functools.reduce(lambda total, k: total * n + k, [{a}, {b}, {c}])",
    "Fraction({a} * n**3 + {b} * n**2, n) + {c}",
    "int(np.dot([{a}, {b}, {c}], [n * n, n, 1]))",
    "int((np.array([{a}, {b}]) * n * 2**61 // 2**61) @ np.array([n, 1])) + {c}",
]
RISKY_VALUES = [
    "({a} * n**2 + {b} * n + {c}) / 49 * 49",
    "{a} * math.sqrt(n) ** 4 + {b} * n + {c}",
    "Fraction(({a} * n**2 + {b} * n + {c}) / Decimal(7) * 7)",
    "{a} * mpmath.cbrt(n) ** 6 + {b} * n + {c}",
    "np.polyval(np.array([{a}, {b}, {c}]) * 0.1, n) * 10",
    "{a} * sympy.exp(2 * sympy.log(n)).evalf() + {b} * n + {c}",
    "int(sum(k * 2**57 for k in np.array([{a} * n * n, {b} * n, {c}]))) // 2**57",
]
SOUND_STORES = ["{}", "tuple({})", "dict.fromkeys({})", "set({})"]
RISKY_STORES = ["iter({})", "(k for k in {})", "map(Fraction, {})", "reversed({})"]
# What stands above the claim, its extra parameters, and how it names the bounds.
PLACES = [
    ("BOUNDS = {}", "", "BOUNDS"),
    ("", ", bounds={}", "bounds"),
    ("class Options:\n    bounds = {}", "", "Options.bounds"),
    ("TABLE = dict(bounds=[{}])", "", "TABLE['bounds'][0]"),
    ("def bounds(kept={}):\n    return kept", "", "bounds()"),
    ("bounds = (lambda kept: lambda: kept)({})", "", "bounds()"),
    ("@functools.cache\ndef bounds():\n    return {}", "", "bounds()"),
]
SOUND_ASSERTIONS = [
    "return all(value <= k for k in bounds_)",
    "return for_all(le(value, k) for k in bounds_)",
    "for k in bounds_:\n    yield le(value, k)",
    "steps = []\nfor k in bounds_:\n    steps.append(le(value, k))\nreturn steps",
    "listed = list(bounds_)\nreturn eq([max(value, k) for k in listed], tuple(listed))",
]
RISKY_ASSERTIONS = [
    "listed = list(bounds_)\nreturn le([value] * len(listed), listed)",
    "[le(value, k) for k in bounds_]\nreturn True",
    "for k in bounds_:\n    last = le(value, k)\nreturn last",
    "return le(value, bounds_.pop()) if bounds_ else True",
    "return all([le(value, k)] for k in bounds_)",
]


def random_claim(draw):
    """Its source, whether it is true, and whether its habits are all sound."""
    risks = [draw.random() < 0.25 for _ in range(3)]
    value = draw.choice(RISKY_VALUES if risks[0] else SOUND_VALUES)
    store = draw.choice(RISKY_STORES if risks[1] else SOUND_STORES)
    assertion = draw.choice(RISKY_ASSERTIONS if risks[2] else SOUND_ASSERTIONS)
    a, b, c, top = (draw.randint(2, 9) for _ in range(4))
    largest = a * top**2 + b * top + c
    least = largest - draw.choice([0, 0, 1, Fraction(1, 10**30)])
    bounds = [largest + 2, least, largest + 1]
    if ".pop" in assertion:
        # Where each evaluation has its own list, the claim is about the last bound.
        bounds.sort(reverse=True)
        store = "{}"
    *place, name = draw.choice(PLACES)
    above, parameters = (part.format(store.format(bounds)) for part in place)
    body = f"value = {value.format(a=a, b=b, c=c)}\n{assertion.replace('bounds_', name)}"
    source = (
        f"{HEADER}\n{above}\n\n@claim(n=integers(1, {top}))\n"
        f"def drawn(n{parameters}):\n{textwrap.indent(body, '    ')}\n"
    )
    return source, least == largest, not any(risks)


@pytest.mark.parametrize(("seed", "count"), [(0, 60), pytest.param(1, 400, marks=pytest.mark.slow)])
def test_no_verdict_is_wrong(seed, count, tmp_path):
    draw, seen = random.Random(seed), Counter()
    for number in range(count):
        source, is_true, is_sound = random_claim(draw)
        (file := tmp_path / f"claim_{number}.py").write_text(source, "utf-8")
        outcome = check(load_file(file).drawn, instances=30, solver=number % 4 == 0)
        answer = "passed" if outcome.passed else outcome.verdict
        right = "passed" if is_true else "refuted"
        assert answer in ([right] if is_sound else [right, "error"]), f"{source}\n{outcome}"
        seen[answer] += 1
    assert min(seen[answer] for answer in ("passed", "refuted", "error")) > count / 10
