"""False claims that look true on symbols. Each fails only in a gap that no model would hit."""

import contextlib
import copy
import functools
import itertools
import numbers
import operator
import pickle
import random
import statistics
from fractions import Fraction

import pytest

from constructions import Distribution, InputError, exists, log, sqrt
from constructions.exact.rationals import NonRational, rational
from tests.verify.proofs.z3.attempts import (
    assert_crashes,
    assert_no_proof,
    assert_refuted,
    attempt,
    verdict,
)
from verify import (
    Domain,
    claim,
    distributions,
    ge,
    integers,
    le,
    pick,
    rationals,
    require,
    sequences,
)
from verify.claims.domains.scalars import Rationals

LOW, HIGH = Fraction(1000002, 3000001), Fraction(1000003, 3000001)
IN_THE_GAP = (LOW + HIGH) / 2
kind_of = type


def in_gap(x):
    return LOW < x < HIGH


def guarded_by(is_number):
    """A claim that is false, but only if `is_number` says so of its distribution."""

    @claim(p=distributions(2))
    def trap(p):
        return not (is_number(p) and in_gap(p[0]))

    return trap


def swallowing(use, caught=Exception):
    def is_number(p):
        try:
            use(p[0])
        except caught:
            return False
        return True

    return is_number


def bare_except(p):
    try:
        return hash(p[0]) is not None
    except:  # noqa: E722
        return False


def returning_from_finally(p):
    result = False
    try:
        result = hash(p[0]) is not None
    finally:
        return result  # noqa: B012


def suppressing(p):
    with contextlib.suppress(InputError):
        return p.scaled() is not None
    return False


def matching(p):
    match p[0] >= 0:
        case True:
            return True
    return False


def matching_a_class(p):
    match p[0]:
        case Fraction():
            return True
    return False


@functools.singledispatch
def dispatched(x):
    return False


dispatched.register(Fraction, lambda x: True)

TELLS = {
    "isinstance": lambda p: isinstance(p[0], Fraction),
    "an abstract class": lambda p: isinstance(p[0], numbers.Rational),
    "a bool": lambda p: isinstance(p[0] < HIGH, bool),
    "our base class": lambda p: not isinstance(p[0], NonRational),
    "type": lambda p: type(p[0]) is Fraction,
    "type, mapped": lambda p: set(map(type, p)) == {Fraction},
    "type, renamed": lambda p: kind_of(p[0]) == Fraction,
    "__class__": lambda p: p[0].__class__ == Fraction,
    "match": matching_a_class,
    "singledispatch": lambda p: dispatched(p[0]),
    "hasattr": lambda p: hasattr(p[0], "limit_denominator"),
    "getattr": lambda p: getattr(p[0], "term", None) is None,
    "is_rational": lambda p: p.is_rational,
    "numerator": lambda p: p[0].numerator >= 0,
    "str": lambda p: "/" in str(p[0]),
    "repr": lambda p: "Fraction" in repr(p[0]),
    "format": lambda p: "/" in f"{p[0]}",
    "str of a distribution": lambda p: "/" in str(p),
    "a set": lambda p: len({p[0], p[0] + 0}) == 1,
    "a dict": lambda p: p[0] + 0 in {p[0]: 1},
    "a cache": functools.cache(lambda p: True),
    "is": lambda p: p[0] is not p[0],
    "operator.is_": lambda p: operator.is_(p[0] < HIGH, True),
    "is, of a bool": lambda p: (p[0] < HIGH) is True,
    "match, of a bool": matching,
    "id": lambda p: len(set(map(id, [*p, *p]))) == 4,
    "~ of a bool": lambda p: bool(~(p[0] < HIGH)),
    "round": lambda p: round(p[0]) == 0,
    "a float": lambda p: p[0] < 0.5,
    "a root by **": lambda p: p[0] ** Fraction(1, 2) > 0,
    "statistics": lambda p: statistics.mean(p) > 0,
    "pickle": lambda p: b"Fraction" in pickle.dumps(p[0]),
    "except Exception": swallowing(hash),
    "except TypeError": swallowing(log, TypeError),
    "except, around our own error": swallowing(rational),
    "except BaseException": swallowing(hash, BaseException),
    "a bare except": bare_except,
    "finally: return": returning_from_finally,
    "suppress": suppressing,
}
CAUGHT = {"except, around our own error", "suppress"}


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("name", TELLS)
def test_telling_a_symbol_from_a_number_is_refused(name):
    trap = guarded_by(TELLS[name])
    assert not trap(Distribution([IN_THE_GAP, 1 - IN_THE_GAP]))
    if name == "a float":
        assert "FloatError" in assert_crashes(trap).message
    else:
        assert_no_proof(trap, "caught" if name in CAUGHT else "(test_traps.py, line")


FAITHFUL = {
    "nothing": lambda p: True,
    "is None": lambda p: p[0] is not None,
    "copy": lambda p: copy.deepcopy(p[0]) == p[0],
    "a count": lambda p: sum(mass > 0 for mass in p) == 2,
    "a bool as an index": lambda p: [False, True][p[0] > 0],
    "equal bools": lambda p: (p[0] > 0) == (p[1] > 0),
    "xor": lambda p: (p[0] > 0) ^ (p[0] > HIGH),
    "sorted": lambda p: sorted(p)[0] == p[0],
    "truth of a number": lambda p: bool(p[0]),
    "int": lambda p: int(3 * p[0]) == 1,
    "divmod": lambda p: divmod(-p[0], Fraction(1, 4))[0] == -2,
    "Fraction, as a class": lambda p: isinstance(Fraction(1, 2), Fraction),
    "a comparison with text": lambda p: p[0] != "0",
}


@pytest.mark.parametrize("name", FAITHFUL)
def test_what_symbols_do_faithfully_leads_to_the_gap(name):
    witness = assert_refuted(guarded_by(FAITHFUL[name]))
    assert in_gap(Fraction(witness.inputs["p"][0]))


def test_the_bodys_own_fraction_class_does_not_hide_a_type_test():
    @claim(p=distributions(2))
    def trap(p):
        return not (isinstance(p[0], Fraction) and in_gap(p[0]))

    assert_no_proof(trap, "tests the type of an unknown (test_traps.py, line")


def test_a_file_named_like_a_standard_module_is_still_read():
    module = {"__name__": "statistics", "Fraction": Fraction}
    exec(compile("def tell(p): return type(p[0]) == Fraction", "statistics.py", "exec"), module)
    assert_no_proof(guarded_by(module["tell"]), "it uses type")


SEEN = []
RUNS = 0


def test_state_that_outlives_a_run_is_refused():
    memory, total = {}, 0

    def in_a_list(p):
        SEEN.append(1)
        return len(SEEN) < 1000

    def in_a_global(p):
        global RUNS
        RUNS += 1
        return RUNS < 1000

    def in_a_closure(p):
        return memory.setdefault("first", p[0]) == p[0]

    def in_a_variable(p):
        nonlocal total
        total += 1
        return total < 1000

    def by_chance(p):
        return random.random() < 2

    for body, reason in {
        in_a_list: "changes a list",
        in_a_global: "changes the global RUNS",
        in_a_closure: "changes a dict",
        in_a_variable: "changes a variable",
        by_chance: "more than its inputs",
    }.items():
        assert_no_proof(claim(p=distributions(2))(body), reason)


def test_a_symbol_from_an_earlier_run_is_refused():
    class Memory:
        first = None

    @claim(p=distributions(2))
    def trap(p):
        if Memory.first is None:
            Memory.first = p[0]
        return Memory.first == p[0]

    assert_no_proof(trap, "keeps a value")


def test_two_runs_of_one_path_must_agree():
    ticks = itertools.count(2)

    @claim(x=rationals(0, 1))
    def drifting(x):
        return x * next(ticks) > 1 or x >= 0

    assert_no_proof(drifting, "two runs of one path differed")


def test_each_path_is_replayed_on_numbers():
    ticks = itertools.count()

    @claim(x=rationals(0, 1))
    def drifting(x):
        return le(x, 1 + next(ticks))

    assert_no_proof(drifting, "differently on symbols and on numbers at x =")


def test_a_quantifier_that_would_have_stopped_early_is_refused():
    def demanding(x):
        require("never", False)

    @claim(x=rationals(0, 1))
    def premise(x):
        return not exists(test(x) for test in (lambda x: (x > LOW) & (x < HIGH), demanding))

    @claim(x=rationals(0, 1))
    def option(x):
        pick("k", [0, 1], lambda k: k == 0 or demanding(x))
        return not in_gap(x)

    assert not premise(IN_THE_GAP)
    assert_no_proof(premise, "inside for_all or exists")
    assert_no_proof(option, "can end the run")


def test_a_zero_divisor_in_a_gap_is_reported():
    @claim(x=rationals(0, 1))
    def quotient(x):
        return le((x - LOW) / (x - LOW), 1)

    report = assert_crashes(quotient)
    assert "ZeroDivisionError" in report.message
    assert [shown.text for shown in report.inputs] == [str(LOW)]


def test_a_negative_radicand_in_a_gap_is_reported():
    report = assert_crashes(claim(x=rationals(0, 1))(lambda x: ge(sqrt((x - LOW) * (x - HIGH)), 0)))
    assert in_gap(Fraction(report.inputs[0].text))


@pytest.mark.parametrize("body", [lambda n: le(n / 2, n), lambda n: le(2 ** (40 - n), 2**40)])
def test_integers_that_would_give_a_float_are_no_proof(body):
    assert_no_proof(claim(n=integers(0))(body), "float")


def test_an_irrational_counterexample_leaves_the_claim_tested():
    @claim(x=rationals(0, 2), p=distributions())
    def no_root_of_two(x, p):
        return x * x != 2 or len(p.space) < 3

    @claim(x=rationals(0, 2))
    def unequal(x):
        return x * x != 2

    assert_no_proof(no_root_of_two, "no rational values")
    assert_no_proof(unequal, "irrational")


def test_a_rational_counterexample_is_found_beside_irrational_ones():
    assert_refuted(claim(x=rationals(0, 2), y=rationals(1, 2))(lambda x, y: x * x != 2 * y))


def test_a_false_model_of_an_exponential_refutes_nothing():
    assert_no_proof(claim(k=integers(4))(lambda k: le(k * k, 2**k)), "could not be confirmed")


@pytest.mark.parametrize(
    "body",
    [
        lambda p: require("impossible", p[0] > 1) or False,
        lambda p: iter(()),
        lambda p: le(p[0], 1, trivial=1),
    ],
)
def test_an_empty_proof_is_no_proof(body):
    assert_no_proof(claim(p=distributions())(body), "nothing non-trivial")


@pytest.mark.parametrize("reason", ["steps", "budget"])
def test_a_loop_in_a_gap_does_not_hang(reason):
    @claim(x=rationals(0, 1), proof_effort=Fraction(1, 10))
    def looping(x):
        if in_gap(x):
            while reason == "steps" or x > 0:
                pass
        return True

    assert_no_proof(looping, reason)


class Halves(Rationals):
    def __init__(self, symbolic_top):
        super().__init__(Fraction(0), Fraction(1), False, False)
        self._top = symbolic_top

    def symbolic(self, symbols):
        return symbols.parameter(self.low, self._top, False, False)


@pytest.mark.parametrize(
    "wrap", [lambda domain: domain, lambda domain: sequences(domain, length=1)]
)
def test_a_symbolic_form_that_covers_too_little_is_caught(wrap):
    def bounded(x):
        return x is not None

    assert verdict(attempt(claim(x=wrap(Halves(Fraction(1))))(bounded))).startswith("proved")
    assert_no_proof(claim(x=wrap(Halves(Fraction(1, 2))))(bounded), "Halves has no value equal to")


def test_a_symbolic_form_that_covers_too_much_refutes_nothing():
    assert_no_proof(claim(x=Halves(Fraction(2)))(lambda x: le(x, 1)), "is not in [0, 1]")


def test_a_domain_without_a_symbolic_form_says_so():
    class Opaque(Domain):
        def draw(self, source):
            return 0

        def from_json(self, data, scope):
            return 0

    assert_no_proof(claim(x=Opaque())(lambda x: True), "the domain of x has no symbolic form")
