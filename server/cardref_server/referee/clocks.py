"""Whose time is running.

On a serial stream one turn is on the clock, the oldest; on a parallel stream all are. A stream that is away
(silent since a timeout, or gone) starts no clock: those that run go on, and its seats spend their grace.
Each stream has one alarm, at or before the first moment at which something on it can run out.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator
from itertools import count
from typing import final

from cardref_server.referee.stream import BotStream
from cardref_server.referee.table import Seat


@final
class Clocks:
    """Starts and stops the seats' clocks, and says which streams may have run out of time."""

    def __init__(self) -> None:
        self._alarms: list[tuple[float, int, BotStream]] = []
        self._order = count()

    def start_due(self, stream: BotStream, now: float) -> None:
        """Starts the clocks that ought to be running."""
        if stream.away_since is not None or not stream.sent:
            return
        if stream.parallel:
            for seat in [seat for seat in stream.sent.values() if seat.since is None]:
                self.run(seat, now)
        elif not stream.running:
            self.run(next(iter(stream.sent.values())), now)

    def run(self, seat: Seat, since: float) -> None:
        seat.since = since
        seat.stream.running[seat] = None
        self._ring_by(seat.stream, seat.deadline)

    def stop(self, seat: Seat, now: float) -> float:
        """Takes the seat off the clock, charges it, and returns the seconds that it took."""
        if seat.since is None:
            return 0.0
        spent = now - seat.since
        seat.since = None
        del seat.stream.running[seat]
        seat.think_time += spent
        if spent > seat.move_time:
            seat.bank = max(0.0, seat.bank - (spent - seat.move_time))
            seat.clock_fields = b""
        return spent

    def mark_away(self, stream: BotStream, now: float) -> None:
        if stream.away_since is None:
            stream.away_since = now
        self.set_alarm(stream)

    def mark_back(self, stream: BotStream, now: float) -> None:
        for seat in stream.seats:
            seat.grace = self.grace_left(seat, now)
        stream.away_since = None
        stream.give_up_at = math.inf

    def grace_left(self, seat: Seat, now: float) -> float:
        stream = seat.stream
        if stream.away_since is None or stream.entrant.waits_for_restart:
            return seat.grace
        return stream.away_since + seat.grace - now

    def set_alarm(self, stream: BotStream) -> None:
        times = [stream.give_up_at, *(seat.deadline for seat in stream.running)]
        if stream.away_since is not None and not stream.entrant.waits_for_restart:
            times += [stream.away_since + seat.grace for seat in stream.seats if seat.playing]
        self._ring_by(stream, min(times))

    def due_for_a_look(self, now: float) -> Iterator[BotStream]:
        """The streams whose alarm has passed. Set each one's alarm again afterwards."""
        while self._alarms and self._alarms[0][0] < now:
            time, _, stream = heapq.heappop(self._alarms)
            if time == stream.alarm:
                stream.alarm = math.inf
                yield stream

    def _ring_by(self, stream: BotStream, time: float) -> None:
        if time < stream.alarm:
            stream.alarm = time
            heapq.heappush(self._alarms, (time, next(self._order), stream))
