"""A draft's files, without comments and what TeX would skip."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from constructions.errors import InputError

MAX_CHARACTERS = 20_000_000
MAX_FILES = 2000
MAX_DEPTH = 50

_SKIPPED = re.compile(
    r"""(?P<kept>\\[\\%])
    |\\verb\*?(?P<mark>[^A-Za-z\s])[^\n]*?(?P=mark)
    |\\begin\{(?P<name>verbatim\*?|Verbatim|comment|lstlisting|minted)\}.*?(\\end\{(?P=name)\}|\Z)
    |%[^\n]*(\n[ \t]*(?!\n))?""",
    re.VERBOSE | re.DOTALL,
)
_OF_TEX = ("glyphtounicode.tex", "xy.tex", "epsf.tex", "amssym.tex", "tcilatex.tex")
_BEGIN_DOCUMENT = re.compile(r"\\begin\s*\{document\}")
_END_DOCUMENT = re.compile(r"\\end\s*\{document\}")


class DraftFiles:
    def __init__(self, main: Path) -> None:
        self._main, self._characters, self._count = main, 0, 0
        self._open: list[Path] = []
        self._styles: set[Path] = set()
        self.is_in_preamble = True
        self.notes: list[str] = []

    @contextmanager
    def opened(self, path: Path) -> Iterator[str]:
        """Its text. Raises InputError, naming the file, if it is unreadable or includes itself."""
        if path.resolve() in map(Path.resolve, self._open) or len(self._open) >= MAX_DEPTH:
            circle = " → ".join(p.name for p in (*self._open, path))
            raise InputError(f"\\input goes in a circle: {circle}")
        text = self._read(path)
        if not self.is_in_preamble:
            # A subfile or a figure may have a preamble of its own.
            text = _BEGIN_DOCUMENT.split(text, maxsplit=1)[-1]
        self._open.append(path)
        yield text if path == self._main else _END_DOCUMENT.split(text)[0]
        self._open.pop()

    def _read(self, path: Path) -> str:
        try:
            if path.exists() and not path.is_file():
                raise InputError(f"{path} is not a file")
            self._characters += path.stat().st_size
            self._count += 1
            if self._characters > MAX_CHARACTERS or self._count > MAX_FILES:
                limits = f"{MAX_CHARACTERS:,} characters or {MAX_FILES:,} files"
                raise InputError(f"with {path.name} the draft has over {limits}")
            text = path.read_text(encoding="utf-8-sig", errors="replace")
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        if "\0" in text:
            raise InputError(f"{path} is not TeX source in UTF-8")
        if "\ufffd" in text:
            self.notes.append(f"{path.name} is not UTF-8, so some letters appear as \ufffd")
        text = _SKIPPED.sub(lambda found: found["kept"] or "", text)
        return re.split(r"(?m)^[ \t]*\\endinput\b", text)[0]

    def find(self, name: str) -> Path | None:
        for folder in (self._main.parent, self._open[-1].parent):
            with suppress(OSError):
                if (folder / name).is_file():
                    return folder / name
        return None

    def style(self, name: str) -> Path | None:
        """The package or class of that name, if it lies beside the draft and is not yet read."""
        if (path := self.find(name)) is None or path in self._styles:
            return None
        self._styles.add(path)
        return path

    def included(self, name: str, is_braced: bool) -> Path | None:
        """None for what holds no results. Raises InputError if any other file is missing."""
        name = name.strip().strip('"')
        # Pictures hold no results, and a draft must not draw other files into our output.
        if Path(name).suffix in (".pgf", ".tikz", ".pdf_tex", ".pdf_t", ".bbl") or not name:
            return None
        name = name if name.endswith((".tex", ".sty", ".ltx")) else f"{name}.tex"
        if path := self.find(name):
            return path
        problem = f"{self._open[-1].name} includes {name}, which is missing"
        is_of_tex = self.is_in_preamble and (not is_braced or name in _OF_TEX)
        if not (is_of_tex or self._open[-1].suffix in (".sty", ".cls")):
            raise InputError(f"{problem}; without it the numbers could be wrong")
        self.notes.append(problem)
        return None
