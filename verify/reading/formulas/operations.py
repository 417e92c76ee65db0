"""Relations, and what a function or a sum reaches over."""

import re
from collections import deque
from dataclasses import replace
from typing import Any

from verify.reading.formulas import functions, limits, sets
from verify.reading.formulas.expressions import Doubt, Part, Place
from verify.reading.formulas.grammar import Branch, brackets_of, head_of, innermost, scripts_of
from verify.reading.formulas.limits import Span
from verify.reading.formulas.phrases import ValueReader, is_stuck_on, joined, name_of

# These, and words such as Reg, are never a factor in front of a bracket.
_USUAL_FUNCTIONS = re.compile("[fgoEφψω]|O_tilde|ell|[A-Za-z]{2,}")
_SPACE_OF_POINTS = re.compile(r"\\math(cal|scr)\W*[A-Z]\}?|[XΩ𝒳𝒴𝒵]|\\Omega")


def _may_reach_on(function: Any, argument: Place, following: Any) -> bool:
    """Pasted from a PDF, √2πn does not show how far the root reaches. Nor does log 2 n."""
    if argument.typed[-1] in ")]}":
        return False
    if function.value in ("sqrt", "cbrt"):
        return function.place.typed == "√" and is_stuck_on(following)
    return bool(head_of(following).kind == "NAME")


class Reader(ValueReader):
    def clause(self, branch: Branch) -> Part:
        """A chain of relations with no ∈, or a lone value."""
        sides, relations = branch.children[::2], branch.children[1::2]
        if not relations:
            return self.value(branch)
        for relation in relations:
            if relation.value == "∈":
                raise relation.place.mistake("∈ cannot be read here")
        symbols = tuple(relation.value for relation in relations)
        return Part("chain", branch.place, tuple(map(self._sum, sides)), symbols)

    def members(self, clause: Branch) -> list[Part]:
        """What stands before the ∈: one value, or a tuple of them."""
        left = innermost(clause.children[0])
        if brackets_of(left) == "()":
            return self._arguments(left)
        return [self._sum(clause.children[0])]

    def _operation(self, first: Branch, rest: deque[Any]) -> Part | None:
        head = head_of(first)
        if head.kind == "BIG":
            return self._big(first, rest)
        if head.kind == "FUNCTION":
            return self._application(first, rest)
        brackets = brackets_of(head_of(rest[0])) if rest and head.kind == "NAME" else ""
        if brackets and head.value == "𝟙":
            return self._indicator(first, rest)
        return self._named_function(first, rest) if brackets in ("()", "[]") else None

    def _indicator(self, first: Branch, rest: deque[Any]) -> Part:
        group, *after = rest.popleft().children
        event, place = self.clause(group.children[1]), first.place.to(group.place)
        is_one_relation = event.kind == "chain" and len(event.parts) == 2
        if len(group.children) > 3 or len(first.children) > 1 or not is_one_relation:
            raise place.mistake("an indicator takes one relation, as in 𝟙{x ≤ 0}")
        return self._raised(functions.call("indicator", [event], place), after)

    def _application(self, first: Branch, rest: deque[Any]) -> Part:
        """A function with scripts or with no bracket: log_2 x, log²(x), ln 2x."""
        name, *scripts = first.children
        if not rest or rest[0].kind != "scripted":
            raise first.place.mistake(f"{name.value} needs an argument")
        if head_of(rest[0]).kind == "group":
            group, *after = rest.popleft().children
            arguments, end, is_plain = self._arguments(group), group.place, True
        else:
            argument, is_plain = self._bare_argument(name.value, rest)
            arguments, end, after = [argument], argument.place, []
        below = [s for s in scripts if s.kind == "script" and s.children[0].value == "_"]
        if below and (name.value not in ("log", "ln") or len(below) > 1):
            raise below[-1].place.mistake("only log takes a subscript, for its base")
        place = name.place.to(end)
        if below and getattr(below[0].children[-1], "value", "") == "+":
            applied = functions.positive_part(functions.call(name.value, arguments, place), place)
        else:
            applied = functions.call(name.value, [*arguments, *map(self._script, below)], place)
        above = [script for script in scripts if script not in below]
        if any(re.fullmatch(r"\^\W*[-−]1\W*|⁻¹", script.place.typed) for script in above):
            raise first.place.mistake("an inverse function cannot be read; for 1/f, write that")
        power = self._raised(applied, above)
        power = replace(power, place=place)
        if not is_plain:
            self._doubt(power.place, power)
        if len(rest) > 1 and rest[0].kind == "OPERATOR" and end.typed[-1] not in ")]}":
            self._doubt_the_reach(power, rest[1], "the function")
        elif rest and _may_reach_on(name, end, rest[0]):
            self._doubt_the_reach(power, rest[0], "the function")
        return self._raised(power, after)

    def _bare_argument(self, function: str, rest: deque[Any]) -> tuple[Part, bool]:
        """What a function with no bracket applies to, and whether that is beyond doubt."""
        is_nested = head_of(rest[0]).kind in ("FUNCTION", "call")
        factors = [self._factor(rest)]
        while rest and function not in ("sqrt", "cbrt") and not is_nested:
            if head_of(rest[0]).kind != "NAME" or rest[0].follows_space:
                break
            factors.append(self._factor(rest))
        argument = joined("*", factors)
        # Nobody writes log 1 for 0.
        if argument.value == 1 and rest and getattr(rest[0], "value", "") == "/":
            rest.popleft()
            return joined("/", [argument, self._factor(rest)]), False
        return argument, len(factors) == 1

    def _named_function(self, first: Branch, rest: deque[Any]) -> Part | None:
        """A letter that is a function only before a bracket: H(X | Y), D_KL(p ‖ q), Φ(x)."""
        decoration = "".join(script.place.typed for script in first.children[1:])
        plain = re.sub(r"\\(math\w\w|text\w*|operatorname|rm)|[\s{}]", "", decoration)
        group, *after = rest[0].children
        separators = "".join(token.value for token in group.children[2:-1:2]).replace(":", ";")
        spelling = head_of(first).value + plain.replace("²", "^2")
        name = functions.NAMED.get(spelling)
        if name is None and functions.NAMED.get(spelling.replace("^2", "")) == "TV":
            name = "TV"
            after[:0] = (s for s in first.children[1:] if s.children[0].value == "^")
        if name is None or (name in ("KL", "TV", "chi2", "hellinger") and not separators):
            return self._unknown_function(first, rest)
        rest.popleft()
        place = first.place.to(group.place)
        if name in ("H", "I"):
            applied = functions.information(name, self._arguments(group), separators, place)
        else:
            applied = functions.call(name, self._arguments(group), place)
        return self._raised(applied, after)

    def _unknown_function(self, first: Branch, rest: deque[Any]) -> Part | None:
        """Nobody writes σ(x) for a product. None for what is one, such as p(1 − p)."""
        name, (group, *after) = name_of(head_of(first)), rest[0].children
        place, inside = first.place.to(group.place), group.children[1]
        is_atom = innermost(inside).kind in ("NAME", "NUMBER")
        has_exponent = "^" in scripts_of(first)
        if is_atom and len(group.children) == 3 and len(first.children) == 1:
            rest.popleft()
            return self._raised(Part("application", place, (self.value(inside),), name), after)
        is_usual = _USUAL_FUNCTIONS.fullmatch(name) and not has_exponent
        if is_usual or is_atom or len(group.children) > 3:
            raise functions.undefined(first.place.typed, first.place)
        is_a_sum = sum(child.kind == "product" for child in inside.children[0].children) > 1
        if not (is_a_sum or after or has_exponent):
            product = joined("*", [self._scripted(first.children), self._factor(rest)])
            self.doubts.append(Doubt(place.typed, product, ", a product"))
            return product
        return None

    def _big(self, first: Branch, rest: deque[Any]) -> Part:
        """Σ_{t=1}^T reaches to the end of its product. In plain text it is sum(1/t, t, 1, T)."""
        head, *scripts = first.children
        if not rest or rest[0].kind == "OPERATOR":
            raise first.place.mistake("the terms are missing")
        group = head_of(rest[0])
        after: list[Any] = []
        has_factors = len(rest) > 1
        if not scripts and group.kind == "group" and len(group.children[1::2]) == 4:
            after = rest.popleft().children[1:]
            terms, *limit = (self.value(clause) for clause in group.children[1::2])
            spans, place = [Span(*limit)], head.place.to(group.place)
        else:
            spans = self._spans(first) if scripts else [limits.unstated_span(head.place)]
            terms = self._product(rest)
            place = head.place.to(terms.place)
        for index, low, high in reversed(spans):
            index = index or limits.index_in(terms)
            if not index.is_variable:
                raise index.place.mistake("the index must be a plain variable")
            is_over_entries = any(part.is_entry for part in terms.walk())
            if head.value in ("max", "min") and not is_over_entries:
                raise first.place.mistake(f"a {head.value} can run only over entries, such as a_i")
            terms = Part(head.value, place, (terms, low, high), index.value)
        return self._raised(limits.side_by_side(terms) if has_factors else terms, after)

    def _spans(self, big: Branch) -> list[Span]:
        scripts = {s.children[0].value: s for s in big.children[1:] if s.kind == "script"}
        if "_" not in scripts or len(scripts) != len(big.children) - 1:
            raise big.place.mistake("give the limits, as in sum_{t=1}^T")
        above = self._script(scripts["^"]) if "^" in scripts else None
        operand = scripts["_"].children[-1]
        if operand.kind != "group":
            return limits.spans_of([self._primary(operand)], above, big.place)
        *others, last = operand.children[1::2]
        below = [self.clause(clause) for clause in others]
        if not sets.is_membership(last) or above is not None:
            return limits.spans_of([*below, self.clause(last)], above, big.place)
        return [self._span_in(index, last.children[2]) for index in (*below, *self.members(last))]

    def _span_in(self, index: Part, written: Branch) -> Span:
        if _SPACE_OF_POINTS.fullmatch(written.place.typed):
            return limits.unstated_span(written.place, index, innermost(written).value)
        links = list(sets.memberships([index], written, self.value))
        if [link.value[0] for link in links[:3]] != ["∈", "≤", "≤"]:
            raise written.place.mistake("a sum can run over [n], {0, …, n} or the points of 𝒳")
        return Span(index, links[1].parts[0], links[2].parts[1])
