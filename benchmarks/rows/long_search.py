"""The peak memory of a search, against one a tenth as long."""

import subprocess
import sys
from collections.abc import Iterator

from benchmarks.harness import Measurement

ORDER = 95
INSTANCES = 50_000
ALLOWED_GROWTH = 1.05
SCRIPT = """
import resource, sys, verify
outcome = verify.check("lemma-15.dummy", instances=int(sys.argv[1]), solver=False)
print(outcome.verdict, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def searched(instances: int) -> tuple[str, float]:
    output = subprocess.check_output([sys.executable, "-c", SCRIPT, str(instances)], text=True)
    verdict, peak = output.split()
    return verdict, int(peak) / (1 << (20 if sys.platform == "darwin" else 10))


def measure(repeats: int) -> Iterator[Measurement]:
    instances = INSTANCES * repeats
    (long_verdict, long), (short_verdict, short) = searched(10 * instances), searched(instances)
    yield Measurement(
        job=f"Memory of a search of {10 * instances:,} instances",
        ours=f"{long:.0f} MB",
        baseline=f"{instances:,} instances: {short:.0f} MB",
        ratio=None,
        target="no more",
        met=long <= ALLOWED_GROWTH * short,
        agrees=long_verdict == short_verdict,
    )
