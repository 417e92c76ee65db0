"""A finding's witnesses: the written sentences filled in, and computed ones for the other steps."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal, InvalidOperation

from verify.claims.sentences import BLANK, read_blank
from verify.outcomes.outcome import Outcome
from verify.outcomes.review import FindingReport, Illustration
from verify.outcomes.rows import Shown
from verify.outcomes.witness import Witness
from verify.report.documents import witness_prose as computed
from verify.report.typeset.mathml import RELATIONS
from verify.report.typeset.notation import as_tex, prose
from verify.report.typeset.tex import MathSpan, Span, split_mathematics

_LONGEST_WITNESS = 700
_DIGITS = 3
# One private character stands for each blank while the sentence is split into text and formulas.
_FIRST_MARK = 0xE000
_AFTER_OPERATION = re.compile(r"([-−·×]|\\cdot|\\times) ?$")
_MARK = re.compile("([\ue000-\ue3ff])")


def _rounded(value: Shown) -> Span:
    try:
        return computed.rounded_value(f"{Decimal(computed.decimal_of(value)):.{_DIGITS}g}")
    except InvalidOperation:
        return computed.exact_value(value)


def _bracketed(filling: Span, before: str, after: str) -> Span:
    """1/<<x>> must not become 1/2/3, nor 2<<x>> become 22/3, nor <<x>>^2 become 2/3^2."""
    if isinstance(filling, str) or filling.source[0] in "({[":
        return filling
    is_compound = re.search(r"[-−+/*· ]|e[+-]", filling.source) is not None
    is_sum = re.search(r"^[-−]| [-−+] ", filling.source) is not None
    if (
        re.search(r"(\d|>>)$", before)
        or (is_compound and (before.endswith(("/", "^", "√")) or after.startswith(("^", "²", "!"))))
        or (is_sum and (_AFTER_OPERATION.search(before) or re.match(r"[/·×]|\\cdot|\w", after)))
    ):
        return MathSpan(f"({filling.tex})", f"({filling.source})")
    return filling


def _filled_sentence(illustration: Illustration) -> list[Span]:
    values = {value.name: value for value in illustration.values}
    fillings: dict[str, Span] = {}

    def marked(found: re.Match[str]) -> str:
        blank, mark = read_blank(found[1]), chr(_FIRST_MARK + len(fillings))
        if blank.required is not None:
            return ""
        value = values[blank.name]
        filling = _rounded(value) if blank.is_rounded else computed.exact_value(value)
        before, after = found.string[: found.start()], found.string[found.end() :]
        fillings[mark] = _bracketed(filling, before, after)
        return mark

    sentence = " ".join(BLANK.sub(marked, _MARK.sub("", illustration.sentence)).split())
    spans: list[Span] = []
    for part in split_mathematics(sentence):
        spans += _in_text(part, fillings) if isinstance(part, str) else [_in_tex(part, fillings)]
    return list(_with_sides_joined(spans))


def _in_tex(formula: MathSpan, fillings: dict[str, Span]) -> MathSpan:
    def tex(found: re.Match[str]) -> str:
        filling = fillings[found[0]]
        if isinstance(filling, MathSpan):
            return f"{{{filling.tex}}}"
        return f"{{{as_tex(filling)}}}" if as_tex(filling) else rf"\text{{{filling}}}"

    source = _MARK.sub(lambda found: _source(fillings[found[0]]), formula.source)
    return MathSpan(_MARK.sub(tex, formula.tex), source)


def _source(span: Span) -> str:
    return span if isinstance(span, str) else span.source


def _in_text(text: str, fillings: dict[str, Span]) -> Iterator[Span]:
    """A plain number joins the text around it, so that "ε = 1/2" is read as one formula."""

    def if_plain(found: re.Match[str]) -> str:
        number = _source(fillings[found[0]])
        return number if re.fullmatch(r"-?[\d./]+|\(-?[\d./]+\)", number) else found[0]

    for piece in _MARK.split(_MARK.sub(if_plain, text)):
        yield from [fillings[piece]] if piece in fillings else prose(piece)


def _with_sides_joined(spans: list[Span]) -> Iterator[Span]:
    """A formula that ends in a relation takes in the next, as its other side."""
    held: list[Span] = []
    for span in filter(None, spans):
        if held and isinstance(span, str) and span.isspace():
            held.append(span)
            continue
        if held and isinstance(span, MathSpan) and isinstance(first := held[0], MathSpan):
            span, held = MathSpan(f"{first.tex} {span.tex}", f"{first.source} {span.source}"), []
        yield from held
        is_open = isinstance(span, MathSpan) and span.source[-1:] in RELATIONS
        held = [span] if is_open else []
        yield from [] if is_open else [span]
    yield from held


def _computed(outcome: Outcome, witness: Witness) -> list[Span]:
    if witness.constructed and outcome.constant and outcome.constant.direction:
        return computed.direction_sentences(outcome.constant.direction)
    if computed.witness_length(witness) > _LONGEST_WITNESS:
        return ["The witness is too long for this page, and is in report.html."]
    return computed.witness_sentences(witness)


def illustration_spans(shown: Illustration) -> list[Span]:
    return _filled_sentence(shown) if shown.sentence else computed.family_sentences(shown)


def illustrated(finding: FindingReport, outcome: Outcome) -> list[list[Span]]:
    """The witnesses that the finding has sentences or families for."""
    return [illustration_spans(own) for own in finding.illustrations if own.claim == outcome.id]


def accounts(finding: FindingReport, outcome: Outcome) -> Iterator[list[Span]]:
    """Witnesses in sentences, until every failing step of the claim has been shown."""
    yield from (written := illustrated(finding, outcome))
    shown = {step for own in finding.illustrations if own.claim == outcome.id for step in own.steps}
    first = computed.preferred_witness(outcome)
    if first is not None and not written:
        yield _computed(outcome, first)
        shown = {relation.name or "" for relation in computed.shown_failures(first)}
    for step in outcome.steps:
        if step.witness is not None and step.name not in shown:
            witness = step.witness
            others = tuple(r for r in witness.worked.failures if (r.name or "") not in shown)
            witness = replace(witness, worked=replace(witness.worked, relations=others))
            shown |= {relation.name or "" for relation in computed.shown_failures(witness)}
            yield _computed(outcome, witness)
