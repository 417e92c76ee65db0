"""The names of witness files, and the commands that replay them."""

import hashlib
import re
import shlex
from collections.abc import Iterator

from verify.engine.review import Review
from verify.outcomes.outcome import Outcome
from verify.outcomes.witness import Witness

WITNESS_FOLDER = "witnesses"

_PLAIN_NAME = re.compile(r"[\w+=,-][\w+=,.-]*")
_LONGEST_NAME_BYTES = 120
_SUFFIX = r"(@interior|@step-\d+)?\.json"


def _stem(claim_id: str) -> str:
    """No id can lead outside the folder, or to the file of another."""
    encoded = claim_id.encode(errors="backslashreplace")
    if _PLAIN_NAME.fullmatch(claim_id) and len(encoded) <= _LONGEST_NAME_BYTES:
        return claim_id
    readable = re.sub(r"[^0-9A-Za-z]+", "_", claim_id)[:80]
    return f"{readable}-{hashlib.sha256(encoded).hexdigest()[:8]}"


def is_file_of(claim_id: str, file_name: str) -> bool:
    """Whether a run would give a witness of this claim that name."""
    return re.fullmatch(re.escape(_stem(claim_id)) + _SUFFIX, file_name) is not None


def witness_files(outcome: Outcome) -> Iterator[tuple[str, Witness]]:
    """A claim's witnesses by path: the smallest, one off the boundary, and those of other steps."""
    start = f"{WITNESS_FOLDER}/{_stem(outcome.id)}"
    if outcome.witness is not None:
        yield f"{start}.json", outcome.witness
    if outcome.interior_witness is not None:
        yield f"{start}@interior.json", outcome.interior_witness
    seen = [None if outcome.witness is None else (outcome.witness.inputs, outcome.witness.picks)]
    for number, step in enumerate(outcome.steps, 1):
        if step.witness is not None and (step.witness.inputs, step.witness.picks) not in seen:
            seen.append((step.witness.inputs, step.witness.picks))
            yield f"{start}@step-{number}.json", step.witness


def replay_command(review: Review, path: str, built_in: bool) -> str:
    """For a shell in the report's folder. FILE.py stands for a file that the review cannot name."""
    files = review.claims_files
    claims = [] if built_in else ["--claims", files[0] if len(files) == 1 else "FILE.py"]
    return shlex.join(["smoothcheck", "replay", path, *claims])
