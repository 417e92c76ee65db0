"""The brackets and operators of a formula. What binds to what within a product is left open."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import lark

from verify.reading.formulas.arrangement import MAX_NESTING, Token
from verify.reading.formulas.expressions import Place

_GRAMMAR = """
start: clause (SEPARATOR+ clause)*
clause: sum (RELATION sum)*
sum: SIGN* product (SIGN+ product)*
product: scripted (OPERATOR SIGN? scripted | scripted)*
scripted: _primary (script | BANG)*
script: SCRIPT SIGN? _primary
_primary: NUMBER | NAME | FUNCTION | BIG | group | call | pair
call: CALL group
pair: PAIR _primary _primary
group: OPEN clause (SEPARATOR clause)* CLOSE
%declare NUMBER NAME FUNCTION CALL BIG PAIR OPEN CLOSE
%declare SIGN OPERATOR SCRIPT BANG RELATION SEPARATOR
"""
# A bracket takes five levels of the tree.
_MAX_HEIGHT = 5 * MAX_NESTING + 10


class Branch(NamedTuple):
    """One rule of the grammar, as it was matched. Its children are branches and tokens."""

    kind: str
    children: list[Any]
    place: Place
    follows_space: bool
    height: int


class _GivenTokens(lark.lexer.Lexer):
    def __init__(self, configuration: object) -> None:
        """The tokens come ready made."""

    def lex(self, found: Any) -> Iterator[lark.Token]:  # type: ignore[override]
        return (lark.Token(token.kind, token) for token in found)


class _Branches(lark.Transformer[lark.Token, Branch]):
    def __default__(self, rule: Any, matched: list[Any], meta: object) -> Any:
        if rule.startswith("_"):
            return lark.Tree(rule, matched)
        children = [c.value if isinstance(c, lark.Token) else c for c in matched]
        place = children[0].place.to(children[-1].place)
        height = 1 + max(getattr(child, "height", 0) for child in children)
        if height > _MAX_HEIGHT or (rule == "scripted" and len(children) > MAX_NESTING):
            raise place.mistake("this is nested too deeply")
        return Branch(str(rule), children, place, children[0].follows_space, height)


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, parser="lalr", lexer=_GivenTokens, transformer=_Branches())


def parse(found: list[Token], text: str) -> Branch:
    """Raises InputError, with a caret, at the first token that does not fit."""
    try:
        return _parser().parse(found)  # type: ignore[return-value]
    except lark.UnexpectedToken as error:
        if error.token.type == "$END":
            end = len(text.rstrip())
            raise Place(text, end, end).mistake("the formula ends too soon") from None
        place: Place = error.token.value.place
        raise place.mistake(f"{place.typed!r} was not expected here") from None


def head_of(factor: Any) -> Any:
    """The token or bracket that a factor starts with; an operator is its own."""
    return factor.children[0] if factor.kind == "scripted" else factor


def innermost(branch: Any) -> Any:
    """What is left of a branch without the rules that hold nothing else."""
    while isinstance(branch, Branch) and len(branch.children) == 1:
        branch = branch.children[0]
    return branch


def brackets_of(branch: Any) -> str:
    """Such as "(]", or nothing if it is no group."""
    return branch.children[0].value + branch.children[-1].value if branch.kind == "group" else ""


def scripts_of(factor: Branch) -> dict[str, Any]:
    """What is written under "_" and "^"."""
    scripts = [child for child in factor.children[1:] if child.kind == "script"]
    return {script.children[0].value: script.children[-1] for script in scripts}
