"""Advice to the provers, given in a claim's body."""

from typing import Any

from constructions.errors import InputError
from verify.claims.claim import Claim


def hint(lemma: object = None, /, *, let: object = None, **inputs: Any) -> None:
    """Suggest a step of the proof. A hint is proved before it is used, and restricts nothing.

    `lemma` is a relation, several in a list or a generator, or a function of no arguments that
    gives them. It may also be another claim, followed by values for its inputs. `let` is an
    expression to work in terms of, as a new variable. Only the provers read a hint.

    >>> from verify import le
    >>> hint(le(k * k, k) for k in (0, 1))
    """
    check_hint(lemma, let, inputs)


def check_hint(lemma: object, let: object, inputs: dict[str, Any]) -> None:
    if lemma is None and let is None:
        raise InputError(
            "a hint needs a lemma or a substitution: hint(le(a, b)) or hint(let=a / b)"
        )
    if type(lemma) is str:
        raise InputError("a hint takes no name: write hint(le(a, b))")
    if type(lemma) is not Claim:
        if inputs:
            raise InputError(f"hint takes {next(iter(inputs))}= only after another claim")
        return
    for name in lemma.inputs.keys() - inputs.keys():
        raise InputError(f"the hint {lemma.id} needs a value for its input {name}")
    for name in inputs.keys() - lemma.inputs.keys() - lemma.settings.keys():
        raise InputError(f"the hint {lemma.id} has no input {name}")
