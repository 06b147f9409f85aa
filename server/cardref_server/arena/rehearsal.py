"""Asks a launched bot for its choices in a scripted game, over a real stream. Nothing is stored."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from cardref_server.arena.arena import Arena
from cardref_server.arena.supervisor import Supervisor
from cardref_server.errors import CardrefError, UsageError
from cardref_server.launch.program import Program
from cardref_server.referee.link import Link
from cardref_server.referee.record import MatchRecord
from cardref_server.referee.script import UNHURRIED, Choice, Script, ScriptedTable

_POLL_SECONDS = 0.01


class Rehearsal:
    def __init__(self, arena: Arena, supervisor: Supervisor) -> None:
        self._arena = arena
        self._supervisor = supervisor
        self.lost: asyncio.Future[str] = asyncio.get_running_loop().create_future()

    async def play(self, script: Script, record: MatchRecord | None = None) -> list[Choice]:
        """The bot hears `record`'s result at the end, if there is one."""
        arena = self._arena
        table = ScriptedTable(script, await self._free_link(script.setup.game.name))
        finished: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        arena.book(table, lambda: finished.set_result(""))
        await arena.until(
            asyncio.ensure_future(asyncio.wait([finished, self.lost], return_when="FIRST_COMPLETED"))
        )
        if not finished.done():
            raise self._loss()
        arena.close_table(table, record)
        return table.choices

    async def _free_link(self, game: str) -> Link:
        """Waits for a bot that is connecting again, or silent after a timeout, until it is given up."""
        entrant = self._supervisor.entrant
        while (link := entrant.link_with_room(game)) is None:
            if entrant.links and not any(game in link.games for link in entrant.links):
                raise UsageError(f"bot {entrant.name} does not play {game}: choose another bot")
            if self.lost.done():
                raise self._loss()
            await self._arena.until(asyncio.ensure_future(asyncio.sleep(_POLL_SECONDS)))
        return link

    def _loss(self) -> CardrefError:
        name = self._supervisor.entrant.name
        printed = self._supervisor.last_words().strip().rpartition("\n")[2]
        return CardrefError(
            f"bot {name} stopped answering ({self.lost.result()}); it last printed {printed!r}"
        )


@asynccontextmanager
async def rehearsal(arena: Arena, name: str, program: Program) -> AsyncIterator[Rehearsal]:
    supervisor = Supervisor(arena, name, program, UNHURRIED)
    stage = Rehearsal(arena, supervisor)
    watching = None
    try:
        await supervisor.start()
        watching = arena.background(supervisor.keep_alive(stage.lost.set_result))
        yield stage
    finally:
        if watching is not None:
            watching.cancel()
        await supervisor.stop(patient=False)
