"""Where the order of the cards comes from. Changing anything here changes the rules version."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import shake_256
from operator import mod
from typing import Protocol, TypeVar

T = TypeVar("T")

_WORD_VALUES = 1 << 16


class Shuffler(Protocol):
    def shuffled(self, items: Sequence[T], round: int, number: int) -> list[T]:
        """The items, top first, after a round's shuffle of this number. Round 0 picks the dealer."""


@dataclass(frozen=True, slots=True)
class Seeded:
    """Fisher-Yates on SHAKE-256, so that a round's deal depends on nothing but the seed and the round."""

    seed: bytes

    def shuffled(self, items: Sequence[T], round: int, number: int) -> list[T]:
        result = list(items)
        last = len(result)
        for pick in _picks(b"cardref shuffle" + struct.pack(">II", round, number) + self.seed, last):
            last -= 1
            result[last], result[pick] = result[pick], result[last]
        return result

    def __repr__(self) -> str:
        return "Seeded(...)"


class Stacked:
    """Leaves the cards as they are, for positions."""

    def shuffled(self, items: Sequence[T], round: int, number: int) -> list[T]:
        return list(items)


def _picks(key: bytes, count: int) -> Iterator[int]:
    """Uniform numbers below `count`, then below `count - 1`, and so on down to below 2."""
    bounds = range(count, 1, -1)
    words = _words(key, len(bounds))
    if max(words, default=0) + count <= _WORD_VALUES:
        return map(mod, words, bounds)  # The usual case: no word is high enough to be passed over.
    return _picks_passing_over(key, bounds)


def _picks_passing_over(key: bytes, bounds: range) -> Iterator[int]:
    words: tuple[int, ...] = ()
    used = 0
    for bound in bounds:
        while True:
            if used == len(words):
                words = _words(key, used + len(bounds) + 8)
            word = words[used]
            used += 1
            # Words past the last whole multiple would favour the low places.
            if word < _WORD_VALUES - _WORD_VALUES % bound:
                yield word % bound
                break


def _words(key: bytes, count: int) -> tuple[int, ...]:
    return struct.unpack(f">{count}H", shake_256(key).digest(2 * count))
