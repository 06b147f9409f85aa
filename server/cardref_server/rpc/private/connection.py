"""One HTTP/2 connection, which carries the bytes of gRPC calls and knows nothing of their messages."""

from __future__ import annotations

import asyncio
import socket
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, Protocol, cast

from h2 import events
from h2.config import H2Configuration
from h2.connection import H2Connection
from h2.exceptions import ProtocolError
from h2.settings import SettingCodes

from cardref.codec import frames

Headers = Iterable[tuple[str, str]]

# gRPC's clients send values that HTTP/2 forbids, such as "Bearer " for an empty token.
_CONFIGURATION = H2Configuration(client_side=False, header_encoding="latin-1", validate_inbound_headers=False)
_READ_BYTES = 16 << 10
_CONNECTION_WINDOW = 16 << 20
"""Each stream has 64 KiB of it, so one that is not read holds up no other."""
_MOST_UNSENT_BYTES = 16 << 20

# Each frame costs the referee's thread some microseconds, so a peer that sends frames for their own sake is
# read more slowly. What counts is the bytes that are no part of a message.
_OVERHEAD_BURST = 48 << 10
_OVERHEAD_PER_SECOND = 16 << 10
_CREDIT_PER_MESSAGE = 256
_REST_SECONDS = 0.1
_MOST_SETTINGS = 64
"""h2 keeps even those that it does not know, and goes through them all at each change."""


class Stream(Protocol):
    """Hears what happens on one HTTP/2 stream."""

    def received(self, data: bytes) -> None:
        """Call `Connection.acknowledge` when there is room for more."""

    def all_received(self) -> None:
        """Follows the data of one read from the socket."""

    def request_ended(self) -> None: ...

    def send_more(self) -> None:
        """There may be room for what `Connection.send` did not take."""

    def lost(self) -> None:
        """The peer has cancelled the stream, or is gone."""


class _Http2(H2Connection):
    """Ignores a client's GOAWAY, on which h2 would end the streams that are still open."""

    def _receive_goaway_frame(self, frame: Any) -> tuple[list[Any], list[events.Event]]:
        return [], []


class Connection(asyncio.BufferedProtocol):
    """Passes what arrives to its streams, and sends for them as far as the peer has room."""

    def __init__(
        self,
        open_stream: Callable[[Connection, int, Headers], Stream],
        most_streams: int,
        open_connections: set[Connection],
    ) -> None:
        """It adds itself to `open_connections`, and leaves when it closes."""
        self._open_stream = open_stream
        self._most_streams = most_streams
        self._open_connections = open_connections
        self._http2 = _Http2(_CONFIGURATION)
        self._buffer = memoryview(bytearray(_READ_BYTES))
        self._preface_left = frames.PREFACE_BYTES
        self._splitter = frames.Splitter()
        self._streams: dict[int, Stream] = {}
        self._windows = {0: frames.Windows(0)}
        self._first_room, self._frame_bytes = frames.FIRST_WINDOW, frames.FIRST_FRAME_BYTES
        """The peer's settings: the window with which a stream begins, and the longest frame."""
        self._writable = True
        self._overhead, self._overhead_at = 0.0, time.monotonic()
        self.peer = "unix:"
        """As grpcio writes it."""

    # For the streams.

    def send_headers(self, stream: int, headers: Headers) -> None:
        """They go out with the next `send`."""
        self._http2.send_headers(stream, headers)

    def send(self, stream: int, data: memoryview) -> int:
        """Returns how many bytes it took."""
        wanted = len(data) if self._writable else 0
        taken = data[: frames.take_room(self._windows[0], self._windows[stream], self._first_room, wanted)]
        parts: list[bytes | memoryview] = []
        for start in range(0, len(taken), self._frame_bytes):
            body = taken[start : start + self._frame_bytes]
            parts += frames.data_header(stream, len(body)), body
        self._overhead -= len(taken) / 100  # Allow 1% for the peer's window updates.
        self._flush(*parts)
        return len(taken)

    def acknowledge(self, stream: int) -> None:
        """All that the stream has received has been read."""
        if stream in self._windows and (update := self._windows[stream].reopen()):
            self._flush(update)

    def credit_message(self) -> None:
        self._overhead -= _CREDIT_PER_MESSAGE

    def finish(self, stream: int, trailers: Headers) -> None:
        del self._streams[stream], self._windows[stream]
        self._http2.send_headers(stream, trailers, end_stream=True)
        with suppress(ProtocolError):  # Unless the request has ended too, the peer is told to send no more.
            self._http2.reset_stream(stream)
        self._flush()

    def close(self) -> None:
        self._lose_streams()
        self._transport.abort()

    # For the event loop.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._open_connections.add(self)
        if isinstance(address := transport.get_extra_info("peername"), tuple):
            self.peer = f"ipv4:{address[0]}:{address[1]}"
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._http2.initiate_connection()
        self._http2.update_settings({SettingCodes.MAX_CONCURRENT_STREAMS: self._most_streams})
        self._flush(self._windows[0].widen(_CONNECTION_WINDOW))

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        if self._transport.is_closing():  # On Windows, a read that was under way is still delivered.
            return
        self._decay_overhead()
        self._overhead += nbytes
        try:
            self._take_bytes(self._buffer[:nbytes])
        except ProtocolError as error:
            self._http2.close_connection(error.error_code)
            self._flush()
            self.close()
            return
        self._flush(self._windows[0].reopen())
        if self._transport.get_write_buffer_size() > _MOST_UNSENT_BYTES:
            self.close()
        elif self._overhead > _OVERHEAD_BURST and not self._transport.is_closing():
            self._transport.pause_reading()
            self._resume_when_allowed()

    def pause_writing(self) -> None:
        self._writable = False

    def resume_writing(self) -> None:
        self._writable = True
        self._send_more()

    def connection_lost(self, exc: Exception | None) -> None:
        self._open_connections.discard(self)
        self._lose_streams()

    def _take_bytes(self, data: memoryview) -> None:
        if preface := data[: self._preface_left]:
            self._preface_left -= len(preface)
            self._pass_to_h2(bytes(preface))
        with_data: set[int] = set()
        for kind, flags, stream, header, body in self._splitter.split(data[len(preface) :]):
            if kind == frames.DATA:
                with_data.add(stream)
                self._take_data(stream, flags, body)
            elif kind == frames.WINDOW_UPDATE:
                self._take_room(stream, frames.room_given(body))
            else:
                self._pass_to_h2(header + body)
        for stream in with_data:
            if stream in self._streams:
                self._streams[stream].all_received()

    def _take_data(self, stream: int, flags: int, body: bytes) -> None:
        self._windows[0].receive(len(body))
        if stream in self._streams:  # Otherwise it was on its way when the stream ended.
            self._windows[stream].receive(len(body))
            data = frames.without_padding(body, flags)
            self._overhead -= len(data)
            self._streams[stream].received(data)
            if flags & frames.END_STREAM:
                self._pass_to_h2(frames.data_header(stream, 0, frames.END_STREAM))

    def _take_room(self, stream: int, more: int) -> None:
        if stream in self._windows:
            self._windows[stream].extra_room += more
            if stream:
                self._streams[stream].send_more()
            else:
                self._send_more()

    def _pass_to_h2(self, frame: bytes) -> None:
        for event in self._http2.receive_data(frame):
            if isinstance(event, events.RemoteSettingsChanged):
                self._take_settings()
            elif isinstance(event, events.RequestReceived):
                stream, headers = event.stream_id, cast(Headers, event.headers)
                self._overhead += sum(len(name) + len(value) for name, value in headers)  # Unpacked.
                self._windows[stream] = frames.Windows(stream)
                self._streams[stream] = self._open_stream(self, stream, headers)
            elif isinstance(event, events.StreamEnded):
                self._streams[event.stream_id].request_ended()
            elif isinstance(event, events.StreamReset) and event.stream_id in self._streams:
                self._lose(event.stream_id)

    def _take_settings(self) -> None:
        settings = self._http2.remote_settings
        if len(settings) > _MOST_SETTINGS:
            raise ProtocolError
        self._first_room, self._frame_bytes = settings.initial_window_size, settings.max_frame_size
        self._send_more()

    def _send_more(self) -> None:
        for stream in list(self._streams.values()):
            stream.send_more()

    def _lose(self, stream: int) -> None:
        del self._windows[stream]
        self._streams.pop(stream).lost()

    def _lose_streams(self) -> None:
        for stream in list(self._streams):
            self._lose(stream)

    def _flush(self, *own_frames: bytes | memoryview) -> None:
        """Sends what h2 has written, and then these."""
        data = b"".join([self._http2.data_to_send(), *own_frames])
        if data and not self._transport.is_closing():
            self._transport.write(data)

    def _decay_overhead(self) -> None:
        now = time.monotonic()
        self._overhead = max(0.0, self._overhead - (now - self._overhead_at) * _OVERHEAD_PER_SECOND)
        self._overhead_at = now

    def _resume_when_allowed(self) -> None:
        self._decay_overhead()
        if self._transport.is_closing():
            return
        if self._overhead > _OVERHEAD_BURST:
            asyncio.get_running_loop().call_later(_REST_SECONDS, self._resume_when_allowed)
        else:
            self._transport.resume_reading()
