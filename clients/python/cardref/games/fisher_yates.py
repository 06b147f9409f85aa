"""The shuffle that docs/rules.md describes. Changing anything here changes the rules version."""

from __future__ import annotations

from collections.abc import Sequence
from hashlib import shake_256
from typing import Final, TypeVar

from librt.strings import BytesWriter, read_u16_be, write_u32_be

T = TypeVar("T")

_WORD_VALUES: Final = 1 << 16


def shuffled(items: Sequence[T], seed: bytes, round: int, number: int) -> list[T]:
    key = BytesWriter()
    key.write(b"cardref shuffle")
    write_u32_be(key, round)
    write_u32_be(key, number)
    key.write(seed)
    result = list(items)
    last = len(result)
    words = _words(key.getvalue(), last)
    for at in range(0, len(words), 2):
        pick = read_u16_be(words, at) % last
        last -= 1
        result[last], result[pick] = result[pick], result[last]
    return result


def _words(key: bytes, count: int) -> bytes:
    """Words of two bytes that are uniform modulo `count`, then modulo `count - 1`, and so on down to 2."""
    if count < 2:
        return b""
    size = 2 * (count - 1)
    stream = shake_256(key)
    words = stream.digest(size)
    # A word past the last whole multiple of its modulus would favour the low places, so it is passed over.
    # No deck has more than 256 cards, so such a word starts with 0xFF.
    at = words.find(0xFF) if 0xFF in words else -1
    while at >= 0:
        if at % 2 == 0 and 0xFF00 + words[at + 1] + _WORD_VALUES % (count - at // 2) >= _WORD_VALUES:
            size += 2
            words = words[:at] + words[at + 2 :] + stream.digest(size)[-2:]
            at -= 1
        at = words.find(0xFF, at + 1)
    return words
