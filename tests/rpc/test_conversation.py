"""A launched bot's stream, whose messages go straight between its socket and the referee when they can."""

import asyncio
import gzip
from contextlib import closing

import pytest
from grpc import StatusCode
from h2 import events

from cardref.v1 import referee_pb2 as pb
from cardref_server.app import private_referee
from cardref_server.referee.referee import Referee
from tests.harness.raw import GAMES, RawBot
from tests.harness.waiting import PATIENCE
from tests.rpc.test_private_server import ByHand


def test_a_message_past_the_limit_is_refused_by_name():
    def status(address, token):
        with closing(RawBot(address, token)) as bot:
            bot.next("welcome")
            bot.send(b"x" * ((1 << 20) + 1))
            return bot.status()

    async def main():
        async with private_referee() as referee:
            _, token = referee.loop.launched_entrant("bot")
            return await asyncio.to_thread(status, referee.loop.address.tcp, token)

    code, details = asyncio.run(main())
    assert code is StatusCode.RESOURCE_EXHAUSTED and "message_bytes is 1048576" in details


@pytest.mark.parametrize("bursts", [[1, 1, 1, 1], [4], [1, 2, 1], [3, 1]])
@pytest.mark.parametrize("compressed", [False, True])
def test_messages_are_heard_once_and_in_order_however_they_arrive(bursts, compressed):
    heard, arrivals = [], asyncio.Queue()

    class Listening(Referee):
        def receive(self, stream, message, now, *, first=False):
            super().receive(stream, message, now, first=first)
            if not first:
                heard.append(pb.PlayRequest.FromString(message).capacity)
                arrivals.put_nowait(None)

    async def main():
        async with asyncio.timeout(PATIENCE), private_referee(referee_class=Listening) as referee:
            _, token = referee.loop.launched_entrant("bot")
            client = await ByHand().dial(
                referee.loop.address.tcp, "/cardref.v1.RefereeService/Play", token=token
            )
            client.send(pb.PlayRequest(hello=pb.Hello(games=GAMES)).SerializeToString())
            assert await client.next(events.DataReceived)
            for burst in bursts:
                for capacity in range(len(heard) + 1, len(heard) + 1 + burst):
                    message = pb.PlayRequest(capacity=capacity).SerializeToString()
                    packed = compressed and capacity % 2 == 0
                    client.send(gzip.compress(message) if packed else message, packed)
                for _ in range(burst):
                    await arrivals.get()
            client.writer.close()

    asyncio.run(main())
    assert heard == [1, 2, 3, 4]
