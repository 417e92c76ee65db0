"""The folder that ``--out`` writes. Nothing in it that a person wrote is ever lost."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import msgspec

from constructions.errors import InputError
from verify.evaluation.stored import MAX_STORED_BYTES, read_stored
from verify.outcomes.review import Review
from verify.report.documents.claim_files import SUBFOLDERS, Subfolder, json_text
from verify.report.documents.folder_lock import locked
from verify.report.documents.replay_commands import COPIES, COPY_MARK, ClaimsFiles
from verify.report.exports.files import write_atomically
from verify.report.typeset.text import printable

_RECHECK = "recheck.py"
_MARKS = {
    "report.json": ('"format"', '"claims"', '"not_reached"'),
    "report.md": ("# Review of", "## Checking this report"),
    "report.html": ("<title>Review of ", "<h2>Checking this report</h2>"),
}


def as_json(value: object) -> Any:
    return msgspec.to_builtins(value)


@contextmanager
def reserved_folder(folder: Path | str) -> Iterator[None]:
    """Holds the folder for one run. It fails now, and not after the work is done."""
    folder = Path(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
    with locked(folder):
        for name in _MARKS:
            if os.path.lexists(folder / name) and not _looks_like_a_report(folder / name):
                raise InputError(
                    f"{folder / name} is not as smoothcheck wrote it, and would be replaced; "
                    "move it, or choose another folder"
                )
        yield


def write_folder(
    review: Review, folder: Path | str, claims_files: Mapping[str, Path] | None = None
) -> None:
    """Write the reports and the claims' files, in place of those of an earlier run.

    `claims_files` gives, by id, the file in which a replay command is to look for the claim.
    """
    from verify.report.documents.html_page import review_as_html
    from verify.report.documents.local_paths import without_local_paths
    from verify.report.documents.markdown import review_as_markdown

    folder, review, built_in = Path(folder), without_local_paths(review), _is_built_in(review)
    for subfolder in SUBFOLDERS:
        _write_subfolder(folder, subfolder, review)
    replayed = [o.id for o in review.claims if o.witness or (o.proof and o.proof.certificate)]
    known = claims_files or {}
    reached = ClaimsFiles(folder, {name: known[name] for name in replayed if name in known})
    _write_copies(folder, reached.copies)
    _place_recheck(folder, built_in)
    reports = {
        "report.json": json_text(review),
        "report.md": review_as_markdown(review, built_in),
        "report.html": review_as_html(review, built_in, reached.names),
    }
    replaceable = {name: _looks_like_a_report(folder / name) for name in reports}
    replaceable["report.md"] = _is_unedited_markdown(folder)
    for name, text in reports.items():
        _write(folder / name, text, replaceable[name], folder / "earlier-reports")


def _is_built_in(review: Review) -> bool:
    if review.claims_files or not review.reference:
        return False
    from verify.paper.catalogue import PAPER

    return review.reference == PAPER.reference


def _text_of(path: Path) -> str:
    """Nothing, for what we cannot have written, such as a link."""
    try:
        if path.is_symlink() or not path.is_file() or path.stat().st_size > MAX_STORED_BYTES:
            return ""
        return path.read_bytes().decode(errors="replace")
    except OSError:
        return ""


def _looks_like_a_report(path: Path) -> bool:
    text = _text_of(path)
    return all(mark in text for mark in _MARKS[path.name])


def _is_unedited_markdown(folder: Path) -> bool:
    """A referee may well have worked on it. It is ours if report.json still gives the same."""
    from verify.report.documents.markdown import review_as_markdown

    try:
        earlier = read_stored(folder / "report.json", Review, "report")
        text = review_as_markdown(earlier, _is_built_in(earlier))
    except (InputError, LookupError, StopIteration, RuntimeError):
        return False
    return _text_of(folder / "report.md") == text.encode(errors="backslashreplace").decode()


def _write(path: Path, content: str | bytes, replaceable: bool, earlier: Path) -> None:
    if os.path.lexists(path) and not replaceable:
        kept = _move(path, earlier)
        _note(f"{path} is not as this version would have written it, and is kept as {kept}")
    write_atomically(path, content)


def _note(text: str) -> None:
    print(printable(f"note: {text}"), file=sys.stderr)


def _move(path: Path, earlier: Path, kind: Subfolder | None = None) -> Path:
    """To a free name, or over a file of this `kind` that is ours."""
    target = earlier / path.name
    while os.path.lexists(target) and not (kind and kind.is_ours(target.name, _text_of(target))):
        target = target.with_stem(f"{target.stem}_")
    try:
        earlier.mkdir(exist_ok=True)
        return path.replace(target)
    except OSError as error:
        raise InputError(f"cannot move {path} to {target}: {error.strerror}") from None


def _write_subfolder(folder: Path, kind: Subfolder, review: Review) -> None:
    place, earlier = folder / kind.name, folder / f"earlier-{kind.name}"
    stem = kind.stems(review.claims)
    texts = {stem[o.id] + end: text for o in review.claims for end, text in kind.files(o)}
    ours = {path.name for path in place.glob("*") if kind.is_ours(path.name, _text_of(path))}
    # They are moved, not deleted, as replaying one is how to see that a lemma is mended.
    for name in sorted(ours - texts.keys()):
        _move(place / name, earlier, kind)
    for name, text in texts.items():
        _write(place / name, text, name in ours, earlier)


def _write_copies(folder: Path, copies: Mapping[str, Path]) -> None:
    for name, source in copies.items():
        try:
            content = source.read_bytes() + COPY_MARK
        except OSError as error:
            _note(f"cannot copy {source} for the replay commands: {error.strerror}")
            continue
        is_ours = _text_of(folder / name).endswith(COPY_MARK.decode())
        _write(folder / name, content, is_ours, folder / f"earlier-{COPIES}")
    if copies:
        _note(f"your claims files are copied to {folder / COPIES}, for the replay commands")


def _place_recheck(folder: Path, wanted: bool) -> None:
    script, path = (files("verify.paper") / _RECHECK).read_bytes(), folder / _RECHECK
    is_ours = _text_of(path) == script.decode()
    if wanted:
        _write(path, script, is_ours, folder / "earlier-reports")
    elif is_ours:
        path.unlink()
