"""Turning an exception in a claim into the user's own line, with advice."""

import traceback
from collections.abc import Iterable
from pathlib import Path
from types import FrameType

from constructions.errors import SmoothcheckError
from verify.evaluation.instances import Instance
from verify.evaluation.places import SourceLine
from verify.evaluation.trust import is_claims_file
from verify.evaluation.witnesses import shown_inputs
from verify.outcomes.error import ErrorReport


def users_line(frames: Iterable[tuple[FrameType, int]]) -> tuple[str, str]:
    """The place and text of the innermost line, of frames given outermost first, that is theirs."""
    for frame, number in reversed(list(frames)):
        file = frame.f_code.co_filename
        if is_claims_file(file):
            return SourceLine(file, number).shown()
    return "", ""


def describe(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return f"the claim tried to end the program, with status {error.code}"
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    text = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, SmoothcheckError):
        return text
    if isinstance(error, ZeroDivisionError):
        return "ZeroDivisionError: division by zero; exclude this case with require(name, ...)"
    if isinstance(error, TypeError) and "should be Rational" in text:
        return f"{text}; Fraction takes no log or root, but x / n is already exact for one"
    if isinstance(error, AssertionError):
        return f"{text}; a claim returns or yields its relations, and does not assert them"
    return text


def error_report(
    error: BaseException, instance: Instance | None, body: object = None
) -> ErrorReport:
    """The error as a user needs it. Where no line of theirs is on the stack, `body`'s first."""
    location, line = users_line(traceback.walk_tb(error.__traceback__))
    if isinstance(place := vars(error).get("place"), SourceLine):
        location, line = place.shown()
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        location = f"{Path(error.filename).name}, line {error.lineno}"
        line = (error.text or "").strip()
    if not location and (code := getattr(body, "__code__", None)):
        location = f"{Path(code.co_filename).name}, line {code.co_firstlineno}"
        line = f"def {code.co_name}(...)"
    return ErrorReport(describe(error), location, line, shown_inputs(instance) if instance else ())
