"""report.html: one page, with no script, that loads nothing."""

from collections.abc import Iterable, Mapping
from functools import cache, partial

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from verify.engine.origins import recorded_origin
from verify.engine.status import is_fault, is_printed_line, is_statement_checked
from verify.outcomes.caution import caution_rows
from verify.outcomes.error import error_rows
from verify.outcomes.hidden_constant import constant_rows
from verify.outcomes.origin import Origin
from verify.outcomes.outcome import Outcome, evidence_rows
from verify.outcomes.proof import ProofReport, proof_rows
from verify.outcomes.repair import repair_rows
from verify.outcomes.review import ResultReport, Review
from verify.outcomes.rows import Row, Shown, value_text
from verify.report.documents import evidence, graph_layout, overview, wording
from verify.report.documents.claim_code import without_prose
from verify.report.documents.claim_files import PROOFS, WITNESSES, stems, witness_files
from verify.report.documents.replay_commands import replay_command
from verify.report.documents.witness_prose import (
    direction_sentences,
    exact_value,
    is_unwieldy,
    rounded_value,
    shown_failures,
    sign_after,
    statement_spans,
    step_name,
)
from verify.report.documents.written_witness import illustration_spans
from verify.report.typeset import notation
from verify.report.typeset.mathml import as_mathml, parse
from verify.report.typeset.tex import Span
from verify.report.typeset.text import printable

_LONGEST_BOX_NAME = 19
_LONGEST_BOX_LINE = 24
_LONGEST_TYPESET_LIST = 120
_LONGEST_ROW = 450
_TRAILING = ",.;:)-”"


def _shown(text: str) -> str:
    return printable(text.expandtabs(4), keep_newlines=True)


def _as_text(value: object) -> object:
    """Applied to all that a template prints."""
    return _shown(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def typeset(spans: Iterable[Span]) -> Markup:
    """Text is escaped, and a formula that is not plain mathematics stays text."""
    parts: list[str] = []
    formula_is_open = False
    for span in spans:
        tree = None if isinstance(span, str) else parse(span.tex)
        text = "" if tree is not None else _shown(span if isinstance(span, str) else span.source)
        if formula_is_open:
            # The punctuation after a formula must not start a line.
            rest = text.lstrip(_TRAILING)
            parts += [escape(text.removesuffix(rest)), "</span>"]
            text = rest
        parts.append(escape(text))
        if formula_is_open := tree is not None:
            *pieces, last = as_mathml(tree)
            parts += [*(f"{piece}<wbr>" for piece in pieces), f'<span class="unbroken">{last}']
    return Markup("".join(parts) + "</span>" * formula_is_open)


def _value(value: Shown) -> Markup:
    """A long list stays text, which can break anywhere."""
    if is_unwieldy(value):
        return typeset(["about ", rounded_value(value.decimal)])
    exact = exact_value(value)
    if not value.latex and len(value.text) > _LONGEST_TYPESET_LIST and not value.text.count("*"):
        return typeset([value_text(value)])
    return typeset([exact, " ≈ ", rounded_value(value.decimal)] if value.decimal else [exact])


def _proof_parts(proof: ProofReport) -> list[tuple[str, list[str]]]:
    """Each label of the proof's rows, with all its lines."""
    parts: list[tuple[str, list[str]]] = []
    for label, text in proof_rows(proof):
        if label:
            parts.append((label, []))
        parts[-1][1].append(text)
    return parts


def _abridged(text: str) -> Markup:
    """A long table of figures is folded away behind its start."""
    if len(text) <= _LONGEST_ROW:
        return escape(_shown(text))
    start = _shown(text[: _LONGEST_ROW // 3])
    return Markup("<details><summary>{}…</summary>{}</details>").format(start, _shown(text))


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("verify.report.documents"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "typeset": typeset,
        "value": _value,
        "without_prose": without_prose,
        "statement": lambda text: typeset(statement_spans(text)),
        "step": lambda name: typeset(step_name(name)),
        "illustration": lambda shown: typeset(illustration_spans(shown)),
        "direction": lambda direction: typeset(direction_sentences(direction)),
        "abridged": _abridged,
        "prose": lambda text: typeset(notation.prose(text)),
        "symbol": lambda name: typeset(notation.symbol(name)),
        "result_name": wording.result_name,
        "box_name": partial(_shortened, length=_LONGEST_BOX_NAME),
        "box_line": partial(_shortened, length=_LONGEST_BOX_LINE),
    }
    environment.tests |= {"fault": is_fault, "printed_line": is_printed_line}
    environment.globals |= {
        "overview": overview,
        "wording": wording,
        "graph_layout": graph_layout,
        "evidence": evidence,
        "caution_rows": caution_rows,
        "repair_rows": repair_rows,
        "proof_parts": _proof_parts,
        "shown_failures": shown_failures,
        "sign_after": sign_after,
        "witness_files": witness_files,
    }
    return environment


class Page:
    """What the templates look up in a review. Anchors are numbered, so no id enters a link."""

    def __init__(self, review: Review, built_in: bool, claims_files: Mapping[str, str]) -> None:
        self._claims_files, self._stems = claims_files, stems(review.claims)
        self.review, self.built_in = review, built_in
        self.outcomes = {outcome.id: outcome for outcome in review.claims}
        self.results = {result.id: result for result in review.results}
        self.claim_anchors = {name: f"claim-{n}" for n, name in enumerate(self.outcomes, 1)}
        self.result_anchors = {name: f"result-{n}" for n, name in enumerate(self.results, 1)}
        self.layout = graph_layout.lay_out({r.id: r.uses for r in review.results})
        self._first_with_code = {o.about.code: o.id for o in reversed(review.claims)}
        self.shown_under: dict[str, int] = {}
        """The finding in which a claim is given in full. The others are given with their result."""
        for number, finding in enumerate(review.findings, 1):
            for name in (*finding.claims, *finding.repairs):
                self.shown_under.setdefault(name, number)

    def findings_line(self, result: ResultReport) -> str:
        """As "findings 7, 15", or as "typo, finding 10" where nothing worse touches it."""
        findings = self.review.findings
        numbers = [number for number, f in enumerate(findings, 1) if result.id in f.results]
        kinds = {f.severity for f in findings if not set(f.claims).isdisjoint(result.claims)}
        noun = ("typo, finding" if kinds == {"typo"} else "finding") + "s" * (len(numbers) > 1)
        return f"{noun} {', '.join(map(str, numbers))}" if numbers else ""

    def is_statement_unchecked(self, result: ResultReport) -> bool:
        return not is_statement_checked([self.outcomes[name] for name in result.claims])

    def shares_body_with(self, outcome: Outcome) -> str | None:
        """The first claim with the same source, if that is another."""
        first = self._first_with_code[outcome.about.code]
        return None if first == outcome.id else first

    def evidence(self, outcome: Outcome) -> list[Row]:
        """What was computed, apart from witnesses, repairs and a proof."""
        rows = [] if outcome.error is None else list(error_rows(outcome.error))
        if outcome.witness is None and outcome.verdict != "error":
            rows += evidence_rows(outcome)
        if outcome.constant and outcome.witness is None:
            rows += constant_rows(outcome.constant)
        if outcome.proof is not None and not outcome.proof.scope:
            rows += proof_rows(outcome.proof)
        return rows

    def replay(self, outcome: Outcome, ending: str = ".json") -> str:
        """The command for one of the claim's witnesses, or else for its certificate."""
        subfolder = WITNESSES if outcome.witness else PROOFS
        path = f"{subfolder.name}/{self._stems[outcome.id]}{ending}"
        origin = recorded_origin(outcome) or Origin(self.built_in)
        return replay_command(path, origin, self._claims_files.get(outcome.id))


def review_as_html(
    review: Review, built_in: bool = False, claims_files: Mapping[str, str] | None = None
) -> str:
    """`built_in` says that the review is of the built-in paper, and recheck.py lies beside it.

    `claims_files` gives, by id, what follows ``--claims`` in a replay command.
    """
    template = _environment().get_template("report.html.jinja")
    return template.render(review=review, page=Page(review, built_in, claims_files or {})) + "\n"
