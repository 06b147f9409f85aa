"""The two bytes that a record keeps beside each move's action: its time and its check."""

from __future__ import annotations

import math
from hashlib import sha256
from typing import Final

from librt.strings import BytesWriter

# A time is one byte on a log scale: 0 is none, 1 is 10 microseconds, and each step is 8% more.
_SHORTEST_TIME: Final = 1e-5
_TIME_STEP: Final = math.log(1.08)

# A permutation of the bytes, so that changing one move's action or time always changes its check.
_MIX: Final = bytes(sorted(range(256), key=lambda byte: sha256(bytes([byte])).digest()))


def time_code(seconds: float) -> int:
    if seconds < _SHORTEST_TIME:
        return 0
    return min(255, 1 + round(math.log(seconds / _SHORTEST_TIME) / _TIME_STEP))


def time_of(code: int) -> float:
    return _SHORTEST_TIME * math.exp((code - 1) * _TIME_STEP) if code else 0.0


def checks_of(actions: bytes, times: bytes) -> bytes:
    """Returns a running checksum, one byte for each move.

    The record's hash shows that something was changed, and the checks show at which move.
    """
    check, checks = 0, BytesWriter()
    for move in range(min(len(actions), len(times))):
        check = _MIX[_MIX[check ^ actions[move]] ^ times[move]]
        checks.append(check)
    return checks.getvalue()
