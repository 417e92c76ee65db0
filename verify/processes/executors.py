"""Where stages run: here, in a guarded child process, or on joblib's workers."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from verify.processes.children import Deadline, run_in_child

T = TypeVar("T")


class Executor:
    """Runs the stages of one claim. With a `deadline`, each runs in a child that can be ended."""

    def __init__(self, deadline: Deadline | None = None, workers: int = 1) -> None:
        self._deadline = deadline
        self._workers = workers

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Raises ChildStopped if the child had to be ended, or died."""
        if self._deadline is None:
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
                for result in run(
                    (_caught, (self, function, arguments), {}) for arguments in batch
                ):
                    # An error counts only if no earlier call has already ended the search.
                    if isinstance(result, Exception):
                        raise result
                    yield result
                size = min(2 * size, 16 * self._workers)


def _caught(executor: Executor, function: Callable[..., T], arguments: Any) -> T | Exception:
    try:
        return executor.call(function, *arguments)
    except Exception as error:
        return error


def parallel(workers: int, guarded: bool, return_as: str = "list") -> Any:
    """joblib's runner. Threads are enough to drive guarded children, unless a caller chose more."""
    from joblib import Parallel

    prefer = "threads" if guarded else None
    return Parallel(n_jobs=workers, prefer=prefer, batch_size=1, return_as=return_as)
