"""Which results the title of a proof names."""

import re

REFERENCE = re.compile(r"\\(?:[a-zA-Z]*ref)\*?\s*\{([^{}]*)\}")
_PRINTED = re.compile(r"\b([A-Z][a-z]+)[\s~]+((?:[A-Z]\.?)?[0-9]+(?:\.[0-9]+)*)")
_MEANS = re.compile(r"\b(?:assuming|given|using|from|via|modulo)\b")
_FONT = r"(?:\\(?:text(?:bf|it|sc)|emph|bf|it|em|sc|bfseries|itshape)\b|[\s{(\[])*"
RUN_IN_TITLE = re.compile(
    rf"{_FONT}(?:[Pp]roof\s+)?of\s[^\n.]{{0,40}}?(?:ref\*?\{{[^{{}}]*\}}|\d[\d.]*)"
)
"""In the first words of a proof, such as "(of Lemma 2)"."""
TYPED_TITLE = re.compile(
    rf"{_FONT}Proof(?:\s*[.:}}]|\s+of\s[^\n]{{0,80}}?(?:[.:]\s*\}}|\}}\s*\}}|\}}))"
)
"""After a change of font, where a proof has no environment."""


def printed_name(heading: str, number: str) -> str:
    """What stands for a label where a title has none."""
    return f"{heading} {number}"


def labels_in(tex: str) -> list[str]:
    return [label.strip() for labels in REFERENCE.findall(tex) for label in labels.split(",")]


def subjects_of(title: str) -> list[str]:
    """In "Proof of Theorem 1 using Lemma 2" the lemma is only a means."""
    subject = _MEANS.split(title, maxsplit=1)[0]
    return labels_in(subject) or [printed_name(*found) for found in _PRINTED.findall(subject)]
