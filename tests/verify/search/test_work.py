import subprocess
import sys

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
