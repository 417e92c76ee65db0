"""A path or a Python value, as a table or as a description of a family."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from constructions.errors import InputError, SmoothcheckError
from constructions.files.cells import quoted
from constructions.files.decoding import read_text
from constructions.files.delimited import table_of_text
from constructions.files.documents import looks_like_json, parse_json
from constructions.files.options import Reading
from constructions.files.tables import Table
from constructions.files.values import listed_labels, table_of_value

FORMAT = 1

# "columns", "index" and "data" are what pandas writes with orient="split".
_ROWS_KEYS = ("members", "family", "distributions", "functions", "data")
_LABELS_KEYS = ("points", "labels", "columns")
_NAMES_KEYS = ("names", "index")
REMARK_KEYS = ("format", "name", "title", "description", "comment", "$schema")


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Puts the file's name before the message of any refusal."""
    try:
        yield
    except SmoothcheckError as error:
        if not isinstance(source, str | os.PathLike):
            raise
        raise type(error)(f"{os.fspath(source)}: {error}") from None


def load(source: object, reading: Reading) -> object:
    """The Table in a delimited file, the value in a JSON file, or else the source itself."""
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        text = read_text(path, reading)
        if not text.strip():
            raise InputError("the file is empty")
        if path.suffix.lower() != ".json" and not looks_like_json(text):
            return table_of_text(text, reading)
        source = parse_json(text)
    if isinstance(source, Mapping) and "format" in source:
        _check_format(source["format"])
    return source


def as_table(loaded: object, reading: Reading) -> Table:
    """The table in what `load` gave."""
    if isinstance(loaded, Table):
        return loaded
    if not isinstance(loaded, Mapping):
        return table_of_value(loaded, reading)
    rows = next((key for key in _ROWS_KEYS if _holds_rows(loaded, key)), None)
    if rows is None:
        return table_of_value({k: v for k, v in loaded.items() if k != "format"}, reading)
    labels = next((key for key in _LABELS_KEYS if key in loaded), "points")
    names = next((key for key in _NAMES_KEYS if key in loaded), "names")
    check_keys(loaded, (rows, labels, names))
    return table_of_value(
        loaded[rows], reading, labels_under(loaded, labels), labels_under(loaded, names)
    )


def labels_under(document: Mapping[Any, Any], key: str) -> list[Any] | None:
    """The list of labels under a key, if the key is there."""
    return listed_labels(document[key], f'"{key}"') if key in document else None


def check_keys(document: Mapping[Any, object], allowed: tuple[str, ...]) -> None:
    """Raises InputError for a key that would otherwise be ignored."""
    for key in document:
        if key not in allowed and key not in REMARK_KEYS:
            expected = ", ".join(f'"{name}"' for name in allowed)
            raise InputError(f"the key {quoted(key)} is not understood here; use {expected}")


def _holds_rows(document: Mapping[Any, Any], key: str) -> bool:
    """Whether the key holds the table. It could also be a point, or the name of one member."""
    if key not in document:
        return False
    value = document[key]
    if key == "members" or any(other in document for other in (*_LABELS_KEYS, "format")):
        return hasattr(value, "__len__") and not isinstance(value, str)
    rows = value.values() if isinstance(value, Mapping) else value
    return isinstance(value, list | Mapping) and any(
        isinstance(row, list | Mapping) for row in rows
    )


def _check_format(version: object) -> None:
    text = str(version)
    if text in (str(FORMAT), f"{FORMAT}.0"):
        return
    if text.replace(".", "", 1).isdecimal() and float(text) > FORMAT:
        raise InputError(
            f"this is format {text[:20]}, from a later version of smoothcheck; this version reads "
            f"format {FORMAT}. Upgrade smoothcheck"
        )
    raise InputError(f'"format" must be {FORMAT}, not {quoted(text)}')
