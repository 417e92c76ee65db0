"""The steps that hold path by path, when any rounds may be replaced by the dummy.

A point of the space is a round. A function is then the event of the rounds in which it is 1 at x_t.
"""

from typing import Any

from verify import events

ROUNDS = (
    "The step holds path by path. The points of the space are the rounds, `dummies` are those with "
    "x̃_t = x_∅, and a function or a labelling is the set of rounds in which it is 1. Every "
    "function is 0 at the dummy, so on x̃ the function f is f − dummies."
)


def on_rounds(*names: str) -> dict[str, Any]:
    """The inputs of a claim about these functions and the dummies."""
    return {"instances": 400, **dict.fromkeys((*names, "dummies"), events())}
