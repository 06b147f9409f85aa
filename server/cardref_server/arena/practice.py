"""Unrated matches between a connected bot and the house's built-in bots."""

from __future__ import annotations

import asyncio
from collections import defaultdict, deque
from itertools import cycle, islice
from pathlib import Path

from cardref.games import find_game
from cardref_server.arena.arena import Arena
from cardref_server.arena.dealing import Dealer
from cardref_server.arena.precedence import Reservation
from cardref_server.arena.run import Run
from cardref_server.arena.supervisor import Supervisor
from cardref_server.errors import CardrefError, LimitError, UsageError
from cardref_server.launch.program import find_program
from cardref_server.referee.link import Entrant, Link
from cardref_server.referee.record import MatchRecord
from cardref_server.referee.settings import ClockSettings
from cardref_server.store.runs import RunState
from cardref_server.tournament.schedule import Fixture
from cardref_server.tournament.spec import REMOTE, BotSpec, Spec

_HOUSE_BOTS = ("greedy", "random")
_DEFAULT_SEATS = 4
_HOUR = 3600
_WAIT_FOR_ROOM_SECONDS = ClockSettings().startup_time
_POLL_SECONDS = 0.02
_TIME_TO_LEAVE = 5.0
"""Seconds after a practice in which the bot can leave without being seated in a rated match."""


class Practice:
    """The house bots start with the first request, and then sit at every practice table."""

    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        self._house: dict[str, Supervisor] = {}
        self._starting = asyncio.Lock()
        self._asked: dict[str, deque[float]] = defaultdict(deque)
        self._practising: set[str] = set()
        self._farewells: set[asyncio.Task[None]] = set()

    async def play(self, entrant: Entrant, game: str, seats: int) -> MatchRecord:
        """An empty game or 0 seats leave the choice to the house."""
        self._check_quota(entrant)
        self._practising.add(entrant.name)
        self._arena.hosts.append(reservation := Reservation(entrant.name))
        try:
            await self._open_house()
            return await self._play(entrant, game, seats or _DEFAULT_SEATS)
        finally:
            self._practising.discard(entrant.name)
            farewell = self._arena.background(self._let_leave(list(entrant.links), reservation))
            self._farewells.add(farewell)
            farewell.add_done_callback(self._farewells.discard)

    async def close(self) -> None:
        for farewell in self._farewells:
            farewell.cancel()
        await asyncio.gather(*(supervisor.stop(patient=False) for supervisor in self._house.values()))

    async def _let_leave(self, links: list[Link], reservation: Reservation) -> None:
        deadline = self._arena.now() + _TIME_TO_LEAVE
        while self._arena.now() < deadline and not all(link.gone for link in links):
            await asyncio.sleep(_POLL_SECONDS)
        self._arena.hosts.remove(reservation)

    def _check_quota(self, entrant: Entrant) -> None:
        asked, limits = self._asked[entrant.name], self._arena.limits
        while asked and asked[0] < self._arena.now() - _HOUR:
            asked.popleft()
        if len(asked) >= limits.practice_per_hour:
            raise LimitError(limits.refusal("practice_per_hour", "try later, or use `cardref match`"))
        if entrant.name in self._practising:
            raise LimitError("the limit is one practice match at a time: wait for the one that is running")
        for host in self._arena.hosts:
            if (
                isinstance(host, Run)
                and not (host.paused or host.spec.open)
                and entrant.name in host.spec.bots
            ):
                raise CardrefError(f"the bot is playing in {host.spec.name}: practise when that is over")

    async def _open_house(self) -> None:
        async with self._starting:
            for name in _HOUSE_BOTS:
                old = self._house.get(name)
                if old is not None and old.entrant.links:
                    continue
                if old is not None:
                    await old.stop(patient=False)
                program = find_program(name, Path.cwd())
                self._house[name] = Supervisor(self._arena, f"house {name}", program, ClockSettings())
                self._house[name].entrant.waits_for_restart = False
                await self._house[name].start()

    async def _play(self, entrant: Entrant, game: str, seats: int) -> MatchRecord:
        arena = self._arena
        try:
            if game:
                find_game(game)
            game = game or min((await self._free_link(entrant, None)).games)
            find_game(game).check_seats(seats)
        except ValueError as error:
            raise UsageError(str(error)) from None
        await self._free_link(entrant, game)
        self._asked[entrant.name].append(arena.now())
        bots = {each.entrant.name: BotSpec(run=name) for name, each in self._house.items()}
        bots[entrant.name] = BotSpec(run=REMOTE)
        spec = Spec(name="practice", game=game, format="table", seats=seats, matches=1, bots=bots)
        run = await asyncio.to_thread(
            arena.store.runs.create, "practice", entrant.name, spec.model_dump(), ""
        )
        await asyncio.to_thread(arena.store.runs.update, run, state=RunState.FINISHED)
        links = [await self._free_link(entrant, game)]
        for house in islice(cycle(self._house.values()), seats - 1):
            if (link := house.entrant.link_with_room(game)) is None:
                raise LimitError("the house bots have no room: try again in a minute")
            links.append(link)
        setup = Dealer(run, spec).setup(
            Fixture(1, tuple(link.entrant.name for link in links), 1), remote=True
        )
        stored: asyncio.Future[MatchRecord] = asyncio.get_running_loop().create_future()
        arena.open_table(setup, links, 1, lambda _, record: stored.set_result(record))
        return await arena.until(stored)

    async def _free_link(self, entrant: Entrant, game: str | None) -> Link:
        """A bot practises only while it plays nothing else, or it could pool the two clocks."""
        deadline = self._arena.now() + _WAIT_FOR_ROOM_SECONDS
        while self._arena.now() < deadline:
            for link in entrant.links:
                if game is not None and game not in link.games:
                    raise UsageError(
                        f"the bot does not play {game}: choose from {', '.join(sorted(link.games))}"
                    )
                if not entrant.seat_count and link.has_room(game or min(link.games)):
                    return link
            await asyncio.sleep(_POLL_SECONDS)
        raise CardrefError(
            "the bot is not connected, or is in another match: connect it, and ask when it is idle"
        )
