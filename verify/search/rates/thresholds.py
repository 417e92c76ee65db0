"""From where a statement "for all sufficiently large n" was seen to hold."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from verify.claims.asymptotic import ForLarge
from verify.evaluation.evaluator import Evaluation
from verify.evaluation.instances import Instance
from verify.evaluation.witnesses import shown_inputs
from verify.outcomes.hidden_constant import Threshold
from verify.search.rates.trends import Route, Scout, brief
from verify.search.work import WorkExceeded

_LISTED = 40
_MOST_BISECTIONS = 70


def for_large_in(evaluation: Evaluation) -> list[ForLarge]:
    return [s for s in evaluation.statements if isinstance(s, ForLarge)]


def _holds(evaluation: Evaluation) -> bool:
    return all(statement.holds_here() for statement in for_large_in(evaluation))


def threshold(scout: Scout, route: Route, allowance: int) -> tuple[float, Threshold] | None:
    """With its distance on the log scale. None if nothing gets large along this route."""
    floor = scout.left - allowance
    seen = [(s, found) for s, found in scout.walk(route, allowance // 2) if for_large_in(found[0])]
    if len(seen) < 2:
        return None
    first, last = (for_large_in(seen[end][1][0])[0].size for end in (0, -1))
    if not last > 2 * first or not last > 2:
        return None
    start = seen[0][1][0].instance
    others = tuple(v for v in shown_inputs(start) if v.name != route.along)
    others = others if route.along in start.values else ()
    failing = [i for i, (_, found) in enumerate(seen) if not all(map(_holds, found))]
    position = failing[-1] + 1 if failing else 0
    checked_to = seen[-1][0].label
    if position == len(seen):
        return seen[-1][0].doublings, Threshold(route.along, None, checked_to, others)
    label: str | None = seen[position][0].label
    if type(start.values.get(route.along)) is int:
        values = [found[0].instance.values[route.along] for _, found in seen]
        since = _first_integer(scout, start, route.along, values, position, floor)
        label = None if since is None else brief(since)
    return seen[position][0].doublings, Threshold(route.along, label, checked_to, others)


def _first_integer(
    scout: Scout, start: Instance, name: str, values: Sequence[int], position: int, floor: int
) -> int | None:
    """Past the last failure found: beside the route's values, by bisection, then one by one."""

    def fails(value: int) -> bool:
        make = partial(scout.evaluator.inputs.changed, start, {name: value})
        evaluation = scout.evaluate(make, floor)
        return evaluation is not None and not _holds(evaluation)

    low, high = values[position - 1] if position else values[0] - 1, values[position]
    with suppress(WorkExceeded):
        # The route's values are mostly powers of two, which would hide a failure at every odd n.
        for index in reversed(range(max(position, 1), len(values))):
            if fails(values[index] - 1):
                if index == len(values) - 1 and index > position:
                    return None
                low, high = values[index] - 1, values[index]
                break
        for _ in range(_MOST_BISECTIONS):
            if high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if fails(middle) else (low, middle)
        value = high
        while value < min(high + _LISTED, values[-1]):
            value += 1
            high = value + 1 if fails(value) else high
    return high if high <= values[-1] else None
