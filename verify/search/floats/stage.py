"""The stage in floats: screen, descend, shrink, round, and let the exact evaluator decide."""

import numpy as np

from verify.evaluation.evaluator import Evaluation
from verify.evaluation.task import Task
from verify.search.floats.descent import Descent
from verify.search.floats.operations import Floats
from verify.search.floats.rounding import proposals
from verify.search.floats.sites import SMALL_SIZES, Site
from verify.search.floats.survey import Survey
from verify.search.tally import Recorder, Tally

_MOST_ROUNDS = 16
_LEAST_ROUNDS = 3
_VISIT_WORK = 60_000
_NOISE = 1e-13
_TIE = 1e-8
_NEAR_TIE = 2e-6
_TIGHT = 1e-3
_PATIENCE = 5
"""A start is kept while this many times its recent progress would close its gap."""
_SHORTFALL_WEIGHT = 10
_MOST_FALSE_ALARMS = 8
_SHRINKING_WORK = 1_000_000


def search_in_floats(task: Task) -> Tally:
    """A tally that is empty, or holds one exact failure. Floats count as no instances."""
    with np.errstate(all="ignore"):
        hunt = _Hunt(task)
        failure = hunt.smallest_failure()
    recorder = Recorder(hunt.survey.sites.evaluator, 1)
    if failure is not None:
        recorder.record(failure)
    return recorder.finish() if recorder.tally.failure else Tally()


class _Hunt:
    def __init__(self, task: Task) -> None:
        self.survey = Survey(task, "floats")
        self._false_alarms = 0

    def smallest_failure(self) -> Evaluation | None:
        for site in self.survey.tour():
            if (failure := self._failure_at(site)) is not None:
                return self._shrunk(site.size, failure)
            if self._false_alarms >= _MOST_FALSE_ALARMS:
                break
        return None

    def _shrunk(self, size: int, failure: Evaluation) -> Evaluation:
        """Bisect on the size. Far cheaper than dropping entries in exact arithmetic."""
        survey = self.survey
        last = survey.ledger.spent + _SHRINKING_WORK
        low = max((known for known in survey.closest if known < size), default=SMALL_SIZES[0])
        low = min(low, size * 2 // 3) if size > SMALL_SIZES[-1] else size
        while size - low > 1 and survey.ledger.spent < last:
            middle = (low + size) // 2
            site = survey.site(middle)
            if site and (smaller := self._failure_at(site) or self._failure_at(site)):
                size, failure = middle, smaller
            else:
                low = middle
        return failure

    def _failure_at(self, site: Site) -> Evaluation | None:
        survey = self.survey
        descent = survey.descent(site)
        if not np.isfinite(descent.reading.slack).any():
            # Only identities: there is no slope to follow, here or on a later visit.
            return None
        survey.note(site.size)
        logarithmic = bool(survey.random.random() < 0.5)
        last = survey.ledger.spent + _VISIT_WORK * survey.share
        standings = np.array([np.full(len(descent.margins), np.inf), _standing(descent)])
        while descent.rounds < _MOST_ROUNDS and not _failing(descent).any():
            descent.advance(logarithmic := not logarithmic)
            standings = np.array([*standings[-2:], _standing(descent)])
            best = standings[-1].argmin()
            survey.note(site.size, abs(float(standings[-1, best])), descent.positions[:, best])
            if _failing(descent).any():
                break
            is_hurried = descent.rounds >= _LEAST_ROUNDS and survey.ledger.spent > last
            has_tied = min(survey.closest.values()) < _NEAR_TIE
            if not len(kept := _hopeful(descent, standings, is_hurried and has_tied)):
                return None
            standings = standings[:, kept]
            descent.keep(kept)
            if descent.moves_integers and descent.rounds >= _LEAST_ROUNDS:
                descent.fix_integers()
        return self._confirmed(site, descent, logarithmic) if _failing(descent).any() else None

    def _confirmed(self, site: Site, descent: Descent, logarithmic: bool) -> Evaluation | None:
        descent.fix_integers()
        descent.keep(np.flatnonzero(_failing(descent)))
        candidates = [_deepest(descent)]
        # A failure by a wider margin survives coarser rounding.
        descent.advance(not logarithmic)
        if _failing(descent).any():
            candidates.insert(0, _deepest(descent))
        for position in candidates:
            for values in proposals(site.landscape, position):
                evaluation = self.survey.sites.evaluate(site, values)
                if evaluation is not None and evaluation.status == "failed":
                    return evaluation
        self._false_alarms += 1
        return None


def _standing(descent: Descent) -> Floats:
    """The slack of each start, with a price on what it lacks of the premises."""
    reading = descent.reading
    return reading.slack.min(axis=0) + _SHORTFALL_WEIGHT * descent.landscape.shortfall(reading)


def _hopeful(descent: Descent, standings: Floats, expects_ties: bool) -> np.ndarray:
    """The starts that are worth another round, by their last three standings."""
    earliest, earlier, now = standings
    hopeful = _PATIENCE * (earliest - now) > now
    # A start that lingers just above 0 is closing in on a case of equality.
    hopeful &= (np.abs(now) > _TIE) & (np.abs(earlier) + np.abs(now) > _NEAR_TIE)
    if expects_ties:
        hopeful &= (now > _TIGHT) | (now < -_NEAR_TIE)
    # One that fails outside the premises may still fail when it has been drawn into them.
    is_outside = descent.reading.slack.min(axis=0) < -_NEAR_TIE
    hopeful |= is_outside & ((now < _TIGHT) | (descent.rounds < _MOST_ROUNDS // 2))
    return np.flatnonzero(hopeful)


def _failing(descent: Descent) -> Floats:
    """Equalities need only hold nearly, as they are met exactly after rounding."""
    landscape, reading = descent.landscape, descent.reading
    if not landscape.equalities.any():
        return descent.margins < -_NOISE
    off = landscape.shortfall(reading, landscape.equalities)
    meets_the_rest = landscape.shortfall(reading, ~landscape.equalities) <= 0
    return meets_the_rest & (off < 1e-4) & (reading.slack.min(axis=0) + 1000 * off < -_NOISE)


def _deepest(descent: Descent) -> Floats:
    return descent.positions[:, np.where(_failing(descent), _standing(descent), np.inf).argmin()]
