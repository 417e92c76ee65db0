"""All 2^16 values of the envelope of 8 members."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations
from statistics import median

from benchmarks.harness import Measurement, duration, timed
from benchmarks.instances import dirichlet_family
from constructions.measures.event_tables import envelope_table
from constructions.measures.family import Family

ORDER = 50
TARGET = 5000


def with_fractions(family: Family) -> dict[tuple[int, ...], Fraction]:
    rows, points = [member.masses for member in family], range(len(family.space))
    return {
        event: max(sum((row[x] for x in event), Fraction(0)) for row in rows)
        for size in range(len(points) + 1)
        for event in combinations(points, size)
    }


def measure(repeats: int) -> Iterator[Measurement]:
    ours, theirs, agrees = [], [], True
    for seed in range(3 * repeats):
        family = dirichlet_family(16, 8, 1, 10_000, seed)
        seconds, table = timed(partial(envelope_table, family), runs=5)
        ours.append(seconds)
        seconds, values = timed(partial(with_fractions, family))
        theirs.append(seconds)
        agrees &= all(table[family.space.event(A)] == value for A, value in values.items())
    ratio = median(theirs) / median(ours)
    yield Measurement(
        job="All envelope values, n = 16, m = 8",
        ours=duration(median(ours)),
        baseline=f"Fractions with itertools: {duration(median(theirs))}",
        ratio=ratio,
        target=f"≥ {TARGET:,}×",
        met=ratio >= TARGET,
        agrees=agrees,
    )
