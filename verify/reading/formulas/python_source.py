"""A question as the text of a claims file. Only names, numbers and quoted text of it get there."""

import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from verify.reading.formulas.expressions import Part
from verify.reading.formulas.notation import shown, statement
from verify.reading.formulas.python_values import JOINT, ValueWriter, python_name, shifted
from verify.reading.formulas.question import Question, Range

_RELATIONS = {"≤": "le", "<": "lt", "≥": "ge", ">": "gt", "=": "eq", "≲": "lesssim", "≳": "gtrsim"}
_DOCSTRING: dict[str, Any] = {"width": 100, "break_long_words": False, "break_on_hyphens": False}
_DOCSTRING |= dict.fromkeys(("initial_indent", "subsequent_indent"), "    ")


class _ClaimWriter(ValueWriter):
    def relation(self, link: Part, name: str = "") -> str:
        if link.kind == "information":
            return self._information(link)
        (left, right), (symbol,) = link.parts, link.value
        if symbol == "≠":
            return f"{self.value(left)} != {self.value(right)}"
        if symbol not in _RELATIONS:
            raise link.place.mistake("only a condition can say that a variable lies in a set")
        options = f", {name!r}" if name else ""
        *plus, last = right.parts if right.kind == "+" else (right,)
        if last.kind == "call" and (last.value, symbol) in (("O", "="), ("O", "≤")):
            added = self.value(Part("+", right.place, tuple(plus))) if plus else ""
            symbol, right, options = "≲", last.parts[0], options + f", plus={added}" * bool(plus)
        elif right.kind == "call" and right.value == "Omega" and symbol in "=≥":
            symbol, right = "≳", right.parts[0]
        return f"{self._use(_RELATIONS[symbol])}({self.value(left)}, {self.value(right)}{options})"

    def premise(self, premise: Part) -> str:
        if premise.kind == "chain" and premise.value[0] in "≲≳":
            raise premise.place.mistake("a condition cannot have a hidden constant")
        if index := self._question.running_index(premise):
            self._integers.add(index)
            over_points = self._loop_over_points(index, premise)
            with self._counting(index, from_zero=bool(over_points)):
                loop = over_points or self._loop(index, premise)
                condition = f"({self.relation(premise)}{loop})"
        else:
            condition = self.relation(premise)
        return f"{self._use('require')}({shown(premise)!r}, {condition})"

    def _loop(self, index: str, premise: Part) -> str:
        first, last = self._question.running_range(premise)
        length = self._question.length
        stop = shifted(python_name(length), last + 1) if length else last + 1
        return f" for {python_name(index)} in range({first}, {stop})"

    def _domain(self, span: Range) -> str:
        low, high = (None if end is None else self._number(end) for end in (span.low, span.high))
        if span.is_integer:
            return f"{self._use('integers')}({low}{f', {high}' if high else ''})"
        flags = "".join(
            f", {flag}=True" for flag in ("open_low", "open_high") if getattr(span, flag)
        )
        return f"{self._use('rationals')}({low}, {high}{flags})"

    def domains(self) -> Iterator[tuple[str, str]]:
        question = self._question
        for name, span in question.scalars.items():
            yield python_name(name), self._domain(span)
        for name in question.laws:
            yield python_name(name), f"{self._use('distributions')}()"
        if question.random_variables:
            spaces = ", ".join(map(repr, question.random_variables))
            yield JOINT, f"{self._use('joint_distributions')}({spaces})"
        first = ""
        for name, span in question.sequences.items():
            assert question.positions is not None
            if question.laws:
                yield python_name(name), f"{self._use('functions')}({self._domain(span)})"
                continue
            shortest = question.positions.shortest
            opening = f"{self._use('sequences')}({self._domain(span)}"
            if not question.length:
                count = question.positions.last.shift - question.positions.first + 1
                yield python_name(name), f"{opening}, length={count})"
            elif first:
                yield python_name(name), f"lambda {first}: {opening}, length=len({first}))"
            else:
                first = python_name(name)
                yield first, f"{opening}{f', min_length={shortest}' * (shortest > 1)})"

    def preamble(self) -> Iterator[str]:
        """The length, the premises and the definitions, each before what uses it."""
        question = self._question
        if question.length and (positions := question.positions):
            counted = f"len({python_name(next(iter([*question.laws, *question.sequences])))})"
            shift = positions.first - 1 - positions.last.shift
            yield f"{python_name(question.length)} = {shifted(counted, shift)}"
        late = [p for p in question.premises if p.names() & question.definitions.keys()]
        yield from (self.premise(premise) for premise in question.premises if premise not in late)
        yield from (f"{python_name(n)} = {self.value(v)}" for n, v in question.definitions.items())
        yield from map(self.premise, late)


def claim_source(question: Question, name: str = "formula", claim_id: str = "") -> str:
    """A claims file with the one claim."""
    writer, goals = _ClaimWriter(question), question.goals
    domains: Mapping[str, str] = dict(writer.domains())
    body = list(writer.preamble())
    if len(goals) == 1:
        body.append(f"return {writer.relation(goals[0])}")
    else:
        body += (f"yield {writer.relation(goal, shown(goal))}" for goal in goals)
    arguments = [f"{input_name}={domain}" for input_name, domain in domains.items()]
    arguments += [f'id="{claim_id}"'] * bool(claim_id)
    lines = [
        *writer.imports(),
        "",
        "",
        "@claim(",
        *(f"    {argument}," for argument in arguments),
        ")",
        f"def {name}({', '.join(domains)}):",
        *textwrap.wrap(f'"""{statement(question)}"""', **_DOCSTRING),
        *(f"    {line}" for line in body),
    ]
    return "\n".join(lines) + "\n"
