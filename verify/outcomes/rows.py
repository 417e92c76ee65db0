"""Rows of a label and a text. The terminal, notebooks and reports all show the same ones."""

from __future__ import annotations

import sys
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Shown:
    """A value for people: exact as `text`, and rounded as `decimal` where that helps."""

    name: str
    text: str
    decimal: str = ""
    latex: str = ""


Row: TypeAlias = tuple[str, str]

NOT_MACHINE_CHECKED = "written, not machine-checked"

_LONGEST_VALUE = 400

_MOST_ROWS = 14

_PLAIN_SIGNS = {"≤": "<=", "≥": ">=", "≠": "!=", "≈": "~", "≲": "<~", "≳": ">~", "−": "-"}
_PLAIN_SIGNS |= {"∞": "inf", "√": "sqrt", "·": "*", "…": "...", "‖": "||", "∅": "{}"}


def value_text(value: Shown) -> str:
    text = value.text
    if len(text) > _LONGEST_VALUE:
        text = f"{text[:60]}…{text[-20:]} ({len(text):,} characters)"
    return f"{text} ≈ {value.decimal}" if value.decimal else text


def listed_rows(label: str, texts: Iterable[str]) -> Iterator[Row]:
    listed = list(texts)
    if len(listed) > _MOST_ROWS:
        listed[_MOST_ROWS - 1 :] = [f"… and {len(listed) - _MOST_ROWS + 1} more"]
    return ((label if i == 0 else "", text) for i, text in enumerate(listed))


def _assignment(value: Shown) -> str:
    sign = "" if value.name.endswith(tuple("≤≥<>=")) else " ="
    return f"{value.name}{sign} {value_text(value)}"


def assignment_rows(label: str, values: Iterable[Shown]) -> Iterator[Row]:
    return listed_rows(label, (_assignment(value) for value in values))


def rows_as_text(heading: str, table: Iterable[Row]) -> str:
    lines = [heading, *(f"  {label:<12}{text}" for label, text in table)]
    return fit_for_output("\n".join(lines))


def fit_for_output(text: str) -> str:
    """The text, spelled so that `print` cannot raise. Redirected on Windows, it lacks ε and ≤."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if _fits(text, encoding):
        return text
    return "".join(c if _fits(c, encoding) else _spelled(c) for c in text)


def _fits(text: str, encoding: str) -> bool:
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return False
    return True


def _spelled(character: str) -> str:
    match unicodedata.name(character, "").replace("LAMDA", "LAMBDA").split():
        case ["GREEK", size, "LETTER", letter]:
            return letter.title() if size == "CAPITAL" else letter.lower()
    return _PLAIN_SIGNS.get(character) or character.encode("ascii", "backslashreplace").decode()
