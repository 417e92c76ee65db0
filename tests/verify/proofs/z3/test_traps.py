"""False claims that look true on symbols. Each fails only in a gap that no model would hit."""

import copy
import random
from contextvars import ContextVar
from fractions import Fraction

import pytest

from constructions import Distribution, exists, sqrt
from tests.verify.proofs.z3.attempts import (
    assert_crashes,
    assert_no_proof,
    assert_refuted,
    attempt,
    verdict,
)
from tests.verify.symbolic.traps import CAUGHT, HIGH, IN_THE_GAP, LOW, TELLS, guarded_by, in_gap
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


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("name", TELLS)
def test_telling_a_symbol_from_a_number_is_refused(name):
    trap = guarded_by(TELLS[name])
    assert not trap(Distribution([IN_THE_GAP, 1 - IN_THE_GAP]))
    if name == "a float":
        assert "FloatError" in assert_crashes(trap).message
    else:
        assert_no_proof(trap, "caught" if name in CAUGHT else "(traps.py, line")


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


def hidden_counter():
    """Counts from 2, in a place where no search for shared state looks."""
    count = ContextVar("count", default=1)

    def tick():
        count.set(count.get() + 1)
        return count.get()

    return tick


def test_two_runs_of_one_path_must_agree():
    tick = hidden_counter()

    @claim(x=rationals(0, 1))
    def drifting(x):
        return x * tick() > 1 or x >= 0

    assert_no_proof(drifting, "two runs of one path differed")


def test_each_path_is_replayed_on_numbers():
    tick = hidden_counter()

    @claim(x=rationals(0, 1))
    def drifting(x):
        return le(x, 1 + tick())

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


@pytest.mark.slow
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
