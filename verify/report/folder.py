"""The folder that ``--out`` writes."""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from verify.engine.outcome import Outcome, Witness
from verify.engine.review import Review
from verify.report.files import write_atomically

_PLAIN_NAME = re.compile(r"[\w+=,@-][\w+=,@.-]{0,119}")


def as_json(value: object) -> Any:
    return msgspec.to_builtins(value)


def _write_json(path: Path, value: Review | Witness) -> None:
    document = as_json(value)
    ordered = {"format": document["format"], **document}
    write_atomically(path, json.dumps(ordered, indent=2, ensure_ascii=False) + "\n")


def witness_file(name: str) -> str:
    """Where the witness of that name goes. No id can lead outside the folder."""
    if not _PLAIN_NAME.fullmatch(name):
        digest = hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()[:8]
        name = f"{re.sub(r'[^0-9A-Za-z]+', '_', name)[:80]}-{digest}"
    return f"witnesses/{name}.json"


def named_witnesses(outcome: Outcome) -> Iterator[tuple[str, Witness]]:
    """A claim's witnesses: the smallest, one away from the boundary, and those of other steps."""
    if outcome.witness is not None:
        yield outcome.id, outcome.witness
    if outcome.interior_witness is not None:
        yield f"{outcome.id}@interior", outcome.interior_witness
    seen = [None if outcome.witness is None else outcome.witness.inputs]
    for number, step in enumerate(outcome.steps, 1):
        if step.witness is not None and step.witness.inputs not in seen:
            seen.append(step.witness.inputs)
            yield f"{outcome.id}@step-{number}", step.witness


def write_folder(review: Review, folder: Path | str) -> None:
    """Write the reports and the witnesses."""
    folder = Path(folder)
    for outcome in review.claims:
        for name, witness in named_witnesses(outcome):
            _write_json(folder / witness_file(name), witness)
    _write_json(folder / "report.json", review)
