import subprocess
import sys

import pytest

from verify.search.work import Meter, WorkExceeded

SCRIPT = """
import gc
from constructions import kl
from verify import claim, distributions, ge
from verify.evaluation.options import Options
from verify.evaluation.task import Task
from verify.search.work import Meter
from verify.symbolic.terms import variable

@claim(p=distributions(), q=distributions())
def gibbs(p, q):
    return ge(kl(p, q), 0)

def work():
    evaluator = Task(gibbs, Options()).evaluator()
    source = evaluator.inputs.source("seed")
    source.begin()
    with Meter(10**6) as meter:
        evaluator(evaluator.inputs.draw(source))
        gc.collect()
    return meter.spent

first = work()
garbage = [variable("x")]
garbage.append(garbage)
del garbage
print(first, work())
"""


def test_a_fresh_process_and_a_used_one_count_the_same_work(tmp_path):
    (script := tmp_path / "script.py").write_text(SCRIPT, "utf-8")
    first, second = map(int, subprocess.check_output([sys.executable, script]).split())
    assert first == second > 0


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("limit", range(1, 30))
def test_the_limit_is_never_lost_in_a_generator_that_is_closed(limit):
    def work():
        for _ in range(100):
            any(x for x in (1, 2))

    with pytest.raises(WorkExceeded), Meter(limit):
        work()
