"""The folder that ``--out`` writes."""

import json
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

import msgspec

from constructions.errors import InputError
from verify.engine.review import Review
from verify.evaluation.stored import read_stored
from verify.outcomes.witness import Witness
from verify.report.documents.witness_files import WITNESS_FOLDER, is_file_of, witness_files
from verify.report.exports.files import write_atomically

_EARLIER_WITNESSES = "earlier-witnesses"
_RECHECK = "recheck.py"


def as_json(value: object) -> Any:
    return msgspec.to_builtins(value)


def _write_json(path: Path, value: Review | Witness) -> None:
    document = as_json(value)
    ordered = {"format": document["format"], **document}
    write_atomically(path, json.dumps(ordered, indent=2, ensure_ascii=False) + "\n")


def _is_built_in(review: Review) -> bool:
    if review.claims_files or not review.reference:
        return False
    from verify.paper.catalogue import PAPER

    return review.reference == PAPER.reference


def _is_our_witness(path: Path) -> bool:
    """A witness that the user has renamed, or linked to, is theirs."""
    try:
        is_plain = path.is_file() and not path.is_symlink()
        return is_plain and is_file_of(read_stored(path, Witness, "witness").claim, path.name)
    except InputError:
        return False


def _set_aside_earlier_witnesses(folder: Path, current: set[str]) -> None:
    """They are moved, not deleted, as replaying one is how to see that a lemma is mended."""
    for path in sorted((folder / WITNESS_FOLDER).glob("*.json")):
        if f"{WITNESS_FOLDER}/{path.name}" in current or not _is_our_witness(path):
            continue
        target = folder / _EARLIER_WITNESSES / path.name
        while target.exists() and not _is_our_witness(target):
            target = target.with_stem(f"{target.stem}_")
        try:
            target.parent.mkdir(exist_ok=True)
            path.replace(target)
        except OSError as error:
            raise InputError(f"cannot move {path} to {target}: {error.strerror}") from None


def _place_recheck(folder: Path, wanted: bool) -> None:
    script, path = (files("verify.paper") / _RECHECK).read_bytes(), folder / _RECHECK
    if wanted:
        write_atomically(path, script)
        return
    with suppress(OSError):
        if path.is_file() and path.read_bytes() == script:
            path.unlink()


def write_folder(review: Review, folder: Path | str) -> None:
    """Write the reports and the witnesses, in place of those of an earlier run."""
    from verify.report.documents.html_page import review_as_html
    from verify.report.documents.local_paths import without_local_paths
    from verify.report.documents.markdown import review_as_markdown

    folder, review, built_in = Path(folder), without_local_paths(review), _is_built_in(review)
    witnesses = dict(item for outcome in review.claims for item in witness_files(outcome))
    _set_aside_earlier_witnesses(folder, set(witnesses))
    for path, witness in witnesses.items():
        _write_json(folder / path, witness)
    _write_json(folder / "report.json", review)
    _place_recheck(folder, built_in)
    write_atomically(folder / "report.md", review_as_markdown(review, built_in))
    write_atomically(folder / "report.html", review_as_html(review, built_in))
