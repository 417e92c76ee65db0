"""The Python file for a draft. Its text gets there only inside string literals and comments."""

import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterator

from verify.reading.drafts.offers import offered_claim
from verify.reading.drafts.prose import as_text
from verify.reading.drafts.structure import DraftResult, Structure

_WIDTH = 76
_OPENING = '''"""A paper's results, for `smoothcheck review`.

To check a result, write its claim, and list that in place of `unchecked(...)`. A step of its proof
gets an id such as "lemma-2.overlap". A claim that is offered in a comment was read from the formula
alone: compare its ranges and premises with the statement before you use it.
"""

from verify import Paper, Result, unchecked

NOT_TYPED = "No claim has been written for it yet."
'''


def _slug(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[^A-Za-z0-9.]+", "-", plain).strip("-.")[:40]


def identifiers(structure: Structure) -> dict[DraftResult, str]:
    """As printed: lemma-2, theorem-A.1. A number may be printed more than once."""
    ids, seen = {}, Counter[str]()
    for result in structure.results:
        kind = _slug(as_text(result.heading)).lower().replace(".", "") or "result"
        number = _slug(re.sub(r"['’′]|\\prime", " prime ", as_text(result.number)))
        stem = f"{kind}-{number or 'unnumbered'}"
        seen[stem] += 1
        ids[result] = stem if seen[stem] == 1 else f"{stem}-again-{seen[stem]}"
    return ids


def _literal(text: str, indent: int) -> str:
    """A string literal, in pieces of a line each."""
    pieces = textwrap.wrap(text, _WIDTH, drop_whitespace=False, break_on_hyphens=False) or [""]

    def quoted(piece: str) -> str:
        if '"' in piece or piece.endswith("\\") or not piece.isprintable():
            return repr(piece)
        return f'r"{piece}"' if "\\" in piece else f'"{piece}"'

    return f"\n{' ' * indent}".join(map(quoted, pieces))


def _result_lines(
    result: DraftResult, structure: Structure, ids: dict[DraftResult, str], variable: str
) -> Iterator[str]:
    names = {
        label: (as_text(named.heading), as_text(named.number))
        for label, named in structure.labels.items()
        if label in result.statement or label in result.note
    }
    is_asserted = not re.search("(?i)definition|assumption|remark|example", result.heading)
    offered = offered_claim(result.statement, ids[result], variable.lower()) if is_asserted else ""
    comments = offered.splitlines()
    if cites := list(dict.fromkeys(structure.cites.get(result, ()))):
        comments += textwrap.wrap(f"Its proof also cites {', '.join(cites)}.", _WIDTH)
    for line in comments:
        yield f"# {''.join(c for c in line if c.isprintable())}".rstrip()
    uses = ", ".join(f'"{ids[used]}"' for used in structure.uses.get(result, ()))
    yield f"{variable} = Result("
    yield f'    "{ids[result]}",'
    yield f"    {_literal(as_text(result.note, names), 4)},"
    yield "    [\n        unchecked("
    yield f'            "{ids[result]}",'
    yield f"            {_literal(as_text(result.statement, names), 12)},"
    yield "            NOT_TYPED,"
    yield from ['            role="statement",'] * bool(re.search(r"\.(?!\d+$)[^.]*$", ids[result]))
    yield "        )\n    ],"
    yield from [f"    uses=[{uses}],"] * bool(uses)
    yield ")\n"


def paper_source(structure: Structure, fallback_title: str) -> str:
    ids = identifiers(structure)
    variables: dict[DraftResult, str] = {}
    for result, name in ids.items():
        variable = re.sub(r"^(?=\d)", "RESULT_", re.sub(r"\W", "_", name.upper()))
        while variable in variables.values() or variable == "NOT_TYPED":
            variable += "_"
        variables[result] = variable
    title = as_text(re.sub(r"\\thanks\s*\{[^{}]*\}", "", structure.title)) or fallback_title
    lines = [
        _OPENING,
        *(line for r in ids for line in _result_lines(r, structure, ids, variables[r])),
        "PAPER = Paper(",
        f"    {_literal(title, 4)},",
        "    [",
        *(f"        {variable}," for variable in variables.values()),
        "    ],",
        ")\n",
    ]
    return "\n".join(lines)
