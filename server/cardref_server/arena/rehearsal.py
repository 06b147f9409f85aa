"""Asks a launched bot for its choices in a scripted game, over a real stream. Nothing is stored."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from cardref_server.arena.arena import Arena
from cardref_server.arena.supervisor import Supervisor
from cardref_server.errors import CardrefError, UsageError
from cardref_server.launch.program import Program
from cardref_server.referee.record import MatchRecord
from cardref_server.referee.script import UNHURRIED, Choice, Script, ScriptedTable


class Rehearsal:
    def __init__(self, arena: Arena, supervisor: Supervisor) -> None:
        self._arena = arena
        self._supervisor = supervisor
        self.lost: asyncio.Future[str] = asyncio.get_running_loop().create_future()

    async def play(self, script: Script, record: MatchRecord | None = None) -> list[Choice]:
        """The bot hears `record`'s result at the end, if there is one."""
        arena, entrant, game = self._arena, self._supervisor.entrant, script.setup.game.name
        link = entrant.link_with_room(game)
        if link is None and entrant.links:
            raise UsageError(f"bot {entrant.name} does not play {game}: choose another bot")
        finished: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        if link is not None:
            table = ScriptedTable(script, link)
            arena.book(table, lambda: finished.set_result(""))
        await arena.until(
            asyncio.ensure_future(asyncio.wait([finished, self.lost], return_when="FIRST_COMPLETED"))
        )
        if not finished.done():
            printed = self._supervisor.last_words().strip().rpartition("\n")[2]
            raise CardrefError(
                f"bot {entrant.name} stopped answering ({self.lost.result()}); it last printed {printed!r}"
            )
        arena.close_table(table, record)
        return table.choices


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
