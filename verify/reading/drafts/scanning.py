"""Stepping through TeX by commands and their arguments."""

import re

COMMAND = re.compile(r"\\([A-Za-z@]+|.)", re.DOTALL)

_SPACE = re.compile(r"[ \t]*\n?[ \t]*")
_BRACKET = re.compile(r"\\.|[{}\]]", re.DOTALL)


class Scanner:
    def __init__(self, text: str, position: int = 0) -> None:
        self.text, self.position = text, position

    def next_command(self) -> re.Match[str] | None:
        found = COMMAND.search(self.text, self.position)
        self.position = found.end() if found else len(self.text)
        return found

    def _after_space(self) -> int:
        space = _SPACE.match(self.text, self.position)
        return space.end() if space else self.position

    def takes(self, character: str) -> bool:
        """Whether that comes next. If so, it is passed."""
        start = self._after_space()
        if found := self.text.startswith(character, start):
            self.position = start + len(character)
        return found

    def _until(self, closing: str) -> str:
        start, depth = self.position, 0
        for bracket in _BRACKET.finditer(self.text, start):
            if bracket[0] == closing and depth == 0:
                self.position = bracket.end()
                return self.text[start : bracket.start()]
            depth += (bracket[0] == "{") - (bracket[0] == "}")
        self.position = len(self.text)
        return self.text[start:]

    def optional(self) -> str | None:
        return self._until("]") if self.takes("[") else None

    def argument(self) -> str:
        """What is in braces, or else one command or character."""
        if self.takes("{"):
            return self._until("}")
        start = self._after_space()
        command = COMMAND.match(self.text, start)
        self.position = command.end() if command else min(start + 1, len(self.text))
        return self.text[start : self.position]
