"""Membership of a set, and lists with dots, as plain relations."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from verify.reading.formulas.constant_parts import rational_value
from verify.reading.formulas.expressions import Part, Place, link, number, shifted, variable
from verify.reading.formulas.functions import ANY_POSITION
from verify.reading.formulas.grammar import Branch, brackets_of, head_of, innermost, scripts_of
from verify.reading.formulas.spellings import SYMBOLS

_WIDEST_LISTED = 30
_MODELS = "(0, 1], [n], {0, …, n}, {−1, 1}, ℕ, ℤ, ℝ, ℝ₊ or Δ_n"

Reading = Callable[[Branch], Part]


def are_dots(typed: str) -> bool:
    return SYMBOLS.get(typed) == ("NAME", "…")


def is_membership(clause: Branch) -> bool:
    return len(clause.children) == 3 and clause.children[1].value == "∈"


def memberships(members: Sequence[Part], written: Branch, value: Reading) -> Iterator[Part]:
    """What it says that these lie in the set. One name in a power of a set is a vector."""
    factor = innermost(written)
    scripts = scripts_of(factor) if factor.kind == "scripted" else {}
    scripts = {sign: innermost(_inside(script)) for sign, script in scripts.items()}
    head, place = head_of(factor), members[0].place.to(written.place)
    if head.kind == "NAME" and head.value == "Δ":
        sizes = list(scripts.values())
        if any(size.kind != "NAME" for size in sizes):
            raise written.place.mistake("write Δ_n for the distributions on n points")
        simplex = Part("set", place, tuple(variable(size.value, place) for size in sizes), "Δ")
        yield from (link(member, "∈", simplex, place) for member in members)
        return
    for member in members:
        if "^" in scripts and getattr(scripts["^"], "value", "") != str(len(members)):
            if scripts["^"].kind != "NAME" or not member.is_variable:
                raise written.place.mistake("a vector must be a name, in a set such as [0, 1]^n")
            index = variable(ANY_POSITION, place)
            member = variable(member.value, member.place, index)
            length = variable(scripts["^"].value, place)
            yield from _whole_numbers(index, number(1, place), length, place)
        if head.kind == "NAME" and head.value in ("N", "Z", "R"):
            sign = getattr(scripts["_"], "value", "?") if "_" in scripts else ""
            yield from _in_numbers(member, head.value, sign, place)
        elif head.kind == "group" and "_" not in scripts:
            yield from _in_brackets(member, head, value, place)
        else:
            raise written.place.mistake(f"give a set such as {_MODELS}")


def _inside(script: Branch) -> Branch:
    return script.children[1] if brackets_of(script) == "{}" else script


def _in_numbers(member: Part, numbers: str, sign: str, place: Place) -> Iterator[Part]:
    """ℝ₊ holds 0, and ℤ₊ does not."""
    if sign in ("0", "+"):
        sign = "≥0" if sign == "0" or numbers == "R" else ">0"
    if sign and sign[0] not in "≥>":
        raise place.mistake(f"give a set such as {_MODELS}")
    yield link(member, "∈", Part("set", place, (), numbers), place)
    if sign:
        yield link(member, sign[0], number(int(sign[1:]), place), place)


def _in_brackets(member: Part, group: Branch, value: Reading, place: Place) -> Iterator[Part]:
    brackets, written = brackets_of(group), group.children[1::2]
    first = written[0].children[0]
    if brackets == "{}" and len(written) == 1 and getattr(first.children[0], "value", "") == "±":
        size = value(written[0]._replace(children=[first._replace(children=first.children[1:])]))
        yield from _listed(member, [Part("negative", place, (size,)), size], place)
        return
    items = [value(item) for item in written]
    if brackets == "{}":
        yield from _listed(member, items, place)
    elif brackets == "[]" and len(items) == 1:
        yield from _whole_numbers(member, number(1, place), items[0], place)
    elif len(items) == 2 and brackets in ("()", "(]", "[)", "[]"):
        yield link(items[0], "<" if brackets[0] == "(" else "≤", member, place)
        yield link(member, "<" if brackets[1] == ")" else "≤", items[1], place)
    else:
        raise group.place.mistake(f"give a set such as {_MODELS}")


def _whole_numbers(member: Part, low: Part, high: Part | None, place: Place) -> Iterator[Part]:
    yield link(member, "∈", Part("set", place, (), "Z"), place)
    yield link(low, "≤", member, place)
    if high is not None:
        yield link(member, "≤", high, place)
    if high is not None and high.is_variable:
        yield link(high, "∈", Part("set", place, (), "Z"), place)


def ends_of(items: Sequence[Part], place: Place) -> tuple[Part, Part | None]:
    """The ends of 1, 2, …, n. A list that ends in dots has no last."""
    dots = [item.kind for item in items].index("dots")
    starts, after = [rational_value(item) for item in items[:dots]], items[dots + 1 :]
    counts_up = all(a is not None and b == a + 1 for a, b in pairwise(starts))
    if not starts or not counts_up or len(after) > 1:
        raise place.mistake("dots can be read only in steps of one, as in 1, 2, …, n")
    return items[0], after[0] if after else None


def _listed(member: Part, items: Sequence[Part], place: Place) -> Iterator[Part]:
    if any(item.kind == "dots" for item in items):
        yield from _whole_numbers(member, *ends_of(items, place), place)
        return
    values = [rational_value(item) for item in items]
    whole = [int(value) for value in values if value is not None and value.denominator == 1]
    if len(whole) < len(items) or max(whole) - min(whole) > _WIDEST_LISTED:
        raise place.mistake("a listed set may hold a few whole numbers, such as {−1, 1}")
    yield from _whole_numbers(member, number(min(whole), place), number(max(whole), place), place)
    for missing in range(min(whole), max(whole)):
        if missing not in whole:
            yield link(member, "≠", number(missing, place), place)


def every_entry(items: Sequence[Part], place: Place, reach: int = 0) -> tuple[Part, list[Part]]:
    """x_1, …, x_n as x_ι, and the range of ι. It stops `reach` before the end."""
    entries = [item for item in items if item.kind != "dots"]
    if not entries or any(not e.is_entry or e.value != entries[0].value for e in entries):
        raise place.mistake("dots can be read only between entries, as in x_1, …, x_n")
    low, high = ends_of([item.parts[0] if item.parts else item for item in items], place)
    index = variable(ANY_POSITION, place)
    high = shifted(high, -reach) if high is not None and reach else high
    return variable(entries[0].value, place, index), [*_whole_numbers(index, low, high, place)]


def dotted_list(items: Sequence[Part], chain: Part) -> Iterator[Part]:
    """t = 1, …, T, where `chain` is its first relation."""
    place = chain.place.to(items[-1].place)
    yield from _listed(chain.parts[0], [chain.parts[1], *items], place)


def dotted_chain(chain: Part) -> Iterator[Part]:
    """1 ≥ a_1 ≥ … ≥ a_n ≥ 0, as a relation between neighbours and those at its ends."""
    inner = [k for k, side in enumerate(chain.parts) if side.is_entry or side.kind == "dots"]
    first, last = inner[0], inner[-1]
    entry, span = every_entry(chain.parts[first : last + 1], chain.place, reach=1)
    if len(set(chain.value[first:last])) != 1:
        raise chain.place.mistake("the relations around dots must all be the same")
    following = variable(entry.value, chain.place, shifted(entry.parts[0], 1))
    yield link(entry, chain.value[first], following, chain.place)
    yield from span
    for k in (*range(first), *range(last, len(chain.value))):
        yield link(chain.parts[k], chain.value[k], chain.parts[k + 1], chain.place)
