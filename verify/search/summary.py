"""What a finished search is worth: how far it reached, and whether a pass is thin."""

import ast
import inspect
import textwrap
from collections.abc import Iterator

from verify.claims.claim import Claim
from verify.outcomes.caution import Caution
from verify.outcomes.reach import FEW_APPLICABLE, STILL_LEFT_SIDE, Reached, SearchReport
from verify.search.tally import Tally

_FEW = 30
_RARE = 20
_INEQUALITIES = frozenset({"le", "lt", "ge", "gt", "chain"})


def reached(tally: Tally) -> Reached:
    return {**dict.fromkeys(tally.tried.ends), **tally.reached.as_json()}


def search_report(tally: Tally) -> SearchReport:
    return SearchReport(
        listings=tally.listings,
        distinct=None if tally.distinct is None else len(tally.distinct),
        tried={} if tally.applicable else tally.tried.as_json(),
        units=tally.tried.units | tally.reached.units,
        stops=tally.stops,
    )


def thinness(claim: Claim, tally: Tally) -> Iterator[Caution]:
    """The reasons to trust a pass by search less than its count suggests."""
    if tally.exhaustive:
        return
    telling = tally.applicable - tally.trivial
    if telling < min(_FEW, tally.instances / _RARE):
        yield Caution(FEW_APPLICABLE, f"{telling:,} of {tally.instances:,}")
    elif tally.left_sides and telling >= _FEW:
        sides = [side for side in tally.left_sides.values() if side is not None]
        if len(sides) == len(tally.left_sides) and not _has_literal_left_side(claim):
            yield Caution(STILL_LEFT_SIDE, " or ".join(dict.fromkeys(f"{s:.6g}" for s in sides)))


def _has_literal_left_side(claim: Claim) -> bool:
    """In ``le(0, kl(p, q))`` it is not meant to move."""
    assert claim.body is not None
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(claim.body)))
    except (OSError, TypeError, SyntaxError):
        return False
    variables = {*claim.body.__code__.co_varnames, *claim.body.__code__.co_cellvars}
    return any(
        variables.isdisjoint(getattr(part, "id", None) for part in ast.walk(call.args[0]))
        for call in ast.walk(tree)
        if isinstance(call, ast.Call) and call.args
        if getattr(call.func, "id", None) in _INEQUALITIES
    )
