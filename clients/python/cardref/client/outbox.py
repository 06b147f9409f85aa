"""What a bot sends on one stream. gRPC reads it in a thread of its own, so thinking delays nothing."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue

from cardref.v1 import referee_pb2 as pb

_LINGER_SECONDS = 0.003
_MOST_ERROR_CHARACTERS = 4000
_FULL_MESSAGE_CHARACTERS = 200_000


class Outbox:
    def __init__(self, hello: pb.Hello) -> None:
        self._hello = hello
        self._answers: deque[tuple[int, int, str]] = deque()
        self._lingering = False
        self._leaving = False
        self._closed = False
        self._send_by: SimpleQueue[float] = SimpleQueue()

    def answer(self, turn_id: int, index: int, error: str = "") -> None:
        """It goes out with the next `flush`, or within a few milliseconds."""
        self._answers.append((turn_id, index, error))
        if not self._lingering:
            self._lingering = True
            self._send_by.put(time.monotonic() + _LINGER_SECONDS)

    def flush(self) -> None:
        if self._answers:
            self._send_by.put(0.0)

    def leave(self) -> None:
        """Safe in a signal handler."""
        self._leaving = True
        self._send_by.put(0.0)

    def close(self) -> None:
        self._closed = True
        self._send_by.put(0.0)

    def messages(self) -> Iterator[pb.PlayRequest]:
        yield pb.PlayRequest(hello=self._hello)
        while not self._closed:
            wait = self._send_by.get() - time.monotonic()
            if wait > 0:
                with suppress(Empty):
                    self._send_by.get(timeout=wait)
            self._lingering = False
            while self._answers:
                yield self._batch()
            if self._leaving:
                self._leaving = False
                yield pb.PlayRequest(capacity=0)

    def _batch(self) -> pb.PlayRequest:
        request = pb.PlayRequest()
        add, size = request.answers.add, 0
        while self._answers and size < _FULL_MESSAGE_CHARACTERS:
            turn_id, index, error = self._answers.popleft()
            if error:
                error = error[:_MOST_ERROR_CHARACTERS].encode(errors="replace").decode()
                size += len(error)
                add(turn_id=turn_id, error=error)
            else:
                add(turn_id=turn_id, index=index)
        return request
