"""A draft as one text: its files joined, without comments and what TeX would skip."""

import re
from dataclasses import dataclass, field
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
_INCLUSION = re.compile(
    r"""\\(?:input|include|subfile)(?![A-Za-z@])\s*(?:\{(?P<name>[^{}#\\]*)\}|(?P<bare>[\w./-]+))
    |\\(?:sub)?import\*?\s*\{(?P<folder>[^{}]*)\}\s*\{(?P<imported>[^{}]*)\}
    |\\(?:usepackage|RequirePackage)\s*(?:\[[^\]]*\])?\s*\{(?P<packages>[^{}]*)\}""",
    re.VERBOSE,
)
BEGIN_DOCUMENT = re.compile(r"\\begin\s*\{document\}")
END_DOCUMENT = re.compile(r"\\end\s*\{document\}")


@dataclass
class Manuscript:
    text: str = ""
    packages: list[str] = field(default_factory=list)
    """The text of the style files that lie beside the draft."""
    notes: list[str] = field(default_factory=list)


def read_draft(main: Path) -> Manuscript:
    """Raises InputError, naming the file, if one is missing or includes itself."""
    joiner = _Joiner(main.parent)
    joiner.draft.text = END_DOCUMENT.split(joiner.text_of(main, ()))[0]
    return joiner.draft


class _Joiner:
    def __init__(self, folder: Path) -> None:
        self._folder, self._characters, self._files = folder, 0, 0
        self._is_preamble = True
        self._styles: set[Path] = set()
        self.draft = Manuscript()

    def _read(self, path: Path) -> str:
        try:
            if path.exists() and not path.is_file():
                raise InputError(f"{path} is not a file")
            self._characters += path.stat().st_size
            self._files += 1
            if self._characters > MAX_CHARACTERS or self._files > MAX_FILES:
                limits = f"{MAX_CHARACTERS:,} characters or {MAX_FILES:,} files"
                raise InputError(f"with {path.name} the draft has over {limits}")
            text = path.read_text(encoding="utf-8-sig", errors="replace")
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        if "\0" in text:
            raise InputError(f"{path} is not TeX source in UTF-8")
        if "\ufffd" in text:
            self.draft.notes.append(f"{path.name} is not UTF-8, so some letters appear as \ufffd")
        text = _SKIPPED.sub(lambda found: found["kept"] or "", text)
        return re.split(r"(?m)^\s*\\endinput\b", text)[0]

    def text_of(self, path: Path, parents: tuple[Path, ...]) -> str:
        chain = (*parents, path)
        if path.resolve() in map(Path.resolve, parents) or len(chain) > MAX_DEPTH:
            raise InputError(f"\\input goes in a circle: {' → '.join(p.name for p in chain)}")
        text = self._read(path)
        *preamble, body = BEGIN_DOCUMENT.split(text, maxsplit=1)
        if not preamble:
            return self._joined(text, chain)
        if not self._is_preamble:
            # A subfile or a figure, with a preamble of its own.
            return self._joined(END_DOCUMENT.split(body)[0], chain)
        opening = self._joined(preamble[0], chain)
        self._is_preamble = False
        return opening + r"\begin{document}" + self._joined(END_DOCUMENT.split(body)[0], chain)

    def _joined(self, text: str, chain: tuple[Path, ...]) -> str:
        return _INCLUSION.sub(lambda found: self._included(found, chain, text), text)

    def _included(self, found: re.Match[str], chain: tuple[Path, ...], text: str) -> str:
        if found["packages"] is not None:
            for package in found["packages"].split(","):
                style = self._folder / f"{package.strip()}.sty"
                if style not in self._styles and style.is_file():
                    self._styles.add(style)
                    self.draft.packages.append(self.text_of(style, chain))
            return found[0]
        name = found["name"] or found["bare"] or f"{found['folder']}/{found['imported']}"
        name = name.strip().strip('"')
        # Pictures hold no results, and a draft must not draw other files into our output.
        if Path(name).suffix in (".pgf", ".tikz", ".pdf_tex", ".bbl") or not name:
            return ""
        name = name if name.endswith((".tex", ".sty", ".ltx")) else f"{name}.tex"
        for path in (folder / name for folder in (self._folder, chain[-1].parent)):
            if path.is_file():
                return f"{self.text_of(path, chain)}\n"
        problem = f"{chain[-1].name} includes {name}, which is missing"
        is_optional = self._is_preamble and (found["bare"] or name == "glyphtounicode")
        before = text[: found.start()]
        is_switched_off = before.rfind(r"\iffalse") > before.rfind(r"\fi")
        if not (is_optional or is_switched_off or chain[-1].suffix == ".sty"):
            raise InputError(f"{problem}; without it the numbers could be wrong")
        self.draft.notes.append(problem)
        return ""
