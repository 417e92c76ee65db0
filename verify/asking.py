"""Settling one formula, with no file. The command `ask` is built on the same parts."""

import dataclasses
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from constructions.errors import InputError
from verify.api import check, read_report
from verify.claims.claim import Claim
from verify.outcomes.outcome import Outcome
from verify.processes.claim_modules import claims_in, load_file
from verify.reading.claims_files import write_new_file
from verify.reading.formulas.definedness import Need, needs_of
from verify.reading.formulas.notation import shown
from verify.reading.formulas.python_source import claim_source
from verify.reading.formulas.question import Question
from verify.reading.formulas.reading import read_question

FILE_NAME = "formula.py"

_INSTANCES_FOR_A_NEED = 300
_MOST_NEEDS = 12


def ask(
    formula: str,
    given: str | Iterable[str] = (),
    *,
    integer: str | Iterable[str] = (),
    save: Path | str | None = None,
    **settings: Any,
) -> Outcome:
    r"""Settle one inequality, typed in plain text, Unicode or LaTeX.

    `given` holds its conditions, and `integer` the variables that are whole numbers. `save` names
    a new file for the claim. The outcome's statement says how the formula was read, and the
    settings are those of `check`. Raises InputError, with a caret, at what cannot be read.

    >>> ask(r"\sqrt{x} \le x", "x > 0").verdict
    'refuted'
    """
    question = read_question(_text(formula), _texts(given), _texts(integer))
    outcome = check(_claim_in(written(question, save)), **settings)
    if outcome.error is not None and (advice := undefined_places(question)):
        return dataclasses.replace(outcome, reason=advice)
    return outcome


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f'a formula or a condition is text, such as "x > 0", not {value!r}')
    return value


def _texts(values: str | Iterable[str]) -> list[str]:
    is_single = isinstance(values, str) or not isinstance(values, Iterable)
    return [_text(value) for value in ([values] if is_single else values)]


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    """It lasts as long as the process, since reports quote a claim's file."""
    return tempfile.TemporaryDirectory(prefix="smoothcheck-")


def written(question: Question, file: Path | str | None = None) -> Path:
    """The question as a claims file, which is what is then checked. No other file is replaced."""
    source = claim_source(question)
    path = Path(file or Path(tempfile.mkdtemp(dir=_scratch().name), FILE_NAME))
    if not (path.is_file() and path.read_bytes() == source.encode()):
        write_new_file(path, source)
    return path


def written_in_report(question: Question, folder: Path) -> Path:
    """The same in a report's folder, where it replaces that of an earlier run unless edited."""
    path = folder / FILE_NAME
    with suppress(OSError, LookupError, InputError):
        earlier = read_report(folder / "report.json").claims[0].about.code
        if earlier and path.read_bytes().endswith(b"\n\n\n" + earlier.encode()):
            path.unlink()
    return written(question, path)


def _claim_in(file: Path) -> Claim:
    return claims_in(load_file(file))[0]


def _unmet(needs: list[Need]) -> Iterator[tuple[Need, str]]:
    for need in needs:
        if need.question is not None:
            outcome = check(_claim_in(written(need.question)), instances=_INSTANCES_FOR_A_NEED)
            if outcome.witness is not None:
                inputs = outcome.witness.worked.inputs
                yield need, ", ".join(f"{value.name} = {value.text}" for value in inputs)


def undefined_places(question: Question) -> str:
    """Where the formula has no value, and the conditions that would exclude that."""
    needs = needs_of(question)[:_MOST_NEEDS]
    found = list(_unmet(needs)) or [(need, "") for need in needs if need.question is None]
    lines = [
        f"{shown(need.part)} {f'has no finite value at {at}' if at else 'may have no value'}:\n"
        + need.part.place.marked()
        for need, at in found
    ]
    conditions = dict.fromkeys(shown(need.condition) for need, _ in found if need.condition.names())
    flags = " ".join(f"--given '{condition}'" for condition in conditions)
    return "\n".join([*lines, *([f"To exclude that, add {flags}"] if flags else [])])
