"""Values that were printed as code, such as ``(2*log(6), sqrt(2))``, as TeX.

The text is only parsed, and never run. Whatever is not arithmetic stays text.
"""

import ast
import re
import unicodedata
from collections.abc import Iterable, Iterator

from verify.report.typeset.notation import letter_tex
from verify.report.typeset.tex import MathSpan, Span

_LONGEST_EXPRESSION = 1200
_AS_PYTHON = str.maketrans({"·": "*", "−": "-", "^": "**", "≤": "<=", "≥": ">=", "≠": "!="})
_AS_NAMES = str.maketrans({"∞": "INFINITY", "∅": "EMPTY", "↦": ":"})
_CONSTANTS = {"INFINITY": r"\infty", "EMPTY": r"\emptyset", "PI": r"\pi"}
_OPERATOR_NAMES = ("log", "ln", "exp", "min", "max", "det", "sin", "cos")
_FENCES = {
    "sqrt": (r"\sqrt{", "}"),
    "abs": ("|", "|"),
    "floor": (r"\lfloor ", r"\rfloor "),
    "ceil": (r"\lceil ", r"\rceil "),
}
_SIGNS: dict[type[ast.AST], str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: r"\cdot", ast.Div: "/", ast.Eq: "="},
    **{ast.Lt: "<", ast.Gt: ">", ast.LtE: r"\le", ast.GtE: r"\ge", ast.NotEq: r"\ne"},
}
# Python would drop a comment, read 0x1 as a number, and take f*(x) for a product.
_MISREAD = re.compile(r"[#\\\n:]|\b\d+[_a-zA-Z]|[^\W\d]\*\(\w+\)")
_OPERATORS = "-−+*·/^@<>=≤≥≠"
_MOST_WORDS = 120
_SUM, _PRODUCT, _POWER, _ATOM = range(4)


def expression_tex(text: str) -> str | None:
    r"""None unless the text is made of numbers, letters, functions, tuples, sets and matrices.

    >>> print(expression_tex("(2*log(6), x**2/(1 + x))"))
    (2\log(6), x^{2} / (1 + x))
    """
    is_respelled = unicodedata.normalize("NFKC", text) != text
    if len(text) > _LONGEST_EXPRESSION or is_respelled or _MISREAD.search(text):
        return None
    source = text.strip().translate(_AS_PYTHON).translate(_AS_NAMES)
    try:
        tree = ast.parse(source, mode="eval").body
        tex = _tex(tree, source)
    except (SyntaxError, ValueError, KeyError, RecursionError, MemoryError):
        return None
    # Brackets around one value make no tuple in Python, but they are the value's own.
    return f"({tex})" if tree.col_offset else tex


def with_expressions(text: str) -> Iterator[Span]:
    """Words, with the formulas that were typed among them as code. A formula is whole or absent."""
    words, start = text.split(), 0
    if len(words) > _MOST_WORDS:
        yield text
        return
    while start < len(words):
        yield " " * bool(start)
        for end in range(len(words), start, -1):
            run = " ".join(words[start:end])
            core = run.rstrip(",.;:")
            is_cut = (start > 0 and words[start - 1][-1] in _OPERATORS) or (
                end < len(words) and words[end][0] in _OPERATORS
            )
            is_cut = is_cut or (start > 0 and words[start] in ("-", "−"))
            if not is_cut and (tex := _formula_tex(core)):
                yield from (MathSpan(tex, core), run[len(core) :])
                break
        else:
            yield words[start]
        start = end


def _formula_tex(text: str) -> str | None:
    return expression_tex(text) if set(text) & set(_OPERATORS) or re.search(r"\w\(", text) else None


def _binding(node: ast.expr) -> int:
    match node:
        case ast.BinOp(op=ast.Pow()):
            return _POWER
        case ast.BinOp(op=ast.Mult() | ast.Div()):
            return _PRODUCT
        case ast.BinOp() | ast.UnaryOp() | ast.Compare():
            return _SUM
    return _ATOM


def _tex(node: ast.expr, source: str, binding: int = _SUM) -> str:
    """In brackets, if it binds less tightly than its place needs."""
    tex = _bare(node, source)
    return f"({tex})" if _binding(node) < binding else tex


def _listed(nodes: Iterable[ast.expr], source: str, separator: str = ", ") -> str:
    return separator.join(_tex(node, source) for node in nodes)


def _bare(node: ast.expr, source: str) -> str:
    match node:
        case ast.Constant(value=number) if type(number) in (int, float):
            return ast.get_source_segment(source, node) or ""
        case ast.Name(id=name) if tex := _CONSTANTS.get(name) or letter_tex(name):
            return tex
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return f"-{_tex(operand, source, _PRODUCT)}"
        case ast.BinOp():
            return _operation(node, source)
        case ast.Compare(left=left, ops=signs, comparators=others):
            links = zip(signs, others, strict=True)
            rest = "".join(f" {_SIGNS[type(sign)]} {_tex(side, source)}" for sign, side in links)
            return _tex(left, source) + rest
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            return _call(name, _listed(arguments, source))
        case ast.Tuple(elts=items):
            is_bracketed = (ast.get_source_segment(source, node) or "").startswith("(")
            return f"({_listed(items, source)})" if is_bracketed else _listed(items, source)
        case ast.Set(elts=items):
            return rf"\{{{_listed(items, source)}\}}"
        case ast.Dict(keys=keys, values=values) if all(keys):
            pairs = zip(filter(None, keys), values, strict=True)
            entries = (_listed(pair, source, r" \mapsto ") for pair in pairs)
            return rf"\{{{', '.join(entries)}\}}"
        case ast.List(elts=rows) if rows and all(isinstance(row, ast.List) for row in rows):
            lines = (_listed(getattr(row, "elts", ()), source, " & ") for row in rows)
            return r"\begin{pmatrix}" + r" \\ ".join(lines) + r"\end{pmatrix}"
        case ast.List(elts=items):
            return f"[{_listed(items, source)}]"
    raise ValueError("not arithmetic")


def _operation(node: ast.BinOp, source: str) -> str:
    if isinstance(node.op, ast.Pow):
        return f"{_tex(node.left, source, _ATOM)}^{{{_tex(node.right, source)}}}"
    is_negative = isinstance(node.left, ast.UnaryOp)
    left = _tex(node.left, source, _SUM if is_negative else _binding(node))
    right = _tex(node.right, source, _binding(node) + 1)
    is_coefficient = isinstance(node.op, ast.Mult) and isinstance(node.left, ast.Constant)
    if is_coefficient and not right[0].isdigit():
        return left + right
    return f"{left} {_SIGNS[type(node.op)]} {right}"


def _call(name: str, arguments: str) -> str:
    if name in _FENCES:
        return arguments.join(_FENCES[name])
    if name in _OPERATOR_NAMES:
        return rf"\{name}({arguments})"
    if not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) and not letter_tex(name):
        raise ValueError("not a function's name")
    upright = r"\Phi" if name == "normal_cdf" else rf"\mathrm{{{name.replace('_', '~')}}}"
    return f"{letter_tex(name) or upright}({arguments})"
