"""LaTeX's counters, and the theorem-like environments that they number."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from verify.reading.drafts.scanning import Scanner

_USUAL = "theorem lemma proposition corollary definition conjecture remark example".split()  # noqa: SIM905
_OTHERS = "claim fact assumption observation axiom property".split()  # noqa: SIM905
_SEPARATELY_NUMBERING_CLASSES = re.compile("llncs|svjour|svmono|svmult")
_BY_SECTION_CLASSES = re.compile("acmart|siam")
_ROMAN = list(zip((100, 90, 50, 40, 10, 9, 5, 4, 1), "c xc l xl x ix v iv i".split(), strict=True))  # noqa: SIM905
_MOST_NESTED_FORMATS = 8


@dataclass(frozen=True)
class Environment:
    """`counter` is empty for one that has no number."""

    heading: str
    counter: str
    is_assumed: bool = False


def _styled(style: str, value: int) -> str:
    if style == "arabic" or not 0 < value < 400:
        return str(value)
    text = chr(ord("a") + (value - 1) % 26) if style.lower() == "alph" else ""
    for size, numeral in _ROMAN if not text else ():
        text, value = text + numeral * (value // size), value % size
    return text.upper() if style[0].isupper() else text


class Counters:
    def __init__(self, document_class: str, has_chapters: bool) -> None:
        self._values: Counter[str] = Counter()
        self._parents: dict[str, str] = {}
        self._formats: dict[str, str] = {}
        self._aliases: dict[str, str] = {}
        self._top = "chapter" if has_chapters else "section"
        levels = ["chapter"] * has_chapters + ["section", "subsection", "subsubsection"]
        for parent, level in pairwise(levels):
            self._number_within(level, parent)
        if document_class == "IEEEtran":
            self._formats["section"] = r"\Roman{section}"
        # Many classes declare these themselves. A draft's own declarations replace them.
        is_separate = _SEPARATELY_NUMBERING_CLASSES.search(document_class)
        self.environments = {
            name: Environment(name.title(), name if is_separate else "theorem", is_assumed=True)
            for name in (*_USUAL, *_OTHERS)
        }
        if _BY_SECTION_CLASSES.search(document_class):
            self._number_within("theorem", "section")
        elif re.search("jmlr|colt|alt", document_class):
            self.environments["example"] = Environment("Example", "example", is_assumed=True)

    def _real(self, counter: str) -> str:
        return self._aliases.get(counter, counter)

    def _number_within(self, counter: str, parent: str, shown: bool = True) -> None:
        self._parents[self._real(counter)] = parent
        if shown:
            self._formats[self._real(counter)] = rf"\the{parent}.\arabic{{{counter}}}"

    def step(self, counter: str) -> None:
        self._values[self._real(counter)] += 1
        reset = [self._real(counter)]
        for parent in reset:
            reset += (c for c, p in self._parents.items() if p == parent and c not in reset)
        for inner in reset[1:]:
            self._values[inner] = 0

    def printed(self, counter: str, depth: int = 0) -> str:
        def part(found: re.Match[str]) -> str:
            if found[1]:
                return _styled(found[1], self._values[self._real(found[2])])
            return self.printed(found[3], depth + 1) if depth < _MOST_NESTED_FORMATS else ""

        usual = self._formats.get(self._real(counter), rf"\arabic{{{counter}}}")
        pattern = r"\\(arabic|[aA]lph|[rR]oman)\s*\{(\w+)\}|\\the([A-Za-z]+)\s*"
        return re.sub(pattern, part, self._formats.get(counter, usual)[:100], count=4)

    def start_appendix(self) -> None:
        self._values[self._top] = 0
        self._formats[self._top] = rf"\Alph{{{self._top}}}"

    def obey(self, command: str, scanner: Scanner) -> None:
        """Carry out a declaration, or a change to a counter. Any other command is ignored."""
        if command in ("newtheorem", "spnewtheorem", "newmdtheoremenv"):
            is_starred, _ = scanner.takes("*"), scanner.optional()
            name, shared = scanner.argument().strip(), scanner.optional()
            heading, parent = scanner.argument(), scanner.optional()
            self._declare(name, heading, "" if is_starred else shared or name, parent)
        elif command == "declaretheorem":
            before, names = scanner.optional(), scanner.argument()
            keys = dict(re.findall(r"(\w+)\s*=\s*\{?([^,{}]*)", before or scanner.optional() or ""))

            def key(*synonyms: str) -> str:
                return next((keys[word].strip() for word in synonyms if word in keys), "")

            for name in map(str.strip, names.split(",")):
                counter = key("sibling", "numberlike", "sharenumber") or name
                heading = key("name", "title", "heading") or name.title()
                parent = key("parent", "numberwithin", "within")
                self._declare(name, heading, "" if key("numbered") == "no" else counter, parent)
        elif command == "newaliascnt":
            alias, counter = scanner.argument(), scanner.argument()
            self._aliases[alias] = self._real(counter)
        elif command in ("numberwithin", "counterwithin"):
            is_starred, _ = scanner.takes("*"), scanner.optional()
            self._number_within(scanner.argument(), scanner.argument(), shown=not is_starred)
        elif command == "counterformat":
            counter = scanner.argument()
            self._formats[counter] = scanner.argument()
        elif command in ("stepcounter", "refstepcounter"):
            self.step(scanner.argument())
        elif command in ("setcounter", "addtocounter"):
            counter, amount = self._real(scanner.argument()), scanner.argument().strip()
            other = re.fullmatch(r"\\value\s*\{(\w+)\}", amount)
            if other or re.fullmatch(r"[-+]?[0-9]{1,6}", amount):
                value = self._values[self._real(other[1])] if other else int(amount)
                self._values[counter] = value + self._values[counter] * (command == "addtocounter")

    def _declare(self, name: str, heading: str, counter: str, parent: str | None) -> None:
        self.environments[name] = Environment(heading, counter.strip())
        if counter == name and name not in self._aliases:
            self._parents.pop(name, None)
            self._formats.pop(name, None)
        if counter and parent:
            self._number_within(counter, parent.strip())
