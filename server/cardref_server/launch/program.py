"""What a BOT, as a user writes it, runs."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from cardref.client.loading import built_in_bots
from cardref.games.spelling import unknown
from cardref_server.errors import UsageError
from cardref_server.names import MAX_NAME_LENGTH, checked_name

_COMMAND = "cmd:"
# The name is as short as it can be, and has no slash, so that an = in a command or a path stays there.
_NAMED = re.compile(r"(?!cmd:)(?P<name>[^/]+?)=(?P<source>cmd:.*|[^=]+)", re.DOTALL)
_NUMBER_ROOM = 4
_NEED_BUILDING = ".go", ".ts", ".rs", ".java"


@dataclass(frozen=True, slots=True)
class Program:
    command: tuple[str, ...]
    directory: Path
    """Where it runs."""
    env: Mapping[str, str] = field(default_factory=dict)
    confined_to: int = 0
    """For a command that enters a sandbox: the bytes of memory that all its processes may hold together.
    Such a command inherits no variable."""


def find_program(source: str, directory: Path, search_path: str | None = None) -> Program:
    """`source` is a built-in name, a .py file or cmd:COMMAND. Relative paths start at `directory`."""
    if source.startswith(_COMMAND):
        first, *arguments = _words(source)
        path = directory / os.path.expanduser(first)
        found = shutil.which(path.absolute() if "/" in first else first, path=search_path)
        if found is None and os.path.isfile(path):
            remedy = f"run chmod +x {first}" if "/" in first else f"write ./{first}"
            raise UsageError(
                f"the command {first!r} cannot be run: {remedy}, or put its interpreter before it"
            )
        if found is None:
            raise UsageError(f"the command {first!r} does not exist: build or install it, or mend the path")
        return Program((str(found), *arguments), directory)
    if source.endswith(".py"):
        path = directory / os.path.expanduser(source)
        if not os.path.isfile(path):
            raise UsageError(f"the bot file {source!r} does not exist: check the path")
        source = str(path.absolute())
    elif source not in (names := built_in_bots().names):
        if os.path.isfile(directory / f"{source}.py"):
            raise UsageError(f"{source!r} is no built-in bot: for the file, write {source}.py")
        if source.endswith(_NEED_BUILDING):
            raise UsageError(
                f"{source!r} is source code: build it, and write cmd: before the way to run that"
            )
        if "/" in source or os.path.isfile(directory / source):
            raise UsageError(
                f"{source!r} is no built-in bot or .py file: to run a program, write cmd:{source}"
            )
        raise UsageError(f"{unknown('bot', source, names)} (or give a .py file, or cmd:COMMAND)")
    # -P keeps the working folder, with its bots called random.py and the like, off the module path.
    return Program((sys.executable, "-P", "-m", "cardref.client", source), directory)


def named_files(source: str, directory: Path) -> dict[str, Path]:
    """The files that a BOT names: its .py file, or those among its command's words."""
    words = _words(source) if source.startswith(_COMMAND) else [source] if source.endswith(".py") else []
    paths = {word: directory / os.path.expanduser(word) for word in words}
    return {word: Path(os.path.abspath(path)) for word, path in paths.items() if os.path.isfile(path)}


def name_bots(arguments: Iterable[str]) -> dict[str, str]:
    """Names for BOTs that may have NAME= before them. The second of a name gets -2, and so on."""
    bots: dict[str, str] = {}
    for argument in arguments:
        name, source = split_name(argument)
        unique, count = name, 1
        while unique in bots:
            count += 1
            unique = f"{name[: MAX_NAME_LENGTH - _NUMBER_ROOM]}-{count}"
        bots[unique] = source
    return bots


def split_name(argument: str) -> tuple[str, str]:
    """The name, given or made up, and the source."""
    if named := _NAMED.fullmatch(argument):
        name, source = named["name"], named["source"]
    elif argument.startswith(_COMMAND):
        words = _words(argument)
        script = next(
            (word for word in words if Path(word).suffix[1:].isalpha() and word[0] != "-"), words[0]
        )
        name, source = Path(script).stem[:MAX_NAME_LENGTH], argument
    else:
        name, source = Path(argument).stem[:MAX_NAME_LENGTH], argument
    try:
        return checked_name(name), source
    except ValueError as error:
        raise UsageError(f"bot {argument[:80]!r}: {error}") from None


def _words(source: str) -> list[str]:
    try:
        words = shlex.split(source.removeprefix(_COMMAND))
    except ValueError as error:
        raise UsageError(f"cannot read {source!r} ({str(error).lower()}): mend the quoting") from None
    if not words:
        raise UsageError("cmd: has no command after it: write it like 'cmd:./mybot --fast'")
    return words
