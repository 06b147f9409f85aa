"""The launched bots of one run."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from cardref_server.arena.arena import Arena
from cardref_server.arena.supervisor import Supervisor
from cardref_server.errors import UsageError
from cardref_server.launch.program import find_program
from cardref_server.store.runs import StoredRun
from cardref_server.tournament.spec import Spec

_SAVE_OUTPUT_SECONDS = 5.0


class Crew:
    def __init__(self, arena: Arena, run: StoredRun, spec: Spec, debug: str | None) -> None:
        self._arena = arena
        self._run = run
        self._spec = spec
        self._debug = debug
        self.supervisors: dict[str, Supervisor] = {}
        self._tasks: dict[str | None, asyncio.Task[None]] = {}
        self._saved: dict[str, int] = {}

    async def start(self, withdrawn: Collection[str], give_up: Callable[[str, str], None]) -> None:
        """Returns once all have said hello. `give_up` takes a bot that is past help, and the reason."""
        spec = self._spec
        for name, bot in spec.bots.items():
            if not bot.remote and name not in withdrawn:
                program = find_program(bot.run, Path(self._run.directory))
                on_terminal = name == self._debug
                self.supervisors[name] = Supervisor(
                    self._arena, name, program, spec.clock, on_terminal=on_terminal
                )
        # A few at a time, so that a bot's start-up time is its own.
        starting = asyncio.Semaphore(2 * (os.cpu_count() or 1) + 2)
        tasks = [asyncio.create_task(self._start(each, starting)) for each in self.supervisors.values()]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
        for name, supervisor in self.supervisors.items():
            self._tasks[name] = self._arena.background(supervisor.keep_alive(partial(give_up, name)))
        self._tasks[None] = self._arena.background(self._keep_saving_output())

    async def stop(self, *, patient: bool) -> None:
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*(each.stop(patient=patient) for each in self.supervisors.values()))

    async def save_output(self) -> None:
        for name, supervisor in self.supervisors.items():
            output = supervisor.output
            if output.total != self._saved.get(name, 0):
                self._saved[name] = output.total
                await asyncio.to_thread(self._arena.store.runs.save_output, self._run.id, name, output.tail())

    async def _start(self, supervisor: Supervisor, starting: asyncio.Semaphore) -> None:
        async with starting:
            await supervisor.start()
        entrant, game = supervisor.entrant, self._spec.game
        games = {game for link in entrant.links for game in link.games}
        if games and game not in games:
            raise UsageError(
                f"bot {entrant.name} plays {', '.join(sorted(games))}, not {game}: choose another game"
            )

    async def _keep_saving_output(self) -> None:
        while True:
            await asyncio.sleep(_SAVE_OUTPUT_SECONDS)
            await self.save_output()
