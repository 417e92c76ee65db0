"""A scalar certificate as Coq lemmas: the kernel gives the goals, and each gets a lemma."""

from collections.abc import Iterable, Iterator
from typing import Any

from verify.proofs.coq.drafts import need
from verify.proofs.coq.lemmas import LemmaList, Solved
from verify.proofs.coq.reals import text
from verify.proofs.coq.rules import RuleWriter
from verify.proofs.coq.statements import CoqStatement
from verify.proofs.kernel.rules import RULES, Goal, SignGoal, first_goal, prepared
from verify.proofs.kernel.scalars import read_argument
from verify.proofs.kernel.scripts import script_of
from verify.proofs.kernel.statements import read_statement, read_table


class ScalarTranslation(LemmaList):
    """Fills `lemmas`, for a certificate that the kernel has accepted."""

    def __init__(self, statement: CoqStatement, case: dict[str, Any]) -> None:
        super().__init__(statement)
        self._table = read_table(case["proof"]["terms"])
        self._steps: Iterator[Any] = iter(case["proof"]["steps"])
        script = script_of(read_statement(case["statement"]))
        need(not script.floors, "the export does not know the floor of an unknown")
        self._define_goal()
        self._root = self._solved(first_goal(script)).lemma

    def _names(self, variables: Iterable[str]) -> list[str]:
        return [text(self.spelling.variable(name)) for name in variables]

    def _define_goal(self) -> None:
        """The claim for real values, given that those of its integers are whole."""
        name, every = self.statement.name, self._names(v.name for v in self.statement.variables)
        whole = "".join(f"whole {x} -> " for x in self._names(self.integers))
        point = "".join(f" {x}" for x in every)
        self.lemmas.append(f"Definition {name}_goal{point} := {whole}Claim.{name}{point}.")

    def for_all(self) -> str:
        """A proof of the statement for all values."""
        every = self._names(v.name for v in self.statement.variables)
        whole = self._names(self.integers)
        values = [f"(IZR {x})" if x in whole else x for x in self._names(dict(self._root.box))]
        ranges = ["(conj I I)"] * len(values)
        proof = " ".join([self._root.name, *values, *ranges, *(f"(whole_Z {x})" for x in whole)])
        return f"(fun {' '.join(every)} => {proof})" if every else proof

    def _solved(self, goal: Goal) -> Solved:
        goal, (name, *data) = prepared(goal), next(self._steps)
        need(hasattr(RuleWriter, name), f'the export does not know the rule "{name}"')
        rule, _, kinds = RULES[name]
        pairs = zip(kinds, data, strict=True)
        arguments = [read_argument(kind, entry, goal, self._table) for kind, entry in pairs]
        parts = []
        for part in rule(goal, *arguments):
            parts.append(self._solved(part))
            if name == "positive" and len(parts) == 1:
                self.positives.append(parts[0])
        writer = RuleWriter(self, goal, parts)
        proof = getattr(writer, name)(*arguments)
        is_unfolded = name == "evident" and not isinstance(goal, SignGoal)
        opening = f" unfold {self.statement.name}_goal, Claim.{self.statement.name}." * is_unfolded
        return Solved(goal, self.added(writer.prover, self.conclusion(goal, {}), proof, opening))
