"""What stops a trace or a proof, and the budget that bounds the attempt."""

from collections.abc import Iterable


class Obstacle(BaseException):
    """No proof this way. A claim's ``except Exception`` must not swallow it.

    `inputs` names scalar inputs such that, with their values listed, the proof may go through.
    """

    def __init__(self, reason: str, inputs: Iterable[str] = ()) -> None:
        super().__init__(reason)
        self.reason = reason
        self.inputs = frozenset(inputs)


class Refusal(Obstacle):
    """The claim does something that a symbol cannot be trusted to do as a number would."""


class OutsideTheory(Obstacle):
    """The claim is not of the kind that this prover takes."""


class Exhausted(Obstacle):
    """The problem grew too hard. Unlike other obstacles, it casts no doubt on smaller scopes."""


class OutOfBudget(Exhausted):
    def __init__(self) -> None:
        super().__init__("the solver's budget ran out")


class NothingUnknown(Obstacle):
    def __init__(self) -> None:
        super().__init__("with its scalars fixed, nothing is left unknown, so that is only a test")


class DeadPath(BaseException):
    """No values take this path."""


class WorkBudget:
    """Counted work, the same on every machine. A unit takes about a microsecond."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.spent = 0

    @property
    def left(self) -> int:
        return self.limit - self.spent

    def spend(self, units: int) -> None:
        self.spent += units
        if self.spent > self.limit:
            raise OutOfBudget
