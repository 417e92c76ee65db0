"""LaTeX's counters, and the theorem-like environments that they number."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from verify.reading.drafts.scanning import Scanner

_USUAL = "theorem lemma proposition corollary definition conjecture remark example".split()  # noqa: SIM905
_OTHERS = "claim fact assumption observation axiom property".split()  # noqa: SIM905
_OF_SPRINGER = "case exercise note problem question solution".split()  # noqa: SIM905
_SPRINGER = re.compile("llncs|svjour|svmono|svmult")
_BY_SECTION = re.compile("acmart|siam|ejpecp")
_JMLR = re.compile("jmlr|colt|alt20|l4dc")
_DECLARING = re.compile(
    r"(?:sp|re)?new(?:framed|shaded?)?theorem(?:rep)?|newmdtheoremenv|newdefinition"
)
_COUNTER_IN_FORMAT = re.compile(r"\\(arabic|[aA]lph|[rR]oman)\s*\{(\w+)\}|\\the([A-Za-z]+)\s*")
_ROMAN = list(zip((100, 90, 50, 40, 10, 9, 5, 4, 1), "c xc l xl x ix v iv i".split(), strict=True))  # noqa: SIM905
_INNER_ROWS = re.compile(r"\\begin\{(\w+)\}.*?\\end\{\1\}|\\substack\{.*?\}", re.DOTALL)
_LONGEST_DISPLAY = 10_000
_MOST_NESTED_FORMATS = 8


@dataclass(frozen=True)
class Environment:
    """`counter` is empty for one that has no number."""

    heading: str
    counter: str
    is_assumed: bool = False
    label_prefix: str | None = None
    """Of a box, which takes its title and its label as arguments."""


def is_known_class(name: str) -> bool:
    """Whether its conventions are built in, so that its file need not be read."""
    return any(known.search(name) for known in (_SPRINGER, _BY_SECTION, _JMLR))


def keys_in(options: str | None) -> dict[str, str]:
    pairs = re.findall(r"(\w[\w ]*?)\s*=\s*\{?([^,{}]*)", options or "")
    return {key: value.strip() for key, value in pairs}


def _styled(style: str, value: int) -> str:
    if style == "arabic" or not 0 < value < 400:
        return str(value)
    text = chr(ord("a") + (value - 1) % 26) if style.lower() == "alph" else ""
    for size, numeral in _ROMAN if not text else ():
        text, value = text + numeral * (value // size), value % size
    return text.upper() if style[0].isupper() else text


def numbers_in_display(environment: str, scanner: Scanner) -> int:
    """How many equations it numbers, since results may share their counter."""
    has_rows = environment in ("align", "alignat", "flalign", "gather", "eqnarray")
    if not has_rows and environment not in ("equation", "multline"):
        return 0
    body = scanner.text[scanner.position : scanner.position + _LONGEST_DISPLAY]
    body = _INNER_ROWS.sub("", body.partition(rf"\end{{{environment}}}")[0])
    rows = body.split(r"\\") if has_rows else [body]
    return sum(not re.search(r"\\(nonumber|notag|tag)\b", row) for row in rows)


class Counters:
    def __init__(self, has_chapters: bool) -> None:
        self._values: Counter[str] = Counter()
        self._parents: dict[str, str] = {}
        self._formats: dict[str, str] = {}
        self._next_formats: dict[str, str] = {}
        self._aliases: dict[str, str] = {}
        self._top = "chapter" if has_chapters else "section"
        levels = ["chapter"] * has_chapters + ["section", "subsection", "subsubsection"]
        for parent, level in pairwise(levels):
            self._number_within(level, parent)
        self.environments: dict[str, Environment] = {}
        self._assume("", "")

    def _assume(self, document_class: str, options: str) -> None:
        """Many classes declare environments themselves. A draft's own declarations replace them."""
        is_springer = _SPRINGER.search(document_class)
        is_separate = is_springer and "envcountsame" not in options
        counters = {
            name: name if is_separate else "theorem"
            for name in (*_USUAL, *_OTHERS, *(_OF_SPRINGER if is_springer else ()))
        }
        counters |= {f"{name}*": "" for name in counters}
        if is_springer:
            counters["claim"] = ""
        elif _JMLR.search(document_class):
            counters["example"] = "example"
        for name, counter in counters.items():
            self.environments[name] = Environment(name.strip("*").title(), counter, is_assumed=True)
            if counter and (_BY_SECTION.search(document_class) or "envcountsect" in options):
                self._number_within(counter, "section")
        if document_class == "IEEEtran":
            self._formats["section"] = r"\Roman{section}"
            self._formats["subsection"] = r"\thesection-\Alph{subsection}"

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

    def next_number(self, counter: str) -> str:
        self.step(counter)
        once = self._next_formats.pop(counter, None)
        return self._printed(counter) if once is None else self._filled(once, 0)

    def _printed(self, counter: str, depth: int = 0) -> str:
        usual = self._formats.get(self._real(counter), rf"\arabic{{{counter}}}")
        return self._filled(self._formats.get(counter, usual), depth)

    def _filled(self, form: str, depth: int) -> str:
        def part(found: re.Match[str]) -> str:
            if found[1]:
                return _styled(found[1], self._values[self._real(found[2])])
            return self._printed(found[3], depth + 1) if depth < _MOST_NESTED_FORMATS else ""

        return _COUNTER_IN_FORMAT.sub(part, form[:100], count=4)

    def start_appendix(self) -> None:
        self._values[self._top] = 0
        self._formats[self._top] = rf"\Alph{{{self._top}}}"

    def obey(self, command: str, scanner: Scanner) -> None:
        """Carry out a declaration, or a change to a counter. Any other command is ignored."""
        self._obey_declaration(command, scanner)
        self._obey_change(command, scanner)

    def _obey_declaration(self, command: str, scanner: Scanner) -> None:
        if command == "documentclass":
            options = scanner.optional() or ""
            self._assume(scanner.argument().strip(), options)
        elif command in ("newsiamthm", "newsiamremark"):
            self._declare(scanner.argument(), scanner.argument(), "theorem", None)
        elif command == "newtcbtheorem":
            keys = keys_in(scanner.optional())
            name, heading, _, prefix = (scanner.argument() for _ in range(4))
            counter = keys.get("use counter from") or keys.get("use counter") or name
            self._declare(name, heading, counter, keys.get("number within"), prefix)
        elif _DECLARING.fullmatch(command):
            is_starred, _ = scanner.takes("*"), scanner.optional()
            name, shared = scanner.argument().strip(), scanner.optional()
            heading, parent = scanner.argument(), scanner.optional()
            self._declare(name, heading, "" if is_starred else shared or name, parent)
            if command.endswith("rep"):
                self.environments[f"{name}rep"] = self.environments[name]
        elif command == "declaretheorem":
            before, names = scanner.optional(), scanner.argument()
            keys = keys_in(before or scanner.optional())

            def key(*synonyms: str) -> str:
                return next((keys[word] for word in synonyms if word in keys), "")

            for name in map(str.strip, names.split(",")):
                counter = key("sibling", "numberlike", "sharenumber") or name
                heading = key("name", "title", "heading") or name.title()
                parent = key("parent", "numberwithin", "within")
                self._declare(name, heading, "" if key("numbered") == "no" else counter, parent)

    def _obey_change(self, command: str, scanner: Scanner) -> None:
        if command == "newaliascnt":
            alias, counter = scanner.argument(), scanner.argument()
            self._aliases[alias] = self._real(counter)
        elif command in ("numberwithin", "counterwithin"):
            is_starred, _ = scanner.takes("*"), scanner.optional()
            self._number_within(scanner.argument(), scanner.argument(), shown=not is_starred)
        elif command in ("newcounter", "@addtoreset"):
            counter = scanner.argument()
            if parent := scanner.optional() if command == "newcounter" else scanner.argument():
                self._number_within(counter, parent, shown=False)
        elif command == "counterwithout":
            _, counter = scanner.takes("*"), self._real(scanner.argument())
            self._parents.pop(counter, None)
            self._formats.pop(counter, None)
        elif command == "counterformat":
            counter, form = scanner.argument(), scanner.argument()
            # A number that is typed out or primed is for one result, within a group.
            is_lasting = _COUNTER_IN_FORMAT.search(form) and not re.search("'|prime", form)
            is_lasting = is_lasting or counter not in self.environments
            (self._formats if is_lasting else self._next_formats)[counter] = form
        elif command in ("stepcounter", "refstepcounter"):
            self.step(scanner.argument())
        elif command in ("setcounter", "addtocounter"):
            counter, amount = self._real(scanner.argument()), scanner.argument().strip()
            other = re.fullmatch(r"\\value\s*\{(\w+)\}", amount)
            if other or re.fullmatch(r"[-+]?[0-9]{1,6}", amount):
                value = self._values[self._real(other[1])] if other else int(amount)
                self._values[counter] = value + self._values[counter] * (command == "addtocounter")

    def _declare(
        self,
        name: str,
        heading: str,
        counter: str,
        parent: str | None,
        label_prefix: str | None = None,
    ) -> None:
        # LyX writes \lemmaname, and defines it later.
        heading = re.sub(
            r"(?:\\protect\s*)?\\([a-z]+)name\b", lambda found: found[1].title(), heading
        )
        self.environments[name] = Environment(heading, counter.strip(), False, label_prefix)
        if counter == name and name not in self._aliases:
            self._parents.pop(name, None)
            self._formats.pop(name, None)
        if counter and parent:
            self._number_within(counter, parent.strip())
