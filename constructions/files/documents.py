"""JSON text, with every number kept as it was written."""

import json
import re
from typing import Any

from constructions.errors import InputError, TooLargeError
from constructions.files.cells import quoted
from constructions.files.limits import MAX_CELLS, MAX_NESTING, at_most

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_BRACKET = re.compile(r"[][{}]")
_OPENING = re.compile(r'\s*+(?:\{\s*+["}]|\[\s*+[][{"]|\[ *+\n|\[[^]\n]*+\]\s*+\Z)')


class Numeral(str):
    """A JSON number, as opposed to a JSON string."""

    __slots__ = ()


def looks_like_json(text: str) -> bool:
    """Whether the text opens as JSON does. A label such as "[0, 1)" may open a CSV file."""
    return bool(_OPENING.match(text))


def parse_json(text: str) -> Any:
    """Raises InputError for bad syntax or a repeated key, and TooLargeError past the limits."""
    _check_structure(_STRING.sub("", text))
    try:
        return json.loads(
            text,
            parse_int=Numeral,
            parse_float=Numeral,
            parse_constant=Numeral,
            object_pairs_hook=_without_repeats,
        )
    except json.JSONDecodeError as error:
        raise InputError(
            f"this is not valid JSON, at line {error.lineno}, column {error.colno}: "
            f"{error.msg}{_advice(text[: error.pos].rstrip(), text[error.pos :])}"
        ) from None


def _advice(before: str, after: str) -> str:
    if re.match(r"/ *[0-9]|%", after):
        return '; write a fraction or a percentage in quotation marks, as in "1/3"'
    if after.startswith(("//", "/*", "#")):
        return '; JSON has no comments, but a "description" is allowed'
    if before.endswith(",") and after.startswith(("]", "}")):
        return "; remove the comma before the bracket"
    return ""


def _check_structure(punctuation: str) -> None:
    at_most(2 * MAX_CELLS, sum(map(punctuation.count, ",[{")), "values")
    depth = 0
    for bracket in _BRACKET.finditer(punctuation):
        depth += 1 if bracket[0] in "[{" else -1
        if depth > MAX_NESTING:
            raise TooLargeError(f"the JSON is nested too deeply; the limit is {MAX_NESTING} levels")
        if depth < 0:
            return


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise InputError(f"the key {quoted(key)} appears twice in one object")
        mapping[key] = value
    return mapping
