"""An obligation as a Coq statement, in the user's names. No text of theirs is copied."""

import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any, Literal

from verify.proofs.coq.drafts import NotExportable, need
from verify.proofs.coq.reals import digits
from verify.symbolic.obligations import Obligation, Variable
from verify.symbolic.terms import FALSE, ONE, TRUE, ZERO, Term, in_order, number, variable

HALF = Term("/", ONE, number(2))
# The variable that stands for a hidden constant. No input can have this name.
HIDDEN = "⟨C⟩"
COMPARISONS = ("<=", "<", "=", "!=")

_MAX_SIZE = 20_000
_MAX_DEPTH = 400
_MAX_VARIABLES = 400
_LONGEST_REPEATED = 40
_NEUTRAL = {"+": ZERO, "*": ONE, "and": TRUE, "or": FALSE, "min": None, "max": None}
_KEPT = ("variable", "infinity", "-", "/", "power", "log", "exp", "abs", "floor", "if")
# The symbol of each operation, how tightly it binds, and how tightly its operands must.
_INFIX = {
    "power": ("^", 30, 29, 29),
    **{symbol: (symbol, 40, 40, 39) for symbol in "*/"},
    **{symbol: (symbol, 50, 50, 49) for symbol in "+-"},
    **{symbol: ("==" if symbol == "=" else symbol, 70, 69, 69) for symbol in COMPARISONS},
    "and": ("&&", 40, 40, 39),
    "or": ("||", 50, 50, 49),
}
_RESERVED = re.compile(
    "as|at|by|cofix|else|end|exists2?|fix|for|forall|fun|if|IF|in|let|match|mod|return|then|using|"
    "where|with|S?Prop|Set|Type|Axiom|CoFixpoint|Definition|Fixpoint|Hypothesis|Parameter|Theorem|"
    "Variable|Eval|Inline|R|Z|IZR|PI|Some|True|true|false|Fin|log|exp|sqrt|abs|floor|min|max|if_else|"
    r"ranked|infinity|defined|holds|holds_if_defined|claim(_\d+)?|statement"
)


def identifier(name: str) -> str:
    """Letters, digits and underscores of ASCII: ε becomes epsilon, and p[2] becomes p_2."""
    spelt = ""
    for character in unicodedata.normalize("NFKD", name):
        words = unicodedata.name(character, "").replace("LAMDA", "LAMBDA").split()
        if words[:1] == ["GREEK"]:
            spelt += words[-1].title() if character.isupper() else words[-1].lower()
        elif not unicodedata.combining(character):
            spelt += character
    plain = re.sub("[^A-Za-z0-9]+", "_", spelt).strip("_")[:60]
    return plain if plain[:1].isalpha() else f"v_{plain}".rstrip("_")


def wrapped(line: str, indent: int) -> str:
    """Breaks only at spaces."""
    first, later = " " * indent, " " * (indent + 2)
    return textwrap.fill(
        line,
        100,
        initial_indent=first,
        subsequent_indent=later,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _distinct_names(variables: Iterable[Variable]) -> dict[str, str]:
    names: dict[str, str] = {}
    taken: set[str] = set()
    for v in variables:
        name = identifier(v.name)
        while name in taken or _RESERVED.fullmatch(name):
            name += "'"
        names[v.name] = name
        taken.add(name)
    return names


def in_pairs(root: Term) -> Term:
    """The term as Coq will hold it: each operation has at most two operands, and p/q divides."""
    images: dict[Term, Term] = {}
    sizes: dict[Term, tuple[int, int]] = {}
    for term in in_order([root]):
        images[term] = _in_pairs(term, [images[part] for part in term.parts])
    for term in in_order([images[root]]):
        below = [sizes[part] for part in term.parts]
        size, depth = 1 + sum(s for s, _ in below), 1 + max((d for _, d in below), default=0)
        need(size <= _MAX_SIZE and depth <= _MAX_DEPTH, "its statement is too long for Coq")
        sizes[term] = size, depth
    return images[root]


def _in_pairs(term: Term, parts: list[Term]) -> Term:
    operation = term.operation
    if operation == "number":
        top, bottom = term.operands[0].as_integer_ratio()
        return term if bottom == 1 else Term("/", number(top), number(bottom))
    if operation in _NEUTRAL:
        return (
            reduce(lambda a, b: Term(operation, a, b), parts)
            if parts
            else _NEUTRAL[operation] or term
        )
    if operation == "ranked":
        return Term("ranked", term.operands[0], *parts)
    if operation in (*_KEPT, *COMPARISONS) or term.operands == ("pi",):
        return Term(operation, *parts) if parts else term
    name = identifier(term.operands[0]) if operation == "call" else f'"{operation}"'
    raise NotExportable(f"the export does not know {name}")


@dataclass(frozen=True)
class Clause:
    action: Literal["assume", "define", "show"]
    term: Term


def _ranges(variables: tuple[Variable, ...]) -> Iterator[Term]:
    for v in variables:
        need(v.kind in ("real", "integer", "mass") and not v.over, "it is not about numbers")
        x = variable(v.name)
        if v.law:
            yield from (Term("<=", ZERO, x), Term("<=", x, ONE))
        if v.low is not None:
            yield Term("<" if v.open_low else "<=", v.low, x)
        if v.high is not None:
            yield Term("<" if v.open_high else "<=", x, v.high)
        law = [variable(w.name) for w in variables if w.law == v.law] if v.law else []
        if law and law[-1] is x:
            yield Term("=", Term("+", *law), ONE)


def _needed_by(roots: Iterable[Term]) -> set[Term]:
    """The terms that are defined if these are."""
    seen, pending = set(), list(roots)
    while pending:
        if (term := pending.pop()) not in seen:
            seen.add(term)
            pending += term.parts[:1] if term.operation == "if" else term.parts
    return seen


class CoqStatement:
    """A proof must show that all is defined. A refutation must fail where all is defined."""

    def __init__(self, obligation: Obligation, name: str, is_refuted: bool) -> None:
        need(len(obligation.variables) <= _MAX_VARIABLES, "it has too many variables for Coq")
        self.variables, self.name, self._is_refuted = obligation.variables, name, is_refuted
        self._names = _distinct_names(self.variables)
        clauses = [Clause("assume", term) for term in dict.fromkeys(_ranges(self.variables))]
        stages = [[premise.term] for premise in obligation.premises]
        stages.append([goal.term for goal in obligation.goals])
        for count, terms in enumerate(stages):
            sides = [s.term for s in obligation.defined if s.premises == count and not is_refuted]
            implied = _needed_by(terms) if sides else set()
            clauses += [Clause("define", term) for term in sides if term not in implied]
            is_last = count == len(obligation.premises)
            clauses += [Clause("show" if is_last else "assume", term) for term in terms]
        # A premise that has been made already adds nothing.
        self.clauses = [Clause(c.action, in_pairs(c.term)) for c in dict.fromkeys(clauses)]
        self._shared: dict[Term, str] = {}

    def _abbreviations(self) -> Iterator[str]:
        """A `let` for each long term that stands more than once."""
        terms = in_order(clause.term for clause in self.clauses)
        uses = Counter(part for term in terms for part in term.parts)
        self._shared.clear()
        for term in terms:
            if uses[term] > 1 and len(written := self._text(term, 100)) > _LONGEST_REPEATED:
                # No variable's name ends in an underscore.
                self._shared[term] = name = f"t{len(self._shared) + 1}_"
                yield f"let {name} := {written} in"

    def definition(self) -> str:
        lines = list(self._abbreviations())
        for clause in self.clauses:
            if clause.action == "assume":
                premise = self._text(clause.term, 9 if self._is_refuted else 70)
                lines.append(f"holds {premise} ->" if self._is_refuted else f"{premise} ==>")
            elif clause.action == "define":
                lines.append(f"defined {self._text(clause.term, 9)} /\\ (")
            else:
                verb = "holds_if_defined" if self._is_refuted else "holds"
                lines.append(f"{verb} {self._text(clause.term, 9)} /\\")
        closing = ")" * sum(clause.action == "define" for clause in self.clauses)
        if self.clauses and self.clauses[-1].action == "show":
            lines[-1] = lines[-1].removesuffix(" /\\")
        else:
            lines.append("True")
        binders = f" ({' '.join(self._names.values())} : R)" if self._names else ""
        body = "\n".join(wrapped(line, 4) for line in lines)
        return f"{wrapped(f'Definition {self.name}{binders} : Prop :=', 2)}\n{body}{closing}."

    def for_all(self) -> str:
        binders, values = "", ""
        for v, name in zip(self.variables, self._names.values(), strict=True):
            if v.name != HIDDEN:
                binders += f" ({name} : {'Z' if v.kind == 'integer' else 'R'})"
            values += f" (IZR {name})" if v.kind == "integer" else f" {name}"
        whole = f"forall{binders}, " * bool(binders) + self.name + values
        if hidden := self._names.get(HIDDEN):
            return f"exists {hidden} : R, (0 < {hidden})%R /\\ {whole}"
        return whole

    def _text(self, term: Term, loosest: int) -> str:
        if term in self._shared:
            return self._shared[term]
        operands: tuple[Any, ...] = term.operands
        match term.operation:
            case "number":
                return digits(int(operands[0]))
            case "variable":
                return self._names[operands[0]]
            case "infinity":
                return "infinity"
            case "call":
                return "PI"
            case "and" | "or" if not operands:
                written, level = f"Some {str(term is TRUE).lower()}", 10
            case "ranked":
                entries = "; ".join(self._text(part, 100) for part in term.parts)
                written, level = f"ranked {operands[0]} [{entries}]", 10
            case "power" if operands[1] is HALF:
                written, level = f"sqrt {self._text(operands[0], 9)}", 10
            case operation if operation in _INFIX:
                symbol, level, left, right = _INFIX[operation]
                written = (
                    f"{self._text(operands[0], left)} {symbol} {self._text(operands[1], right)}"
                )
            case operation:
                name = "if_else" if operation == "if" else operation
                written, level = " ".join([name, *(self._text(x, 9) for x in operands)]), 10
        return written if level <= loosest else f"({written})"
