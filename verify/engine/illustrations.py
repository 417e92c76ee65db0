"""The values that fill a finding's written witnesses, taken from the computed ones."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from constructions.errors import InputError
from verify.claims.claim import Claim
from verify.claims.paper import Finding
from verify.claims.sentences import blanks
from verify.engine.families import family_of
from verify.outcomes.outcome import Outcome
from verify.outcomes.review import Illustration
from verify.outcomes.rows import Shown
from verify.outcomes.witness import Witness


def illustrate(
    finding: Finding, failing: Sequence[Outcome], claims: Mapping[str, Claim]
) -> tuple[tuple[Illustration, ...], tuple[str, ...]]:
    """The illustrations, and what was wrong with the sentences that gave none.

    A wrong sentence raises nothing here, since that would lose the whole run.
    """
    illustrations: list[Illustration] = []
    errors = []
    for outcome in failing:
        claim, written = claims[outcome.id], []
        for key, sentence in finding.sentences.items():
            name, _, which = key.partition("@")
            try:
                if name == outcome.id and (filled := _filled(claim, outcome, which, sentence)):
                    written.append(filled)
            except InputError as error:
                errors.append(f"the written witness of {key}: {error}")
        witness = outcome.interior_witness or outcome.witness
        if not written and witness and (family := family_of(claim, outcome, witness)):
            is_whole = len(family.values) == len(witness.worked.inputs)
            written += [replace(family, steps=_steps(witness))] * is_whole
        illustrations += written
    return tuple(illustrations), tuple(errors)


def _steps(witness: Witness) -> tuple[str, ...]:
    return tuple(relation.name for relation in witness.worked.failures[:1] if relation.name)


def _chosen(outcome: Outcome, which: str) -> Witness:
    if outcome.witness is None:
        raise InputError("the claim is disputed by argument, and has no witness")
    if which in ("", "interior"):
        return (outcome.interior_witness if which else None) or outcome.witness
    for witness in (outcome.witness, *(step.witness for step in outcome.steps)):
        failures = witness.worked.failures if witness else ()
        if witness and (own := tuple(r for r in failures if r.name == which)):
            return replace(witness, worked=replace(witness.worked, relations=own))
    raise InputError(f"no step named {which!r} fails")


def _values(witness: Witness, family: Illustration | None) -> dict[str, set[Shown]]:
    """By name. A name that the claim gives to several values has them all."""
    worked = witness.worked
    supplied = [Shown("points", str(space.points)) for space in witness.spaces[:1]]
    if family and family.needed:
        own, supplied = family.values, [*supplied, family.needed]
    else:
        own = (*worked.inputs, *worked.picks, *worked.notes)
        for failure in worked.failures[:1]:
            sides = (("left", failure.left), ("right", failure.right))
            supplied += [replace(side, name=name) for name, side in sides if side]
        supplied += [Shown("C", witness.constant)] if witness.constant else []
    values: dict[str, set[Shown]] = {}
    for value in own:
        same = values.setdefault(value.name, set())
        if all(other.text != value.text for other in same):
            same.add(value)
    return {value.name: {value} for value in supplied} | values


def _filled(claim: Claim, outcome: Outcome, which: str, sentence: str) -> Illustration | None:
    """None if the witness is not one that the sentence was written for."""
    witness = _chosen(outcome, which)
    family = family_of(claim, outcome, witness)
    values, wanted = _values(witness, family), blanks(sentence)

    def value_of(name: str) -> Shown:
        if name not in values:
            raise InputError(f"<<{name}>> is none of {', '.join(values)}")
        if len(values[name]) > 1:
            raise InputError(f"<<{name}>> has several values; give each its own name")
        return next(iter(values[name]))

    for blank in wanted:
        if blank.required and _canonical(value_of(blank.name).text) != _canonical(blank.required):
            return None
    names = dict.fromkeys(blank.name for blank in wanted if blank.required is None)
    return replace(
        family or Illustration(outcome.id),
        sentence=sentence,
        values=tuple(map(value_of, names)),
        steps=_steps(witness),
    )


def _canonical(text: str) -> list[str]:
    """Without its spaces, and if it is a set, without the order of its members."""
    text = "".join(text.split())
    if not (text.startswith("{") and text.endswith("}")):
        return [text]
    members, depth = [""], 0
    for character in text[1:-1]:
        depth += (character in "({[") - (character in ")}]")
        if character == "," and depth == 0:
            members.append("")
        else:
            members[-1] += character
    return ["{}", *sorted(members)]
