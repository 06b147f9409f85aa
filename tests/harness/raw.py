"""A stream that the test itself speaks on, well or badly."""

import queue
import threading

import grpc

from cardref.client.endpoint import Endpoint
from cardref.v1 import referee_pb2 as pb
from tests.harness.waiting import PATIENCE

GAMES = ["uno", "uno-hearts"]


class RawBot:
    def __init__(self, address, token, *, hello=True, reads=True, ca=None, **fields):
        """`fields` go into the hello."""
        endpoint = Endpoint(address, token or "", ca)
        self.channel = endpoint.channel()
        self.updates = []
        self.sizes = []
        self._unseen = queue.SimpleQueue()
        self._requests = queue.SimpleQueue()
        self._ended = threading.Event()
        if hello:
            self.send(pb.PlayRequest(hello=pb.Hello(**{"games": GAMES, **fields})))
        play = self.channel.stream_stream("/cardref.v1.RefereeService/Play")
        self.call = play(iter(self._requests.get, None), metadata=endpoint.metadata if token else ())
        if reads:
            self.start_reading()

    def start_reading(self):
        threading.Thread(target=self._read, daemon=True).start()

    def send(self, request):
        self._requests.put(request if isinstance(request, bytes) else request.SerializeToString())

    def answer(self, turn, index=0):
        self.send(pb.PlayRequest(answers=[pb.Answer(turn_id=turn.id, index=index)]))

    def next(self, *kinds):
        """The next update of one of these kinds. Those before it are passed over."""
        while True:
            update = self._unseen.get(timeout=PATIENCE)
            assert update is not None, f"the stream ended with {self.status()}"
            if (kind := update.WhichOneof("kind")) in kinds:
                return getattr(update, kind)

    def play_to_the_end(self, respond=None):
        """Responds to every turn, by default with its first action, and returns the match's end."""
        while isinstance(update := self.next("turn", "end"), pb.Turn):
            (respond or self.answer)(update)
        return update

    def all(self, kind):
        return [getattr(update, kind) for update in self.updates if update.HasField(kind)]

    def status(self):
        """Waits for the end of the stream."""
        assert self._ended.wait(PATIENCE), "the stream is still open"
        return self.call.code(), self.call.details()

    def close(self):
        self.call.cancel()
        self._requests.put(None)
        self.channel.close()

    def _read(self):
        try:
            for message in self.call:
                self.sizes.append(len(message))
                for update in pb.PlayResponse.FromString(message).updates:
                    self.updates.append(update)
                    self._unseen.put(update)
        except grpc.RpcError:
            pass
        finally:
            self._ended.set()
            self._unseen.put(None)
