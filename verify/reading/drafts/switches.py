"""The conditionals with which a draft chooses between its long and short versions."""

import operator
import re
from collections.abc import Callable

from verify.reading.drafts.scanning import Scanner

_PRIMITIVES = re.compile("if(x|num|dim|case|odd|[mvh]mode|defined|csname|cat)?")
_DECLARING = re.compile("(new|provide)(toggle|bool|boolean)")
_ORDER = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_OPERAND = r"\s*(\\[A-Za-z]+|[0-9]{1,9})\s*"
_TESTS = {
    "ifnum": re.compile(rf"{_OPERAND}([<=>]){_OPERAND}"),
    "if": re.compile(r"\s*(\\[A-Za-z]+|[0-9])\s*(\\[A-Za-z]+|[0-9])?"),
    "ifx": re.compile(r"\s*(\\[A-Za-z]+)\s*\\@?undefined\b"),
    "ifdefined": re.compile(r"\s*(\\[A-Za-z]+)"),
}


class Switches:
    """`meaning` gives the body of a macro that the draft defines, and None for any other."""

    def __init__(self, meaning: Callable[[str], str | None]) -> None:
        self._meaning = meaning
        self._values = {"true": True, "false": False}

    def chosen(self, name: str, scanner: Scanner) -> str | None:
        """The text that this command leaves, or None if it is no switch that can be followed."""
        if name == "newif" or _DECLARING.fullmatch(name):
            self._values.setdefault(scanner.argument().removeprefix(r"\if"), False)
        elif name in ("settoggle", "setbool", "setboolean"):
            switch = scanner.argument()
            self._values[switch] = scanner.argument().strip() == "true"
        elif setting := re.fullmatch("(.+)(true|false)", name):
            switch = scanner.argument() if setting[1] in ("toggle", "bool") else setting[1]
            if switch not in self._values:
                return None
            self._values[switch] = setting[2] == "true"
        elif name in ("iftoggle", "ifbool", "nottoggle", "notbool", "ifthenelse"):
            truth = self._of_argument(name, scanner.argument())
            branches = scanner.argument(), scanner.argument()
            return None if truth is None else branches[truth == name.startswith("not")]
        else:
            truth = self._of_primitive(name, scanner) if name.startswith("if") else None
            return None if truth is None else self._branch(scanner, truth)
        return ""

    def _value_of(self, operand: str) -> str | None:
        return self._meaning(operand[1:]) if operand.startswith("\\") else operand

    def _of_argument(self, name: str, test: str) -> bool | None:
        if name != "ifthenelse":
            return self._values.get(test.strip())
        if boolean := re.fullmatch(r"\s*\\boolean\s*\{(\w+)\}\s*", test):
            return self._values.get(boolean[1])
        if equal := re.fullmatch(r"\s*\\equal\s*\{(\\?\w*)\}\s*\{(\\?\w*)\}\s*", test):
            left, right = map(self._value_of, equal.groups())
            return None if left is None or right is None else left == right
        return None

    def _of_primitive(self, name: str, scanner: Scanner) -> bool | None:
        test = _TESTS[name].match(scanner.text, scanner.position) if name in _TESTS else None
        if test is None:
            return self._values.get(name[2:])
        scanner.position = test.end()
        left = self._value_of(test[1])
        if name in ("ifx", "ifdefined"):
            return (left is None) == (name == "ifx")
        if name == "if":
            # \if0 with nothing to compare is a way to comment out.
            return None if left is None else left == self._value_of(test[2] or "")
        right = self._value_of(test[3])
        if not all(re.fullmatch("[0-9]{1,9}", side or "") for side in (left, right)):
            return None
        return bool(_ORDER[test[2]](int(left or 0), int(right or 0)))

    def _branch(self, scanner: Scanner, is_true: bool) -> str:
        starts, depth = [scanner.position], 0
        ends: list[int] = []
        while command := scanner.next_command():
            name = command[1]
            if depth == 0 and name in ("else", "fi"):
                ends.append(command.start())
                starts.append(command.end())
                if name == "fi":
                    break
            elif name == "newif":
                self._values.setdefault(scanner.argument().removeprefix(r"\if"), False)
            is_switch = name.startswith("if") and (name[2:] in self._values or "@" in name)
            depth += is_switch or bool(_PRIMITIVES.fullmatch(name))
            depth -= name == "fi"
        else:
            ends.append(len(scanner.text))
        branches = [scanner.text[start:end] for start, end in zip(starts, ends, strict=False)]
        return "".join(branches[:1] if is_true else branches[1:2])
