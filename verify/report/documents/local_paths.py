"""Keeping the paths of this machine, and the user name in them, out of a report."""

import re
from dataclasses import replace

from verify.outcomes.outcome import Outcome
from verify.outcomes.review import Review

_ROOT = r"(?:/|[A-Za-z]:[\\/]+)"
_QUOTED_PATH = re.compile(rf"""(?<=['"]){_ROOT}(?:[^'"\\/\n]+[\\/]+)+(?=[^'"\\/\n]*['"])""")
# The first folder has a name of some length, which tells a path from a division.
_BARE_PATH = re.compile(rf"(?<![^\s(=]){_ROOT}[A-Za-z][\w.-]{{2,}}[\\/]+(?:[^\s\\/]+[\\/]+)*")


def _in_code(code: str) -> str:
    return _QUOTED_PATH.sub("…/", code)


def _in_message(message: str) -> str:
    return _BARE_PATH.sub("…/", _in_code(message))


def _cleaned(outcome: Outcome) -> Outcome:
    about, error, proof = outcome.about, outcome.error, outcome.proof
    settings = {name: _in_message(value) for name, value in about.settings.items()}
    return replace(
        outcome,
        about=replace(about, code=_in_code(about.code), settings=settings),
        reason=_in_message(outcome.reason),
        cautions=tuple(replace(c, detail=_in_message(c.detail)) for c in outcome.cautions),
        error=error
        and replace(error, message=_in_message(error.message), line=_in_code(error.line)),
        proof=proof and replace(proof, obstacle=_in_message(proof.obstacle)),
        coq=tuple(replace(c, obstacle=_in_message(c.obstacle)) for c in outcome.coq),
    )


def without_local_paths(review: Review) -> Review:
    """The review, with each absolute path in its messages and code cut to the last name."""
    return replace(review, claims=tuple(map(_cleaned, review.claims)))
