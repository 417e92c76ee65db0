"""A proof, and a goal that was left open, as lines of mathematics."""

from collections.abc import Iterator
from fractions import Fraction

from verify.proofs.kernel.boxes import NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, Signs
from verify.proofs.kernel.quotients import Quotient, polynomial, unknown
from verify.proofs.kernel.rules import Goal, ScriptGoal, SignGoal, beside
from verify.proofs.scalars.cases import CaseSearch
from verify.proofs.scalars.writing import ProofStep, term_for, term_of_node
from verify.symbolic.printing import text

MAX_LINES = 16
_RELATIONS = {
    NONNEGATIVE: "≥",
    POSITIVE: ">",
    NULL: "=",
    NONZERO: "≠",
    NEGATIVE: "<",
    NEGATIVE | NULL: "≤",
}


def _show(f: Quotient) -> str:
    return text(term_for(f))


def _number(value: Fraction | float) -> str:
    return str(value).replace("inf", "∞").replace("-", "−")


def _relation(f: Quotient, signs: Signs) -> str:
    """With the terms that are taken away moved to the right."""
    if not f.bottom.is_one() or not f.atoms:
        return f"{_show(f)} {_RELATIONS[signs]} 0"
    added = {powers: scale for powers, scale in f.top.terms() if scale > 0}
    left = polynomial(f.atoms, f.top.context().from_dict(added))
    if left.variables or not f.variables:
        return f"{_show(left)} {_RELATIONS[signs]} {_show(left - f)}"
    return f"{_show(left - f)} {_RELATIONS[frozenset(-s for s in signs)]} {_show(left)}"


def _where(goal: Goal, names: frozenset[str]) -> str:
    region = goal.region
    parts = []
    for name, (low, high) in region.box:
        if name in names and isinstance(low, Fraction) and isinstance(high, Fraction):
            parts.append(f"{_number(low)} < {name} < {_number(high)}")
        elif name in names and isinstance(low, Fraction):
            parts.append(f"{name} > {_number(low)}")
        elif name in names and isinstance(high, Fraction):
            parts.append(f"{name} < {_number(high)}")
    parts += [_relation(f, signs) for f, signs in region.assumed]
    return ", ".join(parts)


def _statement(goal: SignGoal) -> str:
    where = _where(goal, goal.f.variables)
    return f"{_show(goal.f)} {_RELATIONS[goal.signs]} 0" + (f" for {where}" if where else "")


def _coordinates(goal: ScriptGoal) -> str:
    moved = [(name, f) for name, f in goal.values.items() if f != unknown(name)]
    return ", ".join(f"{name} = {_show(f)}" for name, f in moved)


def open_goal_text(search: CaseSearch) -> str:
    """The user's own line, and the case in which it was left open."""
    if search.case is None or search.line is None:
        return ""
    case, line = search.case, text(term_of_node(search.line, {}))
    names = frozenset().union(*(f.variables for f in case.values.values()))
    where = ", ".join(filter(None, [_coordinates(case), _where(case, names)]))
    if "defined" in search.obstacle:
        line = f"{line} is defined"
    return f"{line}, where {where}" if where else line


def _is_plain(step: ProofStep) -> bool:
    """Whether it only sorts cases, and reads off signs."""
    sorting = ("evident", "forget", "interior", "divide", "cases", "cut", "have", "integer")
    return step.rule in sorting and all(map(_is_plain, step.below))


def _is_bound(step: ProofStep) -> bool:
    """Whether it is a cut that only marks off the range that was assumed."""
    pieces = step.below[:2] if step.rule == "cut" and not step.arguments[1].atoms else ()
    return any(piece.goal.region.is_empty for piece in pieces)


def _cut_text(step: ProofStep) -> str:
    name, at, fresh = step.arguments
    if at.rational is not None:
        return f"cut at {name} = {_show(at)}"
    ends = dict(step.goal.region.box)[name]
    sides = dict.fromkeys(_show(beside(at, ends, side, unknown(fresh))[0]) for side in (0, 1))
    return f"cut along {name} = {_show(at)}, and put {name} = {' below it and '.join(sides)}" + (
        " above it" if len(sides) > 1 else ""
    )


def _limit_text(step: ProofStep, place: int, side: int) -> str:
    name, limit = step.arguments[0], step.below[place].goal
    assert isinstance(limit, SignGoal)
    value = "positive" if limit.f.rational else _show(limit.f)
    return f"{value} as {name} → {_number(dict(step.goal.region.box)[name][side])}"


def _reason(step: ProofStep) -> str:
    first, *rest = step.arguments or (None,)
    last = step.below[-1].goal
    result = _show(last.f) if isinstance(last, SignGoal) else ""
    match step.rule:
        case "cut":
            return _cut_text(step)
        case "monotone":
            assert isinstance(last, SignGoal)
            slope = f"{_show(-last.f)} ≤ 0" if rest[0] else f"{result} ≥ 0"
            return (
                f"it is {_limit_text(step, 0, rest[0])}, and its derivative in {first} is {slope}"
            )
        case "concave":
            ends = f"{_limit_text(step, 0, 0)} and {_limit_text(step, 1, 1)}"
            return f"it is concave in {first}, and is {ends}"
        case "add":
            return f"it is the sum of {_show(step.arguments[0])} and {result}"
        case "multiply":
            return f"it is the product of {_show(step.arguments[0])} and {result}"
        case "logs" | "exps":
            return f"take the {step.rule[:3]} of each side"
        case "powers":
            return "square each side" if rest[0] == 2 else f"raise each side to the power {rest[0]}"
        case "generalize":
            return f"put {first} = {_show(rest[2])}"
        case "have":
            return f"the premises give {_relation(step.arguments[0], NONNEGATIVE)}"
    return ""


def _lines(step: ProofStep, depth: int, setting: str) -> Iterator[tuple[int, str]]:
    """The lines, each with its depth. Steps of bookkeeping have none."""
    goal = step.goal
    if isinstance(goal, ScriptGoal):
        setting = _coordinates(goal)
    elif _is_plain(step):
        return
    elif not _is_bound(step) and (reason := _reason(step)):
        prefix = f"With {setting}: " if setting else ""
        yield depth, f"{prefix}{_statement(goal)}: {reason}."
        depth, setting = depth + 1, ""
    elif step.rule == "cut":
        # The case at the end of a range is named as such.
        name, at, _ = step.arguments
        for place, below in enumerate(step.below):
            at_end = ", ".join(filter(None, [setting, f"{name} = {_show(at)}"]))
            yield from _lines(below, depth, at_end if place == 2 else setting)
        return
    for below in step.below:
        yield from _lines(below, depth, setting)


def _plain_lines(step: ProofStep) -> Iterator[str]:
    if isinstance(step.goal, SignGoal):
        if step.goal.f.atoms:
            yield f"{_statement(step.goal)}: read off the signs of its factors."
        return
    for below in step.below:
        yield from _plain_lines(below)


def proof_lines(root: ProofStep) -> tuple[str, ...]:
    """Each line is an inequality and the reason for it; those beneath it prove what it uses."""
    lines = list(dict.fromkeys(_lines(root, 0, "")))
    if not lines:
        plain = tuple(dict.fromkeys(_plain_lines(root)))[:MAX_LINES]
        return plain or ("In each case it follows from the signs of the terms.",)
    deepest = max(depth for depth, _ in lines)
    while deepest and sum(depth <= deepest for depth, _ in lines) > MAX_LINES:
        deepest -= 1
    shown = ["  " * depth + line for depth, line in lines if depth <= deepest][:MAX_LINES]
    if len(shown) < len(lines):
        return (*shown, f"The certificate has {len(lines) - len(shown)} further steps.")
    return (*shown, "What remains follows from the signs of factors and coefficients.")
