"""Exit statuses."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.outcomes.outcome import Outcome

DONE, REFUTED, BAD_INPUT, NOT_PASSED, INTERRUPTED = 0, 1, 2, 3, 130


def status_after(outcomes: "Sequence[Outcome]") -> int:
    if any(outcome.verdict == "refuted" for outcome in outcomes):
        return REFUTED
    return DONE if all(outcome.passed for outcome in outcomes) else NOT_PASSED
