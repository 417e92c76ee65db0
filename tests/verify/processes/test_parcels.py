"""Claims reach other processes whole, or say why they cannot."""

import subprocess
import sys
import threading

import joblib
import pytest

from tests.command import claims_file
from verify import claim, integers, le, review

CALLS_ITS_FILE = """
def double(n):
    return 2 * n

@claim(n=integers(1, 9))
def true(n):
    return le(n, double(n))

@claim(n=integers(1, 9))
def false(n):
    return le(double(n), n + 5)

more = [true.variant(id=f"copy-{i}") for i in range(2)]
"""
VERDICTS = ["tested", "refuted", "tested", "tested"]


def verdicts(paper, **settings):
    return [outcome.verdict for outcome in review(paper, solver=False, **settings).claims]


def locked_claims():
    lock = threading.Lock()

    @claim(id="locked", n=integers(1))
    def locked(n):
        with lock:
            return le(n, n + 1)

    @claim(n=integers(1, 9))
    def free(n):
        return le(n, 9)

    return [locked, *(free.variant(id=f"free-{i}") for i in range(3))]


def test_a_claim_that_cannot_be_pickled_ends_no_other():
    first, *others = review(locked_claims(), solver=False, time_limit=600).claims
    assert first.verdict == "error"
    assert "could not be sent" in first.error.message
    assert all(outcome.passed for outcome in others)


@pytest.mark.slow
def test_loky(tmp_path):
    with joblib.parallel_config(backend="loky", n_jobs=2):
        assert verdicts(claims_file(tmp_path, CALLS_ITS_FILE)) == VERDICTS
        assert verdicts(locked_claims()) == ["error", "tested", "tested", "tested"]


@pytest.mark.slow
def test_dask(tmp_path):
    from distributed import Client, LocalCluster

    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster), joblib.parallel_config(backend="dask"):
        assert verdicts(claims_file(tmp_path, CALLS_ITS_FILE)) == VERDICTS
        assert verdicts(locked_claims()) == ["error", "tested", "tested", "tested"]


@pytest.mark.slow
def test_a_cached_function_that_stands_in_no_file():
    cell = (
        "import functools\n"
        "from verify import *\n"
        "@functools.cache\n"
        "def fibonacci(n):\n"
        "    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)\n"
        "@claim(n=integers(1, 60))\n"
        "def slow_growth(n):\n"
        "    return le(fibonacci(n), n * n)\n"
        "print(check(slow_growth, workers=2, solver=False).witness.inputs)\n"
    )
    assert subprocess.check_output([sys.executable, "-c", cell], text=True) == "{'n': 13}\n"
