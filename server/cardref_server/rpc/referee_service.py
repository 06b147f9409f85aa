"""`RefereeService`: lets bots in, and hands each one's stream to a `Conversation`."""

from __future__ import annotations

import asyncio
from collections import Counter

import grpc
import structlog

from cardref.v1 import referee_pb2 as pb
from cardref_server.errors import CardrefError
from cardref_server.queries.identities import Identities
from cardref_server.referee.admission import too_many_streams
from cardref_server.referee.stream import BotStream, CloseReason, Entrant, RefusedError
from cardref_server.referee.updates import seat_results
from cardref_server.rpc.access import UNKNOWN_TOKEN, presented_token
from cardref_server.rpc.conversation import Conversation, check_size
from cardref_server.rpc.statuses import SHUTTING_DOWN, Context, errors_as_statuses
from cardref_server.runs.practice import Practice
from cardref_server.runtime.referee_loop import RefereeLoop

_NAME = str(pb.DESCRIPTOR.services_by_name["RefereeService"].full_name)

_REVOCATION_POLL_SECONDS = 1.0

_log = structlog.get_logger()


class RefereeService:
    """The calls that bots make: `Play` and `Practice`."""

    def __init__(
        self, referee_loop: RefereeLoop, identities: Identities | None, practice: Practice | None
    ) -> None:
        """Without `identities` only launched bots can play, and without `practice` nobody can practise."""
        self._referee_loop = referee_loop
        self._identities = identities
        self._practice = practice
        self._streams: Counter[Entrant] = Counter()
        """Open streams, with those that have not said hello and those that will not take their status."""
        self._total = 0
        self._tokens_of_streams: dict[BotStream, bytes] = {}
        """The hash of the token that each stream came in on."""
        self._closing = False

    def add_to(self, server: grpc.aio.Server) -> str:
        practice = grpc.unary_unary_rpc_method_handler(
            self._practise, pb.PracticeRequest.FromString, pb.PracticeResponse.SerializeToString
        )
        play: grpc.RpcMethodHandler[bytes, bytes] = grpc.stream_stream_rpc_method_handler(self._play)
        handlers = grpc.method_handlers_generic_handler(_NAME, {"Play": play, "Practice": practice})
        server.add_generic_rpc_handlers([handlers])
        return _NAME

    async def watch_tokens(self) -> None:
        """Ends the streams of tokens that another process has since revoked, rotated or limited."""
        while self._identities:
            await asyncio.sleep(_REVOCATION_POLL_SECONDS)
            remote = {
                each: token for each, token in self._tokens_of_streams.items() if not each.entrant.launched
            }
            if not remote or (holders := await self._identities.holders()) is None:
                continue
            for stream, token in remote.items():
                if token not in holders:
                    problem = "the token was revoked: ask the organiser for a new one"
                    self._referee_loop.close_stream(stream, CloseReason.BAD_TOKEN, problem)
                elif self._referee_loop.remote.entrant(holders[token]) is not stream.entrant:
                    problem = "the token now opens one tournament only: connect again"
                    self._referee_loop.close_stream(stream, CloseReason.COME_BACK, problem)

    def close(self, reason: CloseReason) -> None:
        """Ends every stream: the server would wait out its whole grace for any that is open."""
        self._closing = True
        for stream in list(self._tokens_of_streams):
            self._referee_loop.close_stream(stream, reason, SHUTTING_DOWN)

    async def _caller(self, token: bytes) -> Entrant:
        if entrant := self._referee_loop.launched.get(token):
            return entrant
        if self._identities and (holder := await self._identities.bot_that_plays(token)):
            return self._referee_loop.remote.entrant(holder)
        raise RefusedError(CloseReason.BAD_TOKEN, UNKNOWN_TOKEN)

    async def _play(self, _: object, context: Context) -> None:
        async with errors_as_statuses(context):
            entrant = await self._caller(token := presented_token(context))
            self._count_stream(entrant, context)
            hello = await self._read_hello(context)
            if self._closing:
                raise RefusedError(CloseReason.COME_BACK, SHUTTING_DOWN)
            referee_loop = self._referee_loop
            stream = referee_loop.referee.connect(entrant, hello, referee_loop.now())
            self._tokens_of_streams[stream] = token
            _log.info("bot_connected", bot=entrant.name, version=stream.version, capacity=stream.capacity)
            try:
                await Conversation(referee_loop, stream, context).run(hello)
            finally:
                del self._tokens_of_streams[stream]
                referee_loop.referee.disconnect(stream, referee_loop.now())
                referee_loop.referee.keep_unsent_ends(stream)
                referee_loop.wake()
                reason, message = stream.close_reason or (CloseReason.COME_BACK, "")
                _log.info("bot_disconnected", bot=entrant.name, reason=message)
            if reason is not CloseReason.DONE:
                raise RefusedError(
                    reason, message or "the referee could not write to the stream: connect again"
                )

    def _count_stream(self, entrant: Entrant, context: Context) -> None:
        limits = self._referee_loop.limits
        if self._total >= limits.streams:
            raise RefusedError(CloseReason.LIMIT, limits.refusal("streams", "ask the organiser to raise it"))
        # The referee holds the bot to its limit. The rest is room for streams that replace stalled ones.
        if self._streams[entrant] >= 2 * limits.bot_streams:
            raise RefusedError(CloseReason.LIMIT, too_many_streams(limits))
        self._total += 1
        self._streams[entrant] += 1

        def release(_: object) -> None:
            self._total -= 1
            self._streams[entrant] -= 1
            if not self._streams[entrant]:
                del self._streams[entrant]

        context.add_done_callback(release)  # type: ignore[arg-type]

    async def _read_hello(self, context: Context) -> bytes:
        limits = self._referee_loop.limits
        deadline = self._referee_loop.now() + limits.hello_seconds
        reading = asyncio.ensure_future(context.read())
        try:
            while not reading.done():
                if (left := deadline - self._referee_loop.now()) <= 0:
                    raise RefusedError(CloseReason.LIMIT, limits.refusal("hello_seconds", "send it at once"))
                await asyncio.wait([reading], timeout=left)
        finally:
            reading.cancel()
        if not isinstance(hello := reading.result(), bytes):
            raise RefusedError(CloseReason.BAD_HELLO, "the stream ended before its hello: keep it open")
        check_size(hello, limits)
        return hello

    async def _practise(self, request: pb.PracticeRequest, context: Context) -> pb.PracticeResponse:
        async with errors_as_statuses(context):
            entrant = await self._caller(presented_token(context))
            if entrant.launched or self._practice is None or self._closing:
                raise CardrefError("practice is for bots that dial in to a running referee")
            record = await self._practice.play(entrant, request.game, request.seats)
        return pb.PracticeResponse(match_id=record.id, results=seat_results(record))
