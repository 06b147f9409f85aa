"""Balanced tables drawn from a field.

The bots stand in a circle. A lap takes one pattern of places round it and moves it on by one bot at a
time, so in a lap every bot has every seat exactly once. Two bots then meet as often as their distance in
the circle occurs in the patterns, and the patterns are chosen one by one to keep those counts level.
Nothing here depends on how many matches are wanted, so a longer schedule starts like a shorter one.
"""

from __future__ import annotations

import hashlib
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, pairwise, permutations

import numpy as np

from cardref_server.tournament.formats.seating import orders

FEW = 5000
"""Up to this many combinations of bots, all are played. Beyond it, a sample is."""

Pattern = tuple[int, ...]


class Laps:
    def __init__(self, field: int, size: int, *, guest: bool = False) -> None:
        """Tables of `size` bots out of `field`. A `guest` joins each, between its last and its first."""
        self._field, self._size = field, size
        # Two bots follow each other either way, so for them it is who sits first that is balanced.
        self._ring = not guest and size > 2
        self._orders = orders(size) if self._ring else [[at - 1 for at in o[1:]] for o in orders(size + 1)]
        self._meets = np.zeros(field, np.int64)
        self._follows = np.zeros(field, np.int64)
        self._patterns: list[Pattern] = []
        self._sampled = math.comb(field, size) > FEW
        self.steps = [field]
        """Numbers of tables, each dividing the next, after which more is exactly balanced: the seats, then
        the opponents, then who follows whom."""
        if self._sampled:
            self._period, self._source = max(16 * (field - 1), 2048), self._sample()
        else:
            cycle = math.comb(field, size) * math.gcd(field, size)
            self.steps += [cycle, cycle * len(self._orders)]
            self._period, self._source = self.steps[-1] // field, self._every_combination()

    def table(self, index: int) -> list[int]:
        """The bots, by their place in the field, of the table with this index, from 0."""
        lap, shift = divmod(index, self._field)
        repeat, lap = divmod(lap, self._period)
        while len(self._patterns) <= lap:
            self._patterns.append(next(self._source))
        table = [(place + shift) % self._field for place in self._patterns[lap]]
        if repeat and self._sampled:
            # A new circle each time, or the sample's small unevenness would add up.
            circle = _shuffled(self._field, repeat)
            return [circle[place] for place in table]
        return table

    def _every_combination(self) -> Iterator[Pattern]:
        patterns = self._cycle()
        distances = np.array([self._count(permutations(pattern, 2)) for pattern in patterns])
        sequence: list[int] = []
        unused = [list(self._orders) for _ in patterns]
        uses = dict.fromkeys(patterns, 0)
        # Within a cycle, no combination comes again before all have come, and opponents stay level.
        turns = np.zeros(len(patterns), np.int64)
        for index, pattern in enumerate(patterns):
            turns[index] = uses[pattern]
            uses[pattern] += 1
        own = (distances**2).sum(axis=1)
        for _ in patterns:
            candidates = np.flatnonzero(turns == turns.min())
            index = int(candidates[np.argmin(2 * distances[candidates] @ self._meets + own[candidates])])
            turns[index] = len(patterns)
            self._meets += distances[index]
            sequence.append(index)
            yield self._seated(patterns[index], unused[index])
        for index in sequence * (len(self._orders) - 1):
            yield self._seated(patterns[index], unused[index])

    def _cycle(self) -> list[Pattern]:
        """Patterns whose laps hold every combination equally often."""
        field, patterns = self._field, []
        for rest in combinations(range(1, field), self._size - 1):
            pattern = (0, *rest)
            shifts = [tuple(sorted((place - by) % field for place in pattern)) for by in pattern]
            if pattern == min(shifts):
                # A symmetrical pattern repeats its combinations within one lap, so it needs fewer laps.
                patterns += [pattern] * (math.gcd(field, self._size) // shifts.count(pattern))
        return [patterns[index] for index in _shuffled(len(patterns), 0)]

    def _seated(self, pattern: Pattern, unused: list[Sequence[int]]) -> Pattern:
        """The pattern in the unused order that best levels who follows whom."""

        def neighbours(order: Sequence[int]) -> np.ndarray:
            places = [pattern[at] for at in order]
            return self._count(pairwise(places + places[:1] if self._ring else places))

        order = min(unused, key=lambda order: int(((self._follows + neighbours(order)) ** 2).sum()))
        unused.remove(order)
        self._follows += neighbours(order)
        return tuple(pattern[at] for at in order)

    def _count(self, pairs: Iterator[tuple[int, ...]]) -> np.ndarray:
        distances = np.array([(after - before) % self._field for before, after in pairs], np.int64)
        return np.bincount(distances, minlength=self._field)

    def _sample(self) -> Iterator[Pattern]:
        """Fills each seat with the place that has met the others, and followed the last, least."""
        field, meets, follows = self._field, self._meets, self._follows
        # Ties are broken by lot, or a short schedule would only join bots that are close in the list.
        places, lots = np.arange(field), np.array(_shuffled(field, 0))
        while True:
            pattern = [0]
            while len(pattern) < self._size:
                closing = self._ring and len(pattern) == self._size - 1
                cost = 2 * meets[places - np.array(pattern)[:, None]].sum(axis=0)
                cost += (self._size - 1) * (follows[places - pattern[-1]] + closing * follows[-places])
                cost = cost * field + lots
                cost[pattern] = np.iinfo(np.int64).max
                chosen = int(np.argmin(cost))
                for place in pattern:
                    meets[chosen - place] += 1
                    meets[place - chosen] += 1
                follows[chosen - pattern[-1]] += 1
                follows[-chosen] += closing
                pattern.append(chosen)
            yield tuple(pattern)


@lru_cache(maxsize=8)
def _shuffled(count: int, key: int) -> list[int]:
    # Sorting by a hash gives the same shuffle in every version of Python, which a stored run relies on.
    return sorted(range(count), key=lambda place: hashlib.sha256(f"{key} {place}".encode()).digest())
