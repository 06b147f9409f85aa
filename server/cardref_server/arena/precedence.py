"""Who gets a remote bot that several hosts could seat: its practice, then a tournament, then a ladder."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardref_server.arena.arena import Arena
from cardref_server.referee.link import Closure, Entrant

if TYPE_CHECKING:
    from cardref_server.arena.run import Run


@dataclass(eq=False, slots=True)
class Reservation:
    """While this is among an arena's hosts, no run seats the bot."""

    bot: str

    def room_changed(self, entrant: Entrant) -> None:
        pass

    def pump(self, now: float, beat: bool) -> None:
        pass


def wanted_elsewhere(arena: Arena, run: Run, runs: list[Run]) -> set[str]:
    """`runs` are those that are not paused."""
    wanted = {host.bot for host in arena.hosts if isinstance(host, Reservation)}
    for other in runs if run.spec.open else ():
        if not other.spec.open:
            wanted |= other.roster.remote
    return wanted


def turn_away_unwelcome(arena: Arena, run: Run, runs: list[Run], wanted: set[str], now: float) -> None:
    """Ends, with the reason, each stream whose version the run does not take and nobody else will seat."""
    roster = run.roster
    links, roster.unwelcome = roster.unwelcome, set()
    others = [other for other in runs if run.spec.open or not other.spec.open]
    for link in links:
        bot = link.entrant.name
        if not (link.seats or bot in wanted or any(other.roster.welcomes(link) for other in others)):
            closure = Closure.LIMIT if run.spec.open else Closure.BAD_HELLO
            arena.referee.close(link, closure, roster.versions.refusal(bot), now)
