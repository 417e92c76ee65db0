"""A claim's Python, as the page shows it beside the statement."""

import ast

_WRITTEN_OPTIONS = ("id", "statement", "source", "reading", "disputed", "uses", "role", "mutants")


def without_prose(code: str) -> str:
    """The claim without its docstring and written options, which the page gives already."""
    try:
        [function] = ast.parse(code).body
    except (SyntaxError, ValueError):
        return code
    if not isinstance(function, ast.FunctionDef):
        return code
    lines = code.split("\n")
    first, *rest = function.body
    has_own_lines = rest and lines[first.lineno - 1][: first.col_offset].isspace()
    if ast.get_docstring(function) and has_own_lines and rest[0].lineno != first.end_lineno:
        del lines[first.lineno - 1 : first.end_lineno]
    match function.decorator_list:
        case [ast.Call(args=[]) as decorator]:
            lines[: function.lineno - 1] = [_decorator(code, decorator, function.args)]
    return "\n".join(lines).rstrip()


def _decorator(code: str, call: ast.Call, parameters: ast.arguments) -> str:
    inputs = {parameter.arg for parameter in (*parameters.args, *parameters.kwonlyargs)}
    kept = [
        ast.get_source_segment(code, keyword) or ""
        for keyword in call.keywords
        if keyword.arg in inputs or keyword.arg not in _WRITTEN_OPTIONS
    ]
    opening = f"@{ast.unparse(call.func)}("
    if len(line := f"{opening}{', '.join(kept)})") <= 100 and "\n" not in line:
        return line
    return "\n".join([opening, *(f"    {keyword}," for keyword in kept), ")"])
