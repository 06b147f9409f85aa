"""Who is in a run, who has room for a match, and who is out."""

from __future__ import annotations

from collections.abc import Iterable

from cardref_server.referee.link import Entrant, Link
from cardref_server.referee.table import Seat
from cardref_server.tournament.spec import Spec


class Roster:
    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self.entrants: dict[str, Entrant] = {}
        self.free: set[str] = set()
        """Those with room for a match, as of the last `refresh`."""
        self.withdrawn: dict[str, str] = {}
        """With the reason."""
        self.out: set[str] = set()
        """Those whose matches are forfeited unplayed: the withdrawn and, until they come, the no-shows."""
        self.changed: set[str] = set()
        self._away_since: dict[str, float] = {}
        self._lapses: dict[str, tuple[int, float]] = {}

    def add(self, entrant: Entrant) -> None:
        self.entrants[entrant.name] = entrant
        self.changed.add(entrant.name)

    def notice(self, entrant: Entrant) -> None:
        if self._spec.open and not entrant.launched and entrant.name not in self.entrants:
            self.add(entrant)
        elif self.entrants.get(entrant.name) is entrant:
            self.changed.add(entrant.name)

    def withdraw(self, bot: str, reason: str) -> None:
        self.withdrawn[bot] = reason
        self.out.add(bot)
        self.free.discard(bot)

    def refresh(self, now: float) -> None:
        for bot in self.changed.difference(self.withdrawn):
            entrant = self.entrants[bot]
            if entrant.launched or entrant.is_present(self._spec.game):
                self._away_since.pop(bot, None)
                self.out.discard(bot)
            else:
                self._away_since.setdefault(bot, now)
            if self.link_for(bot):
                self.free.add(bot)
            else:
                self.free.discard(bot)
        self.changed.clear()

    def link_for(self, bot: str) -> Link | None:
        """Seats in other runs count too: a serial bot can pool its time over all that it plays."""
        entrant = self.entrants[bot]
        return (
            entrant.link_with_room(self._spec.game)
            if entrant.seat_count < self._spec.concurrency_of(bot)
            else None
        )

    def new_no_shows(self, now: float) -> list[str]:
        late = [bot for bot, since in self._away_since.items() if now - since > self._spec.no_show_time]
        late = [bot for bot in late if bot not in self.out]
        self.out.update(late)
        return late

    def restart_waiting(self, now: float) -> None:
        """Nobody is late while the run is paused."""
        self._away_since = dict.fromkeys(self._away_since, now)
        self.out = set(self.withdrawn)

    def hopeless(self, seats: Iterable[Seat], opened: float, now: float) -> list[str]:
        """Takes a finished table, and returns the bots that keep making the others wait for a forfeit.

        Matches that ran side by side count as one, so a single outage is one lapse at any concurrency.
        """
        hopeless = []
        for seat in seats:
            lapses, last = self._lapses.get(seat.bot, (0, -1.0))
            if not seat.forfeited:
                self._lapses.pop(seat.bot, None)
            elif seat.lapsed and opened >= last:
                self._lapses[seat.bot] = lapses + 1, now
                if lapses >= self._spec.clock.max_restarts:
                    hopeless.append(seat.bot)
        return hopeless
