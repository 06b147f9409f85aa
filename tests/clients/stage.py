"""A referee that says only what a test tells it to."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue

import grpc

from cardref.v1 import referee_pb2 as pb
from cardref.v1 import referee_pb2_grpc
from tests.harness.cli import Cardref, Running
from tests.harness.waiting import PATIENCE


class Stream:
    def __init__(self, requests: Iterator[pb.PlayRequest], context: grpc.ServicerContext) -> None:
        self.metadata = dict(context.invocation_metadata())
        self.hello = next(requests).hello
        self.script: SimpleQueue[pb.PlayResponse | tuple[grpc.StatusCode, str]] = SimpleQueue()
        self._requests: SimpleQueue[pb.PlayRequest] = SimpleQueue()
        context.add_callback(self.end)
        threading.Thread(target=self._read, args=(requests,), daemon=True).start()

    def _read(self, requests: Iterator[pb.PlayRequest]) -> None:
        with suppress(grpc.RpcError):
            for request in requests:
                self._requests.put(request)

    def send(self, *updates: pb.Update) -> None:
        self.script.put(pb.PlayResponse(updates=updates))

    def end(self, code: grpc.StatusCode = grpc.StatusCode.OK, message: str = "") -> None:
        self.script.put((code, message))

    def receive(self) -> pb.PlayRequest:
        return self._requests.get(timeout=PATIENCE)

    def answers(self, count: int) -> list[pb.Answer]:
        answers: list[pb.Answer] = []
        while len(answers) < count:
            answers += self.receive().answers
        return answers


class Stage(referee_pb2_grpc.RefereeServiceServicer):
    def __init__(self, cardref: Cardref) -> None:
        self._cardref = cardref
        self.streams: SimpleQueue[Stream] = SimpleQueue()
        self._server = grpc.server(
            ThreadPoolExecutor(4), options=[("grpc.max_receive_message_length", 2**20)]
        )
        referee_pb2_grpc.add_RefereeServiceServicer_to_server(self, self._server)

    def Play(self, requests: Iterator[pb.PlayRequest], context: grpc.ServicerContext):
        stream = Stream(requests, context)
        self.streams.put(stream)
        while isinstance(step := stream.script.get(), pb.PlayResponse):
            yield step
        context.set_code(step[0])
        context.set_details(step[1])

    def listen(self, address: str = "127.0.0.1:0", credentials: grpc.ServerCredentials | None = None) -> int:
        if credentials:
            port = self._server.add_secure_port(address, credentials)
        else:
            port = self._server.add_insecure_port(address)
        self._server.start()
        return port

    def start(self, command: list[str], **variables: str) -> Running:
        return self._cardref.start_program(*command, env=variables)

    def connect(self, command: list[str], **variables: str) -> Running:
        address = f"127.0.0.1:{self.listen()}"
        return self.start(command, CARDREF_ADDRESS=address, CARDREF_TOKEN="secret", **variables)

    def welcome(self) -> Stream:
        stream = self.streams.get(timeout=PATIENCE)
        stream.send(pb.Update(welcome=pb.Welcome(bot="probe")))
        return stream

    def close(self) -> None:
        self._server.stop(None).wait()
