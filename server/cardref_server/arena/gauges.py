"""Reads the state of an arena and its runs for the metrics. It changes nothing."""

from __future__ import annotations

import asyncio
from collections.abc import Collection
from contextlib import suppress

from cardref_server.arena.arena import Arena
from cardref_server.arena.run import Run
from cardref_server.store.database import StoreError
from cardref_server.telemetry.readings import Readings
from cardref_server.tournament.formats import known_total

_MEASURE_STORE_SECONDS = 10.0


class Gauges:
    def __init__(self, arena: Arena, stopped: Collection[str]) -> None:
        """`stopped` is kept up to date with the names of the tournaments that an error has stopped."""
        self._arena = arena
        self._stopped = stopped
        self._store_bytes = 0

    async def keep_measuring(self) -> None:
        """Apart from the scrapes, which must not wait for a database that is in trouble."""
        while True:
            with suppress(StoreError, OSError):
                self._store_bytes = await asyncio.to_thread(self._arena.store.database.size)
            await asyncio.sleep(_MEASURE_STORE_SECONDS)

    def read(self) -> Readings:
        arena = self._arena
        readings = Readings(store_queue=arena.recorder.backlog, store_bytes=self._store_bytes)
        readings.stopped.update(list(self._stopped))
        for host in arena.hosts:
            if isinstance(host, Run):
                _read_run(host, readings)
        for entrant in (*arena.remote.values(), *arena.launched.values()):
            readings.streams[entrant.name] += len(entrant.links)
            readings.stream_queue_bytes += sum(link.queued for link in entrant.links)
        return readings


def _read_run(run: Run, readings: Readings) -> None:
    name, roster = run.stored.name, run.roster
    readings.stored[name] = run.done
    if (total := known_total(run.spec, run.schedule)) is not None:
        readings.scheduled[name] = total
    readings.running[name] = len(run.tables)
    readings.paused[name] = int(run.paused)
    readings.stopped[name] = 0
    waits = not (run.paused or run.spec.open)
    for bot in roster.entrants.keys() | roster.withdrawn.keys():
        entrant = None if bot in roster.withdrawn else roster.entrants[bot]
        away = entrant is not None and not (entrant.launched or entrant.is_present(run.spec.game))
        readings.withdrawn[bot] |= entrant is None
        readings.absent[bot] |= waits and away
    if run.workers:
        run.workers.add_to(readings, name)
