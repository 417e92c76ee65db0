"""What this process is working on, so that its watchdog can tell progress from a stall."""

beats = 0
current: object = None


def begin(work: object = None) -> None:
    """Report a new piece of work, such as the instance about to be evaluated."""
    global beats, current
    beats += 1
    current = work
