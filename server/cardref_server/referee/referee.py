"""The referee: streams come and go, tables open and close, and time passes.

Each call changes state and may leave updates on links. Call `flush` soon after, while `has_work`.
"""

from __future__ import annotations

import math

from google.protobuf.message import DecodeError

from cardref.v1 import referee_pb2 as pb
from cardref_server.referee import updates
from cardref_server.referee.admission import admit, checked_capacity, count_strays
from cardref_server.referee.clocks import Clocks
from cardref_server.referee.link import Closure, Entrant, Link, RefusedError
from cardref_server.referee.play import Listener, Play
from cardref_server.referee.record import IncidentKind, MatchRecord
from cardref_server.referee.settings import Limits
from cardref_server.referee.table import Seat, Table

_MOST_CONNECTION_INCIDENTS = 200
_BIG_BATCH = 16
"""A flush stops after one, so that it goes out, and its bot thinks while the others are written."""
_UNREADABLE = "a message did not parse as cardref.v1.PlayRequest: use code generated from the .proto files"


class Referee:
    def __init__(self, listener: Listener, limits: Limits, version: str) -> None:
        self.limits = limits
        self.tables: dict[str, Table] = {}
        self._listener = listener
        self._version = version
        self._clocks = Clocks()
        self._play = Play(listener, self._clocks)
        self._gathering: dict[Link, None] = {}
        self._overdue: set[Link] = set()
        """Links that were still gathering at the last tick."""

    def connect(self, entrant: Entrant, message: bytes, now: float) -> Link:
        """Takes a stream's first message, or raises RefusedError. Pass the message to `receive` as well."""
        try:
            link = admit(entrant, pb.PlayRequest.FromString(message), self.limits, now)
        except DecodeError:
            raise RefusedError(Closure.BAD_HELLO, _UNREADABLE) from None
        replaced = [old for old in entrant.links if link.process_id and old.process_id == link.process_id]
        entrant.links.append(link)
        self._play.tell(link, updates.welcome(entrant.name, self._version))
        while entrant.mailbox:
            link.queue(entrant.mailbox.popleft())
        for old in replaced:
            self.close(
                old, Closure.REPLACED, "a newer stream has the same process_id: give each its own", now
            )
        self._offer_room(entrant, now)
        return link

    def receive(self, link: Link, message: bytes, now: float, *, first: bool = False) -> None:
        if link.gone:
            return
        if link.away_since is not None:
            self._clocks.mark_back(link, now)
            self._offer_room(link.entrant, now)
        self._play.dirty[link] = None
        try:
            self._obey(link, message, now, first)
        except RefusedError as refusal:
            self.close(link, refusal.closure, str(refusal), now)
        self._clocks.wind(link, now)

    def disconnect(self, link: Link, now: float) -> None:
        """The stream is gone. Its seats go to another of the bot's streams, or wait for one."""
        if link.gone:
            return
        link.gone, link.give_up_at = True, math.inf
        link.entrant.links.remove(link)
        if link.seats:
            link.entrant.gone_links.append(link)
            for seat in link.seats:
                self._note_connection(seat, IncidentKind.DISCONNECT)
            self._clocks.mark_away(link, now)
        self._offer_room(link.entrant, now)

    def close(self, link: Link, closure: Closure, message: str, now: float) -> None:
        """Ends the stream, after what is already queued for it."""
        if not link.gone:
            link.closure = closure, message
            self.disconnect(link, now)
            link.on_output()

    def take_message(self, link: Link) -> bytes:
        if link.ready and (link.parallel or link.has_resumed_turn):
            self._play.dirty[link] = None  # Those turns were waiting for room in the queue.
        return link.take_message()

    def open_table(self, table: Table) -> None:
        self.tables[table.setup.id] = table
        for seat in table.seats:
            seat.link.seats[seat] = None
            self._play.tell(seat.link, updates.start(seat))
            self._listener.room_changed(seat.link.entrant)
        self._play.prompt(table)

    def close_table(self, table: Table, record: MatchRecord | None, now: float) -> None:
        """Announces the stored result and frees the seats. Without a record, it abandons the match."""
        if not table.over and not (due := table.seats[table.state.seat]).forfeited:
            self._play.withdraw_turn(due, now)
        table.over = True
        del self.tables[table.setup.id]
        outcome = updates.outcome(record, table.setup.shares_deal)
        for seat in table.seats:
            events = b"" if seat.forfeited or seat.link.gone else self._play.take_events(seat)
            self._play.tell(seat.link, updates.end(seat, outcome, events))
            self._unseat(seat)
        for seat in table.seats:
            self._offer_room(seat.link.entrant, now)
        table.clear()

    def forfeit(self, seat: Seat, reason: str, now: float) -> None:
        if seat.playing:
            self._play.forfeit(seat, reason, now)

    def tick(self, now: float) -> None:
        """Lets clocks and graces run out."""
        self._overdue.update(self._gathering)
        self._play.dirty |= self._gathering
        self._gathering = {}
        for link in self._clocks.ringing(now):
            for seat in [seat for seat in link.running if seat.deadline < now]:
                self._time_out(seat, now)
            for seat in [seat for seat in link.seats if self._clocks.grace_left(seat, now) <= 0]:
                grace = seat.table.setup.clock.reconnect_grace
                self.forfeit(
                    seat, f"the bot was gone or silent for all of reconnect_grace ({grace:g} s)", now
                )
            if link.give_up_at < now:
                self.close(
                    link, Closure.COME_BACK, "the stream has been silent since a timeout: connect again", now
                )
            self._clocks.set_alarm(link)

    @property
    def has_work(self) -> bool:
        return bool(self._play.dirty or self._play.playing_out)

    def flush(self, now: float) -> None:
        """Writes the turns that are due, starts their clocks, and wakes the streams."""
        play = self._play
        play.play_out()
        links, play.dirty = iter(play.dirty), {}
        for link in links:
            if self._flush_link(link, now) >= _BIG_BATCH:
                play.dirty = dict.fromkeys(links) | play.dirty
                break

    def _flush_link(self, link: Link, now: float) -> int:
        """Returns how many turns it wrote."""
        overdue = link in self._overdue
        self._overdue.discard(link)
        if link.gone:
            return 0
        if link.queued > self.limits.queue_bytes:
            link.outbox, link.queued = [], 0
            self.close(link, Closure.LIMIT, self.limits.refusal("queue_bytes", "read the stream"), now)
            return 0
        if not overdue and self._play.is_gathering(link):
            self._gathering[link] = None
            self._clocks.wind(link, now)
            return 0
        self._gathering.pop(link, None)
        written = self._play.send_turns(link, now) if link.ready else 0
        self._clocks.wind(link, now)
        if not link.capacity and not link.seats:
            self.close(link, Closure.DONE, "", now)
        elif link.outbox:
            link.on_output()
        return written

    def _obey(self, link: Link, message: bytes, now: float, first: bool) -> None:
        entrant, limits = link.entrant, self.limits
        try:
            request = pb.PlayRequest.FromString(message)
        except DecodeError:
            if link.sent:
                self._play.fault(next(iter(link.sent.values())), IncidentKind.BAD_ANSWER, _UNREADABLE, now)
            else:
                count_strays(entrant, 1, limits, now)
                self._play.tell(link, updates.notice(pb.NOTICE_KIND_IGNORED, _UNREADABLE))
            return
        if request.HasField("hello") and not first:
            raise RefusedError(Closure.BAD_HELLO, "a second hello: send it in the first message only")
        answers = request.answers
        if len(answers) > len(link.sent) + limits.stray_messages:
            count_strays(entrant, len(answers), limits, now)  # Refused, without reading them.
        strays = self._play.answer(link, answers[:], now)
        entrant.strays -= len(answers) - len(strays)
        if strays or not answers:
            count_strays(entrant, len(strays) or 1, limits, now)
        if strays:
            self._play.tell(
                link, updates.notice(pb.NOTICE_KIND_IGNORED, _why_stray(entrant, strays), None, strays[0])
            )
        if request.HasField("capacity"):
            link.capacity = checked_capacity(request.capacity, limits)
            self._offer_room(entrant, now)

    def _time_out(self, seat: Seat, now: float) -> None:
        link, clock = seat.link, seat.table.setup.clock
        problem = f"no answer within {clock.move_time:g} s and {seat.bank:.3g} s of time bank: answer sooner"
        self._play.fault(seat, IncidentKind.TIMEOUT, problem, now)
        if link.away_since is None and not link.entrant.waits_for_restart:
            link.give_up_at = now + clock.reconnect_grace
        self._clocks.mark_away(link, now)
        self._listener.room_changed(link.entrant)

    def _offer_room(self, entrant: Entrant, now: float) -> None:
        """Seats that have lost their stream come before new ones."""
        for old in list(entrant.gone_links) if entrant.links else ():
            # In this order the turns go out again as they did before, the one on the clock first.
            for seat in dict.fromkeys([*old.running, *old.sent.values(), *old.ready, *old.seats]):
                if seat.playing and (heir := _heir(seat)):
                    self._move(seat, heir, now)
        self._listener.room_changed(entrant)

    def _move(self, seat: Seat, heir: Link, now: float) -> None:
        old = seat.link
        seat.grace = self._clocks.grace_left(seat, now)
        due = seat.table.state.seat == seat.index
        if due and old.sent.pop(seat.turn_id, None) is None:
            old.ready.remove(seat)
        old.running.pop(seat, None)
        self._unseat(seat)
        seat.link, seat.needs_history, seat.turn_head = heir, True, b""
        heir.seats[seat] = None
        if seat.since is not None:
            self._clocks.run(seat, seat.since)
            heir.ready.appendleft(seat)
        elif due:
            heir.ready.append(seat)
        self._note_connection(seat, IncidentKind.RECONNECT)
        self._play.tell(heir, updates.start(seat, resumed=True))

    def _unseat(self, seat: Seat) -> None:
        link = seat.link
        del link.seats[seat]
        if link.gone and not link.seats:
            link.entrant.gone_links.remove(link)

    def _note_connection(self, seat: Seat, kind: IncidentKind) -> None:
        if seat.playing and len(seat.table.incidents) < _MOST_CONNECTION_INCIDENTS:
            self._play.note(seat, kind, "")


def _heir(seat: Seat) -> Link | None:
    """The stream that takes over a seat: its own process's if that is back, with room or not."""
    old, game = seat.link, seat.table.setup.game.name
    links = [link for link in old.entrant.links if old.entrant.launched or link.version == seat.version]
    own = (
        link
        for link in links
        if old.process_id and link.process_id == old.process_id and link.away_since is None
    )
    return next(own, None) or next((link for link in links if link.has_room(game)), None)


def _why_stray(entrant: Entrant, turn_ids: list[int]) -> str:
    more = f" (and {len(turn_ids) - 1} more)" if len(turn_ids) > 1 else ""
    if entrant.first_turn_id < turn_ids[0] <= entrant.last_turn_id:
        why = "it was late or repeated, or the turn is on another stream: answer each turn once, in time"
    else:
        why = "no such turn was sent to you: copy the id from your own turn"
    return f"the answer to turn {turn_ids[0]}{more} was dropped, because {why}"
