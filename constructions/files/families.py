"""Families and single distributions, from CSV, JSON and Python values."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Unpack

from constructions.errors import InputError
from constructions.files.constraints import constrained_family, describes_constraint
from constructions.files.masses import family_of_table, positions_in
from constructions.files.options import ReaderOptions, Reading
from constructions.files.sources import as_table, labels_under, load, naming
from constructions.files.tables import Axis, Table
from constructions.files.values import table_of_value
from constructions.measures.distribution import Distribution
from constructions.measures.family import DistributionClass
from constructions.measures.space import SpaceLike, as_space, same_space


def read_family(source: object, **options: Unpack[ReaderOptions]) -> DistributionClass:
    """The family in a CSV or JSON file, or in a list, a dict, a numpy array or a pandas frame.

    Each row is a member. A header of labels and a first column of names are optional. A number
    is read exactly, and a float as the decimal that it prints as. A dict with a "base" and one
    of "sigma", "radius" and "tolerance" gives the family that this constraint allows.

    `header`, `names`: whether the first row holds labels, and the first column names. By default
    they do if they are not numbers. `normalize`: rescale each member to sum to 1. `transpose`:
    each column is a member. `delimiter`, `decimal`, `encoding`: found from the file by default.
    `skip`: lines to pass over at the top. `notify`: is called with a sentence on each line
    that was left out, such as a title.

    `long`: the columns of the member, the point and the mass, in a table with one row for each
    mass. `columns`: the columns that hold masses; a single one is a single member. Both take
    headings or numbers from 1, as a list or as one text with commas.

    Raises InputError, naming the row, the column and any option that settles the matter, and
    TooLargeError past the limits in `constructions.files.limits`.

    >>> print(read_family([[0.1, "90%"], ["1/3", "2/3"]]))
    {(1/10, 9/10), (1/3, 2/3)}
    >>> print(read_family({"base": {"a": 3, "b": 1}, "sigma": "1/2"}, normalize=True))
    the 1/2-smooth family around μ0 = (3/4, 1/4)
    """
    if isinstance(source, DistributionClass):
        return source
    reading = Reading(**options)
    with naming(source):
        loaded = load(source, reading)
        if isinstance(loaded, Mapping) and describes_constraint(loaded):
            base = table_of_value(loaded["base"], reading, labels_under(loaded, "points"))
            return constrained_family(_distribution(base, reading)[0], loaded)
        table = as_table(loaded, reading)
        return family_of_table(table.transposed() if reading.transpose else table, reading)


def read_distribution(
    source: object, space: SpaceLike | None = None, **options: Unpack[ReaderOptions]
) -> Distribution:
    """One distribution, such as a base measure, written as one row or as one column.

    Given a `space`, masses are matched to its points by label where both have labels, and in
    order otherwise. Sources, options and errors are those of `read_family`.

    >>> print(read_distribution({"b": "25%", "a": "75%"}, "ab"))
    (3/4, 1/4)
    """
    space = None if space is None else as_space(space)
    if isinstance(source, Distribution):
        same_space(space or source, source)
        return source
    reading = Reading(**options, known_labels=frozenset(map(str, space or ())))
    with naming(source):
        loaded = load(source, reading)
        if isinstance(loaded, Mapping) and describes_constraint(loaded):
            raise InputError("this describes a family, and one distribution is needed")
        law, points = _distribution(as_table(loaded, reading), reading)
        if space is None:
            return law
        weights, _ = law.scaled()
        return Distribution.from_integers((weights[i] for i in positions_in(space, points)), space)


def _distribution(table: Table, reading: Reading) -> tuple[Distribution, Axis]:
    if len(table.rows) > 1 and len(table.columns) > 1:
        raise InputError(
            f"one distribution is needed, as a row or a column, but there are {len(table.rows)} "
            f"rows of {len(table.columns)} numbers. {reading.spell('header')} and "
            f"{reading.spell('names')} say that the first row or column holds labels"
        )
    upright = len(table.rows) > 1
    table = table.transposed() if upright else table
    law = family_of_table(table, replace(reading, transpose=upright))[0]
    return law, table.columns if len(table.columns) == len(law) else table.columns.without_last()
