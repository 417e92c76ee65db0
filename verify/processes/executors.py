"""Where stages run: here, in a guarded child process, or on joblib's workers."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from verify.evaluation.options import Resources
from verify.processes.children import Deadline, run_in_child
from verify.processes.collector import rare_collections
from verify.processes.parcels import ChildStopped, Parcel, pack

T = TypeVar("T")


class Executor:
    """Runs the stages of one claim. With a `deadline`, each runs in a child that can be ended."""

    def __init__(self, deadline: Deadline | None = None, workers: int = 1) -> None:
        self._deadline = deadline
        self._workers = workers

    @classmethod
    def within(cls, resources: Resources, workers: int = 1) -> "Executor":
        """One for a claim whose time starts now."""
        limits = resources.stall_limit, resources.time_limit
        return cls(Deadline(*limits) if resources.is_guarded else None, workers)

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Raises ChildStopped if the child had to be ended, or died."""
        if self._deadline is None:
            with rare_collections():
                return function(*arguments)
        return run_in_child(function, arguments, self._deadline)

    def map(self, function: Callable[..., T], calls: Iterable[tuple[Any, ...]]) -> Iterator[T]:
        """The results in order. A caller that stops early leaves the later calls unmade."""
        if self._workers == 1:
            yield from (self.call(function, *arguments) for arguments in calls)
            return
        remaining = iter(calls)
        size = self._workers
        with parallel(self._workers, guarded=self._deadline is not None) as run:
            while batch := list(islice(remaining, size)):
                for _, result in run(job(None, self.call, function, *each) for each in batch):
                    # An error counts only if no earlier call has already ended the search.
                    if isinstance(result, Exception):
                        raise result
                    yield result
                size = min(2 * size, 16 * self._workers)


class _PortableCall:
    """If joblib sends it to another process, it travels as a parcel."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self.function, self.arguments = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        try:
            return _PortableCall, (_call_packed, pack((self.function, self.arguments)))
        except ChildStopped as stopped:
            return _PortableCall, (_raise, stopped)


def _call_packed(parcel: Parcel) -> Any:
    function, arguments = parcel.unpack()
    return function(*arguments)


def _raise(error: Exception) -> None:
    raise error


def _attempt(label: T, call: _PortableCall) -> tuple[T, Any]:
    try:
        return label, call.function(*call.arguments)
    except Exception as error:
        return label, error


def job(label: object, function: Callable[..., Any], *arguments: Any) -> tuple[Any, ...]:
    """A call for `parallel`. It gives the label, with the result or with what was raised."""
    return _attempt, (label, _PortableCall(function, *arguments)), {}


def parallel(workers: int, guarded: bool, return_as: str = "list") -> Any:
    """joblib's runner. Threads are enough to drive guarded children, unless a caller chose more."""
    from joblib import Parallel

    prefer = "threads" if guarded else None
    return Parallel(n_jobs=workers, prefer=prefer, batch_size=1, return_as=return_as)
