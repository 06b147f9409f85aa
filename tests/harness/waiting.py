"""Waiting for another process. The limits only stop a broken test from hanging; they measure nothing."""

import time

PATIENCE = 90


def wait_for(condition, what="the condition"):
    """Returns the first true value that `condition` gives."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value
