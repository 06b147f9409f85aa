"""Carries bytes between one `Play` call and the referee, which does the parsing.

grpc.aio loses a message if two writes overlap, and breaks a stream whose read is timed out, so each
stream has one writer and one reader that lasts. Cancelling, half-closing and shutdown all look alike.

Waking those two tasks costs as much as several decisions. So on the private server a message goes straight
through if nothing is ahead of it, and the tasks see to the rest.
"""

from __future__ import annotations

import asyncio
from contextlib import suppress

import grpc

from cardref_server.referee.settings import Limits
from cardref_server.referee.stream import BotStream, CloseReason, RefusedError
from cardref_server.rpc.private.call import Call
from cardref_server.rpc.statuses import Context
from cardref_server.runtime.referee_loop import RefereeLoop

_LAST_WRITE_SECONDS = 2.0


class Conversation:
    """One bot's stream, from its hello until either side ends it."""

    def __init__(self, referee_loop: RefereeLoop, stream: BotStream, context: Context) -> None:
        self._referee_loop = referee_loop
        self._stream = stream
        self._context = context
        self._private_call = context if isinstance(context, Call) else None
        self._output = asyncio.Event()
        self._closed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._write_error: Exception | None = None
        """From a write that went straight through. The writer raises it."""

    async def run(self, hello: bytes) -> None:
        self._stream.on_output = self._on_output
        self._referee_loop.receive(self._stream, hello, first=True)
        if self._private_call:
            self._private_call.on_message = self._take
        reader = asyncio.create_task(self._keep_reading())
        writer = asyncio.create_task(self._keep_writing())
        try:
            await asyncio.wait([reader, writer, self._closed], return_when=asyncio.FIRST_COMPLETED)
            if reader.done():
                reader.result()
                self._referee_loop.close_stream(self._stream, CloseReason.DONE, "")
            # Only the reader's end means that the bot has left. After the writer's, it is told to come back.
            await asyncio.wait([writer], timeout=_LAST_WRITE_SECONDS)
            if writer.done():
                writer.result()
        finally:
            reader.cancel()
            writer.cancel()

    async def _keep_reading(self) -> None:
        with suppress(grpc.aio.BaseError):  # The stream is gone.
            while not self._stream.gone and isinstance(message := await self._context.read(), bytes):
                self._take(message)

    def _take(self, message: bytes) -> None:
        try:
            check_size(message, self._referee_loop.limits)
        except RefusedError as refusal:
            self._referee_loop.close_stream(self._stream, refusal.close_reason, str(refusal))
        else:
            self._referee_loop.receive(self._stream, message)

    def _on_output(self) -> None:
        stream, call = self._stream, self._private_call
        if stream.close_reason is not None:
            if not self._closed.done():
                self._closed.set_result(None)
        elif call and call.has_sent_all and not self._write_error:
            try:
                call.start_writing(self._next_message())
            except Exception as error:  # The referee is calling, and must not fail for one stream.
                self._write_error = error
        if stream.outbox or stream.gone or self._write_error:
            self._output.set()

    async def _keep_writing(self) -> None:
        with suppress(grpc.aio.BaseError):
            while await self._output.wait():
                self._output.clear()
                if self._write_error:
                    raise self._write_error
                while self._stream.outbox:
                    await self._context.write(self._next_message())
                if self._stream.gone:
                    return

    def _next_message(self) -> bytes:
        referee = self._referee_loop.referee
        message = referee.take_message(self._stream)
        if referee.has_work:
            self._referee_loop.wake()
        return message


def check_size(message: bytes, limits: Limits) -> None:
    if len(message) > limits.message_bytes:
        raise RefusedError(CloseReason.LIMIT, limits.refusal("message_bytes", "send less at a time"))
