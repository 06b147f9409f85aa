"""A loopback TCP relay whose connections the test can cut or stall."""

import socket
import threading
from contextlib import suppress


class Proxy:
    def __init__(self, port):
        self._target = port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self._open = []
        self._stalled = set()
        self.connections = 0
        self.cut_after = None
        """Set it to cut the connection after this many more bytes from the client: in mid-message."""
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.cut()

    def cut(self):
        ends, self._open = self._open, []
        for end in ends:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def stall(self):
        """The connections that are open now swallow everything, and stay open. New ones work."""
        self._stalled.update(self._open)

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                with suppress(ConnectionError):
                    server = socket.create_connection(("127.0.0.1", self._target))
                    self._open += [client, server]
                    self.connections += 1
                    for ends in ((client, server, True), (server, client, False)):
                        ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                        threading.Thread(target=self._relay, args=ends, daemon=True).start()

    def _relay(self, source, sink, from_client):
        with suppress(OSError):
            while data := source.recv(65536):
                if from_client and self.cut_after is not None:
                    if len(data) > self.cut_after:
                        part, self.cut_after = data[: self.cut_after], None
                        sink.sendall(part)
                        self.cut()
                        return
                    self.cut_after -= len(data)
                if source not in self._stalled:
                    sink.sendall(data)
        if source not in self._stalled:
            with suppress(OSError):
                sink.shutdown(socket.SHUT_RDWR)
