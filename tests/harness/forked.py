"""Runs `cardref` in a process of its own, forked from one that has its libraries loaded.

Loading them is most of a short command's time, and the tests run hundreds of commands.
"""

import multiprocessing
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["tests.harness.preloaded", __name__])


def run(command, *, cwd, env, input, timeout):
    """As `subprocess.run`, with the output captured as text."""
    with TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("in", "out", "err")]
        streams[0].write_text(input)
        process = _CONTEXT.Process(target=_main, args=(command, cwd, env, streams))
        process.start()
        try:
            process.join(timeout)
            if process.exitcode is None:
                raise subprocess.TimeoutExpired(command, timeout, stderr=streams[2].read_text())
        finally:
            process.kill()
        return subprocess.CompletedProcess(command, process.exitcode, *(s.read_text() for s in streams[1:]))


def _main(command, cwd, env, streams):
    from cardref_server.cli import main

    for number, (path, mode) in enumerate(zip(streams, "rww", strict=True)):
        with path.open(mode) as stream:
            os.dup2(stream.fileno(), number)
    sys.stdin = os.fdopen(0)
    sys.argv = command
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    main()
