"""`RefereeService`: carries bytes between streams and the referee, which does the parsing.

grpc.aio loses a message if two writes overlap, and breaks a stream whose read is timed out, so each
stream has one writer and one reader that lasts. Cancelling, half-closing and shutdown all look alike.
"""

from __future__ import annotations

import asyncio
from collections import Counter
from contextlib import suppress

import grpc
import structlog

from cardref.v1 import referee_pb2 as pb
from cardref_server.arena.arena import Arena
from cardref_server.arena.practice import Practice
from cardref_server.errors import CardrefError
from cardref_server.referee.admission import too_many_streams
from cardref_server.referee.link import Closure, Entrant, Link, RefusedError
from cardref_server.referee.updates import seat_results
from cardref_server.rpc.access import Access
from cardref_server.rpc.statuses import Context, errors_as_statuses

NAME = pb.DESCRIPTOR.services_by_name["RefereeService"].full_name

_REVOCATION_POLL_SECONDS = 1.0
_LAST_WRITE_SECONDS = 2.0

_log = structlog.get_logger()


class RefereeService:
    def __init__(self, arena: Arena, access: Access) -> None:
        self._arena = arena
        self._access = access
        self._practice = Practice(arena)
        self._streams: Counter[Entrant] = Counter()
        """Open streams, with those that have not said hello and those that will not take their status."""
        self._total = 0
        self._links: dict[Link, bytes] = {}
        """With the hash of the token that each came in on."""
        self._closure: Closure | None = None

    def handler(self) -> grpc.GenericRpcHandler:
        practice = grpc.unary_unary_rpc_method_handler(
            self._practise, pb.PracticeRequest.FromString, pb.PracticeResponse.SerializeToString
        )
        play: grpc.RpcMethodHandler[bytes, bytes] = grpc.stream_stream_rpc_method_handler(self._play)
        return grpc.method_handlers_generic_handler(NAME, {"Play": play, "Practice": practice})

    async def watch_tokens(self) -> None:
        """Ends the streams of tokens that another process has since revoked or rotated."""
        arena = self._arena
        while True:
            await asyncio.sleep(_REVOCATION_POLL_SECONDS)
            if remote := [
                (link, hashed) for link, hashed in self._links.items() if not link.entrant.launched
            ]:
                valid = await asyncio.to_thread(arena.store.tokens.valid_hashes)
                for link in [link for link, hashed in remote if hashed not in valid]:
                    problem = "the token was revoked: ask the organiser for a new one"
                    arena.referee.close(link, Closure.BAD_TOKEN, problem, arena.now())

    async def close(self, closure: Closure) -> None:
        """Ends every stream: the server would wait out its whole grace for any that is open."""
        self._closure = closure
        await self._practice.close()
        for table in list(self._arena.referee.tables.values()):
            self._arena.abandon(table)
        await self._arena.recorder.drained()
        for link in list(self._links):
            self._arena.referee.close(link, closure, "the referee is shutting down", self._arena.now())

    async def _play(self, _: object, context: Context) -> None:
        async with errors_as_statuses(context):
            entrant, hashed = await self._access.bot(context)
            self._count_stream(entrant, context)
            hello = await self._read_hello(context)
            if self._closure is not None:
                raise RefusedError(Closure.COME_BACK, "the referee is shutting down")
            arena = self._arena
            link = arena.referee.connect(entrant, hello, arena.now())
            self._links[link] = hashed
            _log.info("bot_connected", bot=entrant.name, version=link.version, capacity=link.capacity)
            try:
                await self._converse(link, hello, context)
            finally:
                del self._links[link]
                arena.referee.disconnect(link, arena.now())
                link.outbox.clear()
                arena.poke()
                _log.info(
                    "bot_disconnected", bot=entrant.name, reason=link.closure[1] if link.closure else ""
                )
            if link.closure is not None and link.closure[0] is not Closure.DONE:
                raise RefusedError(*link.closure)

    def _count_stream(self, entrant: Entrant, context: Context) -> None:
        limits = self._arena.limits
        if self._total >= limits.streams:
            raise RefusedError(Closure.LIMIT, limits.refusal("streams", "ask the organiser to raise it"))
        # The referee holds the bot to its limit. The rest is room for streams that replace stalled ones.
        if self._streams[entrant] >= 2 * limits.bot_streams:
            raise RefusedError(Closure.LIMIT, too_many_streams(limits))
        self._total += 1
        self._streams[entrant] += 1

        def release(_: object) -> None:
            self._total -= 1
            self._streams[entrant] -= 1
            if not self._streams[entrant]:
                del self._streams[entrant]

        context.add_done_callback(release)  # type: ignore[arg-type]

    async def _read_hello(self, context: Context) -> bytes:
        limits = self._arena.limits
        deadline = self._arena.now() + limits.hello_seconds
        reading = asyncio.ensure_future(self._read(context))
        try:
            while not reading.done():
                if (left := deadline - self._arena.now()) <= 0:
                    raise RefusedError(Closure.LIMIT, limits.refusal("hello_seconds", "send it at once"))
                await asyncio.wait([reading], timeout=left)
        finally:
            reading.cancel()
        if (hello := reading.result()) is None:
            raise RefusedError(Closure.BAD_HELLO, "the stream ended before its hello: keep it open")
        return hello

    async def _read(self, context: Context) -> bytes | None:
        message = await context.read()
        if not isinstance(message, bytes):
            return None
        limits = self._arena.limits
        if len(message) > limits.message_bytes:
            raise RefusedError(Closure.LIMIT, limits.refusal("message_bytes", "send less at a time"))
        return message

    async def _converse(self, link: Link, hello: bytes, context: Context) -> None:
        arena = self._arena
        output = asyncio.Event()
        closed: asyncio.Future[None] = asyncio.get_running_loop().create_future()

        def wake() -> None:
            output.set()
            if link.closure is not None and not closed.done():
                closed.set_result(None)

        link.on_output = wake
        arena.receive(link, hello, first=True)
        reader = asyncio.create_task(self._keep_reading(link, context))
        writer = asyncio.create_task(self._keep_writing(link, output, context))
        try:
            await asyncio.wait([reader, writer, closed], return_when=asyncio.FIRST_COMPLETED)
            if reader.done():
                reader.result()
            arena.referee.close(link, Closure.DONE, "", arena.now())
            arena.poke()
            await asyncio.wait([writer], timeout=_LAST_WRITE_SECONDS)
        finally:
            reader.cancel()
            writer.cancel()

    async def _keep_reading(self, link: Link, context: Context) -> None:
        arena = self._arena
        try:
            while (message := await self._read(context)) is not None:
                arena.receive(link, message)
        except RefusedError as refusal:
            arena.referee.close(link, refusal.closure, str(refusal), arena.now())
        except grpc.aio.BaseError:
            pass  # The stream is gone.

    async def _keep_writing(self, link: Link, output: asyncio.Event, context: Context) -> None:
        arena = self._arena
        with suppress(grpc.aio.BaseError):
            while await output.wait():
                output.clear()
                while link.outbox:
                    message = arena.referee.take_message(link)
                    if arena.referee.has_work:
                        arena.poke()
                    await context.write(message)
                if link.gone:
                    return

    async def _practise(self, request: pb.PracticeRequest, context: Context) -> pb.PracticeResponse:
        async with errors_as_statuses(context):
            entrant, _ = await self._access.bot(context)
            if entrant.launched or self._closure is not None:
                raise CardrefError("practice is for bots that dial in to a running referee")
            record = await self._practice.play(entrant, request.game, request.seats)
        return pb.PracticeResponse(match_id=record.id, results=seat_results(record))
