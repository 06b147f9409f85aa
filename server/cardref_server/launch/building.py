"""Takes a recipe to a program that can be started, in a sandbox if there is one."""

from __future__ import annotations

import asyncio
import os
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

from cardref_server.errors import CardrefError, UsageError
from cardref_server.launch.process import SEE_OUTPUT, BotProcess, Output
from cardref_server.launch.program import Program, find_program
from cardref_server.launch.sandbox import NOBODY, Sandbox
from cardref_server.launch.submission import Recipe


class BuildError(CardrefError):
    """The message reads on from the bot's name."""


async def build(recipe: Recipe, sandbox: Sandbox | None, seconds: float, output: Output) -> None:
    if not recipe.build:
        return
    program = Program(("/bin/sh", "-ec", recipe.build), recipe.folder, recipe.env)
    remedy = SEE_OUTPUT
    if sandbox:
        if recipe.folder not in recipe.own:
            raise BuildError("has a build but no folder of its own, which the sandbox needs: give it a `dir`")
        program = sandbox.confine(program, [recipe.folder], building=True)
        remedy += " (a sandboxed build has no network, and writes only its own folder and /tmp)"
    output.add(f"$ {recipe.build}\n".encode())
    async with _lent_to_nobody(recipe.folder) if sandbox and os.geteuid() == 0 else nullcontext():
        try:
            process = BotProcess(program, {}, output)
        except OSError as error:
            raise BuildError(f"cannot be built ({error.strerror}): check its folder and ulimit") from None
        try:
            in_time, _ = await asyncio.wait([process.exited], timeout=seconds)
        finally:
            await process.kill()
    if not in_time:
        raise BuildError(f"did not build within build_time ({seconds:g} s): make the build quicker")
    if status := process.exited.result():
        raise BuildError(f"did not build (exit status {status}): {remedy}")


def program_from(recipe: Recipe, sandbox: Sandbox | None) -> Program:
    """After the build."""
    search_path = recipe.env.get("PATH", sandbox.search_path if sandbox else None)
    try:
        program = replace(find_program(recipe.run, recipe.folder, search_path), env=recipe.env)
        return sandbox.confine(program, recipe.own) if sandbox else program
    except OSError as error:
        raise UsageError(f"cannot look for {recipe.run[:80]!r} ({error.strerror}): check the path") from None


@asynccontextmanager
async def _lent_to_nobody(folder: Path) -> AsyncIterator[None]:
    async def give(user: int, group: int) -> None:
        # A failure shows in the build's own output, as a file that it cannot write.
        command = ["chown", "-hR", f"{user}:{group}", str(folder.resolve())]
        await asyncio.to_thread(subprocess.run, command, capture_output=True)

    owner = folder.stat()
    try:
        await give(NOBODY, NOBODY)
        yield
    finally:
        await give(owner.st_uid, owner.st_gid)
