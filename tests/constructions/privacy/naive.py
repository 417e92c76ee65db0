"""Privacy and accuracy straight from their definitions, and strategies for small mechanisms."""

import itertools
import math
from collections import Counter
from fractions import Fraction

from hypothesis import strategies as st

from constructions.learning.classes import HypothesisClass
from constructions.measures.space import Space
from constructions.privacy.accuracy import example_space
from constructions.privacy.counting import CountingMechanism
from constructions.privacy.mechanisms import Mechanism
from tests.strategies import events_on, laws_on

ratios = st.fractions(1, 4, max_denominator=4)


def datasets(mechanism):
    return list(itertools.product(mechanism.records, repeat=mechanism.size))


def differ_in_one_entry(first, second):
    return sum(a != b for a, b in zip(first, second, strict=True)) == 1


def neighbouring_laws(mechanism):
    for first, second in itertools.product(datasets(mechanism), repeat=2):
        if differ_in_one_entry(first, second):
            yield mechanism(first), mechanism(second)


def least_beta(mechanism, ratio):
    events = list(mechanism.outputs.events())
    gaps = (p(E) - ratio * q(E) for p, q in set(neighbouring_laws(mechanism)) for E in events)
    return max(gaps, default=0)


def output_masses(mechanism, sources):
    totals = [Fraction(0)] * len(mechanism.outputs)
    for dataset in datasets(mechanism):
        chance = math.prod(source[z] for source, z in zip(sources, dataset, strict=True))
        totals = [t + chance * mass for t, mass in zip(totals, mechanism(dataset), strict=True)]
    return totals


def loss(function, data):
    return sum(mass for (x, y), mass in data.items() if (x in function) != y)


def failure(learner, functions, data, epsilon):
    best = min(loss(f, data) for f in functions)
    masses = output_masses(learner, [data] * learner.size)
    pairs = zip(learner.outputs, masses, strict=True)
    return sum(mass for h, mass in pairs if loss(h, data) > best + epsilon)


@st.composite
def mechanisms(draw, records=None, outputs=None, max_size=3):
    """Any table of laws, on ordered data sets or on counts of kinds."""
    records = records or Space(draw(st.integers(1, 3)))
    outputs = outputs or Space(draw(st.integers(1, 3)))
    size = draw(st.integers(0, max_size))
    laws = draw(st.lists(laws_on(outputs), min_size=1, max_size=5))
    chooser = draw(st.randoms(use_true_random=True))
    table = {data: chooser.choice(laws) for data in itertools.product(records, repeat=size)}
    if draw(st.booleans()):
        return Mechanism(table.__getitem__, records, size, outputs)
    kinds = {record: draw(st.sampled_from(records.points)) for record in records}

    def law(counts):
        return table[tuple(sorted(Counter(counts).elements()))]

    return CountingMechanism(law, records, size, outputs, kind=kinds.__getitem__)


def classes_on(space, max_size=3):
    return st.lists(events_on(space), min_size=1, max_size=max_size).map(HypothesisClass)


def learners_on(space, max_size=2):
    return mechanisms(example_space(space), Space(space.events()), max_size)
