"""Going through small scopes completely, the cheapest first."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import islice

from verify.claims.domains.scope import Scope
from verify.evaluation.evaluator import Evaluation, Evaluator
from verify.evaluation.instances import Inputs, Instance, NotListableError
from verify.evaluation.pickers import AllPicks
from verify.outcomes.reach import ListedExtent, Listing, SpaceSize
from verify.search.ranges import identity
from verify.search.tally import Recorder

MAX_ENUMERATED = 5000
MAX_RUNS_PER_INSTANCE = 200
_MAX_DENOMINATOR = 64


@dataclass
class _Candidate:
    """The next scope to try for one choice of the spaces' sizes."""

    denominator: int
    instances: list[Instance]
    extents: dict[str, set[str]]
    known: int

    @property
    def cost(self) -> int:
        return len(self.instances) - self.known


def scope_length(denominator: int) -> int:
    """Members and steps grow more slowly than denominators, as each multiplies the count."""
    return 1 + denominator // 2


def listing(
    inputs: Inputs, sizes: tuple[int, ...], extents: dict[str, set[str]], or_fewer: bool = False
) -> Listing:
    """The record of a scope, with the inputs that share a limit put together."""
    inputs_by_limit: dict[str, list[str]] = {}
    for name, phrases in extents.items():
        if limits := sorted(phrases - {""}):
            limit = limits[0] if len(limits) == 1 else "the first values of each range"
            inputs_by_limit.setdefault(limit, []).append(name)
    return Listing(
        tuple(map(SpaceSize, sizes, inputs.free)),
        tuple(ListedExtent(tuple(names), limit) for limit, names in inputs_by_limit.items()),
        or_fewer,
    )


def all_runs(
    evaluator: Evaluator, instance: Instance, strict: bool = False
) -> Iterator[Evaluation]:
    """The instance under every sequence of free choices."""
    picks = AllPicks()
    while True:
        yield evaluator.strictly(instance, picks) if strict else evaluator(instance, picks)
        if not picks.advance():
            return


def _scope(inputs: Inputs, sizes: tuple[int, ...], denominator: int) -> Scope:
    by_name = dict(zip(inputs.free, sizes, strict=True))
    return inputs.scope(by_name, denominator, scope_length(denominator))


def _candidate(
    inputs: Inputs, sizes: tuple[int, ...], denominator: int, known: int, limit: int
) -> _Candidate:
    extents: dict[str, set[str]] = {}
    listed = inputs.enumerate(_scope(inputs, sizes, denominator), extents)
    return _Candidate(denominator, list(islice(listed, known + limit + 1)), extents, known)


def enumerate_scopes(recorder: Recorder, strict: bool = False) -> None:
    """Spend the recorder's budget on whole scopes, and note in its tally those that finished."""
    inputs, tally = recorder.evaluator.inputs, recorder.tally
    least, most = inputs.points
    finished: dict[tuple[int, ...], Listing] = {}
    seen: dict[tuple[int, ...], set[Hashable]] = {}
    pending: dict[tuple[int, ...], _Candidate] = {}
    smallest = (least,) * len(inputs.free)
    try:
        # Larger spaces join once a smaller one is done, so most are never listed.
        pending[smallest] = _candidate(inputs, smallest, 1, 0, recorder.budget)
        while pending and not recorder.is_done:
            sizes = min(pending, key=lambda key: (pending[key].cost, sum(key)))
            current = pending.pop(sizes)
            if current.cost > recorder.budget - tally.instances:
                break
            if not _evaluate_new(
                recorder, current.instances, seen.setdefault(sizes, set()), strict
            ):
                continue
            if current.cost or (current.instances and _is_complete(current)):
                finished[sizes] = listing(inputs, sizes, current.extents)
            left = recorder.budget - tally.instances
            if _is_complete(current):
                tally.exhaustive = not inputs.free
            elif current.denominator < (_MAX_DENOMINATOR if current.cost else 8):
                known = len(current.instances)
                pending[sizes] = _candidate(inputs, sizes, current.denominator + 1, known, left)
            for larger in _one_point_larger(sizes, most):
                if larger not in pending and larger not in seen:
                    pending[larger] = _candidate(inputs, larger, 1, 0, left)
    except NotListableError:
        pass
    tally.listings = tuple(finished[sizes] for sizes in sorted(finished))


def _is_complete(candidate: _Candidate) -> bool:
    return all(phrases == {""} for phrases in candidate.extents.values())


def _one_point_larger(sizes: tuple[int, ...], most: int) -> Iterator[tuple[int, ...]]:
    return ((*sizes[:i], n + 1, *sizes[i + 1 :]) for i, n in enumerate(sizes) if n < most)


def _evaluate_new(
    recorder: Recorder, instances: list[Instance], seen: set[Hashable], strict: bool
) -> bool:
    """Whether all of them were evaluated, under all their choices, and none failed."""
    for instance in instances:
        key = identity(instance)
        if key in seen:
            continue
        seen.add(key)
        for runs, evaluation in enumerate(all_runs(recorder.evaluator, instance, strict)):
            if recorder.is_done or runs == MAX_RUNS_PER_INSTANCE:
                return False
            recorder.record(evaluation)
    return not recorder.tally.is_settled
