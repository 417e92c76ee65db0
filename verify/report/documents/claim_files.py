"""The files that a claim has in a report's folder, and their names."""

import hashlib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

from verify.outcomes.outcome import Outcome
from verify.outcomes.witness import Witness

_PLAIN_NAME = re.compile(r"[\w+=,-][\w+=,.-]*")
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")
_LONGEST_NAME_BYTES = 120
_ENDING = re.compile(r"(@interior|@step-\d+)?\.json$")
_COQ_ENDING = re.compile(r"(__[0-9a-f]{8})?(__interior|__(?:step|repair)_\d+)?\.v$")


def json_text(value: object) -> str:
    document = msgspec.to_builtins(value)
    ordered = {"format": document.get("format", 1), **document}
    return json.dumps(ordered, indent=2, ensure_ascii=False) + "\n"


def _hashed(claim_id: str) -> str:
    readable = re.sub(r"[^0-9A-Za-z]+", "_", claim_id)[:80]
    digest = hashlib.sha256(claim_id.encode(errors="backslashreplace")).hexdigest()
    return f"{readable}-{digest[:8]}"


def _is_plain(claim_id: str) -> bool:
    return (
        _PLAIN_NAME.fullmatch(claim_id) is not None
        and not _WINDOWS_DEVICE.fullmatch(claim_id)
        and len(claim_id.encode(errors="backslashreplace")) <= _LONGEST_NAME_BYTES
    )


def _as_a_disk_compares(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


def stems(outcomes: Iterable[Outcome]) -> dict[str, str]:
    """By id. None leads outside the folder, or to another's file on a disk that ignores case."""
    ids = [outcome.id for outcome in outcomes]
    alike = Counter(map(_as_a_disk_compares, ids))
    return {
        name: name if _is_plain(name) and alike[_as_a_disk_compares(name)] == 1 else _hashed(name)
        for name in ids
    }


@dataclass(frozen=True)
class Subfolder:
    """A kind of file that a claim may have. To add one, add it to `SUBFOLDERS`."""

    name: str
    files: Callable[[Outcome], Iterable[tuple[str, str]]]
    """For each file, what follows the claim's stem in its name, and its text."""
    is_ours: Callable[[str, str], bool]
    """Whether a run wrote the file with this name and text."""
    stems: Callable[[Iterable[Outcome]], dict[str, str]] = stems


def witness_files(outcome: Outcome) -> Iterator[tuple[str, Witness]]:
    """By the ends of their names: the smallest, one off the boundary, and those of other steps."""
    if outcome.witness is not None:
        yield ".json", outcome.witness
    if outcome.interior_witness is not None:
        yield "@interior.json", outcome.interior_witness
    seen = [None if outcome.witness is None else (outcome.witness.inputs, outcome.witness.picks)]
    for number, step in enumerate(outcome.steps, 1):
        if step.witness is not None and (step.witness.inputs, step.witness.picks) not in seen:
            seen.append((step.witness.inputs, step.witness.picks))
            yield f"@step-{number}.json", step.witness


def _witness_texts(outcome: Outcome) -> Iterator[tuple[str, str]]:
    return ((ending, json_text(witness)) for ending, witness in witness_files(outcome))


def _certificate_texts(outcome: Outcome) -> Iterator[tuple[str, str]]:
    if outcome.proof is not None and outcome.proof.certificate is not None:
        yield ".json", json_text(outcome.proof.certificate)


def _is_named_for_its_claim(name: str, text: str) -> bool:
    """A witness or a certificate that the user has renamed is theirs."""
    try:
        document: Any = json.loads(text)
        claim_id, _ = document["claim"], document["format"]
    except (ValueError, RecursionError, LookupError, TypeError):
        return False
    stem, endings = _ENDING.subn("", name)
    hashed = _hashed(str(claim_id))
    # The stem of FILE.py::ID.
    qualified = re.fullmatch(rf"\w+_{hashed[:-8].lstrip('_')}[0-9a-f]{{8}}", stem)
    return bool(endings) and (stem in (claim_id, hashed) or qualified is not None)


def _coq_name(claim_id: str) -> str:
    name = re.sub(r"[^0-9A-Za-z]+", "_", claim_id).strip("_")[:80]
    return name if name[:1].isalpha() and not _WINDOWS_DEVICE.fullmatch(name) else f"claim_{name}"


def _coq_stems(outcomes: Iterable[Outcome]) -> dict[str, str]:
    """coqc takes only a file whose name is an identifier, so lemma-2.b becomes lemma_2_b."""
    names = {outcome.id: _coq_name(outcome.id) for outcome in outcomes}
    alike = Counter(name.lower() for name in names.values())
    return {
        claim_id: name if alike[name.lower()] == 1 else f"{name}__{_hashed(claim_id)[-8:]}"
        for claim_id, name in names.items()
    }


def _coq_heading(name: str, text: str) -> str:
    digest = hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:8]
    return f"(* Written by smoothcheck for {name} {digest} *)"


def _coq_texts(outcome: Outcome) -> Iterator[tuple[str, str]]:
    for export in outcome.coq:
        if export.text:
            ending = "" if export.subject in ("proof", "witness") else f"__{export.subject}"
            ending += f"_{export.number}" if export.number else ""
            heading = _coq_heading(_coq_name(outcome.id), export.text)
            yield f"{ending}.v", f"{heading}\n{export.text}"


def _is_unedited_coq(name: str, text: str) -> bool:
    """A file that the user has edited or renamed is theirs."""
    heading, _, rest = text.partition("\n")
    stem, endings = _COQ_ENDING.subn("", name, count=1)
    return bool(endings) and heading == _coq_heading(stem, rest)


WITNESSES = Subfolder("witnesses", _witness_texts, _is_named_for_its_claim)
PROOFS = Subfolder("proofs", _certificate_texts, _is_named_for_its_claim)
COQ = Subfolder("coq", _coq_texts, _is_unedited_coq, _coq_stems)
SUBFOLDERS = (WITNESSES, PROOFS, COQ)
