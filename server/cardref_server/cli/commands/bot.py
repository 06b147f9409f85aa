"""`cardref bot`."""

from __future__ import annotations

import json
import sys
from dataclasses import asdict
from datetime import datetime
from typing import Annotated

import typer

from cardref_server.cli import options
from cardref_server.errors import UsageError
from cardref_server.names import checked_name
from cardref_server.store import Store

app = typer.Typer(help="Manage the tokens of bots that dial in.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME", help="The bot's name.")]


@app.command()
def add(name: Name, db: options.Db = options.DEFAULT_DB) -> None:
    """Register a bot and print its token."""
    name = _checked(name)
    with Store(db) as store:
        _show(store.tokens.add([name])[name])


@app.command("list")
def list_bots(as_json: options.Json = False, db: options.Db = options.DEFAULT_DB) -> None:
    """List the registered bots."""
    with Store(db, create=False) as store:
        bots = store.tokens.bots()
    if as_json:
        print(json.dumps({"bots": [asdict(bot) for bot in bots]}))
        return
    for bot in bots:
        issued = datetime.fromtimestamp(bot.issued_ms / 1000)
        print(f"{issued:%Y-%m-%d %H:%M}  {'revoked' if bot.revoked else 'active ':7}  {bot.name}")


@app.command()
def rotate(name: Name, db: options.Db = options.DEFAULT_DB) -> None:
    """Print a new token for a bot. Its old one stops working, on open streams too."""
    with Store(db, create=False) as store:
        _show(store.tokens.rotate(_checked(name)))


@app.command()
def revoke(name: Name, db: options.Db = options.DEFAULT_DB) -> None:
    """Stop a bot's token working, on open streams too. Its results stay."""
    with Store(db, create=False) as store:
        store.tokens.revoke(_checked(name))


def _checked(name: str) -> str:
    try:
        return checked_name(name)
    except ValueError as error:
        raise UsageError(str(error)) from None


def _show(token: str) -> None:
    print(token)
    print("This token is shown once. The bot's author sets it as CARDREF_TOKEN.", file=sys.stderr)
