"""Each of the kernel's goals as a Coq lemma about all the points of its box."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verify.proofs.coq.drafts import NotExportable
from verify.proofs.coq.facts import SignFact, has, signs_text
from verify.proofs.coq.reals import Spelling, minus, number_text, substituted, text
from verify.proofs.coq.signs import SignProver
from verify.proofs.coq.statements import CoqStatement
from verify.proofs.kernel.boxes import POSITIVE, OpenBox, Range, Signs
from verify.proofs.kernel.rules import Goal, SignGoal
from verify.symbolic.terms import Term, number

Assumptions = tuple[tuple[Term, Signs], ...]


@dataclass(frozen=True)
class CoqLemma:
    name: str
    box: OpenBox
    assumed: Assumptions


def ends_text(ends: Range) -> str:
    return " ".join(f"(Some {number_text(e)})" if isinstance(e, Fraction) else "None" for e in ends)


class LemmaProver(SignProver):
    """Writes the proof of one lemma, from those before it."""

    def __init__(self, whole: "LemmaList", box: OpenBox, assumed: Assumptions) -> None:
        super().__init__(whole.spelling, box)
        self._stated = assumed
        for known in whole.positives:
            self._recall(known)
        for place, (term, signs) in enumerate(assumed):
            self.assumed.append(fact := SignFact(term, signs, f"given{place}"))
            self.learn(fact)

    def _recall(self, known: "Solved") -> None:
        """What is positive on a box is so on a part of it."""
        if dict(known.lemma.box).keys() <= dict(self.box).keys():
            point = [self.spelling.variable(name) for name, _ in known.lemma.box]
            with suppress(NotExportable):
                proof = self.draft.named(self.used(known.lemma, {x: x for x in point}))
                self.learn(SignFact(self.spelling.of(known.goal.f), POSITIVE, proof))

    def written(self, name: str, conclusion: str, proof: str, opening: str = "") -> str:
        ranges = [(text(self.spelling.variable(x)), ends_text(ends)) for x, ends in self.box]
        binders = [f"({x} : R)" for x, _ in ranges]
        binders += [f"(in_{x} : inside {ends} {x})" for x, ends in ranges]
        binders += [f"(given{k} : {has(s, term)})" for k, (term, s) in enumerate(self._stated)]
        heading = " ".join(["Lemma", name, *binders])
        return f"{heading} :\n  {conclusion}.\n{self.draft.ending_in(proof, opening)}"

    def between(self, signs: Signs, ends: Range, value: Term) -> str:
        low, high = ends
        above = self.shown(minus(value, number(low)), signs) if isinstance(low, Fraction) else "I"
        below = self.shown(minus(number(high), value), signs) if isinstance(high, Fraction) else "I"
        return f"(bounded {signs_text(signs)} {ends_text(ends)} {text(value)} {above} {below})"

    def variables_for(self, lemma: CoqLemma, values: Mapping[Term, Term]) -> str:
        """The lemma at a point. A variable with no value keeps its name, and its range's."""
        point = [(self.spelling.variable(x), ends) for x, ends in lemma.box]
        words = [text(values.get(x, x)) for x, _ in point]
        words += [
            self.between(POSITIVE, ends, values[x]) if x in values else f"in_{text(x)}"
            for x, ends in point
        ]
        return " ".join([lemma.name, *words])

    def used(
        self,
        lemma: CoqLemma,
        values: Mapping[Term, Term] | None = None,
        extra: SignFact | None = None,
    ) -> str:
        """A proof of the lemma's conclusion. `extra` is known besides our own assumptions."""
        proofs = [
            extra.proof
            if extra and (extra.term, extra.signs) == (term, signs)
            else self.shown(substituted(term, values or {}), signs)
            for term, signs in lemma.assumed
        ]
        return f"({' '.join([self.variables_for(lemma, values or {}), *proofs])})"


@dataclass(frozen=True)
class Solved:
    """A goal, and the lemma that shows it."""

    goal: Any
    lemma: CoqLemma


class LemmaList:
    """The lemmas that lead to one statement, and how its goals are written."""

    def __init__(self, statement: CoqStatement) -> None:
        self.statement, self.spelling = statement, Spelling()
        self.integers = [v.name for v in statement.variables if v.kind == "integer"]
        self.lemmas: list[str] = []
        self.positives: list[Solved] = []

    def added(
        self, prover: LemmaProver, conclusion: str, proof: str, opening: str = ""
    ) -> CoqLemma:
        name = f"{self.statement.name}_step{len(self.lemmas) + 1}"
        self.lemmas.append(prover.written(name, conclusion, proof, opening))
        return CoqLemma(name, prover.box, tuple((f.term, f.signs) for f in prover.assumed))

    def assumptions(self, goal: Goal, values: dict[Term, Term]) -> Assumptions:
        return tuple((substituted(self.spelling.of(f), values), s) for f, s in goal.region.assumed)

    def subjects(self, goal: Goal, values: dict[Term, Term]) -> list[Term]:
        """What the conclusion is about: the goal's own term, or the statement's variables."""
        if isinstance(goal, SignGoal):
            own = [goal.f]
        else:
            own = [goal.values[v.name] for v in self.statement.variables]
        return [substituted(self.spelling.of(f), values) for f in own]

    def predicate(self, goal: Goal) -> str:
        if isinstance(goal, SignGoal):
            return f"has {signs_text(goal.signs)}"
        return f"{self.statement.name}_goal"

    def conclusion(self, goal: Goal, values: dict[Term, Term]) -> str:
        return " ".join([self.predicate(goal), *map(text, self.subjects(goal, values))])
