"""Seeded random search, which follows the slack between the two sides and near-missed premises."""

import math
from contextlib import suppress
from typing import Any

from constructions.exact.rationals import approximate
from verify.claims.domains.base import EmptyDomainError
from verify.claims.domains.source import Source, Style
from verify.claims.relations import Relation
from verify.claims.run import Picker, PremiseNotMet
from verify.evaluation.evaluator import Evaluation, Evaluator
from verify.evaluation.instances import Instance
from verify.evaluation.pickers import HintedPicker, RandomPicker
from verify.search.hill_climber import Score, Scored, by_score, uphill
from verify.search.tally import Recorder
from verify.search.tight_premises import MOST_TIGHTENINGS, PremiseTightener
from verify.search.work import Meter, WorkExceeded

_DRAWS = 50
_PATIENCE = 25
_PATIENCE_FOR_PREMISES = 120
_LONGEST_CLIMB = 200
_MEASURED_DRAWS = 12
_MOST_MEASURED_WORK = 500_000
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
        best = max(drawn, key=by_score)
        rare = (recorder.tally.applicable - applicable) * _RARE < len(drawn)
        if best[0][0] != _MEASURED and (rare or any(score[0] == _MET for score, _ in drawn)):
            # A plain bool hides how near it came, but the comparisons behind it can be watched.
            self._traced = True
            again = [self._again(evaluation) for _, evaluation in drawn[:8] if not recorder.is_done]
            best = max([best, *again], key=by_score)
        self._climb(best)

    def draw(self, style: Style | None = None) -> Scored | None:
        self._source.begin(style)
        try:
            instance = self._inputs.draw(self._source)
        except EmptyDomainError:
            self._recorder.skip("each dependent input has a value")
            return None
        return self._evaluate(instance, RandomPicker(self._source))

    def _again(self, evaluation: Evaluation) -> Scored:
        picker = HintedPicker(value for _, value in evaluation.run.picks)
        evaluation = self._run(evaluation.instance, picker)
        score = self._score(evaluation) if evaluation.status != "error" else _NOWHERE
        return Scored(score, evaluation)

    def _climb(self, start: Scored) -> None:
        recorder = self._recorder
        last = recorder.tally.instances + _LONGEST_CLIMB
        if recorder.is_done:
            return
        for best, _, stale in uphill(self._inputs, self._source, start, self._evaluate):
            if best.score[0] == _UNMET:
                is_over = stale > _PATIENCE_FOR_PREMISES
            else:
                is_over = stale > _PATIENCE or recorder.tally.instances > last
            if is_over or recorder.is_done:
                return

    def _run(self, instance: Instance, picker: Picker) -> Evaluation:
        evaluator = self._recorder.evaluator
        self._comparisons, self._last_compared = 0, None
        self._recorder.gaps = []
        if self._traced:
            return evaluator.strictly(instance, picker, self._observe)
        return evaluator(instance, picker)

    def _evaluate(self, instance: Instance, picker: Picker) -> Scored:
        recorder, tightener = self._recorder, self._tightener
        evaluation = recorder.record(self._run(instance, picker))
        tries = MOST_TIGHTENINGS
        while evaluation.status == "unmet" and tries and tightener and not recorder.is_done:
            if (tight := tightener.tightened(evaluation)) is None:
                break
            evaluation = recorder.record(self._run(tight, RandomPicker(self._source)))
            tries -= 1
        return Scored(self._score(evaluation), evaluation)

    def _observe(self, left: Any, right: Any) -> None:
        self._comparisons += 1
        self._last_compared = (left, right)

    def _score(self, evaluation: Evaluation) -> Score:
        gaps = self._recorder.gaps
        if self._step is not None:
            gaps = [gap for gap in gaps if gap[0] == self._step] or gaps
        compared = self._last_compared
        last = 2 if compared is None else abs(_distance(*map(approximate, compared)))
        return nearness(evaluation, gaps, self._relative, (self._comparisons, last))


def nearness(
    evaluation: Evaluation,
    gaps: list[tuple[str, float, float]],
    relative: bool = True,
    watched: tuple[int, float] = (0, 2),
) -> Score:
    """How near an evaluation came to failing: the stage reached, then measures within that stage.

    `watched` is the number of comparisons seen, and the distance between the sides of the last.
    """
    problem = evaluation.problem
    if isinstance(problem, PremiseNotMet):
        stage = (_UNMET, len(evaluation.run.premises))
        if isinstance(problem.condition, Relation) and (sides := problem.condition.sides()):
            return (*stage, math.inf, -abs(_distance(*sides)))
        return (*stage, watched[0], -watched[1])
    if problem is not None:
        return _NOWHERE
    if evaluation.status == "trivial":
        return (_MET, False, -(watched[1] or 2))
    least = None
    for _, small, large in gaps:
        if small != large and math.isfinite(small) and math.isfinite(large):
            slack = _distance(small, large) if relative else large - small
            least = slack if least is None else min(least, slack)
    return (_MET, True, -(watched[1] or 2)) if least is None else (_MEASURED, -least)


def typical_work(evaluator: Evaluator, seed: str) -> int:
    """The mean work of drawing and evaluating an ordinary instance, from a few of them."""
    source = evaluator.inputs.source(seed, evaluator.focus.interior)
    draws = 0
    with suppress(WorkExceeded), Meter(_MOST_MEASURED_WORK) as meter:
        while draws < _MEASURED_DRAWS:
            draws += 1
            source.begin()
            with suppress(EmptyDomainError):
                evaluator(evaluator.inputs.draw(source), RandomPicker(source))
    return meter.spent // draws


def _distance(small: float, large: float) -> float:
    """How far apart two numbers are, for their size: negative if `small` is the larger."""
    if not math.isfinite(small) or not math.isfinite(large):
        return 2
    if small == 0 or large == 0:
        gap = large - small
        return gap / (1 + abs(gap))
    return (large - small) / (abs(large) + abs(small))
