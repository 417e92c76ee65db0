"""Whose claim a witness refutes, or a certificate proves."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Origin:
    """An id alone names no claim, since a user's may coincide with the built-in paper's."""

    built_in: bool = False
    file: str = ""
    """The name, without its folder, of the user's file. A notebook's claim has none."""
