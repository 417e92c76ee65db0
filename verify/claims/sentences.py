"""The blanks of a written witness, such as ``<<epsilon>>``, which the computed witness fills."""

import re
from dataclasses import dataclass

from constructions.errors import InputError

BLANK = re.compile(r"<<(.+?)>>(?!>)", re.DOTALL)


@dataclass(frozen=True)
class Blank:
    """``<<name>>``; ``<<~name>>``, which is rounded; or the condition ``<<?name = value>>``."""

    name: str
    is_rounded: bool = False
    required: str | None = None


def read_blank(inside: str) -> Blank:
    inside = inside.strip()
    if not inside.startswith("?"):
        return Blank(inside.removeprefix("~").strip(), is_rounded=inside.startswith("~"))
    name, sign, value = inside[1:].partition(" = ")
    if not sign:
        raise InputError(f"write the condition <<{inside}>> as <<?name = value>>")
    return Blank(name.strip(), required=value.strip())


def blanks(sentence: str) -> list[Blank]:
    """Raises InputError unless the sentence is well formed, and tied to its witness."""
    found = [read_blank(inside) for inside in BLANK.findall(sentence)]
    if "<<" in BLANK.sub("", sentence):
        raise InputError(f"a blank is not closed with >> in {sentence!r}")
    if not found:
        raise InputError(
            f"{sentence!r} takes nothing from the computed witness; write its values as <<name>>"
        )
    return found
