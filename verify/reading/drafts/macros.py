"""Expanding a draft's own simple macros and switches."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from constructions.errors import InputError
from verify.reading.drafts.scanning import COMMAND, Scanner

MAX_DEPTH = 30
MAX_WORK = 40_000_000

_CALL_COST = 30
_DEFINING = ("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand")
_PRIMITIVE_IFS = frozenset(
    {"if", "ifx", "ifnum", "ifdim", "ifcase", "ifodd", "ifmmode", "ifdefined"}
)
# The structure is read from these, however a draft restyles them.
_KEPT = re.compile(
    r"begin|end|label|(?:[cC]|eq|auto)?ref|(?:sub)*section|chapter|paragraph|appendix|title|author"
    r"|newtheorem|cite\w*|the(?!ta).*|item|proof|endproof|left|right|frac|log|ln|exp|min|max"
)


@dataclass(frozen=True)
class _Macro:
    body: str
    arguments: int = 0
    default: str | None = None
    is_delimiter: bool = False


def _joined(pieces: Iterable[str]) -> str:
    """A letter must not run into the command before it."""
    kept = [""]
    for piece in filter(None, pieces):
        is_glued = piece[0].isalpha() and re.search(r"\\[A-Za-z]+$", kept[-1][-40:])
        kept.append(f" {piece}" if is_glued else piece)
    return "".join(kept)


class Macros:
    """A macro that is more than a substitution of its arguments is left as it stands."""

    def __init__(self) -> None:
        self._macros: dict[str, _Macro] = {}
        self._environments: dict[str, tuple[_Macro, _Macro]] = {}
        self._switches = {"iftrue": True, "iffalse": False}
        self._work = 0

    def expanded(self, text: str, within: tuple[str, ...] = ()) -> str:
        """The text with its definitions taken out and applied."""
        self._work += _CALL_COST + len(text)
        if self._work > MAX_WORK or len(within) > MAX_DEPTH:
            raise InputError(f"the macro \\{(within or ('?',))[0]} expands without end")
        scanner, pieces, done = Scanner(text), [], 0
        while command := scanner.next_command():
            replacement = self._replacement(command[1], scanner, within)
            if replacement is None:
                scanner.position = command.end()
            else:
                pieces += [text[done : command.start()], replacement]
                done = scanner.position
        return _joined([*pieces, text[done:]])

    def _replacement(self, name: str, scanner: Scanner, within: tuple[str, ...]) -> str | None:
        if name in self._switches:
            return self.expanded(self._branch(scanner, self._switches[name]), within)
        if (
            switch := re.fullmatch("(.+)(true|false)", name)
        ) and f"if{switch[1]}" in self._switches:
            self._switches[f"if{switch[1]}"] = switch[2] == "true"
            return ""
        macro = self._macros.get(name)
        if name in ("begin", "end"):
            environment = scanner.argument()
            halves = self._environments.get(environment)
            macro, name = halves and halves[name == "end"], f"{name} {environment}"
        if macro is None:
            return self._define(name, scanner)
        if name in within:
            return None
        if macro.is_delimiter and not scanner.takes("*"):
            scanner.optional()
        values = [] if macro.default is None else [scanner.optional() or macro.default]
        values += (scanner.argument() for _ in range(macro.arguments - len(values)))
        values = [self.expanded(value, (*within, "")) for value in values]
        self._work += sum(map(len, values)) * macro.body.count("#")
        if self._work > MAX_WORK:
            raise InputError(f"the macro \\{name} expands without end")
        numbered = {f"#{number}": value for number, value in enumerate(values, 1)}
        parts = re.split("(##|#[1-9])", macro.body)
        body = _joined(numbered.get(part, part.replace("##", "#")) for part in parts)
        return self.expanded(body, (*within, name))

    def _branch(self, scanner: Scanner, is_true: bool) -> str:
        starts, depth = [scanner.position], 0
        ends: list[int] = []
        while command := scanner.next_command():
            if depth == 0 and command[1] in ("else", "fi"):
                ends.append(command.start())
                starts.append(command.end())
                if command[1] == "fi":
                    break
            depth += command[1] in _PRIMITIVE_IFS or command[1] in self._switches
            depth -= command[1] == "fi"
        branches = [scanner.text[start:end] for start, end in zip(starts, ends, strict=False)]
        return "".join(branches[:1] if is_true else branches[1:2])

    def _define(self, name: str, scanner: Scanner) -> str | None:
        """Takes in a definition. Gives what is left of it in the text, or None if it is not one."""
        if name == "newif":
            self._switches[scanner.argument()[1:]] = False
            return ""
        if name in ("newenvironment", "renewenvironment"):
            environment, opening = scanner.argument(), self._with_arguments(scanner)
            closing = _Macro(scanner.argument())
            if environment not in ("proof", "abstract") and r"\begin" in opening.body:
                self._environments[environment] = opening, closing
            return ""
        if name in _DEFINING:
            scanner.takes("*")
            defined, macro = scanner.argument().strip(), self._with_arguments(scanner)
        elif name == "DeclareMathOperator":
            scanner.takes("*")
            defined, macro = scanner.argument(), _Macro(rf"\operatorname{{{scanner.argument()}}}")
        elif name == "DeclarePairedDelimiter":
            defined, left, right = (scanner.argument() for _ in range(3))
            macro = _Macro(rf"\left{left} #1 \right{right} ", 1, is_delimiter=True)
        elif name == "let":
            defined, _, other = scanner.argument(), scanner.takes("="), scanner.argument()
            macro = self._macros.get(other[1:], _Macro(other))
        elif name in ("def", "gdef", "edef"):
            defined = scanner.argument()
            pattern = scanner.text[scanner.position : scanner.position + 60].partition("{")[0]
            scanner.position += len(pattern)
            macro = _Macro(scanner.argument(), pattern.count("#"))
            if not re.fullmatch(r"\s*(#[1-9])*", pattern):
                return ""
        else:
            return None
        return self._keep(defined, macro, replaces=name != "providecommand")

    def _with_arguments(self, scanner: Scanner) -> _Macro:
        count, default = (scanner.optional() or "").strip(), scanner.optional()
        return _Macro(scanner.argument(), int(count) if count in tuple("123456789") else 0, default)

    def _keep(self, defined: str, macro: _Macro, replaces: bool) -> str:
        name = defined[1:]
        if re.fullmatch("the(?!ta).+", name) and re.search(
            r"\\(arabic|[aA]lph|[rR]oman|the)", macro.body
        ):
            # How a counter is printed can change along the way.
            return rf"\counterformat{{{name[3:]}}}{{{macro.body}}}"
        is_simple = not re.search(r"@|\\(csname|expandafter|futurelet|ifx|ifnum)\b", macro.body)
        is_wanted = COMMAND.fullmatch(defined) and not _KEPT.fullmatch(name)
        if (
            is_simple
            and is_wanted
            and macro.body != r"\relax"
            and (replaces or name not in self._macros)
        ):
            self._macros[name] = macro
        return ""
