"""A call, packed so that another process can make it: one of ours, loky's or Dask's."""

import functools
import io
import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import cloudpickle

from verify.claims.claim import Claim
from verify.evaluation.error_reports import describe
from verify.outcomes.error import ErrorReport
from verify.processes.claim_modules import claim_address, claim_at, load_sources, loaded_sources

_CACHED_FUNCTION = type(functools.cache(len))


class ChildStopped(Exception):
    """The child was ended for taking too long (`timed_out`), or it died, or never got its work."""

    def __init__(self, report: ErrorReport, timed_out: bool) -> None:
        super().__init__(report, timed_out)
        self.report = report
        self.timed_out = timed_out


@dataclass(frozen=True)
class Parcel:
    """`sources` are the claims files that the pickled `content` refers to, as they were run."""

    path: list[str]
    sources: dict[str, bytes]
    content: bytes

    def unpack(self) -> Any:
        """Raises ChildStopped if this process cannot rebuild the content."""
        sys.path += [folder for folder in self.path if folder not in sys.path]
        try:
            load_sources(self.sources)
            return pickle.loads(self.content)
        except Exception as error:
            raise _not_sent(error) from None


def pack(content: object) -> Parcel:
    """Raises ChildStopped if the content cannot be pickled."""
    stream = io.BytesIO()
    pickler = _Pickler(stream)
    try:
        pickler.dump(content)
    except Exception as error:
        raise _not_sent(error) from None
    files = {getattr(sys.modules.get(name), "__file__", None) for name in pickler.modules}
    sources = {file: source for file, source in loaded_sources().items() if file in files}
    return Parcel(list(sys.path), sources, stream.getvalue())


def _not_sent(error: Exception) -> ChildStopped:
    message = (
        f"the claim could not be sent to another process ({describe(error)}); make that object "
        "inside the body, or check the claim from Python with no workers and no time limit"
    )
    return ChildStopped(ErrorReport(message), timed_out=False)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, stream: io.BytesIO) -> None:
        super().__init__(stream)
        self.modules: set[str] = set()

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, Claim) and (address := claim_address(value)):
            self.modules.add(address[0])
            return claim_at, address
        if isinstance(value, ModuleType):
            self.modules.add(value.__name__)
        elif callable(value):
            self.modules.add(str(getattr(value, "__module__", "")))
        if isinstance(value, _CACHED_FUNCTION) and not _is_found_by_name(value):
            cached: Any = value
            return _cached, (cached.__wrapped__, cached.cache_parameters())
        if isinstance(value, functools.cached_property):
            # It holds a lock on Python 3.11.
            return type(value), (value.func,), {"attrname": value.attrname}
        return super().reducer_override(value)


def _is_found_by_name(function: Any) -> bool:
    """pickle sends a cached function by its name, which means nothing outside a notebook."""
    module = sys.modules.get(function.__module__)
    name = getattr(function, "__qualname__", "")
    return function.__module__ != "__main__" and getattr(module, name, None) is function


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)
