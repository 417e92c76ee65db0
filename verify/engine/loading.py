"""Finding claims: in a user's Python file, in a module, and by id."""

import ast
import codecs
import dataclasses
import hashlib
import linecache
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import redirect_stdout
from difflib import get_close_matches
from importlib import import_module
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType

from constructions.errors import FloatError, InputError
from verify.claims.claim import DEFINED_CLAIMS, Claim
from verify.claims.paper import Finding, Paper, Result, results_by_id
from verify.engine.errors import error_report
from verify.engine.trust import LOADED_PREFIX, is_importable_anywhere

_MOST_LISTED = 12
_sources: dict[str, bytes] = {}


def load_file(file: Path | str) -> ModuleType:
    """Run a Python file. Whatever it prints goes to standard error."""
    path = Path(file).resolve()
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(f"{file} is saved as UTF-16, which Python cannot run; save it as UTF-8")
    return _run_source(path, source)


def loaded_sources() -> dict[str, bytes]:
    return dict(_sources)


def load_sources(sources: dict[str, bytes]) -> None:
    """Run what another process loaded. The files may have been edited since, so none is read."""
    for file, source in sources.items():
        if _sources.get(file) != source:
            _run_source(Path(file), source)


def _run_source(path: Path, source: bytes) -> ModuleType:
    module = ModuleType(f"{LOADED_PREFIX}{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    # Last on the path, so that a file called random.py beside it cannot shadow the real one.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    try:
        with redirect_stdout(sys.stderr):
            code = compile(source, path, "exec")
            lines = decode_source(source).splitlines(keepends=True)
            linecache.cache[str(path)] = (len(source), None, lines, str(path))
            exec(code, vars(module))
    except (Exception, SystemExit) as error:
        report = error_report(error, None)
        line = f"\n    {report.line}" if report.line else ""
        raise InputError(f"{report.location or path.name}: {report.message}{line}") from None
    _refuse_fractions_of_floats(source, path)
    _sources[str(path)] = source
    return module


def _refuse_fractions_of_floats(source: bytes, path: Path) -> None:
    """A constant such as ``Fraction(1 / 3)`` is made before any claim runs, and looks exact."""
    statements = (s for s in ast.parse(source).body if not isinstance(s, ast.FunctionDef))
    for node in (node for statement in statements for node in ast.walk(statement)):
        match node:
            case ast.Call(
                ast.Name("Fraction" | "F") | ast.Attribute(attr="Fraction"),
                [ast.Constant(float()) | ast.BinOp(ast.Constant(), ast.Div(), ast.Constant())],
            ):
                raise FloatError(
                    f"{path.name}, line {node.lineno}: {ast.unparse(node)} takes a rounded float; "
                    'write Fraction(1, 3) for 1/3, and Fraction("0.1") for 0.1'
                )


def _claims_among(values: Iterable[object]) -> Iterator[Claim]:
    for value in values:
        if isinstance(value, Claim):
            yield value
        elif isinstance(value, Paper | Result):
            yield from value.claims
        elif type(value) in (list, tuple):
            yield from (item for item in value if isinstance(item, Claim))  # type: ignore[attr-defined]


def claims_in(module: ModuleType) -> list[Claim]:
    """The claims that a module names, in order, once each."""
    named = [value for name, value in vars(module).items() if name != DEFINED_CLAIMS]
    return list(dict.fromkeys(_claims_among([*named, vars(module).get(DEFINED_CLAIMS)])))


def claim_address(claim: Claim) -> tuple[str, str] | None:
    """Where another process can find the same claim, if it stands in a module."""
    module = sys.modules.get(claim.module or "")
    if module is None or not is_importable_anywhere(module.__name__):
        return None
    namesakes = [other for other in claims_in(module) if other.id == claim.id]
    return (module.__name__, claim.id) if namesakes == [claim] else None


def claim_at(module: str, claim_id: str) -> Claim:
    for claim in claims_in(import_module(module)):
        if claim.id == claim_id:
            return claim
    raise InputError(f"the claim {claim_id} is gone when its file is run again")


def load_paper(file: Path | str) -> Paper:
    """The file's `Paper`; or else its results and claims, made into one."""
    module = load_file(file)
    values = list(vars(module).values())
    papers = list({id(value): value for value in values if isinstance(value, Paper)}.values())
    if len(papers) > 1:
        raise InputError(f"{file} defines {len(papers)} papers; keep one in each file")
    if papers:
        paper = papers[0]
    else:
        title = (module.__doc__ or "").strip().partition("\n")[0] or Path(file).name
        paper = Paper(title, [value for value in values if isinstance(value, Result)])
    # A claim that was left out of every result must not go unchecked in silence.
    loose = [member for member in claims_in(module) if member not in paper.claims]
    results = _with_findings([*paper.results, *_homes_for(loose, paper)], values)
    if not any(result.claims for result in results):
        raise InputError(f"{file} has no claims; a claim is a function decorated with @claim(...)")
    return Paper(
        paper.title,
        results,
        reference=paper.reference,
        authors=paper.authors,
        written_by=paper.written_by,
    )


def _homes_for(loose: list[Claim], paper: Paper) -> list[Result]:
    taken = {result.id for result in paper.results}
    return [
        Result(f"{result.id} (other claims)", "", result.claims) if result.id in taken else result
        for result in results_by_id(loose)
    ]


def _with_findings(results: list[Result], values: list[object]) -> list[Result]:
    """The results, with each finding that stands alone in the file attached to the first."""
    attached = [finding for result in results for finding in result.findings]
    loose = [value for value in values if isinstance(value, Finding) and value not in attached]
    if not results or not loose:
        return results
    first = dataclasses.replace(results[0], findings=(*results[0].findings, *loose))
    return [first, *results[1:]]


def select(paper: Paper, names: Sequence[str]) -> list[Claim]:
    """The claims with these ids. A result's id stands for all its claims."""
    known = {result.id: tuple(result.claims) for result in paper.results}
    known |= {member.id: (member,) for member in paper.claims if member.id not in known}
    for name in names:
        if name not in known:
            near = get_close_matches(name.lower(), known, n=4, cutoff=0.5)
            hint = f"did you mean {', '.join(near)}?" if near else _hint(paper, name)
            raise InputError(f"there is no claim or result {name!r}; {hint}")
    return list(dict.fromkeys(member for name in names for member in known[name]))


def _hint(paper: Paper, name: str) -> str:
    if Path(f"{name}.py").is_file():
        return f"did you mean {name}.py?"
    if len(paper.claims) <= _MOST_LISTED:
        return f"the claims are {', '.join(member.id for member in paper.claims)}"
    return "`smoothcheck list [FILE.py]` shows them"
