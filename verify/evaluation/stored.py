"""Evaluating a stored witness again. It reads values, and never draws."""

import dataclasses
import json
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from constructions.errors import InputError
from constructions.exact.rationals import parse_rational
from verify.evaluation.evaluator import Evaluation, Evaluator
from verify.evaluation.pickers import StoredPicker, StoredPickError
from verify.evaluation.witnesses import stored, worked_example
from verify.outcomes.certificate import ProofCertificate
from verify.outcomes.witness import FORMAT, Witness

T = TypeVar("T")

MAX_STORED_BYTES = 50_000_000
MAX_STORED_DEPTH = 200
MAX_STORED_LISTS = 2_000_000


def read_stored(path: Path | str, kind: type[T], what: str) -> T:
    """A record from its JSON file. The file is parsed, and nothing in it is run."""
    return _converted(path, _document(path, what), kind, what)


def read_evidence(path: Path | str) -> Witness | ProofCertificate:
    document = _document(path, "witness or a certificate")
    if "kind" in document or "cases" in document:
        return _converted(path, document, ProofCertificate, "proof certificate")
    return _converted(path, document, Witness, "witness")


def _converted(path: Path | str, document: dict[str, Any], kind: type[T], what: str) -> T:
    try:
        return msgspec.convert(document, kind)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(f"{path} is not a {what}: {error}") from None


def _document(path: Path | str, what: str) -> dict[str, Any]:
    path = Path(path)
    try:
        if path.stat().st_size > MAX_STORED_BYTES:
            raise InputError(f"it is larger than {MAX_STORED_BYTES:,} bytes")
        data = path.read_bytes()
        # An empty list takes three bytes of a file, and eighty of memory.
        if data.count(b"[") + data.count(b"{") > MAX_STORED_LISTS:
            raise InputError(f"it has more than {MAX_STORED_LISTS:,} lists and objects")
        document = json.loads(data)
        if _is_too_deep(document):
            raise RecursionError
        if not isinstance(document, dict) or "format" not in document:
            raise InputError('it must be a JSON object with the key "format"')
        if document["format"] != FORMAT:
            raise InputError(f"it has format {document['format']!r}; this version reads {FORMAT}")
        return document
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is not a {what}: it is not valid JSON: {error}") from None
    except RecursionError:
        raise InputError(f"{path} is not a {what}: it is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{path} is not a {what}: {error}") from None


def _is_too_deep(document: object) -> bool:
    level = [document]
    for _ in range(MAX_STORED_DEPTH):
        parts = (p.values() if type(p) is dict else p if type(p) is list else () for p in level)
        level = [item for part in parts for item in part if type(item) in (dict, list)]
    return bool(level)


def evaluate_stored(evaluator: Evaluator, witness: Witness) -> tuple[Evaluator, Evaluation]:
    """The witness on strict numbers, and the evaluator that used its constant.

    Raises InputError if its values or choices do not fit the claim.
    """
    if witness.constant is not None:
        constant = parse_rational(witness.constant)
        if constant <= 0:
            raise InputError("the constant must be positive")
        focus = dataclasses.replace(evaluator.focus, constant=constant)
        evaluator = Evaluator(evaluator.inputs, focus)
    sizes = {space.name: space.points for space in witness.spaces}
    instance = evaluator.inputs.from_json(sizes, witness.inputs)
    picker = StoredPicker(witness.picks)
    try:
        evaluation = evaluator.strictly(instance, picker)
    except StoredPickError as error:
        raise InputError(str(error)) from None
    if evaluation.is_applicable:
        picker.finish()
    return evaluator, evaluation


def explained(evaluator: Evaluator, evaluation: Evaluation) -> Witness:
    """The witness with all that a reader needs to check it."""
    only_construction = bool(evaluation.failures) and all(
        getattr(failure, "about_construction", False) for failure in evaluation.failures
    )
    return dataclasses.replace(
        stored(evaluator, evaluation),
        worked=worked_example(evaluation),
        refutes="construction" if only_construction else "claim",
    )
