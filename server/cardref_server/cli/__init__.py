"""The `cardref` command. Each module in `commands` is one command: a function `command` or a Typer `app`."""

from __future__ import annotations

import gc
import importlib
import os
import pkgutil
import sys
from typing import Annotated

import typer

from cardref_server.cli import commands
from cardref_server.errors import CardrefError
from cardref_server.names import printable


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"cardref {version('cardref')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """A referee for bot competitions in classic UNO and UNO Hearts."""


def prepare_grpc() -> None:
    """Before gRPC loads. Its own log would put lines that help nobody beside ours, and nothing here forks."""
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")


def main() -> None:
    prepare_grpc()
    app = typer.Typer(
        no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.callback()(_root)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    gc.disable()  # What is loaded now stays for good, so looking through it, now or later, is wasted.
    # Loading only the command that was asked for keeps the others' libraries out of its start-up time.
    for name in [name for name in names if [name] == sys.argv[1:2]] or names:
        module = importlib.import_module(f"{commands.__name__}.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command(name)(module.command)
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    try:
        app(prog_name="cardref")
    except CardrefError as error:
        print("error:", printable(str(error), keep="\n"), file=sys.stderr)
        sys.exit(error.exit_status)
