"""The kernel's one answer other than yes."""


class Rejected(Exception):
    """The proof does not establish the statement. The message says why."""


def need(condition: object, reason: str) -> None:
    if not condition:
        raise Rejected(reason)
