"""A hypothesis class from a table of 0s and 1s."""

from typing import Unpack

from constructions.errors import InputError
from constructions.files.cells import brief
from constructions.files.masses import positions_in
from constructions.files.options import ReaderOptions, Reading
from constructions.files.sources import as_table, load, naming
from constructions.learning.classes import HypothesisClass
from constructions.measures.space import Space, SpaceLike, as_space, same_space


def read_class(
    source: object, space: SpaceLike | None = None, **options: Unpack[ReaderOptions]
) -> HypothesisClass:
    """The class with one function for each row of 0s and 1s, from a file or a Python value.

    Given a `space`, columns are matched to its points by label where both have labels, and in
    order otherwise. Sources, options and errors are those of `read_family`.

    >>> print(read_class([["b", "a"], [1, 0], [1, 1]], Space("ab")))
    {{'b'}, {'a', 'b'}}
    """
    space = None if space is None else as_space(space)
    if isinstance(source, HypothesisClass):
        same_space(space or source, source)
        return source
    reading = Reading(**options, known_labels=frozenset(map(str, space or ())), truth_values=True)
    with naming(source):
        table = as_table(load(source, reading), reading)
        for i, row in enumerate(table.values):
            for j, value in enumerate(row):
                if value not in (0, 1):
                    advice = ""
                    if i == 0 and table.columns.labels is None:
                        advice = f". If that row holds the labels, use {reading.spell('header')}"
                    raise InputError(
                        f"{table.rows.place(i)}, {table.columns.place(j)} is {brief(value)}, "
                        f"but a function's value is 0 or 1{advice}"
                    )
        if reading.transpose:
            table = table.transposed()
        table.columns.check_distinct()
        space = space or Space(table.columns.own_labels() or len(table.columns))
        order = positions_in(space, table.columns)
        return HypothesisClass.from_table(([row[j] for j in order] for row in table.values), space)
