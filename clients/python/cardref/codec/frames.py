"""HTTP/2's DATA and WINDOW_UPDATE frames, for both ends of a launched bot's connection.

Play needs those two all the time, and h2 would take a tenth of the referee's time for them. It has the rest.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import Final

from h2.exceptions import FlowControlError, FrameTooLargeError, ProtocolError

PREFACE_BYTES: Final = 24
"""A client sends these before its first frame."""
FIRST_WINDOW: Final = 65_535
FIRST_FRAME_BYTES: Final = 16_384
"""The longest body of a frame, until its receiver allows more. Neither end here does."""

DATA: Final = 0
WINDOW_UPDATE: Final = 8
END_STREAM: Final = 1
_PADDED: Final = 8

MESSAGE_PREFIX: Final = struct.Struct(">?I")
"""What gRPC puts before each message: whether it is compressed, and its length."""

_HEADER: Final = struct.Struct(">IBI")
"""The body's length and the frame's kind together, then its flags and its stream."""
_31_BITS: Final = 0x7FFF_FFFF


class Splitter:
    """Cuts the bytes that arrive into frames."""

    def __init__(self) -> None:
        self._part_of_a_frame = b""

    def split(self, arrived: bytes | memoryview) -> Iterator[tuple[int, int, int, bytes, bytes]]:
        """Gives each whole frame's kind, flags, stream, header and body."""
        data, at = self._part_of_a_frame + arrived, 0
        while (start := at + _HEADER.size) <= len(data):
            length_and_kind, flags, stream = _HEADER.unpack_from(data, at)
            if (length := length_and_kind >> 8) > FIRST_FRAME_BYTES:
                raise FrameTooLargeError
            if start + length > len(data):
                break
            yield (
                length_and_kind & 0xFF,
                flags,
                stream & _31_BITS,
                data[at:start],
                data[start : start + length],
            )
            at = start + length
        self._part_of_a_frame = data[at:]


def without_padding(body: bytes, flags: int) -> bytes:
    if not flags & _PADDED:
        return body
    if not body or body[0] >= len(body):
        raise ProtocolError
    return body[1 : len(body) - body[0]]


def room_given(window_update: bytes) -> int:
    if len(window_update) != 4:
        raise ProtocolError
    return int.from_bytes(window_update) & _31_BITS


def message_size(unread: bytearray) -> int | None:
    """The length of the gRPC message with which these bytes begin, once its prefix has come."""
    if len(unread) < MESSAGE_PREFIX.size:
        return None
    size: int = MESSAGE_PREFIX.unpack_from(unread)[1]
    return size


def cut_message(unread: bytearray) -> bytes | None:
    """Takes the first gRPC message out, if all of it has come."""
    size = message_size(unread)
    if size is None or (end := MESSAGE_PREFIX.size + size) > len(unread):
        return None
    message = bytes(unread[MESSAGE_PREFIX.size : end])
    del unread[:end]
    return message


def data_header(stream: int, length: int, flags: int = 0) -> bytes:
    return _HEADER.pack(length << 8 | DATA, flags, stream)


class Windows:
    """How much more may pass each way on a stream, or on the whole connection, which is stream 0."""

    def __init__(self, stream: int) -> None:
        self._stream = stream
        self._size = FIRST_WINDOW
        self._received = 0
        self.extra_room = 0
        """What the peer has added to the window that it began with, less what has been sent."""

    def receive(self, length: int) -> None:
        self._received += length
        if self._received > self._size:
            raise FlowControlError

    def reopen(self) -> bytes:
        """The frame that lets the peer send as much again as it has, or nothing while it has room enough."""
        if 2 * self._received < self._size:
            return b""
        received, self._received = self._received, 0
        return self._update(received)

    def widen(self, more: int) -> bytes:
        self._size += more
        return self._update(more)

    def _update(self, more: int) -> bytes:
        return _HEADER.pack(4 << 8 | WINDOW_UPDATE, 0, self._stream) + more.to_bytes(4)


def take_room(connection: Windows, stream: Windows, first_room: int, wanted: int) -> int:
    """How many of the wanted bytes may be sent now. `first_room` is the peer's window for a new stream."""
    taken = max(0, min(wanted, FIRST_WINDOW + connection.extra_room, first_room + stream.extra_room))
    connection.extra_room -= taken
    stream.extra_room -= taken
    return taken
