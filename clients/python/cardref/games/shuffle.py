"""Where the order of the cards comes from. Changing anything here changes the rules version."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import shake_256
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
        words = _words(b"cardref shuffle" + struct.pack(">II", round, number) + self.seed)
        for last in range(len(result) - 1, 0, -1):
            choices = last + 1
            for word in words:
                # Words past the last whole multiple would favour the low places.
                if word < _WORD_VALUES - _WORD_VALUES % choices:
                    break
            pick = word % choices
            result[last], result[pick] = result[pick], result[last]
        return result

    def __repr__(self) -> str:
        return "Seeded(...)"


class Stacked:
    """Leaves the cards as they are, for positions."""

    def shuffled(self, items: Sequence[T], round: int, number: int) -> list[T]:
        return list(items)


def _words(key: bytes) -> Iterator[int]:
    stream = shake_256(key)
    length = 0
    while True:
        length += 256
        yield from struct.unpack(">128H", stream.digest(length)[-256:])
