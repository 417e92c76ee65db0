"""The limit of a ratio that rises for ever with a count, as Σ 1/√t over √T does."""

import math
from contextlib import suppress
from functools import partial
from itertools import pairwise

from verify.evaluation.stored import evaluate_stored
from verify.evaluation.task import Task
from verify.outcomes.witness import Witness
from verify.search.rates.trends import Scout, needed
from verify.search.work import WorkExceeded

_COUNTS = [2**k for k in range(2, 11)]
_STEPS = 1_000_000
_AGREEMENT = 3e-6


def limit_of_ratio(task: Task, witness: Witness) -> float | None:
    """The largest that an integer input leads to, from this instance. The step must be a "≲"."""
    scout = Scout(task, _STEPS)
    start = evaluate_stored(task.evaluator(), witness)[1].instance
    limits = []
    for name in (name for name, value in start.values.items() if type(value) is int):
        ratios = []
        with suppress(WorkExceeded):
            for count in _COUNTS:
                made = partial(scout.evaluator.inputs.changed, start, {name: count})
                evaluation = scout.evaluate(made, 0)
                if evaluation and evaluation.instance.values[name] == count:
                    ratios.append(needed(evaluation))
        if len(ratios) == len(_COUNTS) and ratios[-3] < ratios[-2] < ratios[-1]:
            limits.append(_extrapolated(ratios))
    return max(filter(None, limits), default=None)


def _extrapolated(values: list[float]) -> float | None:
    """Richardson's method, for an error in powers of 1/√n. None if it does not settle."""
    for order in range(1, len(values) - 1):
        gain = math.sqrt(2) ** order
        values = [(gain * later - earlier) / (gain - 1) for earlier, later in pairwise(values)]
    return values[-1] if math.isclose(*values, rel_tol=_AGREEMENT) else None
