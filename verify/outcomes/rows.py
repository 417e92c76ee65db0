"""Rows of a label and a text. The terminal, notebooks and reports all show the same ones."""

from __future__ import annotations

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
    return "\n".join([heading, *(f"  {label:<12}{text}" for label, text in table)])
