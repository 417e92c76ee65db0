"""The rules of scalar proofs. Each takes a goal, and gives goals that together imply it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from verify.proofs.kernel import functions
from verify.proofs.kernel.boxes import (
    ANY,
    INFINITY,
    NONNEGATIVE,
    POSITIVE,
    End,
    OpenBox,
    Range,
    Signs,
    bit_length,
)
from verify.proofs.kernel.errors import need
from verify.proofs.kernel.evaluation import TermReader
from verify.proofs.kernel.functions import derivative, substituted
from verify.proofs.kernel.limits import Approach
from verify.proofs.kernel.quotients import ONE, Quotient, unknown
from verify.proofs.kernel.regions import Region
from verify.proofs.kernel.scripts import Script
from verify.proofs.kernel.statements import Node

MAX_END_BITS = 512


@dataclass(frozen=True)
class SignGoal:
    """f ≥ 0, or f > 0, on the region."""

    region: Region
    f: Quotient
    is_strict: bool = False

    @property
    def signs(self) -> Signs:
        return POSITIVE if self.is_strict else NONNEGATIVE


@dataclass(frozen=True)
class ScriptGoal:
    """The statement, at the values that its unknowns take on the region."""

    region: Region
    script: Script
    values: dict[str, Quotient]


Goal = SignGoal | ScriptGoal


def first_goal(script: Script) -> ScriptGoal:
    box = tuple((name, (-INFINITY, INFINITY)) for name in sorted(script.unknowns))
    return ScriptGoal(Region(box), script, {name: unknown(name) for name in script.unknowns})


def with_range(box: OpenBox, name: str, ends: Range | None, old: str = "") -> OpenBox:
    """The box with a variable's range set, or with None dropped; and without the variable `old`."""
    rest = tuple(entry for entry in box if entry[0] not in (name, old))
    if ends is None:
        return rest
    need(ends[0] < ends[1], "a range is empty")
    need(bit_length(ends) <= MAX_END_BITS, "the end of a range has too many digits")
    return tuple(sorted((*rest, (name, ends))))


def _ends(goal: Goal, name: str) -> Range:
    need(name in dict(goal.region.box), "a rule names a variable that is not there")
    return dict(goal.region.box)[name]


def _on_box(goal: Goal, f: Quotient) -> SignGoal:
    return SignGoal(replace(goal.region, assumed=()), f, is_strict=True)


def _moved(goal: Goal, name: str, value: Quotient, box: OpenBox) -> Goal:
    region = goal.region.moved(name, value, box)
    if isinstance(goal, SignGoal):
        return SignGoal(region, substituted(goal.f, name, value, box), goal.is_strict)
    values = {key: substituted(f, name, value, box) for key, f in goal.values.items()}
    return ScriptGoal(region, goal.script, values)


def _narrowed(goal: Goal, name: str, ends: Range) -> Goal:
    region = Region(with_range(goal.region.box, name, ends))
    for f in goal.region.nonzero:
        region = region.knowing(f)
    for f, signs in goal.region.assumed:
        region = region.assuming(f, signs)
    return replace(goal, region=region)


def evident(goal: Goal) -> list[Goal]:
    """The region is empty, or the goal can be read off."""
    if goal.region.is_empty:
        return []
    if isinstance(goal, ScriptGoal):
        goal.script.run(TermReader(goal.region, goal.values, goal.script.floors))
    else:
        need(goal.region.signs(goal.f) <= goal.signs, "an inequality is not evident")
    return []


def cases(goal: Goal, f: Quotient, signs: Signs) -> list[Goal]:
    """The sign of f is among these, or it is not."""
    return [replace(goal, region=goal.region.assuming(f, s)) for s in (signs, ANY - signs)]


def integer(goal: ScriptGoal, term: Node) -> list[Goal]:
    """A whole number is at most 0 or at least 1. The term is in the statement's own variables."""
    need(goal.script.is_integer(term), "a term is not evidently a whole number")
    f = TermReader(goal.region, goal.values).finite(term)
    return [replace(goal, region=goal.region.assuming(g, NONNEGATIVE)) for g in (-f, f - 1)]


def have(goal: Goal, f: Quotient, is_strict: bool) -> list[Goal]:
    """What has been shown may be assumed."""
    lemma = SignGoal(goal.region, f, is_strict)
    return [lemma, replace(goal, region=goal.region.assuming(f, lemma.signs))]


def positive(goal: Goal, f: Quotient) -> list[Goal]:
    """What is positive on the whole box may stand in a denominator, or under a log or a root."""
    return [_on_box(goal, f), replace(goal, region=goal.region.knowing(f))]


def cut(goal: Goal, name: str, at: Quotient, fresh: str) -> list[Goal]:
    """A variable lies below, on or above a curve that runs inside its range.

    Beside a curve that is not constant, the variable gives way to a `fresh` one, which maps a
    box onto that side. A weak inequality holds on the curve by continuity, if no assumption
    is about the variable.
    """
    (low, high), box = _ends(goal, name), goal.region.box
    need(name not in at.variables, "a variable is cut along a curve that depends on it")
    if at.rational is not None:
        goals = [_narrowed(goal, name, ends) for ends in ((low, at.rational), (at.rational, high))]
    else:
        need(fresh not in dict(box), "a new variable has the name of an old one")
        goals = [_on_box(goal, at - low)] if isinstance(low, Fraction) else []
        goals += [_on_box(goal, -at + high)] if isinstance(high, Fraction) else []
        for side in (0, 1):
            value, ends = beside(at, (low, high), side, unknown(fresh))
            goals.append(_moved(goal, name, value, with_range(box, fresh, ends, name)))
    is_weak = isinstance(goal, SignGoal) and not goal.is_strict
    if not (is_weak and goal.region.without(name) == goal.region):
        goals.append(_moved(goal, name, at, with_range(box, name, None)))
    return goals


def beside(at: Quotient, ends: Range, side: int, t: Quotient) -> tuple[Quotient, Range]:
    """The points between a curve and the low (0) or high (1) end, in terms of t; and t's range."""
    near, far = ends[side], ends[1 - side]
    if isinstance(near, Fraction):
        return (at - near) * t + near, (Fraction(0), Fraction(1))
    if isinstance(far, Fraction):
        return (at - far) * t + far, (Fraction(1), INFINITY)
    return (at + t if side else at - t), (Fraction(0), INFINITY)


def interior(goal: SignGoal, name: str, low: End, high: End) -> list[Goal]:
    """A weak inequality holds for low ≤ x ≤ high if it does strictly between, by continuity."""
    least, most = _ends(goal, name)
    need(not goal.is_strict, "a strict inequality does not pass to the limit")
    need(least <= low and high <= most, "a range grows")
    x = unknown(name)
    gaps = [x - low] if isinstance(low, Fraction) else []
    gaps += [-x + high] if isinstance(high, Fraction) else []
    need(all(goal.region.signs(g) <= NONNEGATIVE for g in gaps), "a bound is not evident")
    return [_narrowed(replace(goal, region=goal.region.without(name)), name, (low, high))]


def forget(goal: SignGoal, kept: tuple[int, ...]) -> list[Goal]:
    """What holds under some of the assumptions holds under all."""
    assumed = tuple(fact for place, fact in enumerate(goal.region.assumed) if place in kept)
    return [replace(goal, region=replace(goal.region, assumed=assumed))]


def add(goal: SignGoal, part: Quotient) -> list[Goal]:
    """f = part + (f − part), and the first is strict if the goal is."""
    return [replace(goal, f=part), SignGoal(goal.region, goal.f - part)]


def multiply(goal: SignGoal, left: Quotient, right: Quotient) -> list[Goal]:
    """A product of two terms that are positive, or not negative, is so too."""
    need(not goal.f - left * right, "a product is wrong")
    return [replace(goal, f=left), replace(goal, f=right)]


def divide(goal: SignGoal, divisor: Quotient) -> list[Goal]:
    """Dividing by a positive term keeps the sign."""
    quotient = SignGoal(goal.region.knowing(divisor), goal.f / divisor, goal.is_strict)
    return [_on_box(goal, divisor), quotient]


def logs(goal: SignGoal, larger: Quotient) -> list[Goal]:
    """With f = larger − smaller, and both positive: log is strictly increasing."""
    smaller, box = larger - goal.f, goal.region.box
    gap = functions.log(larger, box) - functions.log(smaller, box)
    return [_on_box(goal, larger), _on_box(goal, smaller), replace(goal, f=gap)]


def exps(goal: SignGoal, larger: Quotient) -> list[Goal]:
    """With f = larger − smaller: exp is strictly increasing."""
    return [replace(goal, f=functions.exp(larger) - functions.exp(larger - goal.f))]


def powers(goal: SignGoal, larger: Quotient, k: int) -> list[Goal]:
    """With f = larger − smaller: if smaller > larger ≥ 0, its k-th power is greater too."""
    need(k >= 1, "a power must be positive")
    return [SignGoal(goal.region, larger), replace(goal, f=larger**k - (larger - goal.f) ** k)]


def _at_end(goal: SignGoal, name: str, side: int, is_strict: bool) -> SignGoal:
    """That the limit at an end is positive, or not negative."""
    limit = Approach(goal.region, name, _ends(goal, name)[side]).limit(goal.f)
    if isinstance(limit, float):
        limit = ONE if limit > 0 else -ONE
    return SignGoal(goal.region.without(name), limit, is_strict)


def monotone(goal: SignGoal, name: str, is_from_above: bool, starts_strict: bool) -> list[Goal]:
    """f starts from a limit that is not negative, and grows away from that end.

    For a strict goal, either the limit or the slope is positive.
    """
    slope = derivative(goal.f, name) * (-1 if is_from_above else 1)
    return [
        _at_end(goal, name, is_from_above, starts_strict),
        SignGoal(goal.region.without(name), slope, goal.is_strict and not starts_strict),
    ]


def concave(goal: SignGoal, name: str, ends_strict: bool) -> list[Goal]:
    """A concave function is at least the smaller of its limits; more, if strictly concave."""
    bend = -derivative(derivative(goal.f, name), name)
    return [
        *(_at_end(goal, name, side, ends_strict) for side in (0, 1)),
        SignGoal(goal.region.without(name), bend, goal.is_strict and not ends_strict),
    ]


def generalize(
    goal: SignGoal, fresh: str, low: End, high: End, value: Quotient, general: Node
) -> list[Goal]:
    """An inequality for all low < t < high holds for a value of t that lies between them."""
    box = goal.region.box
    need(fresh not in dict(box), "a new variable has the name of an old one")
    wider = replace(goal.region, box=with_range(box, fresh, (low, high)))
    lemma = TermReader(replace(wider, assumed=())).finite(general)
    goals: list[Goal] = [_on_box(goal, value - low)] if isinstance(low, Fraction) else []
    goals += [_on_box(goal, -value + high)] if isinstance(high, Fraction) else []
    rest = goal.f - substituted(lemma, fresh, value, box)
    return [*goals, SignGoal(wider, lemma, goal.is_strict), SignGoal(goal.region, rest)]


# Each rule, the goals that it takes, and its arguments: q is a term in the variables of the box,
# n a term that the rule reads itself, v a variable's name, e an end of a range, k a whole number,
# l a list of those, b true or false, and s a set of signs.
RULES: dict[str, tuple[Callable[..., list[Goal]], Any, str]] = {
    "evident": (evident, Goal, ""),
    "cases": (cases, Goal, "qs"),
    "integer": (integer, ScriptGoal, "n"),
    "have": (have, Goal, "qb"),
    "positive": (positive, Goal, "q"),
    "cut": (cut, Goal, "vqv"),
    "interior": (interior, SignGoal, "vee"),
    "forget": (forget, SignGoal, "l"),
    "add": (add, SignGoal, "q"),
    "multiply": (multiply, SignGoal, "qq"),
    "divide": (divide, SignGoal, "q"),
    "logs": (logs, SignGoal, "q"),
    "exps": (exps, SignGoal, "q"),
    "powers": (powers, SignGoal, "qk"),
    "monotone": (monotone, SignGoal, "vbb"),
    "concave": (concave, SignGoal, "vb"),
    "generalize": (generalize, SignGoal, "veeqn"),
}


def prepared(goal: Goal) -> Goal:
    """The goal, with what follows from its terms being defined."""
    region = goal.region
    own = [goal.f] if isinstance(goal, SignGoal) else goal.values.values()
    for f in (*own, *(f for f, _ in region.assumed)):
        region = region.defining(f)
    return goal if region is goal.region else replace(goal, region=region)
