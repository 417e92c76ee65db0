"""Splitting a statement into cases, until each is closed or comes down to inequalities."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from verify.proofs.kernel.boxes import NONNEGATIVE, NONZERO, NULL, POSITIVE
from verify.proofs.kernel.errors import Rejected
from verify.proofs.kernel.evaluation import TermReader, WrongFloor
from verify.proofs.kernel.quotients import ONE, ZERO, Quotient, constant, unknown
from verify.proofs.kernel.regions import OpenSign
from verify.proofs.kernel.rules import ScriptGoal, SignGoal
from verify.proofs.kernel.scripts import nodes_under
from verify.proofs.kernel.statements import COMPARISONS, Node
from verify.proofs.kernel.work import TooMuchWork
from verify.proofs.scalars import samples
from verify.proofs.scalars.abstractions import abstractions
from verify.proofs.scalars.curves import Cut, cuts_towards, fresh_name, open_factors, tight_cuts
from verify.proofs.scalars.inequalities import InequalitySearch, apply
from verify.proofs.scalars.premises import bound_cuts, equation_cut
from verify.proofs.scalars.writing import ProofStep, node_for, term_for

_MAX_SPLITS = 150
_MAX_PEELED = 8
# How deep to look for a proof of something that may not be needed.
_SHALLOW = 6


class Stuck(Exception):
    """No proof was found. The search says where it stood."""


class CaseSearch:
    def __init__(
        self, lemmas: Sequence[Node] = (), parts: Sequence[Node] = (), is_pruned: bool = True
    ) -> None:
        """`lemmas` are to be proved before the goals, and `parts` may deserve a new variable."""
        self.lemmas, self.parts = lemmas, parts
        self.inequalities = InequalitySearch(is_pruned)
        # The case in hand, the line of the script at which it stands, and what is being shown.
        self.case: ScriptGoal | None = None
        self.line: Node | None = None
        self.wanted: SignGoal | None = None
        self.obstacle = ""
        self.peeled = 0

    def settle(self, goal: ScriptGoal, splits: int = 0) -> ProofStep:
        self.case, self.wanted, self.obstacle = goal, None, ""
        if goal.region.is_empty:
            return ProofStep(goal, "evident")
        if splits > _MAX_SPLITS:
            raise Stuck("there are too many cases")
        choice = self._rounding(goal) or self._choice(goal)
        if choice is None:
            return ProofStep(goal, "evident")
        rule, *arguments = choice
        if (below := apply(goal, rule, *arguments)) is None:
            raise Stuck("an expression grew too large")
        proofs = tuple(
            self.settle(part, splits + 1) if isinstance(part, ScriptGoal) else self._prove(part)
            for part in below
        )
        return ProofStep(goal, rule, tuple(arguments), proofs)

    def _prove(self, goal: SignGoal) -> ProofStep:
        self.wanted = goal
        if (proof := self.inequalities.prove(goal)) is None:
            if not samples.is_plausible(goal):
                raise Stuck(self.obstacle or "it seems false in floating point")
            raise Stuck(self.obstacle or "no rule led to a proof")
        return proof

    def _choice(self, goal: ScriptGoal) -> tuple[Any, ...] | None:
        """The next rule and its arguments, or None if the case is closed."""
        reader = TermReader(goal.region, goal.values, goal.script.floors)
        try:
            for action, node in goal.script.lines:
                self.line = node
                if action == "define":
                    reader.define(node)
                elif action == "assume":
                    if not reader.holds(node):
                        return None
                elif reader.verdict(node) is not True:
                    return self._for_goal(goal, reader, node)
        except WrongFloor:
            pass
        except OpenSign as waiting:
            if waiting.all_of_the_box:
                return self._for_definedness(goal, waiting.f)
            return "cases", waiting.f, waiting.signs
        except TooMuchWork:
            raise
        except Rejected as error:
            self.obstacle = str(error)
            return self._have(goal, SignGoal(goal.region, -ONE))
        return None

    def _for_goal(self, goal: ScriptGoal, reader: TermReader, node: Node) -> tuple[Any, ...]:
        for lemma in self.lemmas:
            try:
                if isinstance(reader.verdict(lemma), OpenSign):
                    self.line = lemma
                    return self._towards(goal, reader, lemma)
            except (OpenSign, TooMuchWork):
                raise
            except Rejected:
                continue
        if reader.verdict(node) is False:
            return self._have(goal, SignGoal(goal.region, -ONE))
        return self._towards(goal, reader, node)

    def _hinted(self, reader: TermReader) -> Iterator[Quotient]:
        for part in self.parts:
            try:
                yield reader.finite(part)
            except TooMuchWork:
                raise
            except Rejected:
                continue

    def _towards(self, goal: ScriptGoal, reader: TermReader, node: Node) -> tuple[Any, ...]:
        """A step towards a proposition that is not yet decided."""
        waiting = reader.verdict(node)
        assert isinstance(waiting, OpenSign)
        if node.operation in COMPARISONS:
            if rounding := _by_rounding(goal, node, waiting):
                return rounding
            hinted = self.inequalities.hinted = list(self._hinted(reader))
            self.inequalities.abstractions = list(abstractions(node, waiting.f, reader, hinted))
            for wanted in _inequalities(goal, waiting):
                if samples.is_plausible(wanted):
                    return self._have(goal, wanted)
            if waiting.signs == NONZERO or self._is_whole(goal, waiting.f):
                return "cases", waiting.f, waiting.signs
            return self._have(goal, _inequalities(goal, waiting)[0])
        parts = [part for part in node.parts if isinstance(reader.verdict(part), OpenSign)]
        if node.operation == "and" or len(parts) == 1:
            return self._towards(goal, reader, parts[0])
        return "cases", waiting.f, waiting.signs

    def _have(self, goal: ScriptGoal, wanted: SignGoal) -> tuple[Any, ...]:
        """If it seems false only between whole numbers, the nearest such gap is removed first."""
        region, wrong = goal.region, samples.violations(wanted)
        for name in goal.script.floors.values():
            whole = unknown(name)
            is_split = name not in wanted.f.variables or any(
                region.signs(g) <= NONNEGATIVE for g in (-whole, whole - 1)
            )
            if not is_split:
                return "integer", node_for(term_for(whole))
        if wrong.any() and self.peeled < _MAX_PEELED:
            for name in sorted(goal.script.integers):
                seen = samples.values(goal.values[name], region.box)[wrong]
                if goal.values[name].variables and np.abs(seen).max() < _MAX_PEELED:
                    self.peeled += 1
                    return "integer", node_for(term_for(unknown(name) - math.floor(seen.min())))
        return "have", wanted.f, wanted.is_strict

    def _is_whole(self, goal: ScriptGoal, f: Quotient) -> bool:
        is_unmoved = all(goal.values.get(name) == unknown(name) for name in f.variables)
        if not is_unmoved or not f.variables <= goal.script.integers:
            return False
        return goal.script.is_integer(node_for(term_for(f)))

    def _rounding(self, goal: ScriptGoal) -> tuple[Any, ...] | None:
        """A whole number that is assumed not to be 0 is at least 1 away from it."""
        assumed = goal.region.assumed
        for f, signs in assumed:
            if 0 in signs or not self._is_whole(goal, f):
                continue
            for g in (f * sign for sign in sorted(signs)):
                halves = (-g, g - 1)
                is_done = any(goal.region.signs(half) <= NONNEGATIVE for half in halves)
                if not is_done:
                    return "integer", node_for(term_for(g))
        return None

    def _for_definedness(self, goal: ScriptGoal, f: Quotient) -> tuple[Any, ...]:
        """A step towards a box on which f has one sign."""
        region = goal.region
        plain = replace(region, assumed=())

        def along(cut: Cut) -> tuple[Any, ...]:
            return "cut", *cut, fresh_name(cut[0], region)

        if cut := equation_cut(region):
            return along(cut)
        for cut in bound_cuts(region):
            if cut[0] in f.variables:
                return along(cut)
        factor = open_factors(f, region)[0]
        for cut, _ in cuts_towards(factor, plain):
            return along(cut)
        if sign := samples.only_sign(factor, region.box):
            for cut, is_zero in tight_cuts(factor, plain):
                if is_zero:
                    return along(cut)
            if self.inequalities.prove(SignGoal(plain, factor * sign, True), _SHALLOW):
                return "positive", factor * sign
        for name, (low, high) in region.box:
            if name in factor.variables and low < 0 < high:
                return along((name, ZERO))
        for g, _ in region.assumed:
            for other in open_factors(g, region) if g.variables & f.variables else ():
                for cut, _ in cuts_towards(other, plain):
                    return along(cut)
        self.obstacle = "a term could not be shown to be defined"
        return self._have(goal, SignGoal(region, constant(-1)))


def _by_rounding(goal: ScriptGoal, comparison: Node, waiting: OpenSign) -> tuple[Any, ...] | None:
    """Between whole numbers that come from floors, a ≤ b follows from a < b + 1."""
    floors = goal.script.floors
    if comparison.operation not in ("<=", "=") or floors.keys().isdisjoint(
        nodes_under([comparison])
    ):
        return None

    @cache
    def named(node: Node) -> Node:
        if node in floors:
            return Node("variable", (floors[node],))
        return Node(node.operation, node.texts, tuple(map(named, node.parts)))

    sign = -1 if goal.region.signs(waiting.f) <= NONNEGATIVE else 1
    small, large = map(named, comparison.parts[::sign])
    room = Node("+", (), (Node("-", (), (large, small)), Node("number", ("1",))))
    if not goal.script.is_integer(room):
        return None
    if (f := TermReader(goal.region, goal.values).finite(room)) != waiting.f * sign + 1:
        return None
    return ("integer", room) if goal.region.signs(f) <= POSITIVE else ("have", f, True)


def _inequalities(goal: ScriptGoal, waiting: OpenSign) -> list[SignGoal]:
    """Those of which any one would help to give f the signs that are wanted."""
    f, region = waiting.f, goal.region
    if waiting.signs == NULL:
        return [SignGoal(region, -f if region.signs(f) <= NONNEGATIVE else f)]
    if waiting.signs == NONZERO:
        return [SignGoal(region, g, True) for g in (f, -f)]
    return [SignGoal(region, f, waiting.signs == POSITIVE)]
