"""Picks the next fixtures whose bots all have room, so that a busy bot holds up only its own.

A fixture that has to wait is parked, as a bare number, with one of the bots that it waits for.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Set

from cardref_server.tournament.schedule import Fixture, Schedule

_MOST_LOOKS_AT_ONCE = 256


class Dispatcher:
    def __init__(self, schedule: Schedule, seats: int) -> None:
        self._schedule = schedule
        self._seats = seats
        self._parked: dict[str, _Queue] = {}
        self._stored = bytearray()

    def skip(self, number: int) -> None:
        """The match was stored before the run resumed."""
        self._stored.extend(bytes(max(0, number // 8 + 1 - len(self._stored))))
        self._stored[number // 8] |= 1 << number % 8

    def due(self, free: Set[str], out: Set[str], now: float) -> Iterator[Fixture]:
        """Fixtures whose bots are all `free`, or with one that is `out` and so forfeits.

        The caller takes bots out of `free` as it seats them. One call does a bounded amount of work.
        """
        candidates = self._candidates(free, out, now)
        for _ in range(_MOST_LOOKS_AT_ONCE):
            if len(free) + len(out) < self._seats or (number := next(candidates, None)) is None:
                return
            fixture = self._schedule.fixture(number)
            busy = [bot for bot in fixture.bots if bot not in free]
            if not busy or not out.isdisjoint(busy):
                yield fixture
            else:
                self._parked.setdefault(busy[0], _Queue()).push(number)

    def _candidates(self, free: Set[str], out: Set[str], now: float) -> Iterator[int]:
        for bot in [bot for bot in self._parked if bot in free or bot in out]:
            queue = self._parked[bot]
            while queue and (bot in free or bot in out):
                yield queue.pop()
            if not queue:
                del self._parked[bot]
        stored = self._stored
        while (number := self._schedule.take(free, now)) is not None:
            if number // 8 >= len(stored) or not stored[number // 8] >> number % 8 & 1:
                yield number


class _Queue:
    """Four bytes a number."""

    def __init__(self) -> None:
        self._numbers = array("I")
        self._front = 0

    def __len__(self) -> int:
        return len(self._numbers) - self._front

    def push(self, number: int) -> None:
        self._numbers.append(number)

    def pop(self) -> int:
        number = self._numbers[self._front]
        self._front += 1
        if self._front > len(self):
            del self._numbers[: self._front]
            self._front = 0
        return number
