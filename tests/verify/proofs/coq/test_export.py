"""What is exported and what is refused, as far as it can be told without Coq."""

import re
from fractions import Fraction

import pytest

from benchmarks.scalar_lemmas import obligation
from constructions import InputError, exp, log, normal_cdf, sqrt
from tests.verify.proofs.coq.compiling import CONVENTIONS, LEMMAS, statement_of
from verify import check, claim, integers, le, lesssim, lt, rationals, read_report, review
from verify.proofs.coq.drafts import NotExportable
from verify.proofs.coq.files import proof_file, refutation_file
from verify.proofs.coq.rules import RuleWriter
from verify.proofs.kernel.rules import RULES
from verify.proofs.scalars.prove import derive

UNIT = rationals(0, 1)
QUICKLY = {"coq": True, "instances": 20}


@claim(x=rationals(-1, None, open_low=True))
def tangent(x):
    return le(log(1 + x), x)


@claim(x=UNIT)
def root(x):
    return le(sqrt(x), x)


@claim(T=integers(1, 20))
def roots(T):
    return le(sum(1 / sqrt(t) for t in range(1, T + 1)), sqrt(T))


@claim(T=integers(1, 20))
def no_constant(T):
    return lesssim(T, log(T))


@claim()
def below_three():
    return lt(exp(1), 3)


@claim(x=UNIT)
def gaussian(x):
    return le(normal_cdf(x), Fraction(1, 2))


@claim(x=UNIT)
def says_nothing(x):
    return True


@claim(n=integers(1, 9))
def counted(n):
    return le(len(range(n)), 3)


@pytest.mark.parametrize(
    ("lemma", "theorem", "stated"),
    [
        (tangent, "proved : Claim", "(-1) < x ==> holds (log (1 + x) <= x)."),
        (root, "refuted : ~ Claim", "holds (x <= 1) -> holds_if_defined (sqrt x <= x)."),
        (roots, "refuted : ~ Claim", "holds_if_defined (1 + 1 / sqrt 2 <= sqrt 2)."),
        (no_constant, "refuted : ~ Claim", r"exists C : R, (0 < C)%R /\ forall (T : Z)"),
        (below_three, "proved : Claim", "holds (exp 1 < 3)."),
    ],
)
def test_a_file_states_the_claim(lemma, theorem, stated):
    text = check(lemma, **QUICKLY).coq[0].text
    assert stated in " ".join(statement_of(text).split())
    assert f"\nTheorem {theorem}.statement.\n" in text
    assert text.isascii()


@pytest.mark.parametrize(
    ("lemma", "reason"),
    [
        (gaussian, "does not know normal_cdf"),
        (says_nothing, "only True or False"),
        (counted, "cannot be traced"),
    ],
)
def test_what_is_not_exported_is_named_with_the_reason(lemma, reason):
    outcome = check(lemma, **QUICKLY)
    assert not outcome.coq[0].text
    assert reason in outcome.coq[0].obstacle
    assert outcome.coq[0].obstacle in " ".join(str(outcome).split())


def test_the_shipped_lemmas_assume_nothing():
    unproved = r"\b(Admitted|admit|Axioms?|Parameters?|Conjecture|Abort|Unset)\b"
    assert not re.search(unproved, "".join([CONVENTIONS, *LEMMAS]))


def test_each_rule_of_the_kernel_has_a_translation():
    assert {name for name in vars(RuleWriter) if not name.startswith("_")} == set(RULES)


@pytest.mark.parametrize(
    ("lemma", "x"),
    [("x | x <= 1", 0), ("x [2, 3] | x <= 0", 1), ("x | 1/x <= 0", 0), ("x | log(x) >= 0", -1)],
)
def test_a_point_that_holds_or_is_out_of_range_or_undefined_refutes_nothing(lemma, x):
    with pytest.raises(NotExportable):
        refutation_file(obligation(lemma), {"x": x}, "")


def test_a_proof_about_floors_is_refused():
    stated = obligation("x | floor(x) <= x")
    with pytest.raises(NotExportable, match="floor of an unknown"):
        proof_file([{"statement": stated.to_json(), "proof": derive(stated).proof}], "")


def test_the_folder_holds_this_runs_files_and_those_that_the_user_edited(tmp_path):
    found = review([tangent, root], out=tmp_path, **QUICKLY)
    assert sorted(path.name for path in (tmp_path / "coq").iterdir()) == ["root.v", "tangent.v"]
    assert read_report(tmp_path / "report.json")["root"].coq == found["root"].coq

    edited = tmp_path / "coq" / "root.v"
    edited.write_text(edited.read_text() + "Print Assumptions refuted.\n")
    review([below_three], out=tmp_path, **QUICKLY)
    assert sorted(path.name for path in (tmp_path / "coq").iterdir()) == ["below_three.v", "root.v"]


def test_the_files_need_a_folder():
    with pytest.raises(InputError, match="--coq needs --out"):
        review([tangent], coq=True)
