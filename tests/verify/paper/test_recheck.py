import copy
import json
import re
import subprocess
import sys
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from constructions.exact.reals.functions import log
from constructions.measures.distribution import uniform
from tests.command import ROOT
from tests.strategies import scales, small_families
from tests.verify.paper.searches import smallest_witness
from verify import Scope, integers, sampled_from
from verify.claims.values import plain
from verify.paper import lemma_1, recheck
from verify.paper.support.bisection_games import LEARNERS
from verify.paper.support.private_samples import TOLERANCES
from verify.paper.support.spill_patterns import SpillPattern, SpillPatterns
from verify.report.documents.folder import as_json

SCRIPT = ROOT / "verify" / "paper" / "recheck.py"
HOLDS = "the line holds here"


def run(*arguments, script=SCRIPT, cwd=None):
    """Isolated and without site-packages, so that it cannot import the product."""
    command = [sys.executable, "-I", "-S", script, *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=cwd, timeout=120)
    assert done.stderr == ""
    return done


def results(done):
    """For each file, its verdict and the explanation."""
    found = re.findall(r"^(\w+): (.*)\n((?:    .*\n)*)", done.stdout, flags=re.MULTILINE)
    return {name: (verdict, lines) for verdict, name, lines in found}


def write(folder, documents):
    for name, document in documents.items():
        (folder / name).write_text(json.dumps(document), encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def witnesses(paper_report):
    paths = (paper_report / "witnesses").glob("*.json")
    return {path.name: json.loads(path.read_text(encoding="utf-8")) for path in paths}


def inputs(**changes):
    """A change may be a function of the old inputs."""

    def tamper(witness):
        old = dict(witness["inputs"])
        witness["inputs"] |= {k: v(old) if callable(v) else v for k, v in changes.items()}

    return tamper


def picks(**changes):
    def tamper(witness):
        for choice in witness["picks"]:
            choice["value"] = changes.get(choice["name"], choice["value"])

    return tamper


def first_step_only(witness):
    del witness["picks"][2:]


def repeating_the_first_pick(witness):
    first = witness["picks"][:2]
    witness["picks"] = [
        {"name": f"{choice['name'][:-1]}{i}", "value": choice["value"]}
        for i in (1, 2, 3)
        for choice in first
    ]


def larger_constant(witness):
    witness["constant"] = str(10 * int(witness["constant"]))


def every_constant(witness):
    witness["constant"] = None


def both(*tampers):
    return lambda witness: [tamper(witness) for tamper in tampers]


def with_pair(**changes):
    return inputs(pairs=lambda old: old["pairs"] | changes)


def point_masses(old):
    points = range(len(old["pairs"]["members"][0]))
    members = [[str(int(x == A[0])) for x in points] for A in old["pairs"]["sets"]]
    return old["pairs"] | {"members": members}


GREEDY = [(first_step_only, HOLDS), (repeating_the_first_pick, "the rule allows step")]
BISECTION = [
    (inputs(learner="always 0"), "Eq. (6)"),
    (picks(a_1="3/4"), "on its side of c_t"),
    (picks(**{"r*": "9/10"}), "r* lies in the last interval"),
]
COIN = (inputs(learner="a fair coin on the sets"), HOLDS)
GRAPH = [(inputs(delta="1"), HOLDS), (inputs(epsilon="1"), "ν_i(B_i) ≥ ε")]
ONE_FUNCTION = inputs(F=lambda old: old["F"][:1])
CONFLICT = (ONE_FUNCTION, "no output is accurate for both")
CONSTANT = [(larger_constant, HOLDS), (every_constant, "the bound is at most 0")]
WHOLE_CLASS = (inputs(cover=lambda old: old["F"]), "the regret exceeds εT")

# For each claim: changes that spoil any of its witnesses, with the reason that must be given.
TAMPERS = {
    "definition-5.proof-classes": [(inputs(A=[[0], [0]]), "disjoint")],
    "lemma-1.label": BISECTION,
    "lemma-1.half": [*BISECTION, COIN],
    "lemma-1.round": [*BISECTION, COIN],
    "lemma-2.terminates": [(first_step_only, "no last picks"), GREEDY[1]],
    "lemma-2.overlap": GREEDY,
    "lemma-2.half-mass": GREEDY,
    "lemma-2.eq-2.sign-only": [
        (inputs(U=[["1/2", "1/2"]]), "each μ_i is a member of U"),
        (inputs(epsilon="1/100"), HOLDS),
        (lambda witness: witness["picks"].clear(), "the run has ended"),
    ],
    "definition-7.hedge": [*CONSTANT, (inputs(F=[[1]]), "the cover is part of F")],
    "definition-7.hedge.order-only": [WHOLE_CLASS, (inputs(U=[["1", "0"]]), "members of U")],
    "lemma-5.strict": [
        (inputs(rises=["0", "1"]), "ρ is well-behaved"),
        (inputs(rises=["1/2"]), "μ(A) ≤ ρ(μ0(A))"),
    ],
    "theorem-6.statement": [(inputs(T=2), "T = 1"), (inputs(F=[[]], target=[]), HOLDS)],
    "theorem-7.statement": [(inputs(T=2), "T = 1"), (ONE_FUNCTION, "d ≥ 1")],
    "theorem-10.statement": [
        (inputs(T=2), "T = 1"),
        (both(inputs(U=[["1/2", "1/2"]]), lambda w: w["spaces"][0].update(points=2)), "N(ε) = 1"),
    ],
    "theorem-8.blocks": [(inputs(N=7, d=2), HOLDS), (inputs(N=4, d=2), "3d ≤ N")],
    "theorem-8.eq-11": [(inputs(N=7, d=1), HOLDS)],
    "theorem-8.oblivious": [
        (inputs(epsilon="1", T=3), "a sample can miss"),
        (inputs(T=2), "leaves the root"),
        (inputs(epsilon="1/5"), "only the i-th member"),
    ],
    "lemma-9.remaining-mass": GREEDY,
    "lemma-9.defined": [(inputs(epsilon="1/2"), HOLDS), (inputs(epsilon="2"), "(0, 1]")],
    "lemma-15.density-exists": [
        (inputs(mu=lambda old: old["mu0"], eta="1"), HOLDS),
        (inputs(eta="1/1000"), "μ0(A) ≤ ε implies"),
    ],
    "lemma-16.atomic-case": [
        (inputs(X=lambda old: ["cell"] * len(old["X"])), "m ≥ ε/2"),
        (picks(**{"next atom": 1}), "a new atom"),
    ],
    "lemma-16.diffuse-case": [
        (inputs(X=lambda old: ["atom"] * len(old["X"])), "no atom of A"),
        (inputs(epsilon="1"), "μ(A) > ε"),
    ],
    "lemma-17.average-degree": GRAPH,
    "lemma-17.independent-set": GRAPH,
    "lemma-17.block-indices": [(inputs(fan=2), HOLDS), (inputs(fan=4), "conflict")],
    "lemma-17.block-size": [(inputs(n=0), "an integer from 1 up")],
    "lemma-18.collision": [
        (inputs(gamma="1"), HOLDS),
        (inputs(nu=lambda old: ["2"] * len(old["nu"])), "is a distribution"),
    ],
    "lemma-18.failure-budget": [(inputs(beta="1"), HOLDS)],
    "lemma-18.relabel": [
        (inputs(pairs=point_masses), HOLDS),
        (with_pair(sets=[[0], [0]]), "disjoint"),
        (inputs(K=3), "K = ⌊2^n/m⌋"),
    ],
    "lemma-20.statement": [*CONSTANT, (ONE_FUNCTION, HOLDS)],
    "theorem-12.statement": [(inputs(alpha="9/10"), "the bound is at most 0"), CONFLICT],
    "theorem-12.sign-only": [*CONSTANT, CONFLICT],
    "theorem-21.statement": [*CONSTANT, CONFLICT, (inputs(alpha="1/2"), HOLDS)],
}


def test_the_copy_in_the_report_confirms_every_witness(paper_report, witnesses, tmp_path):
    done = run(script=paper_report / "recheck.py", cwd=tmp_path)
    assert {name: verdict for name, (verdict, _) in results(done).items()} == dict.fromkeys(
        witnesses, "confirmed"
    )
    assert done.stdout.endswith(f"{len(witnesses)} confirmed, 0 rejected, 0 skipped\n")
    assert done.returncode == 0


def test_there_is_one_check_for_each_refuted_claim(paper_report):
    claims = json.loads((paper_report / "report.json").read_text(encoding="utf-8"))["claims"]
    refuted = {claim["id"] for claim in claims if claim["verdict"] == "refuted"}
    assert refuted == set(recheck.CHECKS) == set(TAMPERS)


def test_it_prints_the_place_the_two_sides_and_what_it_trusts(paper_report):
    names = ["lemma-17.average-degree.json", "theorem-21.statement.json"]
    found = results(run(*(paper_report / "witnesses" / name for name in names)))
    degree, privacy = (found[name][1] for name in names)
    assert len(found) == 2
    assert "Appendix F.1, proof of Lemma 17" in degree
    assert "2 ≤ 3/2 is false" in degree
    assert "group privacy" in privacy
    assert "C = 1000" in privacy


def test_every_tampered_witness_is_rejected_for_the_right_reason(witnesses, tmp_path):
    tampered, reasons = {}, {}
    for name, witness in witnesses.items():
        for number, (tamper, reason) in enumerate(TAMPERS[witness["claim"]]):
            tamper(tampered.setdefault(f"{number}-{name}", copy.deepcopy(witness)))
            reasons[f"{number}-{name}"] = reason
    done = run(write(tmp_path, tampered))
    found = results(done)
    assert found.keys() == tampered.keys()
    wrong = {n: r for n, r in found.items() if r[0] != "rejected" or reasons[n] not in r[1]}
    assert (wrong, done.returncode) == ({}, 1)


def test_the_worked_values_are_never_read(paper_report, witnesses, tmp_path):
    fields = "format", "claim", "inputs", "picks", "spaces", "constant"
    bare = {name: {key: witness[key] for key in fields} for name, witness in witnesses.items()}
    assert run(write(tmp_path, bare)).stdout == run(paper_report).stdout


def test_one_rejection_fails_the_run_and_a_skip_does_not(witnesses, tmp_path):
    good = witnesses["lemma-9.defined.json"]
    assert run(tmp_path).returncode == 1
    write(tmp_path, {"other.json": good | {"claim": "my-lemma"}})
    write(tmp_path, {"large.json": good | {"spaces": [{"points": 10**9}]}})
    write(tmp_path, {"later.json": good | {"format": 2}})
    done = run(tmp_path)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (
        1,
        "0 confirmed, 0 rejected, 3 skipped",
    )
    assert run(write(tmp_path, {"good.json": good})).returncode == 0
    assert run(tmp_path, tmp_path / "missing.json").returncode == 1


@pytest.mark.parametrize("junk", [None, 0.5, True, "1e9", "1/0", [], {}, [[[0]]], -1])
def test_junk_in_any_field_gives_a_verdict_and_no_traceback(witnesses, tmp_path, junk):
    documents = {"whole.json": junk}
    for name, witness in witnesses.items():
        for key in witness["inputs"]:
            documents[f"{key}-{len(documents)}-{name}"] = witness | {
                "inputs": witness["inputs"] | {key: junk}
            }
        documents[f"no-inputs-{name}"] = witness | {"inputs": junk}
    (tmp_path / "text.json").write_text("not JSON")
    found = results(run(write(tmp_path, documents)))
    assert len(found) == len(documents) + 1
    unreadable = [n for n in found if n.startswith(("whole", "text", "no-inputs", "epsilon"))]
    assert {found[name][0] for name in unreadable} == {"rejected"}


class OnePattern(SpillPatterns):
    def draw(self, source):
        return SpillPattern(Fraction(1, 2), (Fraction(-1, 4), Fraction(1, 8)), Fraction(2, 3))

    def simpler(self, value):
        return iter(())

    def nearby(self, value, source):
        return value


@pytest.mark.slow
@pytest.mark.parametrize("learner", LEARNERS)
def test_the_bisection_agrees_with_the_product_on_members_that_spill(learner, tmp_path):
    only = sampled_from({learner: LEARNERS[learner]})
    claim = lemma_1.label.variant(learner=only, U=OnePattern(), T=integers(3, 3))
    document = as_json(smallest_witness(claim, seed=0))
    write(tmp_path, {"game.json": document})
    assert recheck.recheck(tmp_path / "game.json")[0] == "confirmed"
    witness = recheck.Witness(json.loads(json.dumps(document)))
    chances = [note["text"] for note in document["worked"]["notes"] if "chances" in note["name"]]
    assert chances == [
        f"({recheck.predicts(witness, 0, now, now.c)}, {recheck.predicts(witness, 1, now, now.c)})"
        for now in recheck.bisection(witness)[0]
    ]


@given(small_families(), scales)
def test_the_three_inverses_agree_with_the_product(U, epsilon):
    mu0 = uniform(U.space)
    for rho in TOLERANCES.enumerate(Scope({})):
        values = {"U": plain(U), "mu0": plain(mu0), "epsilon": str(epsilon)}
        witness = recheck.Witness(
            {
                "inputs": values | {"rho": TOLERANCES.to_json(rho)},
                "picks": [],
                "constant": None,
                "spaces": [{"points": len(U.space)}],
            }
        )
        assert recheck.inverse_tolerance(witness) == rho(U, mu0).inverse(epsilon)


@given(st.integers(1, 10**30), st.integers(1, 10**30))
def test_a_logarithm_is_enclosed_tightly(numerator, denominator):
    x = Fraction(numerator, denominator)
    low, high = recheck.ln_between(x)
    assert low <= log(x) <= high
    assert high - low < Fraction(1, 10**15)


def test_importing_it_prints_nothing():
    command = [
        sys.executable,
        "-I",
        "-S",
        "-B",
        "-c",
        "import runpy, sys; runpy.run_path(sys.argv[1])",
    ]
    done = subprocess.run([*command, SCRIPT], capture_output=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
