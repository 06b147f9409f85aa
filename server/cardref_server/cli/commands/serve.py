"""`cardref serve`."""

from __future__ import annotations

import asyncio
import logging
from typing import Annotated

import structlog
import typer

from cardref_server.cli import options
from cardref_server.cli.running import run_loop
from cardref_server.referee.settings import Limits
from cardref_server.rpc.access import admin_token_from_environment
from cardref_server.rpc.listening import DEFAULT_ADDRESS, Listening, listening_at
from cardref_server.rpc.server import referee_server
from cardref_server.rpc.tournament_service import TournamentService
from cardref_server.store import Store
from cardref_server.telemetry.logs import configure_logs

_log = structlog.get_logger()


def command(
    listen: options.Listen = DEFAULT_ADDRESS,
    tls: options.Tls = None,
    tls_key: options.TlsKey = None,
    insecure: options.Insecure = False,
    limit: Annotated[
        list[str] | None,
        typer.Option(metavar="K=V", help=f"Change a limit: {', '.join(Limits.model_fields)}."),
    ] = None,
    db: options.Db = options.DEFAULT_DB,
) -> None:
    """Run the referee for bots that dial in. Set CARDREF_ADMIN_TOKEN to allow the organiser's calls."""
    limits = options.from_flags(Limits, "limit", **options.pairs("--limit", limit))
    admin_token = admin_token_from_environment()
    configure_logs(logging.INFO)
    with Store(db) as store:
        listening = listening_at(listen, tls, tls_key, insecure, store.database.folder)
        stop = asyncio.Event()
        run_loop(_serve(store, limits, listening, admin_token, stop), first_signal=stop.set)


async def _serve(
    store: Store, limits: Limits, listening: Listening, admin_token: str | None, stop: asyncio.Event
) -> None:
    tournaments = TournamentService()
    async with (
        referee_server(
            store, limits, listening, admin_token=admin_token, services=[tournaments.add_to], lasting=True
        ) as server,
        tournaments.director.running(),
    ):
        identity = listening.identity
        private = (
            {"give_bots_as_CARDREF_CA": str(identity.authority)} if identity and identity.authority else {}
        )
        _log.info("listening", address=server.address, tls=bool(identity), admin=bool(admin_token), **private)
        await server.arena.until(asyncio.ensure_future(stop.wait()))
        _log.info("stopping")
