"""The results of a draft: their numbers, their statements, and what their proofs cite."""

import re
from collections import ChainMap
from dataclasses import dataclass, field
from pathlib import Path

from verify.reading.drafts import titles
from verify.reading.drafts.counters import Counters, keys_in, numbers_in_display
from verify.reading.drafts.files import DraftFiles
from verify.reading.drafts.macros import Macros
from verify.reading.drafts.scanning import Scanner

REFERENCES = re.compile(r"(?:eq|auto|[cC]|name|v|labelc|[a-z]+(?<!h))?ref|[cC]refrange")
CITATIONS = re.compile("[cC]ite[a-z]*")

_HEADINGS = ("chapter", "section", "subsection", "subsubsection", "paragraph")
_PROOFS = re.compile(r"(?i)(ieee|my|sketch|app)?proof.*|pf|prf")
_FONTS = re.compile("text(bf|it|sc)|emph|bf|it|em|sc|bfseries|itshape")
_TYPED_PROOF = "typed proof"
_ENDS_OF_PROOF = ("qed", "QED", "endproof", "blacksquare", "Box", "square", "Halmos")


@dataclass(eq=False)
class DraftResult:
    """All but `number` is TeX, with the draft's macros expanded. `number` may be empty."""

    heading: str
    number: str
    note: str
    statement: str = ""


@dataclass
class _Passage:
    """A statement, a proof, or a part of the text that is headed "Proof of …"."""

    closed_by: str
    about: list[DraftResult | str]
    """Results, or labels that are not resolved yet."""
    start: int = 0
    is_proof: bool = True
    refers_to: list[str] = field(default_factory=list)
    cites: list[str] = field(default_factory=list)


@dataclass
class Structure:
    title: str = ""
    results: list[DraftResult] = field(default_factory=list)
    labels: dict[str, DraftResult] = field(default_factory=dict)
    """The labels of the results themselves."""
    uses: dict[DraftResult, list[DraftResult]] = field(default_factory=dict)
    cites: dict[DraftResult, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read_structure(main: Path) -> Structure:
    files = DraftFiles(main)
    text = Macros(files).file(main)
    structure = _Walk(text, Counters(bool(re.search(r"\\chapter\s*[{\[]", text)))).run()
    structure.notes[:0] = files.notes
    return structure


class _Walk:
    def __init__(self, text: str, counters: Counters) -> None:
        self._scanner, self._counters = Scanner(text), counters
        self._found = Structure()
        self._open: list[_Passage] = []
        self._passages: list[_Passage] = []
        self._holders: dict[str, _Passage] = {}
        self._printed: dict[str, DraftResult] = {}
        self._restatable: dict[str, tuple[str, DraftResult]] = {}
        self._latest: DraftResult | None = None
        self._assumed: dict[str, None] = {}
        self._inner_environments = 0

    def run(self) -> Structure:
        while command := self._scanner.next_command():
            self._obey(command[1], command.start())
        for passage in self._open:
            if not passage.is_proof:
                self._found.notes.append(f"a {passage.closed_by} is never ended")
        if self._assumed:
            self._found.notes.append(
                f"the draft does not declare {', '.join(self._assumed)}, so they are numbered as "
                "its class usually does; compare the numbers with the PDF"
            )
        self._link()
        return self._found

    def _obey(self, name: str, start: int) -> None:
        scanner = self._scanner
        if name == "begin":
            self._begin(scanner.argument())
        elif name == "end":
            self._end(scanner.argument(), start)
        elif name in _ENDS_OF_PROOF:
            self._end_typed_proof()
        elif name == "proof":
            self._begin_typed_proof(
                scanner.argument() if scanner.text.startswith("{", scanner.position) else ""
            )
        elif _FONTS.fullmatch(name) and (title := titles.TYPED_TITLE.match(scanner.text, start)):
            if not any(_PROOFS.fullmatch(passage.closed_by) for passage in self._open):
                self._begin_typed_proof(title[0])
        elif self._is_declared(name):
            self._begin_result(name)
        elif name.startswith("end") and self._is_declared(name[3:]):
            self._end(name[3:], start)
        elif name in _HEADINGS:
            self._heading(name)
        elif name in ("appendix", "appendices"):
            self._counters.start_appendix()
        elif name in ("title", "icmltitle", "aistatstitle"):
            _, self._found.title = scanner.optional(), scanner.argument()
        elif name == "label":
            _, label = scanner.optional(), scanner.argument().strip()
            self._label(label)
        elif name in self._restatable:
            environment, self._latest = self._restatable[name]
            if not scanner.takes("*") and not self._latest.number:
                self._latest.number = self._next_number(environment)
        elif REFERENCES.fullmatch(name) or CITATIONS.fullmatch(name):
            _, target, _ = scanner.takes("*"), scanner.optional(), scanner.optional()
            keys = target if name == "hyperref" and target else scanner.argument()
            keys += f",{scanner.argument()}" if name.endswith("range") else ""
            for passage in self._innermost_proof():
                listed = passage.cites if CITATIONS.fullmatch(name) else passage.refers_to
                listed += (key.strip() for key in keys.split(","))
        else:
            self._counters.obey(name, scanner)

    def _is_declared(self, name: str) -> bool:
        declared = self._counters.environments.get(name)
        return declared is not None and not declared.is_assumed

    def _begin_typed_proof(self, title: str) -> None:
        """One with no environment. It runs to its box, or to the next result or heading."""
        self._end_typed_proof()
        self._begin_proof(_TYPED_PROOF, title)

    def _end_typed_proof(self) -> None:
        if self._open and self._open[-1].closed_by == _TYPED_PROOF:
            self._open.pop()

    def _begin_proof(self, closed_by: str, title: str, label: str = "") -> None:
        about: list[DraftResult | str] = [*titles.subjects_of(title)]
        if not about and self._open and self._is_just_under_heading():
            about = self._open[-1].about
        about = about or [label if label in self._found.labels else self._latest or ""]
        self._enter(_Passage(closed_by, about, refers_to=titles.labels_in(title)))

    def _innermost_proof(self) -> list[_Passage]:
        return [passage for passage in self._open if passage.is_proof][-1:]

    def _label(self, label: str) -> None:
        if not self._open:
            return
        passage = self._holders[label] = self._open[-1]
        result = passage.about[0] if passage.about else None
        is_its_own = not passage.is_proof and not self._inner_environments
        if is_its_own and isinstance(result, DraftResult):
            self._found.labels[label] = result

    def _next_number(self, environment: str) -> str:
        declared = self._counters.environments[environment]
        if declared.is_assumed:
            self._assumed[environment] = None
        return self._counters.next_number(declared.counter) if declared.counter else ""

    def _begin(self, name: str) -> None:
        scanner, environments = self._scanner, self._counters.environments
        if name.lower() in ("appendix", "appendices"):
            self._counters.start_appendix()
        elif name in environments or name.startswith("restatable"):
            self._begin_result(name)
        elif _PROOFS.fullmatch(name):
            has_argument = name != "proof" and scanner.text.startswith("{", scanner.position)
            title = scanner.argument() if has_argument else scanner.optional() or ""
            run_in = titles.RUN_IN_TITLE.match(scanner.text, scanner.position)
            self._begin_proof(name, title or (run_in[0] if run_in else ""), title.strip())
        elif name.startswith("rep") and name[3:] in environments:
            self._latest = self._found.labels.get(scanner.argument().strip(), self._latest)
        else:
            self._inner_environments += bool(self._open)
            for _ in range(numbers_in_display(name, scanner)):
                self._counters.step("equation")

    def _is_just_under_heading(self) -> bool:
        """Whether a proof that names no result follows "Proof of …" with no result in between."""
        return self._open[-1].closed_by in _HEADINGS and self._latest is None

    def _begin_result(self, name: str) -> None:
        scanner, environment, note = self._scanner, name, self._scanner.optional() or ""
        command = ""
        if name.startswith("restatable"):
            environment, command = scanner.argument().strip(), scanner.argument().strip()
            if environment not in self._counters.environments:
                self._found.notes.append(f"the restatable environment {environment} is unknown")
                return
        self._end_typed_proof()
        declared, keys = self._counters.environments[environment], keys_in(note)
        label = keys.get("label", "")
        if declared.label_prefix is not None:
            note, label = scanner.argument(), f"{declared.label_prefix}:{scanner.argument()}"
        elif keys.keys() & {"name", "label", "restate"}:
            note, command = keys.get("name", ""), command or keys.get("restate", "")
        number = "" if name == "restatable*" else self._next_number(environment)
        if name != "restatable*" and (earlier := self._restated(number, note + declared.heading)):
            self._latest = earlier
            self._enter(_Passage(name, [], is_proof=False))
            return
        number = titles.REFERENCE.sub(self._number_referred_to, number)
        result = DraftResult(declared.heading, number, note)
        self._found.results.append(result)
        self._printed.setdefault(titles.printed_name(result.heading, number), result)
        if command:
            self._restatable[command] = environment, result
        self._enter(_Passage(name, [result], scanner.position, is_proof=False))
        if label:
            self._label(label)

    def _number_referred_to(self, reference: re.Match[str]) -> str:
        earlier = self._found.labels.get(reference[1].strip())
        return earlier.number if earlier else reference[0]

    def _restated(self, number: str, title: str) -> DraftResult | None:
        """The result of which this is a copy, with no number or with a reference for one."""
        is_copy = not number or titles.REFERENCE.fullmatch(number.strip())
        labels = titles.labels_in(number or title) if is_copy else []
        return self._found.labels.get(labels[0]) if labels else None

    def _enter(self, passage: _Passage) -> None:
        self._open.append(passage)
        self._passages.append(passage)
        self._inner_environments = 0

    def _end(self, name: str, position: int) -> None:
        if not any(passage.closed_by == name for passage in self._open):
            self._inner_environments = max(0, self._inner_environments - 1)
            return
        while (passage := self._open.pop()).closed_by != name:
            pass
        result = passage.about[0] if passage.about else None
        if not passage.is_proof and isinstance(result, DraftResult):
            result.statement = self._scanner.text[passage.start : position]
            is_aside = re.search("(?i)remark|example|definition|assumption|note", result.heading)
            self._latest = self._latest if is_aside else result

    def _heading(self, level: str) -> None:
        is_starred, _ = self._scanner.takes("*"), self._scanner.optional()
        title, start = self._scanner.argument(), self._scanner.position
        if not is_starred:
            self._counters.step(level)
        deeper = _HEADINGS[_HEADINGS.index(level) :]
        self._end_typed_proof()
        self._open = [passage for passage in self._open if passage.closed_by not in deeper]
        if re.search("(?i)proof", title) and (named := titles.subjects_of(title)):
            self._enter(_Passage(level, list(named), start))
            self._latest = None
        elif level == "paragraph" and title.strip(" .:") == "Proof":
            self._begin_typed_proof("")

    def _results_of(self, passage: _Passage) -> list[DraftResult]:
        named = ChainMap(self._found.labels, self._printed)
        resolved = (named.get(a) if isinstance(a, str) else a for a in passage.about)
        return [result for result in resolved if result is not None]

    def _link(self) -> None:
        """A reference to an equation is one to the result that states or derives it."""
        for passage in self._passages:
            holders = (
                self._holders[label] for label in passage.refers_to if label in self._holders
            )
            cited = [result for holder in holders for result in self._results_of(holder)]
            proved = self._results_of(passage)
            for result in proved:
                uses = self._found.uses.setdefault(result, [])
                uses += (used for used in dict.fromkeys(cited) if used not in (*uses, *proved))
                self._found.cites.setdefault(result, []).extend(passage.cites)
