"""Changes that would make a refuted claim hold. Each was computed, and then checked afresh."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from verify.outcomes.proof import ProofReport
from verify.outcomes.rows import Row

Lack: TypeAlias = Literal[
    "no-constant",
    "growing-constant",
    "unsettled-constant",
    "no-premise",
    "cut-short",
]
_SHORTFALLS: dict[Lack, str] = {
    "no-constant": "No constant serves: for each there is an exact witness.",
    "growing-constant": "No constant seems to serve: the ratio of the sides keeps growing as far "
    "as the search goes.",
    "unsettled-constant": "No constant was found that serves.",
    "no-premise": "None of the premises that were tried mends it.",
    "cut-short": "The search for repairs was cut short.",
}


@dataclass(frozen=True)
class Shortfall:
    """What was looked for in vain."""

    kind: Lack
    step: str = ""


@dataclass(frozen=True)
class Repair:
    """`factor` multiplies the right side of the step. A change of relation is of the kind
    "premise", and has its new `relation`. `verdict` and `proof` are those of the changed claim."""

    kind: Literal["constant", "premise"]
    statement: str
    verdict: str
    factor: float | None = None
    exact_factor: str = ""
    premises: tuple[str, ...] = ()
    relation: str = ""
    step: str = ""
    instances: int = 0
    proof: ProofReport | None = None

    @property
    def is_guess(self) -> bool:
        return self.verdict != "proved"


def repair_rows(repairs: Sequence[Repair], shortfalls: Sequence[Shortfall]) -> Iterator[Row]:
    for repair in repairs:
        yield "repair", repair.statement
        guess = f": a guess, which held on {repair.instances:,} instances" * repair.is_guess
        yield "", f"Then it is {repair.verdict}{guess}."
        if repair.proof is not None and repair.is_guess and repair.proof.scope:
            yield "", f"It is proved for {repair.proof.scope}."
        yield from (("", f"  {line}") for line in (repair.proof.lines if repair.proof else ()))
    for shortfall in shortfalls:
        place = f' (In "{shortfall.step}".)' if shortfall.step else ""
        yield "tried too" if repairs else "no repair", _SHORTFALLS[shortfall.kind] + place
