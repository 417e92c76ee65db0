"""The search for a proof of one inequality: iterative deepening, pruned by samples."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import Any

from verify.proofs.kernel.errors import Rejected
from verify.proofs.kernel.functions import derivative
from verify.proofs.kernel.quotients import ONE, Quotient, constant
from verify.proofs.kernel.rules import RULES, Goal, SignGoal, prepared
from verify.proofs.kernel.work import TooMuchWork, spend
from verify.proofs.scalars import samples
from verify.proofs.scalars.abstractions import Abstraction
from verify.proofs.scalars.linear import combination
from verify.proofs.scalars.moves import (
    Move,
    analytic_moves,
    rearrangements,
    simplifications,
    sure_moves,
)
from verify.proofs.scalars.premises import moves_with_premises
from verify.proofs.scalars.substitutions import abstracted, inversions, substitutions
from verify.proofs.scalars.writing import ProofStep

MAX_DEPTH = 16
_MAX_PATH = 60
_MAX_TERMS = 200
_MAX_PIECES = 48
_REVERSIBLE = ("cut", "divide", "logs", "exps")


def apply(goal: Goal, rule: str, *arguments: Any) -> list[Goal] | None:
    """The goals that the kernel's rule gives, or None if it refuses."""
    spend(6)
    try:
        return [prepared(below) for below in RULES[rule][0](goal, *arguments)]
    except TooMuchWork:
        raise
    except Rejected:
        return None


def evident(goal: Goal) -> ProofStep | None:
    return None if apply(goal, "evident") is None else ProofStep(goal, "evident")


class _FalseAtAnEnd(Exception):
    """The goal, or a piece of it, has a negative limit, so no other move is worth trying."""


@dataclass
class _Record:
    """What is known of a goal. Its moves are made one at a time, as most are never needed."""

    coming: Iterator[Move]
    proof: ProofStep | None = None
    failed_at: int = -1
    moves: list[Move] = field(default_factory=list)
    results: dict[int, list[Any] | None] = field(default_factory=dict)

    def __iter__(self) -> Iterator[tuple[int, Move]]:
        place = 0
        while place < len(self.moves) or self._extend():
            yield place, self.moves[place]
            place += 1

    def _extend(self) -> bool:
        if (move := next(self.coming, None)) is not None:
            self.moves.append(move)
        return move is not None


# Stands among the moves before those that cost something, which then need not be made yet.
_COSTLY = Move(1, "")


class InequalitySearch:
    def __init__(self, is_pruned: bool = True) -> None:
        self.is_pruned = is_pruned
        self.hinted: Sequence[Quotient] = ()
        self.abstractions: Sequence[Abstraction] = ()
        self.records: dict[SignGoal, _Record] = {}
        self.path: set[SignGoal] = set()
        self.false: set[SignGoal] = set()

    def seems_true(self, goal: SignGoal) -> bool:
        if len(goal.f.top) > _MAX_TERMS:
            return False
        return not self.is_pruned or samples.is_plausible(goal)

    def prove(self, goal: SignGoal, deepest: int = MAX_DEPTH) -> ProofStep | None:
        if proof := evident(goal):
            return proof
        for depth in range(deepest + 1) if self.seems_true(goal) else ():
            if proof := self._within(goal, depth):
                return proof
        return None

    def _within(self, goal: SignGoal, depth: int) -> ProofStep | None:
        spend(2)
        if (record := self.records.get(goal)) is None:
            record = self.records[goal] = _Record(self._moves(goal))
            record.proof = evident(goal) or self._linear(goal)
        if record.proof or record.failed_at >= depth:
            return record.proof
        if goal in self.path or len(self.path) > _MAX_PATH:
            return None
        self.path.add(goal)
        try:
            record.proof = self._by_a_move(goal, record, depth)
        except _FalseAtAnEnd:
            depth = MAX_DEPTH
            self.false.add(goal)
        finally:
            self.path.remove(goal)
        record.failed_at = depth
        return record.proof

    def _by_a_move(self, goal: SignGoal, record: _Record, depth: int) -> ProofStep | None:
        for place, move in record:
            if move is _COSTLY:
                if not depth:
                    break
                if place not in record.results:
                    record.results[place] = None
                    if proof := self._by_bisection(goal):
                        return proof
                continue
            if move.cost > depth:
                if move.is_final:
                    break
                continue
            if place not in record.results:
                record.results[place] = self._expanded(goal, move)
            if (stages := record.results[place]) is None:
                continue
            if proof := self._completed(stages, depth - move.cost):
                return proof
            if move.is_final:
                break
        return None

    def _expanded(self, goal: Goal, move: Move) -> list[Any] | None:
        """Each rule of a move, with its goal and those that it gives, if they all seem true."""
        below: Any = apply(goal, move.rule, *move.arguments)
        if below is None:
            return None
        # No sample is near enough to an end to show a miss by 10⁻³⁰, but the limit shows it.
        has_limits = move.rule in ("monotone", "concave") and not goal.region.assumed
        limits = (replace(g, is_strict=False) for g in below[:-1] if has_limits)
        if self.is_pruned and not all(map(samples.is_plausible, limits)):
            raise _FalseAtAnEnd
        if not all(map(self.seems_true, reversed(below))):
            return None
        later = self._expanded(below[-1], move.then) if move.then else []
        return None if later is None else [(goal, move, below), *later]

    def _completed(self, stages: list[Any], depth: int) -> ProofStep | None:
        (goal, move, below), *later = stages
        proofs = []
        for place, part in enumerate(below):
            if later and place == len(below) - 1:
                proof = self._completed(later, depth)
            else:
                proof = self._within(part, depth)
            # The side conditions of these rules are strict, and their other goals lose nothing.
            if part in self.false and move.rule in _REVERSIBLE and not part.is_strict:
                raise _FalseAtAnEnd
            if proof is None:
                return None
            proofs.append(proof)
        return ProofStep(goal, move.rule, move.arguments, tuple(proofs))

    def _moves(self, goal: SignGoal) -> Iterator[Move]:
        kinds: list[Callable[[SignGoal], Iterator[Move]]] = [simplifications]
        if goal.region.assumed:
            kinds += [moves_with_premises]
        if goal.f.bottom.is_one() and goal.f.atoms:
            if not goal.region.assumed:
                kinds += [partial(abstracted, parts=self.abstractions)]
            kinds += [sure_moves]
            if not goal.region.assumed:
                kinds += [partial(substitutions, hinted=self.hinted)]
            kinds += [rearrangements, lambda _: iter([_COSTLY]), analytic_moves, inversions]
        for kind in kinds:
            try:
                yield from kind(goal)
            except TooMuchWork:
                raise
            except Rejected:
                continue

    def _linear(self, goal: SignGoal) -> ProofStep | None:
        if not goal.region.assumed:
            return None
        try:
            if parts := combination(goal):
                return self._summed(goal, parts)
            is_absurd = not samples.inside(goal.region).any() and goal.f != -ONE
            if is_absurd and (absurd := self._linear(SignGoal(goal.region, -ONE))):
                rest = evident((apply(goal, "have", -ONE, False) or [goal])[-1])
                return rest and ProofStep(goal, "have", (-ONE, False), (absurd, rest))
        except TooMuchWork:
            raise
        except Rejected:
            pass
        return None

    def _summed(self, goal: Any, parts: list[Quotient]) -> ProofStep | None:
        if len(parts) == 1:
            return evident(goal)
        if below := apply(goal, "add", parts[0]):
            first, rest = evident(below[0]), self._summed(below[1], parts[1:])
            if first and rest:
                return ProofStep(goal, "add", (parts[0],), (first, rest))
        return None

    def _by_bisection(self, goal: SignGoal) -> ProofStep | None:
        """For an inequality with room to spare on a bounded box."""
        ranges = [ends for name, ends in goal.region.box if name in goal.f.variables]
        is_bounded = all(isinstance(end, Fraction) for ends in ranges for end in ends)
        if goal.region.assumed or not is_bounded or len(ranges) not in (1, 2):
            return None
        values = samples.values(goal.f, goal.region.box)
        if not values.min() > values.max() * (1e-3 if len(ranges) == 1 else 3e-2):
            return None
        return self._halved(goal, iter(range(_MAX_PIECES)), 10)

    def _halved(self, goal: Any, pieces: Iterator[int], depth: int) -> ProofStep | None:
        if proof := evident(goal):
            return proof
        box = {name: ends for name, ends in goal.region.box if name in goal.f.variables}
        if not box or not depth or next(pieces, None) is None:
            return None
        name = max(box, key=lambda name: box[name][1] - box[name][0])
        move = Move(0, "cut", (name, constant(Fraction(sum(box[name])) / 2), ""))
        for other in box:
            if len(signs := goal.region.signs(derivative(goal.f, other))) == 1:
                move = Move(0, "monotone", (other, signs == {-1}, goal.is_strict))
        below = apply(goal, move.rule, *move.arguments)
        proofs = []
        for part in below or ():
            if (proof := self._halved(part, pieces, depth - 1)) is None:
                return None
            proofs.append(proof)
        return ProofStep(goal, move.rule, move.arguments, tuple(proofs)) if below else None
