"""Whole files: the conventions and the statement, which are to be read, and then the proof."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from importlib.resources import files
from typing import Any

from verify.proofs.coq.drafts import MAX_CHARACTERS, NotExportable, conjunction, need
from verify.proofs.coq.scalars import ScalarTranslation
from verify.proofs.coq.statements import CoqStatement, wrapped
from verify.proofs.coq.witnesses import confirmation, refutation
from verify.proofs.kernel.errors import Rejected
from verify.proofs.kernel.work import metered
from verify.symbolic.obligations import Condition, Obligation, SideCondition, Variable
from verify.symbolic.terms import TRUE, Term

NOTHING_TO_STATE = "the trace leaves only True or False to state"

_WORK = 2_000_000


def _shipped(*names: str) -> str:
    return "\n".join((files(__package__) / f"{name}.v").read_text("utf-8") for name in names)


@contextmanager
def _bounded() -> Iterator[None]:
    try:
        with metered(_WORK):
            yield
    except Rejected as error:
        raise NotExportable(f"the algebra is beyond the export: {error}") from None
    except RecursionError:
        raise NotExportable("it is nested too deeply") from None


def _file(about: str, statements: Sequence[CoqStatement], library: str, proof: str) -> str:
    """`about` is our own text."""
    need(len(proof) <= 2 * MAX_CHARACTERS, "its proof would be too long for Coq")
    opening = f"{about} Read the modules Ext and Claim, and the theorem at the end."
    whole = " /\\\n".join(wrapped(f"({s.for_all()})", 4) for s in statements)
    return "\n".join(
        [
            wrapped(f"(* {opening} *)", 0),
            _shipped("conventions"),
            "Module Claim.\n  Import Ext.\n  Local Open Scope ext.",
            *(statement.definition() for statement in statements),
            f"  Definition statement : Prop :=\n{whole}.\nEnd Claim.\n",
            library,
            f"{proof}\n",
        ]
    )


def refutation_file(
    obligation: Obligation, values: Mapping[str, Fraction | int], about: str
) -> str:
    """Raises NotExportable unless the file is sure to compile."""
    with _bounded():
        statement = CoqStatement(obligation, "claim", is_refuted=True)
        proof = f"Theorem refuted : ~ Claim.statement.\n{refutation(statement, values)}"
    return _file(about, [statement], _shipped("values", "algebra"), proof)


def confirmation_file(obligation: Obligation, about: str) -> str:
    """For goals between constants. Raises NotExportable unless the file is sure to compile."""
    with _bounded():
        statement = CoqStatement(obligation, "claim", is_refuted=False)
        proof = f"Theorem proved : Claim.statement.\n{confirmation(statement)}"
    return _file(about, [statement], _shipped("values", "algebra"), proof)


def proof_file(cases: Sequence[dict[str, Any]], about: str) -> str:
    """For the cases of a scalar certificate. Raises NotExportable unless it is sure to compile."""
    names = [f"claim_{k + 1}" for k in range(len(cases))] if len(cases) > 1 else ["claim"]
    statements, lemmas, proofs = [], [], []
    for name, case in zip(names, cases, strict=True):
        with _bounded():
            statements.append(CoqStatement(_obligation(case["statement"]), name, is_refuted=False))
            translation = ScalarTranslation(statements[-1], case)
        lemmas += translation.lemmas
        proofs.append(translation.for_all())
    asserted = (c.term for s in statements for c in s.clauses if c.action != "assume")
    need(any(term is not TRUE for term in asserted), NOTHING_TO_STATE)
    theorem = f"Theorem proved : Claim.statement.\nProof. exact {conjunction(proofs)}. Qed."
    library = _shipped("values", "algebra", "calculus")
    return _file(about, statements, library, "\n".join([*lemmas, theorem]))


def _obligation(statement: dict[str, Any]) -> Obligation:
    """The inverse of `Obligation.to_json`."""
    terms: list[Term] = []
    for operation, *row in statement["terms"]:
        read = {"number": Fraction, "ranked": int}.get(operation, str)
        terms.append(Term(operation, *(terms[x] if type(x) is int else read(x) for x in row)))
    ends: dict[int | None, Term] = dict(enumerate(terms))
    return Obligation(
        tuple(
            Variable(**v | {"low": ends.get(v["low"]), "high": ends.get(v["high"])})
            for v in statement["variables"]
        ),
        tuple(Condition(terms[row]) for row in statement["premises"]),
        tuple(Condition(terms[row]) for row in statement["goals"]),
        tuple(SideCondition(terms[row], count) for row, count in statement["defined"]),
    )
