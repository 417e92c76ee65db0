"""The supremum of the ratio of a claim's two sides, which is its best constant."""

from dataclasses import dataclass

import numpy as np

from verify.claims.relations import tightness
from verify.evaluation.task import Task
from verify.evaluation.witnesses import stored
from verify.outcomes.witness import Witness
from verify.search.floats.descent import Descent
from verify.search.floats.equalities import onto_equalities
from verify.search.floats.operations import Floats
from verify.search.floats.rounding import exact_position
from verify.search.floats.sites import Site
from verify.search.floats.survey import Survey

_PRECISION = 1e-6
_SCOUTING_ROUNDS = 3
_POLISHING_ROUNDS = 40
_STALE_ROUNDS = 4
_FINALISTS = 3
_NEARLY_EQUAL = 1e-5
_DIGITS = (15, 9)


@dataclass(frozen=True)
class Supremum:
    """The largest ratio of the smaller side to the larger, at the sizes that were reached.

    The search aims at 10⁻⁶, and proves nothing. Only `attained` is sure: it is the ratio at
    `instance`, evaluated exactly. It is lower where the best point costs too much to evaluate.
    """

    ratio: float
    attained: float
    instance: Witness
    rises_with_size: bool


def largest_ratio(task: Task) -> Supremum | None:
    """Over the steps that the task's focus keeps, where both sides are positive.

    None if the claim cannot be traced, or no such instance was found.
    """
    with np.errstate(all="ignore"):
        survey = Survey(task, "supremum")
        best: dict[int, tuple[float, Site, Descent]] = {}
        for site in survey.tour():
            descent = survey.descent(site, to_the_end=True)
            for count in range(_SCOUTING_ROUNDS):
                descent.advance(logarithmic=count % 2 == 0)
            ratios = np.nan_to_num(_ratios(descent)) / (
                1 + site.landscape.shortfall(descent.reading)
            )
            survey.note(site.size)
            if (ratio := float(ratios.max())) > best.get(site.size, (0,))[0]:
                descent.keep(np.argsort(-ratios, kind="stable")[:8])
                best[site.size] = ratio, site, descent
        leaders = sorted(best, key=lambda size: -best[size][0])[:_FINALISTS]
        # The smallest size often has the same supremum, and reaches it more exactly.
        sizes = sorted({*leaders, *sorted(best)[:1], *sorted(best)[-2:]})
        polished = {size: _polished(best[size][2]) for size in sizes}
        confirmed = [_confirmed(survey, best[size][1], polished[size][1]) for size in sizes]
    if not any(confirmed):
        return None
    attained, instance = max(filter(None, confirmed), key=lambda pair: round(pair[0], 7))
    *smaller, last = (polished[size][0] for size in sizes)
    rises = bool(survey.sites.evaluator.inputs.sizes() or survey.sites.counts)
    rises = rises and last > max(smaller, default=last) * (1 + _PRECISION)
    has_equalities = any(site.landscape.equalities.any() for _, site, _ in best.values())
    ratio = attained if has_equalities else max(attained, last, *smaller)
    return Supremum(ratio, attained, instance, rises)


def _ratios(descent: Descent) -> Floats:
    """For each start, less its rounding error."""
    reading = descent.landscape.read(descent.landscape.chart.whole_points(descent.positions))[0]
    ratios = np.where((reading.small > 0) & (reading.large > 0), 1 - reading.gap / reading.large, 0)
    return np.asarray(np.where(np.isfinite(ratios), ratios, 0).max(axis=0))


def _polished(descent: Descent) -> tuple[float, list[Floats]]:
    """The best ratio within the premises, and the positions that led to it."""
    landscape = descent.landscape
    records: list[Floats] = []
    best, stale = 0.0, 0
    for count in range(_POLISHING_ROUNDS):
        meets = landscape.shortfall(descent.reading, ~landscape.equalities) <= 0
        meets &= landscape.shortfall(descent.reading) <= _NEARLY_EQUAL
        ratios = np.where(meets, _ratios(descent), 0)
        stale = 0 if ratios.max() > best * (1 + _PRECISION / 1000) else stale + 1
        if ratios.max() > best or (landscape.equalities.any() and ratios.any()):
            best = max(best, float(ratios.max()))
            records.append(landscape.chart.whole(descent.positions)[:, ratios.argmax()])
        if stale >= _STALE_ROUNDS and descent.is_fully_tightened:
            break
        if count == _STALE_ROUNDS:
            descent.fix_integers()
        descent.advance(logarithmic=count % 2 == 1)
    return best, records


def _confirmed(survey: Survey, site: Site, records: list[Floats]) -> tuple[float, Witness] | None:
    landscape = site.landscape
    for position in records[:-4:-1]:
        for digits in _DIGITS:
            exact = onto_equalities(landscape, exact_position(position, digits))
            evaluation = exact and survey.sites.evaluate(site, landscape.chart.exact_values(exact))
            if evaluation and evaluation.is_applicable:
                seen = [tightness(statement.sides()) or 0 for statement in evaluation.statements]
                if max(seen, default=0):
                    return max(seen), stored(survey.sites.evaluator, evaluation)
    return None
