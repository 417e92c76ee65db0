"""Keeping users' text as text."""

import unicodedata

_BIDIRECTIONAL_CONTROLS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def printable(text: str, keep_newlines: bool = False) -> str:
    r"""The text with its control characters spelled out, so that none can drive a terminal.

    >>> print(printable("a\x1b[31m"))
    a\x1b[31m
    """
    return "".join(
        character.encode("unicode_escape").decode()
        if _is_control(character) and not (keep_newlines and character == "\n")
        else character
        for character in text
    )


def _is_control(character: str) -> bool:
    category = unicodedata.category(character)
    return category in ("Cc", "Cs", "Zl", "Zp") or character in _BIDIRECTIONAL_CONTROLS
