"""The server for launched bots: it answers as grpcio does, and no caller can keep it from the others."""

import asyncio
import gzip
import struct
import time
from contextlib import asynccontextmanager, suppress
from itertools import islice

import grpc
import pytest
from grpc import StatusCode
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase
from h2 import events
from h2.connection import H2Connection
from h2.errors import ErrorCodes
from h2.settings import SettingCodes
from hyperframe.frame import DataFrame, GoAwayFrame, PingFrame

from cardref.client.endpoint import Endpoint
from cardref.client.private_call import PrivateCall
from cardref_server.app import private_referee
from cardref_server.rpc.private.server import PrivateServer
from cardref_server.system import HAS_SANDBOX
from tests.harness.waiting import PATIENCE

MOST = 1 << 20
REASON = "100% of the cards, \N{PLAYING CARD BACK} and all\nare hidden"


class Handlers:
    """A call of each shape."""

    def __init__(self):
        self.began, self.ended = asyncio.Event(), asyncio.Event()

    async def echo(self, _, context):
        context.add_done_callback(lambda _: self.ended.set())
        while (message := await context.read()) is not grpc.aio.EOF:
            await context.write(message)

    async def wait(self, _, context):
        self.began.set()
        try:
            await asyncio.Future()
        finally:
            self.ended.set()

    async def caller(self, request, context):
        return f"{context.peer().rpartition(':')[0]} {dict(context.invocation_metadata())['who']}".encode()

    async def count(self, requests, context):
        return bytes([len([request async for request in requests])])

    async def spell(self, request, context):
        for letter in request:
            yield bytes([letter])

    async def refuse(self, request, context):
        if request:
            await context.write(request)
        await context.abort(StatusCode.PERMISSION_DENIED, REASON)

    def add_to(self, server):
        methods = {
            "echo": grpc.stream_stream_rpc_method_handler(self.echo),
            "wait": grpc.stream_stream_rpc_method_handler(self.wait),
            "caller": grpc.unary_unary_rpc_method_handler(self.caller),
            "count": grpc.stream_unary_rpc_method_handler(self.count),
            "spell": grpc.unary_stream_rpc_method_handler(self.spell),
            "refuse": grpc.unary_stream_rpc_method_handler(self.refuse),
            "fail": grpc.unary_unary_rpc_method_handler(lambda *_: {}["R5 Y7"]),
        }
        server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("test", methods)])


@asynccontextmanager
async def serving(kind):
    if kind == "grpcio":
        server = grpc.aio.server(options=[("grpc.max_receive_message_length", MOST)])
        address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    else:
        server = PrivateServer(MOST, 100)
        address = server.address.tcp
    handlers = Handlers()
    handlers.add_to(server)
    await server.start()
    try:
        async with grpc.aio.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
            handlers.server, handlers.address, handlers.channel = server, address, channel
            yield handlers
    finally:
        await server.stop(0)


def on(kind, work):
    async def main():
        async with asyncio.timeout(PATIENCE), serving(kind) as served:
            return await work(served)

    return asyncio.run(main())


async def outcome(call):
    messages = []
    with suppress(grpc.RpcError):
        async for message in call:
            messages.append(message)
    return messages, await call.code()


def echo(served, messages, **options):
    return outcome(served.channel.stream_stream("/test/echo")(iter(messages), **options))


either = pytest.mark.parametrize("kind", ["grpcio", "private"])


@either
@pytest.mark.parametrize("compression", list(grpc.Compression))
def test_messages_of_any_size_up_to_the_limit_come_and_go_whole(kind, compression):
    sent = [b"", b"a", b"ab" * 10_000, *[bytes(range(256)) * (MOST // 256)] * 12, *[b"z"] * 300]
    assert on(kind, lambda served: echo(served, sent, compression=compression)) == (sent, StatusCode.OK)


@either
@pytest.mark.parametrize("compression", [grpc.Compression.NoCompression, grpc.Compression.Gzip])
def test_a_longer_message_is_refused_however_well_it_packs(kind, compression):
    async def work(served):
        call = served.channel.stream_stream("/test/echo")(compression=compression)
        with suppress(grpc.RpcError, asyncio.InvalidStateError):
            await call.write(bytes(MOST + 1))
        return await outcome(call)

    assert on(kind, work) == ([], StatusCode.RESOURCE_EXHAUSTED)


@either
def test_each_shape_of_call_is_served(kind):
    async def work(served):
        channel = served.channel
        caller = await channel.unary_unary("/test/caller")(b"", metadata=[("who", "me ")])
        assert caller == b"ipv4:127.0.0.1 me "
        assert await channel.stream_unary("/test/count")(iter([b"a", b"", b"c"])) == b"\x03"
        assert await outcome(channel.unary_stream("/test/spell")(b"ab")) == ([b"a", b"b"], StatusCode.OK)
        assert await outcome(channel.unary_stream("/test/none")(b"")) == ([], StatusCode.UNIMPLEMENTED)

    on(kind, work)


@either
@pytest.mark.parametrize("first", [b"", b"a message"])
def test_a_refusal_arrives_in_its_own_words(kind, first):
    async def work(served):
        call = served.channel.unary_stream("/test/refuse")(first)
        return *await outcome(call), await call.details()

    assert on(kind, work) == ([first] if first else [], StatusCode.PERMISSION_DENIED, REASON)


@either
@pytest.mark.parametrize("ending", ["cancel", "hang up", "stop"])
def test_a_handler_is_cancelled_when_its_call_ends(kind, ending):
    async def work(served):
        call = served.channel.stream_stream("/test/wait")()
        await served.began.wait()
        assert not served.ended.is_set()
        if ending == "cancel":
            call.cancel()
        else:
            await (served.channel.close() if ending == "hang up" else served.server.stop(0))
        await served.ended.wait()
        return await call.code()

    assert on(kind, work) is (StatusCode.UNAVAILABLE if ending == "stop" else StatusCode.CANCELLED)


def test_an_exception_keeps_its_text_to_itself():
    async def work(served):
        call = served.channel.unary_unary("/test/fail")(b"")
        return await call.code(), await call.details()

    assert on("private", work) == (StatusCode.INTERNAL, "the referee failed: tell the organiser")


def call_privately(address, method, requests, count=None):
    """The first `count` messages or else all, and the status."""
    call = PrivateCall(Endpoint(address, "token", is_private=True), f"/test/{method}", iter(requests))
    return list(islice(call.messages(), count)), call.status


@either
def test_a_launched_bots_call_carries_more_than_any_window_each_way(kind):
    sent = [b"", b"a", *[bytes(range(256)) * (MOST // 256)] * 20, *[b"z"] * 300]
    heard, _ = on(kind, lambda served: asyncio.to_thread(call_privately, served.address, "echo", sent, 322))
    assert heard == sent


@pytest.mark.parametrize("first", [b"", b"a message"])
def test_a_launched_bot_hears_the_last_message_and_then_the_refusal(first):
    outcome = on(
        "private", lambda served: asyncio.to_thread(call_privately, served.address, "refuse", [first])
    )
    assert outcome == ([first] if first else [], (StatusCode.PERMISSION_DENIED, REASON))


def test_a_launched_bot_is_to_try_again_when_its_referee_goes_or_is_gone():
    async def work(served):
        cut_off = asyncio.create_task(asyncio.to_thread(call_privately, served.address, "wait", []))
        await served.began.wait()
        await served.server.stop(0)
        gone = f"unix:{served.server.address.socket}"
        return await cut_off, await asyncio.to_thread(call_privately, gone, "wait", [])

    assert [(heard, code) for heard, (code, _) in on("private", work)] == [([], StatusCode.UNAVAILABLE)] * 2


class ByHand:
    """A client that speaks HTTP/2 itself, and has begun a call of `echo`."""

    async def dial(self, address, path="/test/echo", window=65_535, token=None):
        self.reader, self.writer = await asyncio.open_connection(*address.split(":"))
        self.http2 = H2Connection()
        self.http2.initiate_connection()
        self.http2.update_settings({SettingCodes.INITIAL_WINDOW_SIZE: window})
        where = [(":method", "POST"), (":scheme", "http"), (":authority", address), (":path", path)]
        who = [("authorization", f"Bearer {token}")] if token else []
        self.http2.send_headers(1, [*where, ("content-type", "application/grpc"), ("te", "trailers"), *who])
        self.writer.write(self.http2.data_to_send())
        return self

    def send(self, message, compressed=False):
        self.http2.send_data(1, struct.pack(">?I", compressed, len(message)) + message)
        self.writer.write(self.http2.data_to_send())

    async def next(self, kind):
        """The events of that kind in the first read that has any."""
        with suppress(ConnectionResetError):
            while data := await self.reader.read(1 << 20):
                if found := [event for event in self.http2.receive_data(data) if isinstance(event, kind)]:
                    return found
        return []


@either
def test_a_client_that_will_open_no_more_calls_finishes_the_one_it_has(kind):
    async def work(served):
        client = await ByHand().dial(served.address)
        client.send(b"before")
        await client.next(events.DataReceived)
        client.writer.write(GoAwayFrame().serialize())
        client.send(b"after")
        return [event.data[5:] for event in await client.next(events.DataReceived)]

    assert on(kind, work) == [b"after"]


def test_a_padded_message_that_comes_a_byte_at_a_time_is_read_whole():
    async def work(served):
        client = await ByHand().dial(served.address)
        client.http2.send_data(1, struct.pack(">?I", False, 5) + b"sl", pad_length=7)
        client.http2.send_data(1, b"ows", pad_length=0, end_stream=True)
        for byte in client.http2.data_to_send():
            client.writer.write(bytes([byte]))
            await asyncio.sleep(0.001)
        heard = await client.next(events.DataReceived)
        await served.ended.wait()
        return [event.data[5:] for event in heard]

    assert on("private", work) == [b"slows"]


@pytest.mark.parametrize("widening", ["by an update", "by a setting"])
def test_no_more_is_sent_than_the_client_has_room_for(widening):
    async def work(served):
        client = await ByHand().dial(served.address, window=7)
        client.send(b"a message")
        first = await client.next(events.DataReceived)
        if widening == "by an update":
            client.http2.increment_flow_control_window(100, 1)
        else:
            client.http2.update_settings({SettingCodes.INITIAL_WINDOW_SIZE: 100})
        client.writer.write(client.http2.data_to_send())
        return [event.data for event in first + await client.next(events.DataReceived)]

    assert on("private", work) == [b"\0\0\0\0\x09a ", b"message"]


@pytest.mark.parametrize(
    ("frames", "error"),
    [
        (DataFrame(1, bytes(16_384)).serialize() * 4, ErrorCodes.FLOW_CONTROL_ERROR),
        (DataFrame(1, bytes(16_385)).serialize()[:9], ErrorCodes.FRAME_SIZE_ERROR),
        (b"\0\0\2\0\x08\0\0\0\1\2\0", ErrorCodes.PROTOCOL_ERROR),
        (b"\0\0\1\x08\0\0\0\0\1\1", ErrorCodes.PROTOCOL_ERROR),
    ],
    ids=["past its window", "too long a frame", "more padding than frame", "a short window update"],
)
def test_a_client_that_breaks_the_framing_is_told_so_and_hung_up_on(frames, error):
    async def work(served):
        client = await ByHand().dial(served.address, "/test/wait")
        await served.began.wait()
        client.writer.write(frames)
        (ending,) = await client.next(events.ConnectionTerminated)
        await served.ended.wait()
        return ending.error_code, await echo(served, [b"a"])

    assert on("private", work) == (error, ([b"a"], StatusCode.OK))


def test_a_client_that_does_not_read_holds_up_nobody_and_is_forgotten_when_it_leaves():
    async def work(served):
        client = await ByHand().dial(served.address)
        for _ in range(4):  # With their prefixes, more than the window that it gives.
            client.send(bytes(16_379))
            await client.next(events.DataReceived)
        client.http2.end_stream(1)
        client.writer.write(client.http2.data_to_send())
        assert await outcome(served.channel.unary_stream("/test/spell")(b"a")) == ([b"a"], StatusCode.OK)
        assert not served.ended.is_set()
        client.writer.close()
        await served.ended.wait()

    on("private", work)


@pytest.mark.parametrize("packed", [gzip.compress(bytes(range(256)))[:100], b"not gzip"], ids=["cut", "junk"])
def test_a_message_that_does_not_unpack_whole_is_refused(packed):
    async def work(served):
        client = await ByHand().dial(served.address)
        client.send(packed, compressed=True)
        return dict((await client.next(events.ResponseReceived))[0].headers).get(b"grpc-status")

    assert on("private", work) == b"%d" % StatusCode.INTERNAL.value[0]


def test_a_server_that_is_stopping_takes_no_new_call():
    async def work(served):
        waiting = served.channel.stream_stream("/test/wait")()
        await served.began.wait()
        stopping = asyncio.create_task(served.server.stop(PATIENCE))
        late = await outcome(served.channel.unary_stream("/test/spell")(b"a"))
        waiting.cancel()
        await stopping
        return late

    assert on("private", work) == ([], StatusCode.UNAVAILABLE)


def test_a_health_watcher_that_never_reads_does_not_keep_the_referee_from_stopping():
    async def main():
        async with asyncio.timeout(PATIENCE), private_referee() as referee:
            client = await ByHand().dial(referee.loop.address.tcp, "/grpc.health.v1.Health/Watch", window=0)
            client.send(b"")
            assert await client.next(events.ResponseReceived)
        return await client.next(events.DataReceived)

    assert asyncio.run(main()) == []


def test_a_flood_of_frames_is_read_slowly_while_others_are_served():
    ping = PingFrame(opaque_data=bytes(8)).serialize()

    async def work(served):
        began, flooder = time.monotonic(), await ByHand().dial(served.address)
        flooder.writer.write(ping * 200_000)
        for _ in range(20):
            assert await echo(served, [b"a"]) == ([b"a"], StatusCode.OK)
        answered = len(await flooder.reader.read(1 << 30))
        flooder.writer.transport.abort()
        return answered, time.monotonic() - began

    answered, seconds = on("private", work)
    assert 0 < answered < (65 << 10) + seconds * (16 << 10)


def test_a_caller_that_speaks_something_else_is_hung_up_on():
    async def work(served):
        reader, writer = await asyncio.open_connection(*served.address.split(":"))
        writer.write(b"GET / HTTP/1.1\r\nHost: referee\r\n\r\n")
        with suppress(ConnectionResetError):
            await reader.read()
        writer.close()
        return await echo(served, [b"a"])

    assert on("private", work) == ([b"a"], StatusCode.OK)


def test_a_launched_bot_finds_health_checks_and_reflection_at_its_addresses():
    def ask(address):
        with Endpoint(address, "token").channel() as channel:
            status = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest()).status
            services = ProtoReflectionDescriptorDatabase(channel).get_services()
            return status, "cardref.v1.RefereeService" in services

    async def main():
        async with private_referee() as referee:
            where = referee.loop.address
            addresses = [where.tcp, *[f"unix:{where.socket}"] * HAS_SANDBOX]
            return {await asyncio.to_thread(ask, address) for address in addresses}

    assert asyncio.run(main()) == {(health_pb2.HealthCheckResponse.SERVING, True)}
