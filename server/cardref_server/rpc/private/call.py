"""One gRPC call: its messages and its status. To a handler it is the context that grpc.aio would pass."""

from __future__ import annotations

import asyncio
import string
import zlib
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, NoReturn
from urllib.parse import quote

import grpc
from grpc import StatusCode

from cardref.codec.frames import MESSAGE_PREFIX, cut_message, message_size
from cardref_server.rpc.private.connection import Connection, Headers

_RESPONSE = (":status", "200"), ("content-type", "application/grpc"), ("grpc-accept-encoding", "deflate,gzip")
_UNESCAPED = string.punctuation.replace("%", "") + " "
_GZIP_OR_DEFLATE = 32 + zlib.MAX_WBITS
_NOTHING = memoryview(b"")


class Call:
    """Runs a handler as a task, which is cancelled if the caller goes away."""

    def __init__(
        self,
        connection: Connection,
        stream: int,
        headers: Headers,
        most_message_bytes: int,
        handle: Callable[[Call], Awaitable[None]],
    ) -> None:
        self._connection = connection
        self._stream = stream
        self._headers = tuple(headers)
        self._most_message_bytes = most_message_bytes
        self.method = dict(self._headers).get(":path", "")
        self.deserialize: Callable[[bytes], Any] | None = None
        self.serialize: Callable[[Any], bytes] | None = None
        self.on_message: Callable[[bytes], None] | None = None
        """If set, it gets a plain message that arrives alone while `read` waits, and `read` waits on."""
        self._unread = bytearray()
        self._request_has_ended = False
        self._unsent = _NOTHING
        self._response_has_begun = False
        self._status = StatusCode.OK, ""
        self._is_over = False
        self._loop = asyncio.get_running_loop()
        self._arrival: asyncio.Future[None] | None = None
        self._all_sent = asyncio.Event()
        self.task = self._loop.create_task(self._run(handle))
        self.task.add_done_callback(self._drop_buffers)

    # For the handler.

    def invocation_metadata(self) -> tuple[tuple[str, str], ...]:
        return self._headers

    def peer(self) -> str:
        return self._connection.peer

    def code(self) -> StatusCode:
        return self._status[0]

    def add_done_callback(self, callback: Callable[[Call], object]) -> None:
        self.task.add_done_callback(lambda _: callback(self))

    async def abort(self, code: StatusCode, details: str = "") -> NoReturn:
        self._abort(code, details)

    async def read(self) -> Any:
        """The next message, or `grpc.aio.EOF`."""
        if self._unread:
            await asyncio.sleep(0)  # Messages that came together do not keep the event loop to themselves.
        while (message := self._next_message()) is None:
            if self._request_has_ended:
                return grpc.aio.EOF
            self._connection.acknowledge(self._stream)  # The caller may send more only as the handler reads.
            self._arrival = self._loop.create_future()
            await self._arrival
        return self.deserialize(message) if self.deserialize else message

    async def write(self, message: Any) -> None:
        """Returns when the caller has had room for all of it."""
        if self._is_over:
            raise grpc.aio.BaseError("the call is over")
        self.start_writing(self.serialize(message) if self.serialize else message)
        if self._unsent:
            await self._wait_until_sent()

    @property
    def has_sent_all(self) -> bool:
        """Whether the call is open, and nothing waits for the caller to have room."""
        return not (self._unsent or self._is_over)

    def start_writing(self, message: bytes) -> None:
        """As `write`, without waiting. What the caller has no room for goes when it has."""
        if not self._response_has_begun:
            self._response_has_begun = True
            self._connection.send_headers(self._stream, _RESPONSE)
        self._unsent = memoryview(b"".join([self._unsent, MESSAGE_PREFIX.pack(False, len(message)), message]))
        self._connection.credit_message()
        self.send_more()

    # For the connection.

    def received(self, data: bytes) -> None:
        self._unread += data

    def all_received(self) -> None:
        unread, arrival = self._unread, self._arrival
        if arrival is None or arrival.done():
            return
        is_one_message = message_size(unread) == len(unread) - MESSAGE_PREFIX.size
        if self.on_message and is_one_message and not unread[0]:
            self._unread = bytearray()
            self._connection.credit_message()
            self._connection.acknowledge(self._stream)
            self.on_message(bytes(unread[MESSAGE_PREFIX.size :]))
        else:
            arrival.set_result(None)

    def request_ended(self) -> None:
        self._request_has_ended = True
        if self._arrival and not self._arrival.done():
            self._arrival.set_result(None)

    def send_more(self) -> None:
        if self._unsent:
            sent = self._connection.send(self._stream, self._unsent)
            self._unsent = self._unsent[sent:] or _NOTHING
            if not self._unsent:
                self._all_sent.set()

    def lost(self) -> None:
        self._is_over = True
        self.task.cancel()

    async def _run(self, handle: Callable[[Call], Awaitable[None]]) -> None:
        await handle(self)
        await self._wait_until_sent()
        if self._is_over:
            return
        self._is_over = True
        code, details = self._status
        status = (
            ("grpc-status", str(code.value[0])),
            ("grpc-message", quote(details, _UNESCAPED, errors="replace")),
        )
        self._connection.finish(self._stream, status if self._response_has_begun else _RESPONSE + status)

    def _drop_buffers(self, _: object) -> None:
        """A cancelled task and its call refer to each other, so they stay until the next collection."""
        self._unread, self._unsent = bytearray(), _NOTHING

    def _next_message(self) -> bytes | None:
        if (size := message_size(self._unread)) is None:
            return None
        self._check_size(size)
        is_compressed = self._unread[0]
        if (message := cut_message(self._unread)) is None:
            return None
        self._connection.credit_message()
        return self._decompressed(message) if is_compressed else message

    async def _wait_until_sent(self) -> None:
        while self._unsent and not self._is_over:
            self._all_sent.clear()
            await self._all_sent.wait()

    def _abort(self, code: StatusCode, details: str) -> NoReturn:
        if self._status[0] is StatusCode.OK:
            self._status = code, details
        raise grpc.aio.AbortError

    def _check_size(self, size: int) -> None:
        if size > self._most_message_bytes:
            problem = f"a message is longer than {self._most_message_bytes} bytes: send less at a time"
            self._abort(StatusCode.RESOURCE_EXHAUSTED, problem)

    def _decompressed(self, packed: bytes) -> bytes:
        unpacker = zlib.decompressobj(_GZIP_OR_DEFLATE)
        message = b""
        with suppress(zlib.error):
            message = unpacker.decompress(packed, self._most_message_bytes + 1)
        self._check_size(len(message))
        if not unpacker.eof:
            self._abort(StatusCode.INTERNAL, "a message did not decompress: use gzip or deflate")
        return message
