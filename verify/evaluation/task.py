"""A claim with all that its verdict depends on. It is what a child process is sent."""

import dataclasses
from dataclasses import dataclass

from verify.claims.claim import Claim
from verify.evaluation.evaluator import Evaluator
from verify.evaluation.instances import Inputs
from verify.evaluation.options import Focus, Options
from verify.evaluation.safeguards import safeguard


@dataclass(frozen=True)
class Task:
    claim: Claim
    options: Options
    focus: Focus = dataclasses.field(default_factory=Focus)

    def __post_init__(self) -> None:
        # Here the source is still at hand, and the guards go wherever the task is sent.
        safeguard(self.claim)

    def evaluator(self) -> Evaluator:
        return Evaluator(Inputs(self.claim, self.options), self.focus)

    def seed(self, part: object) -> str:
        return f"{self.options.seed}/{self.claim.id}/{part}"

    def focused(self, **changes: object) -> "Task":
        return dataclasses.replace(self, focus=dataclasses.replace(self.focus, **changes))  # type: ignore[arg-type]
