"""The instances that a claim's writer supplied, read into its domains."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice, product
from typing import Any

from constructions.errors import InputError
from constructions.measures.space import Space
from verify.claims.domains.base import Domain
from verify.claims.domains.scope import SpaceName
from verify.claims.values import Json, plain
from verify.evaluation.instances import MAX_STORED_POINTS, Inputs, Instance
from verify.outcomes.caution import Caution
from verify.outcomes.reach import UNMET_EXAMPLE
from verify.search.enumeration import MAX_RUNS_PER_INSTANCE, all_runs
from verify.search.tally import Recorder

_MOST_GUESSES = 2000


def try_examples(recorder: Recorder) -> None:
    """Evaluate each example under its free choices. Raises InputError if one fits no domain."""
    evaluator = recorder.evaluator
    for number, example in enumerate(evaluator.claim.examples, 1):
        try:
            instance = _read(evaluator.inputs, example)
        except InputError as error:
            raise InputError(f"example {number}: {error}") from None
        before = recorder.tally.applicable + recorder.tally.undecided
        for evaluation in islice(all_runs(evaluator, instance), MAX_RUNS_PER_INSTANCE):
            recorder.record(evaluation)
            if recorder.tally.is_settled:
                return
        if recorder.tally.applicable + recorder.tally.undecided == before:
            recorder.tally.cautions[Caution(UNMET_EXAMPLE, str(number))] = None


def _read(inputs: Inputs, example: Mapping[str, Any]) -> Instance:
    problems = []
    for sizes in islice(_possible_sizes(inputs, example), _MOST_GUESSES):
        try:
            return inputs.from_json(sizes, example, _as_json)
        except InputError as error:
            problems.append(error)
    raise problems[0]


def _as_json(domain: Domain[Any], value: Any) -> Json:
    """A value may be given as itself, or as a witness would store it."""
    with suppress(Exception):
        return domain.to_json(value)
    return plain(value)


def _possible_sizes(inputs: Inputs, example: Mapping[str, Any]) -> Iterator[dict[SpaceName, int]]:
    """An example does not say how large its spaces are. The likeliest sizes come first."""
    least = inputs.points[0]
    spaces = [getattr(value, "space", None) for value in example.values()]
    known = [
        len(factor)
        for space in spaces
        if isinstance(space, Space)
        for factor in getattr(space, "factors", [space])
    ]
    lengths = sorted(set(_lengths([plain(value) for value in example.values()])), reverse=True)
    factors = [d for n in lengths for d in range(2, n) if n % d == 0] * (len(inputs.free) > 1)
    options = [n for n in dict.fromkeys([*known, *factors, *lengths, least]) if n >= least]
    if len(known) == len(inputs.free):
        yield dict(zip(inputs.free, known, strict=True))
    for sizes in product(options, repeat=len(inputs.free)):
        yield dict(zip(inputs.free, sizes, strict=True))


def _lengths(rows: list[Json]) -> Iterator[int]:
    """The length of each list inside, and the points needed if it is an event."""
    for row in rows:
        if isinstance(row, list):
            yield len(row)
            if row and all(type(x) is int and x < MAX_STORED_POINTS for x in row):
                yield max(row) + 1
            yield from _lengths(row)
