"""A launched bot's `Play` call, made on a plain socket: grpcio would add a quarter to a quick bot's time.

The referee that launched the bot is on the same machine, so there is no need for TLS or keepalives.
"""

from __future__ import annotations

import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from select import select
from typing import Final
from urllib.parse import unquote

from grpc import StatusCode
from h2 import events
from h2.config import H2Configuration
from h2.connection import H2Connection
from h2.exceptions import ProtocolError

from cardref.client.endpoint import Endpoint
from cardref.codec import frames
from cardref.codec.frames import MESSAGE_PREFIX

_STREAM: Final = 1
_WINDOW: Final = 4 << 20
_READ_BYTES: Final = 256 << 10
_POLL_SECONDS: Final = 0.2
_STATUSES: Final = {str(status.value[0]): status for status in StatusCode}


class PrivateCall:
    """Gives the referee's messages, while a thread of its own sends the requests."""

    def __init__(self, endpoint: Endpoint, method: str, requests: Iterator[bytes]) -> None:
        self._endpoint = endpoint
        self._method = method
        self._requests = requests
        self._http2 = H2Connection(H2Configuration(header_encoding="utf-8", validate_outbound_headers=False))
        self._windows = {0: frames.Windows(0), _STREAM: frames.Windows(_STREAM)}
        self._sending = threading.Condition()
        """Held while writing to the socket, and notified when the referee has more room."""
        self.status: tuple[StatusCode, str] | None = None
        """With its details, once the messages have ended."""

    def messages(self) -> Iterator[bytes]:
        try:
            with _dial(self._endpoint.address) as self._socket:
                self._begin()
                threading.Thread(target=self._keep_sending, daemon=True).start()
                yield from self._read_to_the_end()
        except (OSError, ProtocolError) as error:
            self.status = self.status or (StatusCode.UNAVAILABLE, str(error))
        finally:
            with self._sending:
                self.status = self.status or (StatusCode.CANCELLED, "")
                self._sending.notify()

    def _begin(self) -> None:
        where = (":method", "POST"), (":scheme", "http"), (":authority", "localhost"), (":path", self._method)
        grpc = ("content-type", "application/grpc"), ("te", "trailers"), *self._endpoint.metadata
        self._http2.initiate_connection()
        self._http2.send_headers(_STREAM, [*where, *grpc])
        self._write(b"".join([window.widen(_WINDOW) for window in self._windows.values()]))

    def _read_to_the_end(self) -> Iterator[bytes]:
        splitter, unread = frames.Splitter(), bytearray()
        buffer = memoryview(bytearray(_READ_BYTES))
        while self.status is None:
            for kind, flags, stream, header, body in splitter.split(buffer[: self._read_into(buffer)]):
                if kind == frames.DATA:
                    unread += frames.without_padding(body, flags)
                    self._acknowledge(len(body))
                else:
                    self._take_other(kind, stream, header, body)
            while (message := frames.cut_message(unread)) is not None:
                yield message

    def _read_into(self, buffer: memoryview) -> int:
        while sys.platform == "win32" and not select([self._socket], [], [], _POLL_SECONDS)[0]:
            pass  # There, Ctrl-C is noticed only between two waits.
        if count := self._socket.recv_into(buffer):
            return count
        raise ConnectionError("the connection was closed")

    def _acknowledge(self, length: int) -> None:
        for window in self._windows.values():
            window.receive(length)
            if update := window.reopen():
                self._write(update)

    def _take_other(self, kind: int, stream: int, header: bytes, body: bytes) -> None:
        with self._sending:
            if kind == frames.WINDOW_UPDATE:
                self._windows[stream].extra_room += frames.room_given(body)
            else:
                for event in self._http2.receive_data(header + body):
                    self.status = self.status or _status_in(event)
                self._write(b"")
            self._sending.notify()

    def _keep_sending(self) -> None:
        for request in self._requests:
            unsent = MESSAGE_PREFIX.pack(False, len(request)) + request
            with self._sending:
                while unsent and self.status is None:
                    unsent = unsent[self._send_some(unsent) :]

    def _send_some(self, data: bytes) -> int:
        """Returns how many bytes went, or waits for room and returns 0."""
        first_room = self._http2.remote_settings.initial_window_size
        wanted = min(len(data), frames.FIRST_FRAME_BYTES)
        if count := frames.take_room(self._windows[0], self._windows[_STREAM], first_room, wanted):
            self._write(frames.data_header(_STREAM, count) + data[:count])
        else:
            self._sending.wait()
        return count

    def _write(self, own_frames: bytes) -> None:
        """Sends what h2 has written, and then these. If that fails, the reader will learn why."""
        with self._sending, suppress(OSError):
            if data := self._http2.data_to_send() + own_frames:
                self._socket.sendall(data)


def _dial(address: str) -> socket.socket:
    if address.startswith("unix:"):
        dialled = socket.socket(socket.AF_UNIX)
        dialled.connect(address.removeprefix("unix:"))
    else:
        host, _, port = address.rpartition(":")
        dialled = socket.create_connection((host, int(port)))
        dialled.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    dialled.settimeout(None)  # The bot's own code may have set a default.
    return dialled


def _status_in(event: events.Event) -> tuple[StatusCode, str] | None:
    if isinstance(event, (events.ResponseReceived, events.TrailersReceived)):
        headers = {str(name): str(value) for name, value in event.headers}
        if status := _STATUSES.get(headers.get("grpc-status", "")):
            return status, unquote(headers.get("grpc-message", ""))
    elif isinstance(event, (events.StreamReset, events.ConnectionTerminated)):
        return StatusCode.UNAVAILABLE, "the referee broke off the stream"
    return None
