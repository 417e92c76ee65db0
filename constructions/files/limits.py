"""The largest input that is read. Anything larger is refused before the work starts."""

from constructions.errors import TooLargeError

MAX_BYTES = 32 * 2**20
MAX_NESTING = 20
MAX_POINTS = 20_000
MAX_MEMBERS = 20_000
MAX_CELLS = 1_000_000
MAX_DIGITS = 2_000
MAX_EXPONENT = 1_000
MAX_LABEL_LENGTH = 1_000
# A row is held over its common denominator, so one long number lengthens all the others.
MAX_DENOMINATOR_DIGITS = 20_000
MAX_TOTAL_DIGITS = 200_000_000


def at_most(limit: int, count: int, what: str) -> None:
    """Raises TooLargeError if there are more than `limit` of `what`."""
    if count > limit:
        raise TooLargeError(f"there are too many {what}; the limit is {limit:,}")


def check_shape(rows: int, columns: int) -> None:
    """Refuses a table of numbers with too many rows, columns or cells."""
    at_most(MAX_MEMBERS, rows, "rows")
    at_most(MAX_POINTS, columns, "columns")
    at_most(MAX_CELLS, rows * columns, "cells")
