"""A ladder of your own: smoothcheck ladder examples/families/windows.py:windows"""

from fractions import Fraction


def windows(n):
    """The uniform distribution on each run of a quarter of the n points."""
    width = max(1, n // 4)
    return [
        [Fraction(start <= x < start + width, width) for x in range(n)]
        for start in range(n - width + 1)
    ]
