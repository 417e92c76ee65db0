"""The limits of the evidence, as far as they follow from what was computed."""

from collections.abc import Iterator

from verify.engine.status import is_fault, is_printed_line
from verify.outcomes.caution import caution_rows
from verify.outcomes.hidden_constant import GROWING
from verify.outcomes.outcome import Outcome
from verify.outcomes.review import FindingReport, ResultReport, Review
from verify.report.documents.wording import counted, listed
from verify.report.typeset.notation import symbol
from verify.report.typeset.tex import span_text

_MOST_RANGES = 3
_LARGE = 10**6
_TRENDS = {
    "level": "the constant needed levels off",
    "growing": "the constant needed keeps growing",
    "unclear": "it is unclear whether the constant needed levels off",
}


def _at_most(name: str, most: int) -> str:
    letter = "".join(map(span_text, symbol(name)))
    return f"{letter} ≤ {most}" if most < _LARGE else f"{letter} < 10^{len(str(most))}"


def _extent(outcome: Outcome) -> str:
    """As "on 24 instances, with at most 3 points and T ≤ 4"."""
    sizes = [f"at most {counted(outcome.max_points, 'point')}"] * bool(outcome.max_points)
    for name, ends in outcome.reached.items():
        is_count = ends is not None and all(str(end).isdigit() for end in ends)
        is_letter = len("".join(map(span_text, symbol(name))).partition("_")[0]) == 1
        if ends and is_count and is_letter and name not in outcome.search.units:
            sizes += [_at_most(name, int(ends[1]))] * (int(ends[1]) > 1)
    instances = min(outcome.applicable, outcome.search.distinct or outcome.applicable)
    within = f", with {listed(sizes[:_MOST_RANGES])}" if sizes else ""
    return f"on {counted(instances, 'instance')}{within}"


def _reservations(outcome: Outcome) -> Iterator[str]:
    """Clauses on what a pass of a "≲" is worth."""
    if (constant := outcome.constant) is not None and constant.needed:
        yield _TRENDS[constant.trend]
        if constant.always_trivial:
            yield "the bound is trivial at every size reached, even with the constant 1"


def _worth(outcome: Outcome) -> str:
    """What follows "It is"."""
    if outcome.verdict == "proved":
        return "proved"
    if outcome.verdict == "proved-bounded" and outcome.proof is not None:
        return f"proved only for {outcome.proof.scope}"
    if outcome.verdict == "tested":
        return "; ".join([f"tested {_extent(outcome)}", *_reservations(outcome)])
    words = {"unchecked": "not machine-checked", "refuted": "itself refuted"}
    return words.get(outcome.verdict, f"not settled ({outcome.verdict})")


def _cautions(outcome: Outcome) -> list[str]:
    return [text for _, text in caution_rows(c for c in outcome.cautions if c.kind != GROWING)]


def _of_the_failure(fault: Outcome) -> Iterator[str]:
    witness = fault.witness
    if fault.verdict == "disputed":
        yield "The argument is written, and no computation settles it."
    elif witness is not None and witness.constructed:
        if fault.constant and fault.constant.direction:
            yield "The growth is derived from the claim, and one member is evaluated exactly."
        else:
            yield (
                "A few members of the family are evaluated exactly; the formula for all of them is "
                "written."
            )
    if witness is not None and witness.refutes == "construction":
        yield "This refutes only the construction; the statement may still hold."
    if fault.boundary_only:
        yield "Only boundary failures were found."


def finding_limits(review: Review, finding: FindingReport) -> list[str]:
    """Sentences on the failure, and on the checks of its repair."""
    faults = [review[name] for name in finding.claims if is_fault(review[name])]
    each = [list(_of_the_failure(fault)) for fault in faults]
    sentences = [
        # What is true of some of the failing lines must not be said of all.
        text if all(text in own for own in each) else f"For {fault.id}: {text}"
        for fault, texts in zip(faults, each, strict=True)
        for text in texts
    ]
    repairs = [review[name] for name in finding.repairs]
    worths = {_worth(repair) for repair in repairs}
    if len(worths) > 1:
        sentences += [f"The repair of {r.about.repairs} is {_worth(r)}." for r in repairs]
    elif worths - {"proved", "not machine-checked"}:
        subject = "The repaired line is" if len(repairs) == 1 else "The repaired lines are"
        sentences.append(f"{subject} {worths.pop()}.")
    sentences += [text for repair in repairs for text in _cautions(repair)]
    return list(dict.fromkeys(sentences))


def result_limits(review: Review, result: ResultReport) -> list[str]:
    """Sentences on those of its passes that say less than they seem to."""
    sentences = []
    for outcome in (review[name] for name in result.claims):
        if outcome.passed and outcome.verdict != "proved" and is_printed_line(outcome):
            doubts = [text for text in _reservations(outcome) if text != _TRENDS["level"]]
            if doubts or _cautions(outcome):
                sentences += [f"{outcome.id} is {_worth(outcome)}.", *_cautions(outcome)]
    return sentences
