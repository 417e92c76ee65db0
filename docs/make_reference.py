"""Writes reference.md from the docstrings of the public names: python docs/make_reference.py"""

import inspect
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from types import ModuleType
from typing import Any

import constructions
import verify
from verify import plots

PAGE = Path(__file__).with_name("reference.md")
_OPENING = (
    "# Reference\n\nThe public names, made from their docstrings by `docs/make_reference.py`. "
    "`help(name)` adds types, methods and examples.\n"
)


def _call(name: str, value: Any) -> str:
    if not inspect.isroutine(value):
        return name
    listed = []
    for parameter in inspect.signature(value).parameters.values():
        plain = str(parameter.replace(annotation=parameter.empty))
        is_first_named = parameter.kind is parameter.KEYWORD_ONLY and "*" not in "".join(listed)
        listed += [*["*"] * is_first_named, re.sub(r"<function (\w+).*>|<.*>", r"\1", plain)]
    return f"{name}({', '.join(listed)})"


def _entry(name: str, value: Any) -> str:
    is_documented = inspect.isroutine(value) or inspect.isclass(value)
    text = inspect.cleandoc(value.__doc__ or "") if is_documented else ""
    prose = text.partition(">>>")[0].replace("``", "`")
    # An indented line under a name describes it.
    prose = re.sub(r"(?m)^([\w, ]+)\n    ", r"`\1`: ", prose)
    words = " ".join(prose.split())
    return f"- **`{_call(name, value)}`**{f' — {words}' if words else ''}"


def _section(module: ModuleType) -> Iterator[str]:
    def topic(name: str) -> str:
        home = getattr(getattr(module, name), "__module__", "").split(".")
        return home[1].replace("_", " ") if len(home) > 2 and module is not plots else ""

    yield f"\n## `{module.__name__}`"
    for heading, names in groupby(sorted(module.__all__, key=lambda n: (topic(n), n)), topic):
        yield f"\n### {heading.capitalize()}\n" if heading else ""
        yield from (_entry(name, getattr(module, name)) for name in names)


def reference() -> str:
    sections = (line for module in (verify, constructions, plots) for line in _section(module))
    return _OPENING + "\n".join(sections) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
