import json
import threading

import pytest

from constructions import InputError, kl
from constructions.exact.reals.expressions import _PRECISION_LOCK
from verify import claim, distributions, ge
from verify.evaluation.options import Options
from verify.evaluation.stored import read_evidence
from verify.evaluation.task import Task
from verify.proofs import certificates
from verify.proofs.table import PROVERS, confirm


@claim(p=distributions(), q=distributions())
def gibbs(p, q):
    return ge(kl(p, q), 0)


TASK = Task(gibbs, Options())


@pytest.fixture(scope="module")
def written():
    return json.dumps(PROVERS["sums"](TASK).report.certificate)


def deeply_nested(proof):
    proof["proofs"] = json.loads("[" * 300 + "]" * 300)


def wide_rows(proof):
    proof["terms"] += [["number", "1"], *[["+", *[len(proof["terms"])] * 1000]] * 300]


def many_loose_variables(proof):
    first = len(proof["terms"])
    proof["terms"] += [["bound", str(k), ""] for k in range(500)]
    proof["terms"].append(["+", *range(first, first + 500)])


def many_facts(proof):
    first, count = len(proof["terms"]), 9000
    proof["terms"] += [["number", str(k)] for k in range(count)]
    proof["terms"] += [["<=", first + k, first + k] for k in range(count)]
    proof["terms"].append(["and", *range(first + count, first + 2 * count)])
    proof["proofs"][0][:0] = [{"rule": "have", "terms": [first + 2 * count], "proofs": [[]]}] * 2900


def unknown_rule(proof):
    proof["proofs"][0][0]["rule"] = "magic"


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (deeply_nested, "it is nested too deeply"),
        (wide_rows, "too large"),
        (many_loose_variables, "nested too deeply"),
        pytest.param(many_facts, "too much work", marks=pytest.mark.slow),
        (unknown_rule, "a rule is unknown"),
    ],
)
def test_a_damaged_certificate_is_refused_with_its_reason(written, tmp_path, damage, reason):
    document = json.loads(written)
    damage(document["cases"][0]["proof"])
    (file := tmp_path / "proof.json").write_text(json.dumps(document), "utf-8")
    with pytest.raises(InputError, match=reason):
        confirm(TASK, read_evidence(file))


def test_a_file_of_very_many_lists_is_refused_before_it_is_parsed(written, tmp_path):
    (file := tmp_path / "proof.json").write_text(
        f'{written[:-1]}, "x": [{"[]," * 2_000_000}', "utf-8"
    )
    with pytest.raises(InputError, match="more than 2,000,000 lists"):
        read_evidence(file)


def test_no_other_thread_changes_the_precision_during_a_check(monkeypatch):
    was_free = []

    def try_the_lock():
        was_free.append(_PRECISION_LOCK.acquire(blocking=False))
        if was_free[-1]:
            _PRECISION_LOCK.release()

    def check(statement, proof):
        (other := threading.Thread(target=try_the_lock)).start()
        other.join()

    monkeypatch.setattr(certificates, "check", check)
    PROVERS["sums"](TASK)
    assert was_free == [False]
