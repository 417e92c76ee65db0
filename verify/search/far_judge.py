"""Evaluating an instance far out, where running out of something must not spoil a pass."""

import time
from collections.abc import Callable

from constructions.errors import TooLargeError, UndecidedError
from verify.claims.domains.base import EmptyDomainError
from verify.claims.domains.source import Far
from verify.evaluation.error_reports import error_report
from verify.evaluation.evaluator import Evaluation
from verify.evaluation.pickers import HintedPicker
from verify.outcomes.reach import Obstacle
from verify.search.hill_climber import Scored
from verify.search.sampling import nearness
from verify.search.tally import Recorder
from verify.search.work import Meter, WorkExceeded, with_peak_memory

_OVERHEAD = 200
_CONFIRMING_FACTOR = 30
# Far more time than its steps explain means that an evaluation did its work inside C.
_UNEXPLAINED_SECONDS = 0.2
_SECONDS_PER_STEP = 2e-5


class TroubleError(Exception):
    """An instance could not be judged. `is_unmeasured`: it took more than its steps showed."""

    def __init__(self, obstacle: Obstacle, detail: str = "", is_unmeasured: bool = False) -> None:
        self.obstacle, self.detail, self.is_unmeasured = obstacle, detail, is_unmeasured


class FarJudge:
    """Keeps the account of a climb's work: what is `left`, and the `cost` of the last instance."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._evaluator = recorder.evaluator
        self.left = 0
        self.cost = 0

    def __call__(
        self,
        evaluate: Callable[[], Evaluation],
        far: Far,
        limit: int,
        most_bytes: int | None = None,
    ) -> Scored:
        """Record the evaluation and score it, or raise TroubleError."""
        left = self.left
        evaluation, is_heavy = self._watched(evaluate, limit, most_bytes)
        if is_heavy and evaluation.status != "failed":
            # An import or the filling of a cache is heavy only once.
            self.left = left
            evaluation, is_heavy = self._watched(evaluate, limit, most_bytes)
        if evaluation.status == "failed":
            evaluation = self._confirmed(evaluation, _CONFIRMING_FACTOR * limit)
        if evaluation.status in ("undecided", "error"):
            assert evaluation.problem is not None
            trouble = self._trouble(evaluation.problem)
            # A crash at a size that nobody asked for says little. At any other it is a fault.
            if trouble.obstacle != "exception" or (
                far.size and self._evaluator.inputs.has_open_size
            ):
                raise trouble
        self._recorder.record(evaluation)
        if is_heavy and not self._recorder.is_done:
            raise TroubleError("work", is_unmeasured=True)
        return Scored(nearness(evaluation, self._recorder.gaps), evaluation)

    def _confirmed(self, failure: Evaluation, limit: int) -> Evaluation:
        """Strict numbers need more stack and time, and a witness must replay on them."""
        picker = HintedPicker(value for _, value in failure.run.picks)
        strict = self._metered(lambda: self._evaluator.strictly(failure.instance, picker), limit)
        return strict if strict.status in ("undecided", "error") else failure

    def _watched(
        self, evaluate: Callable[[], Evaluation], limit: int, most_bytes: int | None
    ) -> tuple[Evaluation, bool]:
        """The evaluation, and whether it took much memory or time that the meter cannot see."""
        started, is_large = time.thread_time(), False
        if most_bytes is None:
            evaluation = self._metered(evaluate, limit)
        else:
            evaluation, peak = with_peak_memory(lambda: self._metered(evaluate, limit))
            is_large = peak > most_bytes + _OVERHEAD * self.cost
        unexplained = time.thread_time() - started - self.cost * _SECONDS_PER_STEP
        return evaluation, is_large or unexplained > _UNEXPLAINED_SECONDS

    def _metered(self, evaluate: Callable[[], Evaluation], limit: int) -> Evaluation:
        meter = Meter(limit)
        try:
            with meter:
                return evaluate()
        except WorkExceeded:
            is_unmeasured, meter.spent = meter.spent <= limit, max(0, limit)
            raise TroubleError("work", is_unmeasured=is_unmeasured) from None
        except EmptyDomainError:
            raise
        except Exception as error:
            # The evaluator catches what the body raises, so this came from a domain.
            raise self._trouble(error) from None
        finally:
            self.cost = meter.spent + _OVERHEAD
            self.left -= self.cost

    def _trouble(self, problem: BaseException) -> TroubleError:
        report = error_report(problem, None, self._evaluator.claim.body)
        detail = ", at ".join(filter(None, (report.message, report.location)))
        obstacle = _obstacle(problem)
        # Where the stack gives out, and so the message, depends on who called the search.
        return TroubleError(obstacle, "" if obstacle == "stack" else detail)


def _obstacle(problem: BaseException) -> Obstacle:
    if isinstance(problem, RecursionError):
        return "stack"
    if isinstance(problem, UndecidedError):
        return "precision"
    is_too_long = isinstance(problem, ValueError) and "integer string conversion" in str(problem)
    is_too_large = isinstance(problem, TooLargeError | MemoryError | OverflowError)
    return "size" if is_too_large or is_too_long else "exception"
