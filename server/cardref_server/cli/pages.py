"""Serves the web page for a command, and sends the user there."""

from __future__ import annotations

import os
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Annotated

import typer
from starlette.types import ASGIApp

from cardref_server.referee.settings import Limits
from cardref_server.rpc.listening import Listening
from cardref_server.web.server import web_server

ANY_LOCAL_PORT = "127.0.0.1:0"
PageAddress = Annotated[
    str,
    typer.Option("--listen", metavar="HOST:PORT", help="Where the page is served. Port 0 is any free one."),
]

_CONNECTIONS_OF_A_BROWSER = 6
_SPARE_CONNECTIONS = 100


@asynccontextmanager
async def serving_page(app: ASGIApp, at: Listening, flag: str, limits: Limits) -> AsyncIterator[str]:
    """Gives the page's URL, without a slash at the end."""
    pem = at.identity.key + b"\n" + at.identity.chain if at.identity else None
    connections = _CONNECTIONS_OF_A_BROWSER * limits.spectators + _SPARE_CONNECTIONS
    async with web_server(app, at.host, at.port, pem, connections=connections, flag=flag) as port:
        reachable = replace(at, host=socket.gethostname()) if at.host in ("0.0.0.0", "::") else at
        yield f"{'https' if pem else 'http'}://{reachable.address(port)}"


def open_in_browser(url: str) -> None:
    """Prints the URL, and opens it for somebody at a desktop. Elsewhere a text browser would take over."""
    print(url, flush=True)
    desktop = sys.platform == "darwin" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    if desktop and sys.stdout.isatty():
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
