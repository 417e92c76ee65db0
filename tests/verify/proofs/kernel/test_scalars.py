import ast
import contextlib
import copy
import json
import random
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import flint
import pytest

from benchmarks.scalar_lemmas import STANDARD, obligation, term
from tests.verify.proofs.scalars import numerics
from verify.proofs import kernel
from verify.proofs.kernel.boxes import INFINITY, NEGATIVE, NONNEGATIVE
from verify.proofs.kernel.checker import Rejected, check
from verify.proofs.kernel.evaluation import TermReader
from verify.proofs.kernel.functions import derivative
from verify.proofs.kernel.limits import Approach
from verify.proofs.kernel.regions import Region
from verify.proofs.kernel.rules import RULES, SignGoal, prepared
from verify.proofs.kernel.work import metered
from verify.proofs.scalars.prove import derive
from verify.proofs.scalars.writing import node_for, term_for

LEMMA = STANDARD["log below a root"]
ENDS = [-INFINITY, *map(Fraction, (-1, 0, 0, "1/2", 1, 1, 2)), INFINITY]


@pytest.fixture(scope="module")
def certificate():
    return obligation(LEMMA).to_json(), derive(obligation(LEMMA)).proof


def read(text, region):
    return TermReader(region).finite(node_for(term(text)))


def test_the_kernel_imports_only_the_standard_library_and_flint():
    for path in Path(kernel.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            for name in [node.module] if isinstance(node, ast.ImportFrom) else names:
                is_outside = name.split(".")[0] in {"flint", *sys.stdlib_module_names}
                assert is_outside or name.startswith(kernel.__name__), (path.name, name)


def test_precision_is_put_back(certificate, monkeypatch):
    monkeypatch.setattr(flint.ctx, "prec", 17)
    check(*certificate)
    with pytest.raises(Rejected):
        check(certificate[0], {**certificate[1], "steps": []})
    assert flint.ctx.prec == 17


def test_a_fresh_process_accepts_it(certificate):
    code = "import json, sys, verify.proofs.kernel.checker as c; c.check(*json.load(sys.stdin))"
    subprocess.run([sys.executable, "-c", code], input=json.dumps(certificate).encode(), check=True)


def statement_of(rows):
    """That the last row equals itself."""
    last = len(rows) - 1
    return {
        **obligation("x | x <= x").to_json(),
        "terms": [*rows, ["=", last, last]],
        "goals": [last + 1],
    }


X = ["variable", "x"]


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([X, *(["exp", k] for k in range(5_000))], "nested too deeply"),
        ([["number", "3"], *(["*", k, k] for k in range(100))], "too large"),
        ([X, ["number", "1"], ["+", 0, 1], *(["*", k, k] for k in range(2, 100))], "too large"),
        ([["number", "9" * 1_000], ["power", 0, 0]], "too large"),
        ([["number", "1e999999999"]], "written as a or a/b"),
        ([["number", "1/0"]], "written as a or a/b"),
        ([["number", "1" * 10**6]], "short text"),
        ([X] * 100_000, "at most"),
        ([X, ["sin", 0]], "unknown"),
        ([X, ["call", "sin", 0]], "not one that proofs can use"),
        ([X, ["+", 0, 1]], "earlier row"),
        ([X, ["+", 0, -1]], "earlier row"),
        ([X, ["+", 0, False]], "earlier row"),
        ([X, ["and"], ["+", 0, 1]], "wrong operands"),
        ([X, ["at", "p", 0]], "no scalar"),
        ([["variable", "y"]], "not declared"),
    ],
)
def test_bad_statements_are_refused(rows, reason):
    proof = {"method": "scalars", "terms": [], "steps": [["evident"]]}
    check(statement_of([X]), proof)
    with pytest.raises(Rejected, match=reason):
        check(statement_of(rows), proof)


@pytest.mark.parametrize(
    "change", [{"kind": "complex"}, {"kind": "joint"}, {"over": "space"}, {"law": "p"}, {"odd": 1}]
)
def test_variables_that_are_not_plain_scalars_are_refused(certificate, change):
    statement, proof = copy.deepcopy(certificate)
    statement["variables"][0].update(change)
    with pytest.raises(Rejected):
        check(statement, proof)


def mutate(data, generator):
    """Changes, drops or repeats one entry, somewhere in the JSON."""
    junk = [None, True, -1, 0, 1, 2, 5, 1.5, "", "x", "0", "1", "-1", "inf", "<", "-", "+", [], {}]
    while True:
        key = generator.choice(list(data) if isinstance(data, dict) else range(len(data)))
        if not (isinstance(data[key], list | dict) and data[key] and generator.random() < 0.9):
            break
        data = data[key]
    if (draw := generator.random()) < 0.15:
        del data[key]
    elif draw < 0.3 and isinstance(data, list):
        data.insert(key, copy.deepcopy(data[key]))
    else:
        data[key] = generator.choice([*junk, *RULES][: 19 if draw < 0.8 else None])


def test_damage_is_refused_cleanly_and_never_proves_a_false_twin(certificate):
    twin = obligation(LEMMA + " - x**4/1000").to_json()
    refused = 0
    for seed in range(150):
        generator = random.Random(seed)
        statement, proof = damaged = copy.deepcopy(list(certificate))
        mutate(generator.choice([statement, proof, proof]), generator)
        try:
            check(*damaged)
        except Rejected as error:
            refused += error.__cause__ is None
        with pytest.raises(Rejected):
            check(twin, proof)
    assert refused > 110


@pytest.mark.parametrize(
    ("text", "end", "limit"),
    [
        ("x*log(x)", 0, "0"),
        ("sqrt(x)*log(x)**3 + y", 0, "y"),
        ("x**x", 0, "1"),
        ("log(x) + 1/x", 0, None),
        ("log(1+x)/x", 0, None),
        ("x/(x + exp(20*y) - exp(10*y)**2)", 0, None),
        ("(exp(1/log(x/(1+x))) - 1)*log(x)", 0, None),
        ("x*log(exp(-1/x) + exp(-2/x))", 0, None),
        ("(y*x + 1)/(x + 2)", INFINITY, "y"),
        ("normal_cdf(x) - exp(-x)/x", INFINITY, "1"),
        ("x*exp(-x)", INFINITY, None),
        ("x**(y - 1/2)", INFINITY, None),
    ],
)
def test_limits_are_right_or_refused(text, end, limit):
    region = Region((("x", (Fraction(0), INFINITY)), ("y", (Fraction(0), Fraction(1)))))
    approach = Approach(region, "x", end or Fraction(0))
    with metered():
        if limit is None:
            with pytest.raises(Rejected):
                approach.limit(read(text, region))
        else:
            assert approach.limit(read(text, region)) == read(limit, region)


def random_region(generator):
    ranges = (sorted(generator.sample(ENDS, 2)) for _ in "xy")
    return Region(
        tuple(
            (name, (low, high if low < high else INFINITY))
            for name, (low, high) in zip("xy", ranges, strict=True)
        )
    )


def points_in(region):
    points = [{}]
    for name, (low, high) in region.box:
        if high == INFINITY:
            steps = [Fraction(1, 1000), Fraction(1, 3), 1, Fraction(5, 2), 9]
            inner = (
                [low + s for s in steps] if low > -INFINITY else [-7, -1, 0, Fraction(1, 3), 1, 7]
            )
        elif low == -INFINITY:
            inner = [high - s for s in (Fraction(1, 1000), Fraction(1, 3), 1, Fraction(5, 2), 9)]
        else:
            inner = [low + (high - low) * Fraction(k, 1000) for k in (1, 250, 500, 667, 999)]
        points = [{**point, name: x} for point in points for x in inner]
    return points


def sign_at(f, point):
    return int(numerics.mp.sign(numerics.value(term_for(f), point)))


def random_quotient(generator, region, depth):
    while True:
        try:
            text = numerics.random_term(generator, ["x", "y"], depth)
            return text, read(text, region)
        except Rejected:
            continue


@pytest.mark.parametrize("seeds", [range(40), pytest.param(range(40, 500), marks=pytest.mark.slow)])
def test_values_signs_and_derivatives_agree_with_mpmath(seeds):
    step = Fraction(1, 10**15)
    for seed in seeds:
        generator = random.Random(seed)
        region = random_region(generator)
        with metered():
            text, f = random_quotient(generator, region, 3)
            for point in generator.sample(points_in(region), 5):
                try:
                    here, there = (
                        numerics.value(term(text), {**point, "x": point["x"] + h})
                        for h in (0, step)
                    )
                    ours, slope = (
                        numerics.value(term_for(g), point) for g in (f, derivative(f, "x"))
                    )
                except (numerics.OutOfReach, numerics.Undefined):
                    continue
                assert abs(ours - here) < 1e-60, text
                assert abs((there - here) * 10**15 - slope) < 1e-4 * (1 + abs(slope)), text
                assert numerics.mp.sign(here) in region.signs(f), text


def seems_true(goal):
    return all(
        sign_at(goal.f, point) in goal.signs
        for point in points_in(goal.region)
        if all(sign_at(f, point) in signs for f, signs in goal.region.assumed)
    )


UNIT_SQUARE = Region(tuple((name, (Fraction(0), Fraction(1))) for name in "xy"))


@pytest.mark.parametrize(
    ("f", "is_strict", "fact", "rule", "arguments"),
    [
        ("(2*x - 1)**2", True, "1", "cut", ("x", "=1/2", "t")),
        ("(x - y)**2", True, "1", "cut", ("x", "=y", "t")),
        ("-1", False, "-(2*x - 1)**2", "cut", ("x", "=1/2", "t")),
        ("x - 1/2", False, "1", "cut", ("x", "=x/2", "t")),
        ("x - y", False, "1", "cut", ("x", "=y", "y")),
        ("2*x - 1", True, "2*x - 1", "interior", ("x", Fraction(1, 2), Fraction(1))),
        ("2*x - 1", False, "1", "interior", ("x", Fraction(1, 2), Fraction(1))),
        ("x - 1/2", False, "1", "monotone", ("x", False, False)),
        ("x - 1/2", False, "1", "monotone", ("x", True, False)),
        ("x**2 - x", False, "2*x - 1", "monotone", ("x", False, False)),
        ("log(x)", False, "1", "monotone", ("x", False, False)),
        ("0", True, "1", "monotone", ("x", False, False)),
        ("0", True, "1", "monotone", ("x", False, True)),
        ("x**2 - x", False, "1", "concave", ("x", False)),
        ("0", True, "1", "concave", ("x", False)),
        ("-x", False, "1", "divide", ("=-1",)),
        ("-x", False, "1", "multiply", ("=1", "=x")),
        ("0", True, "1", "add", ("=0",)),
        ("-x", False, "1", "powers", ("=-x", 2)),
        ("-x", False, "1", "powers", ("=x", 0)),
        ("-x", False, "1", "logs", ("=-2*x",)),
        ("-x", False, "1", "generalize", ("t", Fraction(0), INFINITY, "=-x", node_for(term("t")))),
        ("-x", False, "1", "generalize", ("t", Fraction(0), INFINITY, "=x", node_for(term("t")))),
    ],
)
def test_a_false_goal_leaves_a_false_goal(f, is_strict, fact, rule, arguments):
    """Arguments that start with = are terms."""
    with metered():
        region = UNIT_SQUARE.assuming(read(fact, UNIT_SQUARE), NONNEGATIVE)
        goal = SignGoal(region, read(f, region), is_strict)
        assert not seems_true(goal)
        values = [read(a[1:], region) if str(a).startswith("=") else a for a in arguments]
        with contextlib.suppress(Rejected):
            assert not all(map(seems_true, RULES[rule][0](goal, *values)))


def closes(goal, generator, depth):
    """Whether some rules, drawn blindly, lead from the goal to nothing."""
    try:
        return RULES["evident"][0](goal) == []
    except Rejected:
        pass
    plain = Region(goal.region.box)
    for _ in range(6 if depth else 0):
        rule, _, kinds = RULES[generator.choice([name for name in RULES if name != "integer"])]
        draws = {
            "q": lambda: random_quotient(generator, plain, generator.randint(0, 1))[1],
            "n": lambda: node_for(term(numerics.random_term(generator, ["x", "t"], 1))),
            "v": lambda: generator.choice("xxyt"),
            "e": lambda: generator.choice(ENDS),
            "k": lambda: generator.randint(0, 3),
            "l": lambda: (),
            "b": lambda: generator.random() < 0.5,
            "s": lambda: generator.choice([NONNEGATIVE, NEGATIVE]),
        }
        try:
            below = rule(goal, *(draws[kind]() for kind in kinds))
            if all(closes(prepared(part), generator, depth - 1) for part in below):
                return True
        except Rejected:
            continue
    return False


@pytest.mark.parametrize("seeds", [range(25), pytest.param(range(25, 300), marks=pytest.mark.slow)])
def test_rules_drawn_blindly_close_no_false_goal(seeds):
    false = 0
    for seed in seeds:
        generator = random.Random(seed)
        region = random_region(generator)
        with metered():
            (_, f), (_, g), (_, fact) = (random_quotient(generator, region, k) for k in (2, 2, 1))
            region = region.assuming(fact, NONNEGATIVE) if seed % 3 == 0 else region
            goal = prepared(SignGoal(region, f - g, seed % 2 == 0))
            try:
                if seems_true(goal):
                    continue
            except (numerics.OutOfReach, numerics.Undefined):
                continue
            false += 1
            assert not closes(goal, generator, 2), seed
    assert false > len(seeds) / 3
