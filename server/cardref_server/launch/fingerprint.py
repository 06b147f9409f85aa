"""Notices that a launched bot's files have changed."""

from __future__ import annotations

import hashlib
import os
import shlex
from pathlib import Path

from cardref_server.errors import UsageError


def fingerprint(source: str, directory: Path) -> dict[str, str]:
    """The hash of each file that a BOT names: its .py file, or those among its command's words."""
    if source.startswith("cmd:"):
        words = shlex.split(source.removeprefix("cmd:"))
    else:
        words = [source] if source.endswith(".py") else []
    paths = {word: directory / os.path.expanduser(word) for word in words}
    return {word: _hash(path) for word, path in paths.items() if os.path.isfile(path)}


def _hash(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise UsageError(f"cannot read {path} ({error.strerror}): mend its permissions") from None
