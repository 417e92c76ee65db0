"""How many of the hard false claims are refuted, against numpy and SLSQP in the same time."""

from collections.abc import Iterator
from functools import partial
from statistics import mean

from benchmarks import hard_claims
from benchmarks.harness import Measurement, duration, processor_timed, report_progress
from benchmarks.numpy_search import PROBLEMS, refutes
from verify import check, replay

ORDER = 21
TARGET = 21
SECONDS = 10
SEEDS = 3


def measure(repeats: int) -> Iterator[Measurement]:
    claims = {name: getattr(hard_claims, name) for name in PROBLEMS}
    for seed in range(SEEDS * repeats):
        seconds, witnesses = {}, {}
        for name, subject in claims.items():
            seconds[name], outcome = processor_timed(partial(check, subject, seed=seed))
            report_progress(f"  seed {seed}, {name}: {outcome.verdict}, {duration(seconds[name])}")
            if outcome.verdict == "refuted" and outcome.witness:
                witnesses[name] = outcome.witness
        # Where we were quick, the baseline still gets our average time.
        allowed = {name: max(own, mean(seconds.values())) for name, own in seconds.items()}
        missed = [name for name in claims if not refutes(PROBLEMS[name], seed, allowed[name])]
        report_progress(f"  the baseline missed {', '.join(missed) or 'none'}")
        theirs, slowest = len(claims) - len(missed), max(seconds.values())
        yield Measurement(
            job=f"{len(claims)} hard false claims, seed {seed}",
            ours=f"{len(witnesses)} refuted exactly; mean {duration(mean(seconds.values()))}, "
            f"slowest {duration(slowest)}",
            baseline=f"numpy and SLSQP, in floats: {theirs}",
            ratio=None,
            target=f"at least {TARGET}, more than the baseline, {SECONDS} CPU-seconds each",
            met=len(witnesses) >= max(TARGET, theirs + 1) and slowest <= SECONDS,
            agrees=all(replay(w, claims[n]).verdict == "refuted" for n, w in witnesses.items()),
        )
