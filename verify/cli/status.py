"""Exit statuses."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.outcomes.outcome import Outcome
    from verify.outcomes.review import Review

DONE, REFUTED, BAD_INPUT, NOT_PASSED, INTERRUPTED = 0, 1, 2, 3, 130
# As a shell reports SIGPIPE and SIGTERM.
PIPE_CLOSED, TERMINATED = 141, 143


def status_after(outcomes: "Sequence[Outcome]") -> int:
    if any(outcome.verdict == "refuted" for outcome in outcomes):
        return REFUTED
    return DONE if all(outcome.passed for outcome in outcomes) else NOT_PASSED


def status_after_review(review: "Review") -> int:
    """A review is done whatever it found, unless a claim crashed or was cut short unsettled, or a
    written witness could not be filled in."""
    from verify.engine.status import has_crashed

    unfinished = any(has_crashed(o) or (o.error and o.cut_short) for o in review.claims)
    return NOT_PASSED if unfinished or any(f.errors for f in review.findings) else DONE
