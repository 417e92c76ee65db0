"""The interface as it stands, in the form of ``samples/released-interface.json``.

At a release, ``python -m tests.released`` adds what is new to that list.
"""

import dataclasses
import inspect
import json
from pathlib import Path

import typer

import constructions
import verify
from verify import plots
from verify.cli.main import app
from verify.evaluation.options import SETTINGS
from verify.paper.catalogue import PAPER

STORED = Path(__file__).parent / "samples" / "released-interface.json"
MODULES = {"constructions": constructions, "verify": verify, "verify.plots": plots}


def parameters(function):
    """Each as ``name``, with ``=`` for a default, ``/`` if only positional, ``:`` if only named."""
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return []
    marks = {
        "POSITIONAL_ONLY": "/",
        "KEYWORD_ONLY": ":",
        "VAR_POSITIONAL": "*",
        "VAR_KEYWORD": "**",
    }
    return [
        marks.get(p.kind.name, "") + p.name + "=" * (p.default is not p.empty)
        for p in signature.parameters.values()
        if p.name != "self"
    ]


def _members(cls):
    ours = [base for base in cls.__mro__ if base.__module__.partition(".")[0] in MODULES]
    names = {name for base in ours for name in vars(base)}
    if dataclasses.is_dataclass(cls):
        names |= {field.name for field in dataclasses.fields(cls)}
    return sorted(name for name in names if not name.startswith("_"))


def python_interface():
    found = {}
    for prefix, module in MODULES.items():
        for name in module.__all__:
            value = getattr(module, name)
            is_defined = inspect.isclass(value) or inspect.isroutine(value)
            found[f"{prefix}.{name}"] = parameters(value) if is_defined else []
            for member in _members(value) if inspect.isclass(value) else ():
                method = getattr(value, member, None)
                is_method = inspect.isroutine(method)
                found[f"{prefix}.{name}.{member}"] = parameters(method) if is_method else []
    return found


def command_interface():
    group = typer.main.get_command(app)
    return {
        name: [flag for option in command.params for flag in option.opts + option.secondary_opts]
        for name, command in {"": group, **group.commands}.items()
    }


if __name__ == "__main__":
    document = json.loads(STORED.read_text(encoding="utf-8"))
    document["python"] |= python_interface()
    document["commands"] |= command_interface()
    document["settings"] |= {name: [] for name in SETTINGS}
    document["claims"] = {c.id: list(c.inputs) for c in PAPER.claims} | document["claims"]
    parts = (
        f'"{part}": {{\n'
        + ",\n".join(f" {json.dumps(k)}: {json.dumps(v)}" for k, v in entries.items())
        + "\n}"
        for part, entries in document.items()
    )
    STORED.write_text("{\n" + ",\n".join(parts) + "\n}\n", encoding="utf-8")
