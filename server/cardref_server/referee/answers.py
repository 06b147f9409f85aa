"""Reads the answers in a bot's message."""

from __future__ import annotations

from typing import Any, Final, final

from librt.strings import read_u64_le

from cardref.codec.wire import ONE_BYTE
from cardref.v1 import referee_pb2 as pb

# A usual answer, as every protobuf library writes it: its tag and length, the turn id's tag and eight bytes,
# and then, unless the index is 0, that field's tag and one byte.
_ANSWER_TAG: Final = 0x12
_TURN_ID_TAG: Final = 0x09
_INDEX_TAG: Final = 0x10
_WITHOUT_INDEX: Final = 11
_WITH_INDEX: Final = 13


@final
class Answers:
    """The turn ids and indexes of a message's answers, in order.

    Protobuf makes an object for each answer, which costs as much as the move. So the usual answers with which
    a message begins are read straight from its bytes. What follows them is a whole message too, and protobuf
    reads that.
    """

    def __init__(self, message: bytes, expected: int) -> None:
        """Raises DecodeError. Past the `expected` number, answers are only counted until `read_rest`."""
        self.turn_ids: list[Any] = []
        """They are ints. Typed so, each would be unpacked and packed again for every lookup."""
        self.indexes: list[int] = []
        self.errors: dict[int, str] = {}
        """By an answer's place in those lists."""
        rest = message[self._read_usual(message, expected) :]
        self.rest: pb.PlayRequest | None = pb.PlayRequest.FromString(rest) if rest else None
        self.count = len(self.turn_ids) + (0 if self.rest is None else len(self.rest.answers))

    def read_rest(self) -> None:
        for answer in () if self.rest is None else self.rest.answers:
            if answer.error:
                self.errors[len(self.turn_ids)] = answer.error
            self.turn_ids.append(answer.turn_id)
            self.indexes.append(answer.index)

    def _read_usual(self, message: bytes, most: int) -> int:
        """Returns how many bytes they took."""
        at, end = 0, len(message)
        for _ in range(most):
            if at + _WITHOUT_INDEX > end or message[at] != _ANSWER_TAG or message[at + 2] != _TURN_ID_TAG:
                break
            after = at + 2 + message[at + 1]
            if after == at + _WITHOUT_INDEX:
                self.indexes.append(0)
            elif after == at + _WITH_INDEX <= end and message[after - 2] == _INDEX_TAG:
                if message[after - 1] >= ONE_BYTE:
                    break
                self.indexes.append(message[after - 1])
            else:
                break
            self.turn_ids.append(read_u64_le(message, at + 3))
            at = after
        return at
