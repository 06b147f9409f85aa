"""A person's seat: a Play stream like any bot's. Every card that the person sees came down that stream."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import Any, Protocol

import grpc

from cardref.bot import Bot, Match, Result, Turn
from cardref.client.connection import PLAY
from cardref.client.seats import Seats, WireTurn
from cardref.codec.shallow import parse_response
from cardref.games import FEATURES, GAMES
from cardref.v1 import referee_pb2 as pb
from cardref_server.errors import CardrefError
from cardref_server.rpc.jump_in_window import answer_in_window, is_jump_in


class Person(Protocol):
    """Whatever shows a person the game and takes their moves: the terminal or the browser."""

    def on_start(self, match: Match) -> None: ...

    def on_turn(self, turn: Turn[Any, Any]) -> None:
        """Called for every turn, in order."""

    async def choose(self, turn: Turn[Any, Any]) -> int:
        """An index into `turn.legal`. It is cancelled if its time runs out or the seat forfeits."""

    def on_end(self, result: Result) -> None: ...


async def sit(person: Person, address: str, token: str, on_message: Callable[[], None]) -> None:
    """Plays one match. `on_message` is called before each message of the referee's is passed on."""
    over = asyncio.Event()

    class Hooks(Bot):
        """Passes the start and the end of the match on to the person."""

        def on_start(self, match: Match) -> None:
            person.on_start(match)

        def on_end(self, result: Result) -> None:
            person.on_end(result)
            over.set()

    requests: asyncio.Queue[pb.PlayRequest] = asyncio.Queue()

    def answer(turn_id: int, index: int, error: str = "") -> None:
        requests.put_nowait(pb.PlayRequest(answers=[pb.Answer(turn_id=turn_id, index=index, error=error)]))

    async def think(turn: WireTurn) -> None:
        choosing = answer_in_window(turn, person.choose) if is_jump_in(turn) else person.choose(turn)
        answer(turn.id, await choosing)

    async def write() -> None:
        while True:
            await call.write(await requests.get())

    requests.put_nowait(pb.PlayRequest(hello=pb.Hello(version="person", games=GAMES, features=FEATURES)))
    seats = Seats(Hooks, answer)
    async with grpc.aio.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        play = channel.stream_stream(PLAY, pb.PlayRequest.SerializeToString, parse_response)
        call = play(metadata=[("authorization", f"Bearer {token}")])
        try:
            async with asyncio.TaskGroup() as group:
                writing, thinking = group.create_task(write()), None
                async for message in call:
                    on_message()
                    for update in message.updates:
                        if thinking and _ends_turn(update):
                            thinking.cancel()
                        if update.HasField("notice"):
                            if update.notice.kind == pb.NOTICE_KIND_TIMEOUT:
                                # Until it hears from the stream, the referee starts no clock for it.
                                requests.put_nowait(pb.PlayRequest())
                            continue
                        for turn in seats.turns_in([update]):
                            person.on_turn(turn)
                            thinking = group.create_task(think(turn))
                    if over.is_set():
                        break
                for task in filter(None, (writing, thinking)):
                    task.cancel()
        except ExceptionGroup as errors:  # Before Python 3.11.4, what `except*` raises is grouped again.
            cause = errors.exceptions[0]
            if isinstance(cause, grpc.RpcError):
                raise CardrefError("the seat lost its stream to the referee: start another game") from None
            raise cause from None


def _ends_turn(update: pb.Update) -> bool:
    if update.HasField("notice"):
        return update.notice.kind in (pb.NOTICE_KIND_TIMEOUT, pb.NOTICE_KIND_FORFEIT)
    return update.HasField("turn")
