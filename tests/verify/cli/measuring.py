"""Running the measuring commands in this process, and their answers by brute force."""

import json
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from pathlib import Path
from types import SimpleNamespace

from tests.verify.cli.in_process import smoothcheck

ROOT = Path(__file__).parents[3]
EXAMPLES = ROOT / "examples" / "families"


def run(*arguments):
    done = smoothcheck(*arguments)
    return SimpleNamespace(status=done.returncode, out=done.stdout, err=done.stderr)


def answer(*arguments):
    done = run(*arguments, "--json")
    assert done.status == 0, done.err
    return json.loads(done.out)


def refusal(*arguments):
    done = run(*arguments)
    assert (done.status, done.out) == (2, ""), done.err
    return done.err


def saved(path, rows):
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
    return path


def subsets(n):
    return [points for size in range(n + 1) for points in combinations(range(n), size)]


def mass(row, points):
    return sum((Fraction(row[x]) for x in points), Fraction(0))


def envelope_of(rows):
    return cache(lambda points: max(mass(row, points) for row in rows))


def most_sets(envelope, n, epsilon):
    """Over every way to colour the points, the most colours that are large."""
    colourings = product(*(range(x + 1) for x in range(n)))
    parts = ([tuple(x for x in range(n) if c[x] == k) for k in set(c)] for c in colourings)
    return max(sum(envelope(part) >= epsilon for part in partition) for partition in parts)


def game_value(rows, functions, horizon, predict=None):
    """The game's value over all histories, for the best learner or for `predict(losses, x)`."""

    @cache
    def value(losses, left):
        if not left:
            return Fraction(-min(losses))
        worth = []
        for x in range(len(rows[0])):
            v0, v1 = (
                value(
                    tuple(k + (f[x] != y) for k, f in zip(losses, functions, strict=True)), left - 1
                )
                for y in (0, 1)
            )
            p = predict(losses, x) if predict else min(max((1 + v1 - v0) / 2, 0), 1)
            worth.append(max(p + v0, 1 - p + v1))
        return max(sum(m * w for m, w in zip(row, worth, strict=True)) for row in rows)

    return value((0,) * len(functions), horizon)


def threshold_table(n):
    return [[int(x >= i) for x in range(n)] for i in range(n + 1)]
