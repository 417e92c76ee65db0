"""A proof in the making. Each step goes through the kernel's own rule, which gives what is left."""

from __future__ import annotations

import copy
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from verify.proofs.interface import Declined, Derivation
from verify.proofs.kernel.sums.checker import MAX_NESTING, RULES
from verify.proofs.kernel.sums.expressions import Expression, instance, make, space_of
from verify.proofs.kernel.sums.sequents import Sequent, asks_only_definedness
from verify.proofs.kernel.sums.statements import atoms_in, scalar_statement
from verify.proofs.scalars.prove import attempt as attempt_scalars
from verify.proofs.sums.algebra import mentions
from verify.proofs.sums.samples import SIZE, Sample, is_plain_bound, unknowns_in
from verify.proofs.sums.wording import Notation
from verify.symbolic.obligations import Hint
from verify.symbolic.terms import variable

Tactic: TypeAlias = Callable[["Draft"], None]

# A unit of work is about ten microseconds, as in the scalar prover.
_STEP_WORK = 20
_LEAF_WORK = 100
_MOST_FACTS = 14
_MOST_LINES = 5


class DeadEnd(Exception):
    """This way leads nowhere. Another may."""


class OutOfWork(Exception):
    pass


@dataclass
class Effort:
    """What all the drafts of one search share."""

    work: int
    notation: Notation
    prove: Tactic
    """The tactic that tries everything."""
    new_variables: list[Expression] = field(default_factory=list)
    is_screened: bool = True
    """Whether a goal that samples show to be false is given up at once."""
    most_for_a_leaf: int = 0
    unfinished: set[str] = field(default_factory=set)
    """The scalar statements that used up that much work."""
    open_goal: str = ""
    """The first scalar goal that seemed true and was not proved."""
    spellings: dict[Expression, Expression] = field(default_factory=dict)
    """For some goals, the same inequality as a reader would write it."""
    failed_hints: dict[str, None] = field(default_factory=dict)
    answers: dict[str, Derivation | Declined] = field(default_factory=dict)

    def spend(self, work: int) -> None:
        self.work -= work
        if self.work < 0:
            raise OutOfWork


@dataclass
class Draft:
    """`minor` facts are true but seldom wanted. `prepared` sums have been looked at."""

    effort: Effort
    sequent: Sequent
    hints: tuple[Expression, ...] = ()
    minor: frozenset[Expression] = frozenset()
    prepared: frozenset[Expression] = frozenset()
    tried: frozenset[object] = frozenset()
    """What is being tried further up, and so is not tried again."""
    steps: list[dict[str, Any]] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    nesting: int = 0

    def below(self, sequent: Sequent) -> Draft:
        if self.nesting >= MAX_NESTING // 2:
            raise DeadEnd
        inner = copy.copy(self)
        inner.sequent, inner.steps, inner.lines = sequent, [], []
        inner.nesting += 1
        return inner

    def succeeds(self, tactic: Tactic) -> bool:
        """Apply the tactic, or leave the draft as it was."""
        before = vars(self) | {"steps": list(self.steps), "lines": list(self.lines)}
        try:
            tactic(self)
        except DeadEnd:
            vars(self).update(before)
            return False
        return True

    def fresh(self, binder: Expression) -> Expression:
        letters = "xyzw" if space_of(binder) else "kjil"
        names = (letter + "′" * primes for primes in range(MAX_NESTING) for letter in letters)
        return make("variable", next(name for name in names if name not in self.sequent.unknowns))

    def apply(
        self,
        rule: str,
        *terms: Expression,
        fresh: Expression | None = None,
        by: Tactic | Sequence[Tactic] | None = None,
        is_quiet: bool = False,
    ) -> None:
        """Take one step, and prove its side goals `by` a tactic, or by one for each."""
        self.effort.spend(_STEP_WORK + 3 * len(self.sequent.facts))
        new = {} if fresh is None else {"fresh": fresh}
        *others, following = RULES[rule](self.sequent, *terms, **new)
        tactics = by if isinstance(by, Sequence) else [by or self.effort.prove] * len(others)
        drafts = [self.below(other) for other in others]
        for draft, tactic in zip(drafts, tactics, strict=True):
            if draft.goals:
                tactic(draft)
        step = {"rule": rule, "terms": terms, "proofs": [draft.steps for draft in drafts]}
        self.steps.append(step | {name: term.operands[0] for name, term in new.items()})
        self.lines += [] if is_quiet else [line for draft in drafts for line in draft.lines]
        self.sequent = following

    def say(self, words: str, *terms: Expression) -> None:
        self.lines.append(words.format(*map(self.effort.notation.text, terms)))

    @property
    def goals(self) -> tuple[Expression, ...]:
        return self.sequent.open_goals

    def is_scalar(self, term: Expression) -> bool:
        return all(a.operation != "all" and self.sequent.is_total(a) for a in atoms_in([term]))

    def sample(
        self,
        terms: Sequence[Expression],
        facts: Sequence[Expression] | None = None,
        size: int = SIZE,
    ) -> Sample:
        """By default, under the facts that are not minor and share an unknown with the terms."""
        if facts is None:
            wanted = set(unknowns_in(terms))
            facts = [
                fact
                for fact in self.sequent.facts
                if fact not in self.minor or is_plain_bound(fact)
                if self.is_scalar(fact) and not wanted.isdisjoint(unknowns_in([fact]))
            ]
        self.effort.spend(len(self.sequent.facts))
        return Sample(self.sequent, facts, terms, self.effort.spend, size)

    def seems_true(self, *propositions: Expression) -> bool:
        return not self.sample(propositions).violates(propositions).any()

    def needed(
        self, goals: Sequence[Expression], offered: Sequence[Expression] = ()
    ) -> list[Expression] | None:
        """A few of the facts and of the `offered` lemmas, from which the goals seem to follow."""
        if not all(map(self.is_scalar, goals)):
            return None
        known = [*filter(self.is_scalar, self.sequent.facts), *offered]
        bounds = [
            f for f in known if is_plain_bound(f) and f not in self.minor and f not in offered
        ]
        options = sorted((f for f in known if f not in bounds), key=self.minor.__contains__)

        def with_bounds(chosen: list[Expression]) -> list[Expression]:
            present = set(unknowns_in([*chosen, *goals]))
            plain = [fact for fact in bounds if not present.isdisjoint(fact.parts)]
            return [*plain, *(fact for fact in dict.fromkeys(known) if fact in chosen)]

        def failures(chosen: list[Expression]) -> tuple[Sample, Any]:
            sample = self.sample(goals, [*bounds, *(fact for fact in known if fact in chosen)])
            return sample, sample.violates(goals) | sample.has_undefined_fact

        chosen: list[Expression] = []
        while (failing := (found := failures(chosen))[1]).any():
            sample, rest = found[0], [fact for fact in options if fact not in chosen]
            cuts = [np.sum(failing & (sample.truth(fact, lenient=True) == 0)) for fact in rest]
            if len(chosen) >= _MOST_FACTS or not any(cuts):
                return None
            chosen.append(rest[int(np.argmax(cuts))])
        for fact in chosen[-2::-1]:
            if not failures(fewer := [other for other in chosen if other is not fact])[1].any():
                chosen = fewer
        if chosen or self.sample(goals, bounds).is_valid.any():
            return with_bounds(chosen)
        return bounds

    def close(self, facts: Sequence[Expression] | None = None) -> None:
        """Hand the goals to the scalar prover, with the facts that they seem to need."""
        if not (goals := self.goals):
            return
        effort, facts = self.effort, facts or self.needed(goals)
        if facts is None:
            if effort.is_screened or not all(map(self.is_scalar, goals)):
                raise DeadEnd
            facts = list(filter(self.is_scalar, self.sequent.facts))
        facts = [fact for fact in facts if fact in self.sequent.facts]
        names = self._names(atoms := atoms_in([*facts, *goals]))
        statement = scalar_statement(self.sequent, facts, names)
        if (key := json.dumps(statement)) not in effort.answers:
            allowed, hints = min(effort.work, effort.most_for_a_leaf), self._substitutions(atoms)
            effort.answers[key], used = attempt_scalars(statement, allowed, hints)
            if isinstance(effort.answers[key], Declined):
                effort.open_goal = effort.open_goal or self.described(facts)
                effort.unfinished |= {key} if used >= allowed else set()
            effort.spend(_LEAF_WORK + used)
        if isinstance(answer := effort.answers[key], Declined):
            raise DeadEnd
        self.steps.append({"rule": "scalar", "terms": facts, "names": names, "proof": answer.proof})
        if len(answer.lines) > 1 and not all(map(asks_only_definedness, goals)):
            shown = (
                answer.lines
                if len(answer.lines) <= _MOST_LINES
                else (*answer.lines[: _MOST_LINES - 1], "…")
            )
            self.lines += [f"    {line}" for line in shown]
        self.sequent = self.sequent.showing()

    def close_quietly(self, facts: Sequence[Expression] | None = None) -> None:
        """For a step that a reader takes at a glance."""
        said = len(self.lines)
        self.close(facts)
        del self.lines[said:]

    def _names(self, atoms: list[Expression]) -> list[str]:
        names: list[str] = []
        for atom in atoms:
            name = self.effort.notation.text(atom)[:200]
            while name in names or name in self.sequent.unknowns:
                name += "′"
            names.append(name)
        return names

    def _substitutions(self, atoms: list[Expression]) -> list[Hint]:
        """The user's new variables, at each point or index that the goal speaks of."""
        unknowns = self.sequent.unknowns.items()
        places = [make("variable", n) for n, u in unknowns if u.kind in ("place", "integer")]
        places += [atom.operands[1] for atom in atoms if atom.operation == "at"]
        present, values = set(unknowns_in([*atoms, *self.goals])), []
        for value in self.effort.new_variables:
            is_of_each_round = value.operation == "sum"
            for place in places if is_of_each_round else places[:0]:
                if any(mentions(goal, place) for goal in self.goals):
                    values.append(instance(value, place))
            values += [] if is_of_each_round else [value]
        usable = dict.fromkeys(v for v in values if present.issuperset(unknowns_in([v])))
        return [
            Hint("substitution", (variable("u′"), self.effort.notation.term(v))) for v in usable
        ]

    def described(self, facts: Sequence[Expression] = ()) -> str:
        text = self.effort.notation.text
        goals = (
            f"{text(_computed(goal))} is defined" if asks_only_definedness(goal) else text(goal)
            for goal in (self.effort.spellings.get(goal, goal) for goal in self.goals)
        )
        given = ", ".join(text(fact) for fact in facts)
        return "; ".join(goals) + (f", where {given}" if given else "")


def _computed(goal: Expression) -> Expression:
    while goal.operation in ("all", "and") and goal.parts:
        goal = goal.parts[goal.operation == "all"]
    term = goal.parts[0] if goal.parts else goal
    return term.parts[0] if term.operation == "-" and len(set(term.parts)) == 1 else term
