"""Twenty standard inequalities with logs and exps: our prover, beside cvc5 and sympy.

The baselines get the open interior of each range, which spares them 0·log 0. Each attempt runs in
a process of its own, as neither can be relied on to stop.
"""

import multiprocessing
import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from statistics import median
from typing import Any

from benchmarks.harness import Measurement, duration
from benchmarks.scalar_lemmas import FURTHER, STANDARD, obligation
from verify.proofs.interface import Derivation
from verify.proofs.kernel.checker import check
from verify.proofs.scalars.prove import derive
from verify.symbolic.terms import Term

ORDER = 95
SECONDS = 10
TARGET = 19


def ours(lemma: str) -> tuple[float, bool]:
    start = time.process_time()
    answer = derive(statement := obligation(lemma))
    if isinstance(answer, Derivation):
        check(statement.to_json(), answer.proof)
    return time.process_time() - start, isinstance(answer, Derivation)


def translated(term: Term, operations: dict[str, Callable[..., Any]]) -> Any:
    parts = (translated(p, operations) if isinstance(p, Term) else p for p in term.operands)
    return operations[term.operation](*parts)


ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "<=": lambda a, b: a <= b,
    "<": lambda a, b: a < b,
}


def bounds(lemma: str) -> Iterator[Term]:
    for v in obligation(lemma).variables:
        x = Term("variable", v.name)
        yield from (Term("<", a, b) for a, b in ((v.low, x), (x, v.high)) if a and b)


def by_cvc5(lemma: str) -> bool:
    """It has exp but no log, so each log and each root is a variable with its defining equation."""
    import cvc5
    from cvc5 import pythonic as smt

    solver = smt.Solver()
    solver.setOption("tlimit-per", str(1_000 * SECONDS))
    named: dict[tuple[str, str], Any] = {}

    def exp(a: Any) -> Any:
        return smt.ArithRef(a.ctx.tm.mkTerm(cvc5.Kind.EXPONENTIAL, a.ast), a.ctx)

    def inverse(kind: str, a: Any) -> Any:
        if (kind, a.sexpr()) not in named:
            y = named[kind, a.sexpr()] = smt.Real(f"{kind}{len(named)}")
            solver.add(exp(y) == a if kind == "log" else smt.And(y >= 0, y * y == a))
        return named[kind, a.sexpr()]

    def power(a: Any, b: Any) -> Any:
        if not smt.is_rational_value(b):
            return exp(b * inverse("log", a))
        return a * a if b.as_fraction() == 2 else inverse("root", a)

    def number(value: Fraction) -> Any:
        return smt.RealVal(str(value))

    operations = {**ARITHMETIC, "number": number, "variable": smt.Real, "exp": exp, "power": power}
    operations["log"] = lambda a: inverse("log", a)
    statement = obligation(lemma)
    for premise in (*bounds(lemma), *(premise.term for premise in statement.premises)):
        solver.add(translated(premise, operations))
    solver.add(smt.Not(translated(statement.goals[0].term, operations)))
    return bool(solver.check() == smt.unsat)


def by_sympy(lemma: str) -> bool:
    """Its assumptions system, and with one variable the minimum over the range."""
    import sympy

    operations = {**ARITHMETIC, "number": sympy.Rational, "log": sympy.log, "exp": sympy.exp}
    operations |= {"variable": lambda name: sympy.Symbol(name, real=True), "power": sympy.Pow}
    statement = obligation(lemma)
    small, large = (translated(side, operations) for side in statement.goals[0].term.parts)
    premises = (*bounds(lemma), *(premise.term for premise in statement.premises))
    given = sympy.And(*(translated(premise, operations) for premise in premises))
    if len(statement.variables) > 1:
        return bool(sympy.ask(sympy.Q.nonnegative(large - small), given))
    [x] = (large - small).free_symbols
    where = sympy.S.Reals if given is sympy.true else given.as_set()
    return bool(sympy.minimum(large - small, x, where) >= 0)


def proves(prover: Callable[[str], bool], lemma: str) -> bool:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(prover, (lemma,)).get(SECONDS + 5)
        except (multiprocessing.TimeoutError, NotImplementedError, ValueError, TypeError):
            return False


def measure(repeats: int) -> Iterator[Measurement]:
    results = [ours(lemma) for lemma in STANDARD.values()]
    proved, typical = sum(ok for _, ok in results), median(seconds for seconds, _ in results)
    cvc5, sympy = ([proves(p, lemma) for lemma in STANDARD.values()] for p in (by_cvc5, by_sympy))
    yield Measurement(
        job=f"Proofs of {len(STANDARD)} standard inequalities with log and exp",
        ours=f"{proved} proved and checked; median {duration(typical)} of CPU",
        baseline=f"{SECONDS} s each: cvc5 proves {sum(cvc5)}, sympy {sum(sympy)}",
        ratio=None,
        target=f"at least {TARGET}, at a median under 1 s",
        met=proved >= TARGET and typical < 1,
        agrees=all(ok or not (a or b) for (_, ok), a, b in zip(results, cvc5, sympy, strict=True)),
    )
    further = [ours(lemma) for lemma in FURTHER.values()]
    proved, typical = sum(ok for _, ok in further), median(seconds for seconds, _ in further)
    yield Measurement(
        job=f"Proofs of {len(FURTHER)} further lemmas, used in developing the prover",
        ours=f"{proved} proved and checked; median {duration(typical)} of CPU",
        baseline="none",
        ratio=None,
        target="three quarters",
        met=4 * proved >= 3 * len(FURTHER),
        agrees=True,
    )
