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
from verify.outcomes.proof import proof_rows
from verify.outcomes.review import ResultReport, Review
from verify.outcomes.rows import Row, Shown, value_text
from verify.report.documents import graph_layout, overview, wording
from verify.report.documents.claim_code import without_prose
from verify.report.documents.claim_files import PROOFS, WITNESSES, stems, witness_files
from verify.report.documents.replay_commands import replay_command
from verify.report.documents.witness_prose import exact_value, rounded_value, sign_after
from verify.report.typeset import notation
from verify.report.typeset.mathml import as_mathml, parse
from verify.report.typeset.tex import Span, split_mathematics
from verify.report.typeset.text import printable

_LONGEST_BOX_NAME = 19
_LONGEST_BOX_LINE = 24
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
    """Only a real number is typeset: other values may be long, or hold labels."""
    if not value.latex or isinstance(exact := exact_value(value), str):
        return typeset([value_text(value)])
    return typeset([exact, " ≈ ", rounded_value(value.decimal)] if value.decimal else [exact])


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
        "statement": lambda text: typeset(split_mathematics(text)),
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
        """All that was computed, apart from witnesses."""
        rows = list(caution_rows(outcome.cautions))
        if outcome.error is not None:
            rows += error_rows(outcome.error)
        if outcome.witness is None and outcome.verdict != "error":
            rows += evidence_rows(outcome)
        if outcome.proof is not None:
            proof = list(proof_rows(outcome.proof))
            rows = proof + rows if outcome.proof.scope else rows + proof
        if outcome.constant and (outcome.witness is None or outcome.constant.unbounded):
            rows += constant_rows(outcome.constant)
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
