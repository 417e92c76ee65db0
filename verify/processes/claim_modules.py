"""Finding claims: in a user's Python file, in a module, and by id."""

import codecs
import hashlib
import linecache
import sys
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from importlib import import_module
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType

from constructions.errors import InputError
from verify.claims.claim import DEFINED_CLAIMS, Claim
from verify.claims.paper import Paper, Result
from verify.evaluation.error_reports import error_report
from verify.evaluation.floats.constants import refuse_fractions_of_floats
from verify.evaluation.trust import LOADED_PREFIX, is_importable_anywhere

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
    refuse_fractions_of_floats(source, path)
    _sources[str(path)] = source
    return module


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
