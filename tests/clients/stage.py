"""A bot's process and a referee that says only what a test tells it to."""

from __future__ import annotations

import os
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

import grpc

from cardref.v1 import referee_pb2 as pb
from cardref.v1 import referee_pb2_grpc

PATIENCE = 60


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


class Process:
    def __init__(self, command: list[str], directory: Path, **variables: str) -> None:
        self._stdout, self._stderr = directory / "stdout", directory / "stderr"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("CARDREF_")}
        with self._stdout.open("w") as stdout, self._stderr.open("w") as stderr:
            self._process = subprocess.Popen(
                command, cwd=directory, env=inherited | variables, stdout=stdout, stderr=stderr
            )
        self.signal = self._process.send_signal

    @property
    def stdout(self) -> str:
        return self._stdout.read_text()

    @property
    def stderr(self) -> str:
        return self._stderr.read_text()

    def exit_status(self) -> int:
        return self._process.wait(PATIENCE)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()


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
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._processes: list[Process] = []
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

    def start(self, command: list[str], **variables: str) -> Process:
        directory = self._directory / f"process-{len(self._processes)}"
        directory.mkdir()
        self._processes.append(Process(command, directory, **variables))
        return self._processes[-1]

    def connect(self, command: list[str], **variables: str) -> Process:
        address = f"127.0.0.1:{self.listen()}"
        return self.start(command, CARDREF_ADDRESS=address, CARDREF_TOKEN="secret", **variables)

    def welcome(self) -> Stream:
        stream = self.streams.get(timeout=PATIENCE)
        stream.send(pb.Update(welcome=pb.Welcome(bot="probe")))
        return stream

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        self._server.stop(None).wait()
