"""The limits of the evidence, as far as they follow from what was computed."""

from collections import Counter
from collections.abc import Iterator, Sequence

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
_STANDINGS = {
    "proved": "proved",
    "proved-bounded": "proved in a bounded scope",
    "tested": "tested",
    "unchecked": "not machine-checked",
    "refuted": "refuted",
}
_TRENDS = {
    "level": "the hidden constant that it needs stops growing",
    "growing": "the hidden constant that it needs keeps growing",
    "unclear": "it is unclear whether the hidden constant that it needs stops growing",
}


def _at_most(name: str, most: int) -> str:
    letter = "".join(map(span_text, symbol(name)))
    return f"{letter} ≤ {most}" if most < _LARGE else f"{letter} < 10^{len(str(most))}"


def _instances(outcome: Outcome) -> int:
    return min(outcome.applicable, outcome.search.distinct or outcome.applicable)


def _extent(outcome: Outcome) -> str:
    """As "on 24 instances, with at most 3 points and T ≤ 4"."""
    sizes = [f"at most {counted(outcome.max_points, 'point')}"] * bool(outcome.max_points)
    for name, ends in outcome.reached.items():
        is_count = ends is not None and all(str(end).isdigit() for end in ends)
        is_letter = len("".join(map(span_text, symbol(name))).partition("_")[0]) == 1
        if ends and is_count and is_letter and name not in outcome.search.units:
            sizes += [_at_most(name, int(ends[1]))] * (int(ends[1]) > 1)
    within = f", with {listed(sizes[:_MOST_RANGES])}" if sizes else ""
    return f"on {counted(_instances(outcome), 'instance')}{within}"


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
        return f"proved only for {outcome.proof.bounds or outcome.proof.scope}"
    if outcome.verdict == "tested":
        return "; ".join([f"tested {_extent(outcome)}", *_reservations(outcome)])
    return _STANDINGS.get(outcome.verdict, "not settled")


def _cautions(outcome: Outcome) -> list[str]:
    return [text for _, text in caution_rows(c for c in outcome.cautions if c.kind != GROWING)]


def _of_the_failure(fault: Outcome) -> Iterator[str]:
    witness = fault.witness
    if witness is not None and witness.constructed:
        if fault.constant and fault.constant.direction:
            yield "The growth is derived from the claim, and one member is evaluated exactly."
        else:
            yield (
                "That no constant serves rests on a written formula, which was confirmed exactly "
                "at a few values of its parameter."
            )
    if witness is not None and witness.refutes == "construction":
        yield "This refutes only the construction; the statement may still hold."
    if witness is not None and fault.boundary_only:
        yield f"Every failure found is a boundary case (here: {witness.boundary})."


def _of_the_failures(faults: Sequence[Outcome]) -> Iterator[str]:
    each = [list(_of_the_failure(fault)) for fault in faults]
    for fault, texts in zip(faults, each, strict=True):
        # What is true of some of the failing lines must not be said of all.
        for text in texts:
            is_shared = all(text in own for own in each)
            yield text if is_shared else f"{text.removesuffix('.')} ({_name(fault, faults)})."


def _name(outcome: Outcome, among: Sequence[Outcome]) -> str:
    """Its place, if that tells it from the others."""
    place = outcome.about.source.strip()
    is_unique = sum(other.about.source.strip() == place for other in among) == 1
    return place if place and is_unique else outcome.id


def _of_the_repairs(repairs: Sequence[Outcome]) -> Iterator[str]:
    """Nothing where the word after "Repair" says it all. Of several, only the weakest in full."""
    if {repair.verdict for repair in repairs} in (set(), {"proved"}, {"unchecked"}):
        return
    if len(repairs) == 1:
        yield f"The repaired line is {_worth(repairs[0])}."
        return
    # The bounded proofs come last, as the next sentence may speak of them.
    ordered = sorted(repairs, key=lambda repair: repair.verdict == "proved-bounded")
    counts = Counter(_STANDINGS.get(repair.verdict, "not settled") for repair in ordered)
    tally = [f"{count} {'is' if count == 1 else 'are'} {words}" for words, count in counts.items()]
    if len(tally) == 1:
        yield f"The repair is checked as {len(repairs)} claims, which are {next(iter(counts))}."
    else:
        yield f"The repair is checked as {len(repairs)} claims, of which {listed(tally)}."
    if tested := [repair for repair in repairs if repair.verdict == "tested"]:
        which = "smallest test" if len(tested) > 1 else "test"
        yield f"The {which} ran {_extent(min(tested, key=_instances))}."
    elif bounded := [repair for repair in repairs if repair.verdict == "proved-bounded"]:
        yield f"{'That one' if len(bounded) == 1 else 'One'} is {_worth(bounded[0])}."
    for clause in dict.fromkeys(text for repair in tested for text in _reservations(repair)):
        names = [_name(repair, repairs) for repair in tested if clause in _reservations(repair)]
        yield f"For {'each' if len(names) == len(repairs) else '; '.join(names)}, {clause}."


def finding_limits(review: Review, finding: FindingReport) -> list[str]:
    """Sentences on the failure, and on the checks of its repair."""
    faults = [review[name] for name in finding.claims if is_fault(review[name])]
    repairs = [review[name] for name in finding.repairs]
    cautions = (text for repair in repairs for text in _cautions(repair))
    is_argued = not finding.limits and all(fault.verdict == "disputed" for fault in faults)
    argued = ["The argument is written, and no computation settles it."] * is_argued
    return list(
        dict.fromkeys([*argued, *_of_the_failures(faults), *_of_the_repairs(repairs), *cautions])
    )


def result_limits(review: Review, result: ResultReport) -> list[str]:
    """Sentences on those of its passes that say less than they seem to."""
    sentences = []
    for outcome in (review[name] for name in result.claims):
        if outcome.passed and outcome.verdict != "proved" and is_printed_line(outcome):
            doubts = [text for text in _reservations(outcome) if text != _TRENDS["level"]]
            if doubts or _cautions(outcome):
                sentences += [f"{outcome.id} is {_worth(outcome)}.", *_cautions(outcome)]
    return sentences
