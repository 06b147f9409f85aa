"""Finds the `Bot` subclass behind a built-in name or in a file."""

from __future__ import annotations

import importlib.util
import inspect
import sys
from hashlib import sha256
from importlib.machinery import SourceFileLoader
from importlib.metadata import EntryPoints, entry_points
from pathlib import Path

from cardref.bot import Bot
from cardref.client.endpoint import ClientError
from cardref.client.seats import report

_MODULE_NAME = "cardref_user_bot"


def built_in_bots() -> EntryPoints:
    return entry_points(group="cardref.bots")


def load_bot(source: str) -> type[Bot]:
    """`source` is a built-in name or the path of a .py file."""
    bot_class: type[Bot] = (
        _load_file(Path(source)) if source.endswith(".py") else built_in_bots()[source].load()
    )
    name = bot_class.__name__
    if bot_class.choose is Bot.choose and bot_class.choose_many.__code__ is Bot.choose_many.__code__:
        raise ClientError(f"the class {name} cannot decide: give it a method choose(self, turn)")
    if isinstance(bot_class.games, str):
        raise ClientError(f'{name}.games is one text, not a tuple: write games = ("{bot_class.games}",)')
    return bot_class


def version_of(bot_class: type[Bot]) -> str:
    return str(bot_class.version) or sha256(Path(inspect.getfile(bot_class)).read_bytes()).hexdigest()[:12]


def _load_file(path: Path) -> type[Bot]:
    spec = importlib.util.spec_from_file_location(
        _MODULE_NAME, path, loader=SourceFileLoader(_MODULE_NAME, str(path))
    )
    assert spec is not None and spec.loader is not None
    module = sys.modules[_MODULE_NAME] = importlib.util.module_from_spec(spec)
    # Last, so that a neighbour called random.py or queue.py does not hide the standard library's.
    sys.path.append(str(path.parent))
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        summary = report(error).partition("\n")[0]
        raise ClientError(f"{path.name} does not import ({summary}): mend it") from None
    own = {
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Bot) and value.__module__ == _MODULE_NAME
    }
    leaves = [bot for bot in own if not any(other is not bot and issubclass(other, bot) for other in own)]
    if not leaves:
        raise ClientError(f"{path.name} has no bot: write a subclass of cardref.Bot in it")
    if len(leaves) > 1:
        names = ", ".join(sorted(bot.__name__ for bot in leaves))
        raise ClientError(f"{path.name} has several bots ({names}): keep one to a file")
    return leaves[0]
