"""A proof, and a goal that was left open, as lines of mathematics."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from verify.proofs.kernel.boxes import NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, Signs
from verify.proofs.kernel.errors import Rejected
from verify.proofs.kernel.evaluation import TermReader
from verify.proofs.kernel.quotients import ONE, Quotient, polynomial, unknown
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
    return f"{line}, where {_with_floors(where, case)}" if where else line


def _is_plain(step: ProofStep) -> bool:
    """Whether it only sorts cases, and reads off signs."""
    sorting = ("evident", "forget", "interior", "divide", "cases", "have", "integer")
    return (step.rule in sorting or _is_bound(step)) and all(map(_is_plain, step.below))


def _is_bound(step: ProofStep) -> bool:
    """Whether it is a cut that only marks off the range that was assumed."""
    pieces = step.below[:2] if step.rule == "cut" and not step.arguments[1].atoms else ()
    return any(piece.goal.region.is_empty for piece in pieces)


def _cut_text(step: ProofStep) -> str:
    name, at, fresh = step.arguments
    if at.rational is not None:
        return f"cut at {name} = {_show(at)}"
    ends = dict(step.goal.region.box)[name]
    pieces = [below.goal.region for below in step.below if fresh in dict(below.goal.region.box)]
    sides = [side for side, piece in enumerate(pieces) if not piece.is_empty]
    values = dict.fromkeys(_show(beside(at, ends, side, unknown(fresh))[0]) for side in sides)
    change = " below it and ".join(values) + (" above it" if len(values) > 1 else "")
    return f"cut along {name} = {_show(at)}" + (f", and put {name} = {change}" if values else "")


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
            signs = POSITIVE if rest[0] else NONNEGATIVE
            return f"the premises give {_relation(step.arguments[0], signs)}"
    return ""


def _is_rounded(step: ProofStep) -> bool:
    """Whether it shows that f > 0, only to conclude that f ≥ 1."""
    if step.rule != "have" or not step.arguments[1] or step.below[1].rule != "integer":
        return False
    below_one, above = (part.goal.region for part in step.below[1].below)
    return below_one.is_empty and above.signs(step.arguments[0] - 1) <= NONNEGATIVE


def _lines(
    step: ProofStep, depth: int = 0, setting: str = "", divisor: Quotient = ONE
) -> Iterator[tuple[int, str]]:
    """The lines, each with its depth. Steps of bookkeeping only change how the next one starts."""
    goal = step.goal
    if isinstance(goal, ScriptGoal):
        for below in step.below:
            yield from _lines(below, depth, _coordinates(goal))
        if _is_rounded(step):
            yield depth, f"As it is a whole number, {_show(step.arguments[0] - 1)} ≥ 0."
    elif _is_plain(step):
        return
    elif step.rule == "have" and not step.arguments[0].atoms:
        yield from _lines(step.below[0], depth)
    elif goal.f.rational is not None and goal.f.rational < 0:
        yield from _empty_case(step, depth)
    elif step.rule == "divide":
        yield from _lines(step.below[0], depth + 1)
        yield from _lines(step.below[1], depth, setting, divisor * step.arguments[0])
    elif not _is_bound(step) and (reason := _reason(step)):
        start = [f"at {setting}"] if setting else []
        if divisor.variables:
            is_product = divisor.numerator.rational is not None
            how, by = ("multiplied", ONE / divisor) if is_product else ("divided", divisor)
            start.append(f"{how} by {_show(by)}")
        opening = f"({'; '.join(start)}) " if start else ""
        yield depth, f"{opening}{_statement(goal)}: {reason}."
        for below in step.below:
            yield from _lines(below, depth + 1)
    else:
        for place, below in enumerate(step.below):
            on_cut = f"{step.arguments[0]} = {_show(step.arguments[1])}" if place == 2 else ""
            yield from _lines(below, depth, ", ".join(filter(None, [setting, on_cut])), divisor)


def _empty_case(step: ProofStep, depth: int) -> Iterator[tuple[int, str]]:
    """A case is shown to be empty by deriving −1 ≥ 0 in it. Clashing bounds need no line."""
    assumed = [f for f, _ in step.goal.region.assumed]
    names = frozenset().union(*(f.variables for f in assumed))
    if len(names) == 1 and all(atom.name for f in assumed for atom in f.atoms):
        return
    reason = _reason(step).replace("it is ", "−1 would be ", 1)
    yield depth, f"No case has {_where(step.goal, names)}{': ' * bool(reason)}{reason}."
    for below in step.below:
        yield from _lines(below, depth + 1)


def _with_floors(line: str, goal: Goal) -> str:
    for node, name in goal.script.floors.items() if isinstance(goal, ScriptGoal) else ():
        line = line.replace(name, text(term_of_node(node, {})))
    return line


def _plain_lines(step: ProofStep) -> Iterator[str]:
    """The inequalities of a proof that has nothing but signs to read off."""
    goal = step.goal
    if goal.region.is_empty:
        return
    shown = [goal] if isinstance(goal, SignGoal) else [] if step.below else _gaps(goal)
    for inequality in shown:
        if inequality.f.atoms:
            yield f"{_statement(inequality)}, by the signs of its factors and coefficients."
    for below in step.below if isinstance(goal, ScriptGoal) else ():
        yield from _plain_lines(below)


def _gaps(goal: ScriptGoal) -> Iterator[SignGoal]:
    """The differences of the sides of the statement's goals, in a case that meets the premises."""
    reader = TermReader(goal.region, goal.values, goal.script.floors)
    with suppress(Rejected):
        for action, node in goal.script.lines:
            if action == "assume" and not reader.holds(node):
                return
            if action == "show" and node.operation in ("<=", "<"):
                small, large = map(reader.finite, node.parts)
                yield SignGoal(goal.region, large - small, node.operation == "<")


def proof_lines(root: ProofStep) -> tuple[str, ...]:
    """Each line is an inequality and the reason for it; those beneath it prove what it uses."""
    return tuple(_with_floors(line, root.goal) for line in _outline(root))


def _outline(root: ProofStep) -> tuple[str, ...]:
    first: dict[str, int] = {}
    for depth, line in _lines(root):
        first.setdefault(line, depth)
    lines = [(depth, line) for line, depth in first.items()]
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
