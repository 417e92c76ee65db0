"""Seeded random search, which follows the slack between the two sides and near-missed premises."""

import math
from typing import Any, TypeAlias

from constructions.exact.rationals import approximate
from verify.claims.domains.base import EmptyDomainError
from verify.claims.domains.source import Source, Style
from verify.claims.relations import Relation
from verify.claims.run import Picker, PremiseNotMet
from verify.evaluation.evaluator import Evaluation
from verify.evaluation.instances import Instance
from verify.evaluation.pickers import HintedPicker, RandomPicker
from verify.search.tally import Recorder
from verify.search.tight_premises import MOST_TIGHTENINGS, PremiseTightener

Score: TypeAlias = tuple[float, ...]
"""Higher is nearer to a failure: the stage reached, and then measures within that stage."""

_DRAWS = 50
_PATIENCE = 25
_PATIENCE_FOR_PREMISES = 120
_LONGEST_CLIMB = 200
_LEAST_GAIN = 0.01
_RARE = 10
_UNMET, _MET, _MEASURED = range(3)
_NOWHERE: Score = (-1,)


def sample(recorder: Recorder, source: Source, strict: bool = False) -> None:
    """Spend the budget on independent draws."""
    while not recorder.is_done:
        _Episode(recorder, source, traced=strict).draw()


def search(recorder: Recorder, source: Source, first_episode: int = 0) -> None:
    """Spend the budget on episodes: a batch of draws, and then a climb from the best of them."""
    number = first_episode
    tightener = PremiseTightener(recorder.evaluator)
    while not recorder.is_done:
        # Ratios find violations among small values, and differences those among large ones.
        # A climb from a sparse or tied instance tends to end on a boundary where the sides tie.
        episode = _Episode(recorder, source, relative=number % 3 != 0, tightener=tightener)
        episode.run(style="dense" if number % 2 == 0 and recorder.budget > 4 * _DRAWS else None)
        number += 1


class _Episode:
    def __init__(
        self,
        recorder: Recorder,
        source: Source,
        relative: bool = True,
        traced: bool = False,
        tightener: PremiseTightener | None = None,
    ) -> None:
        self._tightener = tightener
        self._recorder = recorder
        self._source = source
        self._inputs = recorder.evaluator.inputs
        self._relative = relative
        self._traced = traced
        self._comparisons = 0
        self._last_compared: tuple[Any, Any] | None = None
        steps = list(recorder.tally.steps)
        self._step = source.choice(steps) if len(steps) > 1 else None

    def run(self, style: Style | None) -> None:
        recorder = self._recorder
        applicable = recorder.tally.applicable
        drawn = []
        for _ in range(_DRAWS // 2 if style else _DRAWS):
            if not recorder.is_done and (scored := self.draw(style)):
                drawn.append(scored)
        if not drawn:
            return
        best = max(drawn, key=lambda scored: scored[0])
        rare = (recorder.tally.applicable - applicable) * _RARE < len(drawn)
        if best[0][0] != _MEASURED and (rare or any(score[0] == _MET for score, _ in drawn)):
            # A plain bool hides how near it came, but the comparisons behind it can be watched.
            self._traced = True
            again = [self._again(evaluation) for _, evaluation in drawn[:8] if not recorder.is_done]
            best = max([best, *again], key=lambda scored: scored[0])
        self._climb(*best)

    def draw(self, style: Style | None = None) -> tuple[Score, Evaluation] | None:
        self._source.begin(style)
        try:
            instance = self._inputs.draw(self._source)
        except EmptyDomainError:
            self._recorder.skip("each dependent input has a value")
            return None
        return self._evaluate(instance, RandomPicker(self._source))

    def _again(self, evaluation: Evaluation) -> tuple[Score, Evaluation]:
        picker = HintedPicker(value for _, value in evaluation.run.picks)
        evaluation = self._run(evaluation.instance, picker)
        score = self._score(evaluation) if evaluation.status != "error" else _NOWHERE
        return score, evaluation

    def _climb(self, score: Score, current: Evaluation) -> None:
        stale = 0
        last = self._recorder.tally.instances + _LONGEST_CLIMB
        while not self._recorder.is_done:
            if score[0] != _UNMET and self._recorder.tally.instances > last:
                return
            if stale > (_PATIENCE_FOR_PREMISES if score[0] == _UNMET else _PATIENCE):
                return
            stale += 1
            instance = self._inputs.nearby(current.instance, self._source)
            if instance is None:
                continue
            picker: Picker = RandomPicker(self._source)
            if current.run.picks and self._source.chance(3, 4):
                picker = HintedPicker(value for _, value in current.run.picks)
            new_score, evaluation = self._evaluate(instance, picker)
            if _is_real_progress(score, new_score):
                stale = 0
            if new_score >= score:
                score, current = new_score, evaluation

    def _run(self, instance: Instance, picker: Picker) -> Evaluation:
        evaluator = self._recorder.evaluator
        self._comparisons, self._last_compared = 0, None
        self._recorder.gaps = []
        if self._traced:
            return evaluator.strictly(instance, picker, self._observe)
        return evaluator(instance, picker)

    def _evaluate(self, instance: Instance, picker: Picker) -> tuple[Score, Evaluation]:
        evaluation = self._recorder.record(self._run(instance, picker))
        for _ in range(MOST_TIGHTENINGS):
            if not self._tightener or self._recorder.is_done:
                break
            if (tight := self._tightener.tightened(evaluation)) is None:
                break
            evaluation = self._recorder.record(self._run(tight, RandomPicker(self._source)))
        return self._score(evaluation), evaluation

    def _observe(self, left: Any, right: Any) -> None:
        self._comparisons += 1
        self._last_compared = (left, right)

    def _score(self, evaluation: Evaluation) -> Score:
        problem = evaluation.problem
        if isinstance(problem, PremiseNotMet):
            stage = (_UNMET, len(evaluation.run.premises))
            if isinstance(problem.condition, Relation) and (sides := problem.condition.sides()):
                return (*stage, math.inf, -abs(_distance(*sides)))
            return (*stage, self._comparisons, -self._last_distance())
        if not evaluation.is_applicable:
            return _NOWHERE
        gaps = [gap for gap in self._recorder.gaps if self._step in (None, gap[0])]
        slacks = [
            _distance(small, large) if self._relative else large - small
            for _, small, large in gaps or self._recorder.gaps
            if small != large and math.isfinite(small) and math.isfinite(large)
        ]
        if slacks and evaluation.status != "trivial":
            return (_MEASURED, -min(slacks))
        return (_MET, evaluation.status != "trivial", -(self._last_distance() or 2))

    def _last_distance(self) -> float:
        if self._last_compared is None:
            return 2
        return abs(_distance(*map(approximate, self._last_compared)))


def _is_real_progress(old: Score, new: Score) -> bool:
    """Creeping towards a limit must not keep a climb alive."""
    return new > old and (new[:-1] != old[:-1] or new[-1] - old[-1] > abs(old[-1]) * _LEAST_GAIN)


def _distance(small: float, large: float) -> float:
    """How far apart two numbers are, for their size: negative if `small` is the larger."""
    if not math.isfinite(small) or not math.isfinite(large):
        return 2
    if small == 0 or large == 0:
        gap = large - small
        return gap / (1 + abs(gap))
    return (large - small) / (abs(large) + abs(small))
