"""A draft as one text, with its files joined, and its simple macros and switches expanded."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from constructions.errors import InputError
from verify.reading.drafts.counters import is_known_class
from verify.reading.drafts.files import DraftFiles
from verify.reading.drafts.scanning import COMMAND, Scanner
from verify.reading.drafts.switches import Switches

MAX_DEPTH = 30
MAX_WORK = 40_000_000

_CALL_COST = 30
_DEFINING = ("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand")
_INCLUDING = ("input", "include", "subfile", "import", "subimport")
_BARE_NAME = re.compile(r"\s*([\w./-]+)")
# A style file's other commands belong to definitions that were not followed.
_DECLARATION = re.compile(
    r"\\(?:newtheorem|declaretheorem|newaliascnt|numberwithin|documentclass)\b.*"
)
# The structure is read from these, however a draft restyles them.
_KEPT = re.compile(
    r"begin|end|label|(?:[cC]|eq|auto)?ref|(?:sub)*section|chapter|paragraph|appendix|title|author"
    r"|newtheorem|cite\w*|the(?!ta).*|input|include|item|proof|endproof|qed|left|right|frac|log|ln|exp|min|max"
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

    def __init__(self, files: DraftFiles) -> None:
        self._files = files
        self._macros: dict[str, _Macro] = {}
        self._bodies: dict[str, str] = {}
        self._excluded: set[str] = set()
        self._environments: dict[str, tuple[_Macro, _Macro]] = {}
        self._switches = Switches(self._bodies.get)
        self._work = 0

    def file(self, path: Path | None, within: tuple[str, ...] = ()) -> str:
        if path is None:
            return ""
        with self._files.opened(path) as text:
            return self.expanded(text, ("",) * len(within)) + "\n"

    def _loaded(self, command: str, scanner: Scanner, within: tuple[str, ...]) -> str:
        """What a class or packages beside the draft declare."""
        options, names = scanner.optional() or "", scanner.argument()
        is_class = command.lower().endswith("class")
        pieces = [rf"\documentclass[{options}]{{{names}}}"] * is_class
        if not (is_class and is_known_class(names)):
            for name in names.split(","):
                style = self._files.style(name.strip() + (".cls" if is_class else ".sty"))
                pieces += _DECLARATION.findall(self.file(style, within))
        return "\n".join([*pieces, ""])

    def _included(self, command: str, scanner: Scanner, within: tuple[str, ...]) -> str:
        bare = _BARE_NAME.match(scanner.text, scanner.position)
        if bare:
            name, scanner.position = bare[1], bare.end()
        else:
            scanner.takes("*")
            name = "/".join(scanner.argument() for _ in range(1 + command.endswith("import")))
        name = self.expanded(name, (*within, ""))
        return self.file(self._files.included(name, is_braced=not bare), within)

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
        if (chosen := self._switches.chosen(name, scanner)) is not None:
            return self.expanded(chosen, (*within, ""))
        if name in _INCLUDING and name not in self._macros:
            return self._included(name, scanner, within)
        if name == "IfFileExists":
            file, present, absent = (scanner.argument() for _ in range(3))
            is_there = self._files.find(file) or self._files.find(f"{file}.tex")
            return self.expanded(present if is_there else absent, (*within, ""))
        if name in ("usepackage", "RequirePackage", "documentclass", "LoadClass"):
            return self._loaded(name, scanner, within)
        macro = self._macros.get(name)
        if name in ("begin", "end"):
            environment = scanner.argument()
            if environment == "document" or (name == "begin" and environment in self._excluded):
                return self._skipped(name, environment, scanner)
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
        # What may be left out must not take effect.
        values = [
            self.expanded(value, (*within, ""))
            if f"#{number}" in macro.body and r"\if" not in macro.body
            else value
            for number, value in enumerate(values, 1)
        ]
        self._work += sum(map(len, values)) * macro.body.count("#")
        if self._work > MAX_WORK:
            raise InputError(f"the macro \\{name} expands without end")
        numbered = {f"#{number}": value for number, value in enumerate(values, 1)}
        parts = re.split("(##|#[1-9])", macro.body)
        body = _joined(numbered.get(part, part.replace("##", "#")) for part in parts)
        return self.expanded(body, (*within, name))

    def _skipped(self, command: str, environment: str, scanner: Scanner) -> str:
        """Passes an excluded environment, or what follows the document."""
        if environment == "document":
            self._files.is_in_preamble = False
            scanner.position = scanner.position if command == "begin" else len(scanner.text)
        else:
            end = scanner.text.find(rf"\end{{{environment}}}", scanner.position)
            scanner.position = end if end >= 0 else len(scanner.text)
        return ""

    def _define(self, name: str, scanner: Scanner) -> str | None:
        """Takes in a definition. Gives what is left of it in the text, or None if it is not one."""
        if name in ("excludecomment", "excludeversion"):
            self._excluded.add(scanner.argument().strip())
            return ""
        if name in ("newenvironment", "renewenvironment"):
            environment, opening = scanner.argument(), self._with_arguments(scanner)
            closing = _Macro(scanner.argument())
            is_wrapper = re.search(r"\\begin|\\the[a-z]", opening.body) and "@" not in opening.body
            if environment not in ("proof", "abstract") and is_wrapper:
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
        self._bodies[name] = macro.body.strip()
        if re.fullmatch("the(?!ta).+", name) and not macro.arguments:
            # How a counter is printed can change along the way.
            return rf"\counterformat{{{name[3:]}}}{{{macro.body}}}"
        is_simple = not re.search(r"@|\\(csname|expandafter|futurelet|ifx)\b", macro.body)
        is_wanted = COMMAND.fullmatch(defined) and not _KEPT.fullmatch(name)
        if (
            is_simple
            and is_wanted
            and macro.body != r"\relax"
            and (replaces or name not in self._macros)
        ):
            self._macros[name] = macro
        return ""
