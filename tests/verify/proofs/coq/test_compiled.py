"""Coq accepts what we write, on its standard axioms, and rejects it for a changed statement."""

import re
from contextlib import suppress
from functools import cache

import pytest

from benchmarks.scalar_lemmas import STANDARD, obligation
from tests.command import claims_file, smoothcheck
from tests.verify.proofs.coq.compiling import (
    STANDARD_AXIOM,
    as_module,
    check_all,
    compiled,
    coqc,
    proof_of,
    require_coq,
    statement_of,
)
from tests.verify.proofs.coq.drawn import failing
from verify.proofs.coq.drafts import NotExportable
from verify.proofs.coq.files import proof_file, refutation_file
from verify.proofs.kernel.rules import RULES
from verify.proofs.scalars.prove import derive

pytestmark = pytest.mark.slow

# Half of the standard lemmas, which Coq checks soonest.
QUICKEST = [
    "log below its tangent",
    "log above a parabola",
    "exp below a parabola",
    "Bennett to Bernstein",
    "no success",
    "log below a root",
    "Bernstein",
    "compound interest",
    "log below x/e",
    "Fenchel and Young",
]
# Each needs a rule of the kernel that those do not.
OTHER_RULES = [
    "int n; int m | n < m | 2*n + 1 < 2*m",
    "x | 1/(exp(x) - x) <= 1",
    "x | max(x, 0) < log(1 + exp(x))",
    "x; y | x < y | exp(x) >= 1 + x",
    "a (0, inf); b (0, inf) | sqrt(a+b) <= sqrt(a) + sqrt(b)",
    "x (0, 1) | x*(exp(x) - 1) <= 2*x**2",
    "q (0, 1); x (0, 1) | log(1 + q*(exp(x) - 1)) <= 2*q*x",
]
UNDEFINED = ["1 / 0", "0 * log (-1)", "log 0 - log 0", "0 ^ (-1)", "infinity / infinity"]
BY_CASES = """
    cbv [div mul power Ext.by_signs sign_of log].
    repeat (match goal with |- context [sign ?x] => destruct (sign_spec x); try lra end); trivial.
"""
TANGENT_PLAINLY = """
    Goal forall x : R, -1 < x -> ln (1 + x) <= x.
    Proof.
      intros x X. generalize (proved x). cbv [Claim.claim Ext.holds Ext.add Ext.log].
      destruct (sign_spec (1 + x)); try lra. cbv [Ext.compare].
      destruct (sign_spec (x - -1)); try lra.
      destruct (sign_spec (x - ln (1 + x))); try lra. discriminate.
    Qed.
"""
CLAIMS = """
    @claim(x=rationals(-1, None, open_low=True))
    def tangent(x):
        return le(log(1 + x), x)

    @claim(x=rationals(-1, 1))
    def by_branches(x):
        if x < 0:
            return le(x, x * x)
        return le(x * x / (1 + x), x)

    @claim()
    def constants():
        return lt(exp(1), 3), eq(log(4), 2 * log(2))

    @claim(p=distributions(), q=distributions())
    def symmetric(p, q):
        return eq(kl(p, q), kl(q, p))

    @claim(T=integers(1, 20))
    def roots(T):
        return le(sum(1 / sqrt(t) for t in range(1, T + 1)), sqrt(T))

    @claim(T=integers(1, 20))
    def no_constant(T):
        return lesssim(T, log(T))
"""


@pytest.fixture(scope="module", autouse=True)
def _coq():
    require_coq()


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """The texts of the files that the commands write, by the file's name."""
    folder = tmp_path_factory.mktemp("coq")
    commands = {
        "check": [claims_file(folder, CLAIMS), "lemma-2.overlap"],
        "ask": ["x^2 <= x/2", "--given", "0 <= x <= 1", "--repair"],
    }
    for command, arguments in commands.items():
        quickly = ["--instances", 100, "--workers", 1]
        smoothcheck(command, *arguments, *quickly, "--out", folder / command, "--coq")
    return {path.name: path.read_text("utf-8") for path in sorted(folder.glob("*/coq/*.v"))}


def changed(text, old, new):
    statement = statement_of(text)
    assert statement.count(old) == 1
    return text.replace(statement, statement.replace(old, new))


@cache
def case_of(lemma):
    return {"statement": obligation(lemma).to_json(), "proof": derive(obligation(lemma)).proof}


def test_every_standard_lemma_is_exported():
    for lemma in STANDARD.values():
        assert "\nTheorem proved : Claim.statement.\n" in proof_file([case_of(lemma)], "")


def test_proofs_by_every_rule_and_the_commands_files_need_only_standard_axioms(written, tmp_path):
    claims = ["tangent", "by_branches", "constants", "symmetric", "roots", "no_constant"]
    assert {f"{name}.v" for name in [*claims, "formula__repair_1", "lemma_2_overlap"]} < {*written}
    cases = [case_of(lemma) for lemma in [*map(STANDARD.get, QUICKEST), *OTHER_RULES]]
    assert {step[0] for case in cases for step in case["proof"]["steps"]} == set(RULES)

    axioms = check_all(tmp_path, [*(proof_file([case], "") for case in cases), *written.values()])
    assert "ClassicalDedekindReals.sig_forall_dec" in axioms
    assert [name for name in axioms if not STANDARD_AXIOM.fullmatch(name)] == []


def test_coq_agrees_with_the_exact_evaluator_on_values_and_on_what_has_none(written, tmp_path):
    texts = []
    for stated, values in failing(seed=0, count=12):
        with suppress(NotExportable):
            texts.append(refutation_file(stated, values, ""))
    assert len(texts) >= 10
    # A whole refutation comes first, which shows that it stands alone.
    script = [written["symmetric.v"], *map(as_module, texts, range(len(texts)))]
    script += ["Import Ext. Local Open Scope ext."]
    script += [f"Goal {term} = Undefined. Proof. {BY_CASES} Qed." for term in UNDEFINED]
    compiled(tmp_path, script)


def test_a_proof_gives_the_inequality_in_coqs_own_terms_and_fits_no_other(written, tmp_path):
    script = [written["tangent.v"], TANGENT_PLAINLY]
    changes = [
        # This changes nothing, and shows that a proof can be loaded in this way.
        ("formula.v", "x / 2", "x / 2"),
        ("tangent.v", "(-1) < x", "(-2) < x"),
        ("tangent.v", "<= x)", "<= x - 1 / 10 ^ 30)"),
        ("constants.v", "exp 1 < 3", "exp 1 < 2"),
        # These become true, so their refutations are false.
        ("formula.v", "x / 2", "x / 1"),
        ("no_constant.v", "log T + 0", "log T + T"),
        ("symmetric.v", "holds (q_0 <= 1)", "holds (q_0 == p_0)"),
    ]
    for place, (name, old, new) in enumerate(changes):
        text = changed(written[name], old, new)
        (tmp_path / f"proof{place}.v").write_text(proof_of(text), "utf-8")
        load = f'{"Fail " * (old != new)}Load "./proof{place}.v".'
        script += [f"Module M{place}.", statement_of(text), load, f"End M{place}."]
    compiled(tmp_path, script)


def test_a_file_whose_statement_is_made_false_does_not_compile(written, tmp_path):
    text = changed(written["tangent.v"], "log (1 + x) <= x", "log (1 + x) < x")
    done = coqc(tmp_path, text)
    assert done.returncode != 0
    line = int(re.search(r'", line (\d+)', done.stderr)[1])
    assert line > text.removesuffix(proof_of(text)).count("\n")
