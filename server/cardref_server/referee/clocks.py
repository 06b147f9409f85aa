"""Whose time is running.

On a serial link one turn is on the clock, the oldest; on a parallel link all are. A link that is away
(silent since a timeout, or gone) starts no clock: those that run go on, and its seats spend their grace.
Each link has one alarm, at or before the first moment at which something on it can run out.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator
from itertools import count

from cardref_server.referee.link import Link
from cardref_server.referee.table import Seat


class Clocks:
    def __init__(self) -> None:
        self._alarms: list[tuple[float, int, Link]] = []
        self._order = count()

    def wind(self, link: Link, now: float) -> None:
        """Starts the clocks that ought to be running."""
        if link.away_since is not None or not link.sent:
            return
        if link.parallel:
            for seat in [seat for seat in link.sent.values() if seat.since is None]:
                self.run(seat, now)
        elif not link.running:
            self.run(next(iter(link.sent.values())), now)

    def run(self, seat: Seat, since: float) -> None:
        seat.since = since
        seat.link.running[seat] = None
        self._ring_by(seat.link, seat.deadline)

    def stop(self, seat: Seat, now: float) -> float:
        """Takes the seat off the clock, charges it, and returns the seconds that it took."""
        if seat.since is None:
            return 0.0
        spent = now - seat.since
        seat.since = None
        del seat.link.running[seat]
        seat.think_time += spent
        clock = seat.table.setup.clock
        if spent > clock.move_time and clock.timed:
            seat.bank = max(0.0, seat.bank - (spent - clock.move_time))
            seat.turn_head = b""
        return spent

    def mark_away(self, link: Link, now: float) -> None:
        if link.away_since is None:
            link.away_since = now
        self.set_alarm(link)

    def mark_back(self, link: Link, now: float) -> None:
        for seat in link.seats:
            seat.grace = self.grace_left(seat, now)
        link.away_since = None
        link.give_up_at = math.inf

    def grace_left(self, seat: Seat, now: float) -> float:
        link = seat.link
        if link.away_since is None or link.entrant.waits_for_restart:
            return seat.grace
        return link.away_since + seat.grace - now

    def set_alarm(self, link: Link) -> None:
        times = [link.give_up_at, *(seat.deadline for seat in link.running)]
        if link.away_since is not None and not link.entrant.waits_for_restart:
            times += [link.away_since + seat.grace for seat in link.seats if seat.playing]
        self._ring_by(link, min(times))

    def ringing(self, now: float) -> Iterator[Link]:
        """The links to look at. Set each one's alarm again afterwards."""
        while self._alarms and self._alarms[0][0] < now:
            time, _, link = heapq.heappop(self._alarms)
            if time == link.alarm:
                link.alarm = math.inf
                yield link

    def _ring_by(self, link: Link, time: float) -> None:
        if time < link.alarm:
            link.alarm = time
            heapq.heappush(self._alarms, (time, next(self._order), link))
