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
    if words and max(words) + count > _WORD_VALUES:
        words = _passing_over(key, words, count)
    return map(mod, words, bounds)


def _passing_over(key: bytes, words: tuple[int, ...], count: int) -> tuple[int, ...]:
    """Drops each word past the last whole multiple of its bound, which would favour the low places."""
    place, used = 0, len(words)
    while place < len(words):
        if words[place] + _WORD_VALUES % (count - place) < _WORD_VALUES:
            place += 1
        else:
            used += 1
            words = words[:place] + words[place + 1 :] + _words(key, used)[-1:]
    return words


def _words(key: bytes, count: int) -> tuple[int, ...]:
    return struct.unpack(f">{count}H", shake_256(key).digest(2 * count))
