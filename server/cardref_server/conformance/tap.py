"""The referee, with a tap on its streams through which the check listens and interferes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from google.protobuf.message import DecodeError

from cardref.v1 import referee_pb2 as pb
from cardref_server.referee.link import Closure, Entrant, Link, RefusedError
from cardref_server.referee.play import Listener
from cardref_server.referee.referee import Referee
from cardref_server.referee.settings import Limits

Rewrite = Callable[[pb.Update], list[pb.Update]]

_NO_SUCH_ACTION = 1 << 20


@dataclass(slots=True)
class Tap:
    """What is done to the streams during one line of the check, and what is heard on them."""

    batching: bool = False
    """Otherwise each update has a message to itself, so that only one line depends on batches."""
    rewrite: Rewrite = lambda update: [update]
    spoiling: bool = False
    """Answers arrive out of range."""
    losing: bool = False
    """Answers do not arrive."""
    refusals: int = 0
    """This many hellos find the referee shutting down."""
    lost: set[int] = field(default_factory=set)
    """The turns whose answers did not arrive. The bot may well repeat those."""
    complaint: str = ""
    """The first thing that the referee refused or dropped."""


class TappedReferee(Referee):
    def __init__(self, listener: Listener, limits: Limits, version: str) -> None:
        super().__init__(listener, limits, version)
        self.tap = Tap()
        self.hellos: dict[Link, pb.Hello] = {}
        """Those that were accepted, oldest first."""
        self._rewritten: dict[Link, int] = {}
        """How many updates at the front of each outbox have been through the tap."""

    def connect(self, entrant: Entrant, message: bytes, now: float) -> Link:
        if self.tap.refusals:
            self.tap.refusals -= 1
            raise RefusedError(Closure.COME_BACK, "the referee is shutting down")
        try:
            link = super().connect(entrant, message, now)
        except RefusedError as refusal:
            self._complain(str(refusal))
            raise
        self.hellos[link] = pb.PlayRequest.FromString(message).hello
        return link

    def receive(self, link: Link, message: bytes, now: float, *, first: bool = False) -> None:
        super().receive(link, self._as_it_arrives(message), now, first=first)

    def take_message(self, link: Link) -> bytes:
        done = self._rewritten.get(link, 0)
        updates = link.outbox[:done] + [new for old in link.outbox[done:] for new in self._as_it_leaves(old)]
        count = len(updates) if self.tap.batching else 1
        link.outbox = updates[count:]
        link.queued = sum(map(len, link.outbox))
        self._rewritten[link] = len(link.outbox)
        return b"".join(updates[:count])

    def _as_it_arrives(self, message: bytes) -> bytes:
        try:
            request = pb.PlayRequest.FromString(message)
        except DecodeError:
            return message
        if self.tap.spoiling:
            for answer in request.answers:
                answer.index = _NO_SUCH_ACTION
        if self.tap.losing:
            self.tap.lost.update(answer.turn_id for answer in request.answers)
            del request.answers[:]
        return request.SerializeToString()

    def _as_it_leaves(self, queued: bytes) -> list[bytes]:
        (update,) = pb.PlayResponse.FromString(queued).updates
        if update.notice.kind == pb.NOTICE_KIND_IGNORED and update.notice.turn_id not in self.tap.lost:
            self._complain(update.notice.message)
        return [pb.PlayResponse(updates=[new]).SerializeToString() for new in self.tap.rewrite(update)]

    def _complain(self, problem: str) -> None:
        self.tap.complaint = self.tap.complaint or problem
