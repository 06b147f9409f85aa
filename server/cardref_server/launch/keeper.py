"""Runs one bot, and ends all its descendants when it exits or the referee lets go.

This is a program of its own, `keeper.py LIFELINE MEMORY COMMAND...`, since it has to outlive a referee that
gets SIGKILL. LIFELINE is the descriptor of a socket whose other end only the referee holds. MEMORY is the
bytes that the descendants may hold together, or 0: the kernel's own limit is for each process alone.
"""

from __future__ import annotations

import ctypes
import os
import select
import signal
import sys
import time
from contextlib import suppress

_PR_SET_CHILD_SUBREAPER = 36
_CANNOT_RUN = 127
_WEIGH_MILLISECONDS = 500


def keep(lifeline: int, memory: int, command: list[str]) -> int:
    """Returns the bot's exit status, as a shell gives it."""
    if sys.platform == "linux":
        # Orphans, daemons among them, now become this process's children and not init's.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        # The bot keeps its share of the processor, but on waking it does not push the referee off its core.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    os.set_inheritable(lifeline, False)
    signals, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    try:
        defaults = (signal.SIGPIPE, signal.SIGXFSZ)
        bot = os.posix_spawn(command[0], command, os.environ, setpgroup=0, setsigdef=defaults)
    except OSError as error:
        print(f"error: cannot run {command[0]} ({error.strerror}): check its first line", file=sys.stderr)
        return _CANNOT_RUN
    waiting = select.poll()
    waiting.register(lifeline, select.POLLIN)
    waiting.register(signals, select.POLLIN)
    try:
        weighed = time.monotonic()
        while lifeline not in (ready := dict(waiting.poll(_WEIGH_MILLISECONDS if memory else None))):
            if memory and time.monotonic() - weighed >= _WEIGH_MILLISECONDS / 1000:
                weighed = time.monotonic()
                if _memory_of_descendants() > memory:
                    print(f"error: it went past its {memory >> 20} MB of memory: use less", file=sys.stderr)
                    break
            if not ready:
                continue
            if set(os.read(signals, 4096)) != {signal.SIGCHLD}:
                break
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == bot:
                    status = os.waitstatus_to_exitcode(ended[1])
                    return status if status >= 0 else 128 - status
        return 128 + signal.SIGKILL
    finally:
        _end_descendants(bot)


def _memory_of_descendants() -> int:
    """psutil would read every process of the machine to find these few, for every bot, twice a second."""
    total, family = 0, [str(os.getpid())]
    for process in family:
        with suppress(OSError):
            threads = os.listdir(f"/proc/{process}/task")
            held = 0
            for thread in threads:
                with suppress(OSError):
                    family += _read(f"/proc/{process}/task/{thread}/children").decode().split()
                    # Any thread tells, but for one that has exited.
                    held = held or _held(_read(f"/proc/{process}/task/{thread}/status"))
            total += held if process != family[0] else 0
    return total


def _held(status: bytes) -> int:
    lines = (line for line in status.splitlines() if line.startswith((b"RssAnon:", b"RssShmem:", b"VmSwap:")))
    return sum(int(line.split()[1]) for line in lines) << 10


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def _end_descendants(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)
    with suppress(ChildProcessError):
        os.waitpid(group, 0)
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            import psutil  # Slow to load, and needed only for processes that left the group.

            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    process.kill()
            os.waitpid(-1, 0)


if __name__ == "__main__":
    sys.exit(keep(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:]))
