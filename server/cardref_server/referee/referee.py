"""The referee: streams come and go, tables open and close, and time passes.

Each call changes state and may leave updates on streams. Call `flush` soon after, while `has_work`.
"""

from __future__ import annotations

import math
from typing import Final

from google.protobuf.message import DecodeError
from mypy_extensions import mypyc_attr

from cardref.v1 import referee_pb2 as pb
from cardref_server.referee import updates
from cardref_server.referee.admission import admit, checked_capacity, count_strays
from cardref_server.referee.answers import Answers
from cardref_server.referee.clocks import Clocks
from cardref_server.referee.record import IncidentKind, MatchRecord
from cardref_server.referee.settings import Limits
from cardref_server.referee.stream import BotStream, CloseReason, Entrant, RefusedError
from cardref_server.referee.table import Seat, Table
from cardref_server.referee.turns import Listener, TurnProcessor

_MOST_CONNECTION_INCIDENTS: Final = 200
_BIG_BATCH: Final = 16
"""A flush stops after a batch of this many turns, so that its bot thinks while the rest are written."""
_UNREADABLE: Final = (
    "a message did not parse as cardref.v1.PlayRequest: use code generated from the .proto files"
)


@mypyc_attr(allow_interpreted_subclasses=True)
class Referee:
    """Judges many matches at once. It is handed the bots' messages and the time, and does no I/O."""

    def __init__(self, listener: Listener, limits: Limits, version: str) -> None:
        self.limits = limits
        self.tables: dict[str, Table] = {}
        self._listener = listener
        self._version = version
        self._clocks = Clocks()
        self._turns = TurnProcessor(listener, self._clocks)
        self._gathering: dict[BotStream, None] = {}
        self._overdue: set[BotStream] = set()
        """Streams that were still gathering at the last tick."""

    def connect(self, entrant: Entrant, message: bytes, now: float) -> BotStream:
        """Takes a stream's first message, or raises RefusedError. Pass the message to `receive` as well."""
        try:
            stream = admit(entrant, pb.PlayRequest.FromString(message), self.limits, now)
        except DecodeError:
            raise RefusedError(CloseReason.BAD_HELLO, _UNREADABLE) from None
        replaced = [
            old for old in entrant.streams if stream.process_id and old.process_id == stream.process_id
        ]
        entrant.streams.append(stream)
        self._turns.tell(stream, updates.welcome(entrant.name, self._version))
        while entrant.mailbox:
            stream.queue(entrant.mailbox.popleft())
        for old in replaced:
            self.close(
                old, CloseReason.REPLACED, "a newer stream has the same process_id: give each its own", now
            )
        self._offer_room(entrant, now)
        return stream

    def receive(self, stream: BotStream, message: bytes, now: float, *, first: bool = False) -> None:
        if stream.gone:
            return
        try:
            self._receive(stream, message, now, first)
        except Exception as error:
            self._fail(stream, error, now)

    def _receive(self, stream: BotStream, message: bytes, now: float, first: bool) -> None:
        if stream.away_since is not None:
            self._clocks.mark_back(stream, now)
            self._offer_room(stream.entrant, now)
        self._turns.dirty[stream] = None
        try:
            self._obey(stream, message, now, first)
        except RefusedError as refusal:
            self.close(stream, refusal.close_reason, str(refusal), now)
        self._clocks.start_due(stream, now)

    def disconnect(self, stream: BotStream, now: float) -> None:
        """The stream is gone. Its seats go to another of the bot's streams, or wait for one."""
        if stream.gone:
            return
        stream.gone, stream.give_up_at = True, math.inf
        stream.entrant.streams.remove(stream)
        if stream.seats:
            stream.entrant.gone_streams.append(stream)
            for seat in stream.seats:
                self._note_connection(seat, IncidentKind.DISCONNECT)
            self._clocks.mark_away(stream, now)
        self._offer_room(stream.entrant, now)

    def close(self, stream: BotStream, close_reason: CloseReason, message: str, now: float) -> None:
        """Ends the stream, after what is already queued for it."""
        if not stream.gone:
            stream.close_reason = close_reason, message
            self.disconnect(stream, now)
            stream.on_output()

    def take_message(self, stream: BotStream) -> bytes:
        if stream.ready and (stream.parallel or stream.has_resumed_turn):
            self._turns.dirty[stream] = None  # Those turns were waiting for room in the queue.
        return stream.take_message()

    def keep_unsent_ends(self, stream: BotStream) -> None:
        """Empties the outbox of a stream that has ended. The bot hears those results on another stream."""
        unsent, stream.outbox, stream.queued = stream.outbox, [], 0
        for update in filter(updates.is_end, unsent):
            self._turns.tell(stream, update)

    def open_table(self, table: Table) -> None:
        self.tables[table.setup.id] = table
        start = updates.match_start(table)
        for seat in table.seats:
            seat.stream.seats[seat] = None
            self._turns.tell(seat.stream, updates.start(start, seat))
            self._listener.room_changed(seat.stream.entrant)
        self._turns.prompt(table)

    def close_table(self, table: Table, record: MatchRecord | None, now: float) -> None:
        """Announces the stored result and frees the seats. Without a record, it abandons the match."""
        self._turns.halt(table, now)
        del self.tables[table.setup.id]
        outcome = updates.outcome(record, table.setup.shares_deal)
        for seat in table.seats:
            self._turns.tell(seat.stream, updates.end(seat, outcome, self._last_events(seat)))
            self._unseat(seat)
        for seat in table.seats:
            self._offer_room(seat.stream.entrant, now)
        table.clear()

    def _last_events(self, seat: Seat) -> bytes:
        try:
            return b"" if seat.forfeited or seat.stream.gone else self._turns.take_events(seat)
        except Exception as error:  # The seat must come free all the same: its bot may play in other runs.
            self._listener.tables_failed([seat.table], error)
            return b""

    def notify(self, stream: BotStream, message: str) -> None:
        """Sends the bot's author a notice that is about no match."""
        self._turns.tell(stream, updates.notice(pb.NOTICE_KIND_IGNORED, message))

    def forfeit(self, seat: Seat, reason: str, now: float) -> None:
        if seat.playing:
            self._turns.forfeit(seat, reason, now)

    def tick(self, now: float) -> None:
        """Lets clocks and graces run out."""
        self._overdue.update(self._gathering)
        self._turns.dirty |= self._gathering
        self._gathering = {}
        for stream in self._clocks.due_for_a_look(now):
            try:
                self._run_out(stream, now)
            except Exception as error:
                self._fail(stream, error, now)

    def _run_out(self, stream: BotStream, now: float) -> None:
        for seat in [seat for seat in stream.running if seat.deadline < now]:
            self._time_out(seat, now)
        for seat in [seat for seat in stream.seats if self._clocks.grace_left(seat, now) <= 0]:
            grace = seat.table.setup.clock.reconnect_grace
            self.forfeit(seat, f"the bot was gone or silent for all of reconnect_grace ({grace:g} s)", now)
        if stream.give_up_at < now:
            problem = "the stream has been silent since a timeout: connect again"
            self.close(stream, CloseReason.COME_BACK, problem, now)
        self._clocks.set_alarm(stream)

    def _fail(self, stream: BotStream, error: Exception, now: float) -> None:
        """A fault of the referee's own costs the stream that it was working for, and that stream's tables."""
        tables = list(dict.fromkeys(seat.table for seat in stream.seats if not seat.table.over))
        for table in tables:
            self._turns.halt(table, now)
        self._listener.tables_failed(tables, error)
        self.close(stream, CloseReason.COME_BACK, "the referee failed: connect again", now)

    @property
    def has_work(self) -> bool:
        return bool(self._turns.dirty or self._turns.playing_out)

    def flush(self, now: float) -> None:
        """Writes the turns that are due, starts their clocks, and wakes the streams."""
        turns = self._turns
        turns.play_out()
        streams, turns.dirty = iter(turns.dirty), {}
        for stream in streams:
            try:
                written = self._flush_stream(stream, now)
            except Exception as error:
                self._fail(stream, error, now)
                continue
            if written >= _BIG_BATCH:
                turns.dirty = dict.fromkeys(streams) | turns.dirty
                break

    def _flush_stream(self, stream: BotStream, now: float) -> int:
        """Returns how many turns it wrote."""
        overdue = stream in self._overdue
        self._overdue.discard(stream)
        if stream.gone:
            return 0
        if stream.queued > self.limits.queue_bytes:
            stream.outbox, stream.queued = [], 0
            self.close(stream, CloseReason.LIMIT, self.limits.refusal("queue_bytes", "read the stream"), now)
            return 0
        if not overdue and self._turns.is_gathering(stream):
            self._gathering[stream] = None
            self._clocks.start_due(stream, now)
            return 0
        self._gathering.pop(stream, None)
        written = self._turns.send_turns(stream, now) if stream.ready else 0
        self._clocks.start_due(stream, now)
        if not stream.capacity and not stream.seats:
            self.close(stream, CloseReason.DONE, "", now)
        elif stream.outbox:
            stream.on_output()
        return written

    def _obey(self, stream: BotStream, message: bytes, now: float, first: bool) -> None:
        entrant, limits = stream.entrant, self.limits
        try:
            answers = Answers(message, len(stream.sent))
        except DecodeError:
            if stream.sent:
                self._turns.fault(next(iter(stream.sent.values())), IncidentKind.BAD_ANSWER, _UNREADABLE, now)
            else:
                count_strays(entrant, 1, limits, now)
                self._turns.tell(stream, updates.notice(pb.NOTICE_KIND_IGNORED, _UNREADABLE))
            return
        request = answers.rest
        if request is not None and request.HasField("hello") and not first:
            raise RefusedError(CloseReason.BAD_HELLO, "a second hello: send it in the first message only")
        if answers.count > len(stream.sent) + limits.stray_messages:
            count_strays(entrant, answers.count, limits, now)  # Refused, without reading them.
        answers.read_rest()
        strays = self._turns.answer(stream, answers, now)
        entrant.strays -= answers.count - len(strays)
        if strays or not answers.count:
            count_strays(entrant, len(strays) or 1, limits, now)
        if strays:
            self._turns.tell(
                stream, updates.notice(pb.NOTICE_KIND_IGNORED, _why_stray(entrant, strays), None, strays[0])
            )
        if request is not None and request.HasField("capacity"):
            stream.capacity = checked_capacity(request.capacity, limits)
            self._offer_room(entrant, now)

    def _time_out(self, seat: Seat, now: float) -> None:
        stream, clock = seat.stream, seat.table.setup.clock
        problem = f"no answer within {clock.move_time:g} s and {seat.bank:.3g} s of time bank: answer sooner"
        self._turns.fault(seat, IncidentKind.TIMEOUT, problem, now)
        if stream.away_since is None and not stream.entrant.waits_for_restart:
            stream.give_up_at = now + clock.reconnect_grace
        self._clocks.mark_away(stream, now)
        self._listener.room_changed(stream.entrant)

    def _offer_room(self, entrant: Entrant, now: float) -> None:
        """Gives the bot's spare room to its seats that lost their stream, and then offers it for new ones."""
        for old in list(entrant.gone_streams) if entrant.streams else ():
            # In this order the turns go out again as they did before, the one on the clock first.
            for seat in dict.fromkeys([*old.running, *old.sent.values(), *old.ready, *old.seats]):
                if seat.playing and (successor := _successor(seat)):
                    self._move(seat, successor, now)
        self._listener.room_changed(entrant)

    def _move(self, seat: Seat, successor: BotStream, now: float) -> None:
        old = seat.stream
        seat.grace = self._clocks.grace_left(seat, now)
        due = seat.table.state.seat == seat.index
        if due and old.sent.pop(seat.turn_id, None) is None:
            old.ready.remove(seat)
        old.running.pop(seat, None)
        self._unseat(seat)
        seat.stream, seat.needs_history, seat.clock_fields = successor, True, b""
        successor.seats[seat] = None
        if seat.since is not None:
            self._clocks.run(seat, seat.since)
            successor.ready.insert(0, seat)
        elif due:
            successor.ready.append(seat)
        self._note_connection(seat, IncidentKind.RECONNECT)
        self._turns.tell(successor, updates.start(updates.match_start(seat.table), seat))

    def _unseat(self, seat: Seat) -> None:
        stream = seat.stream
        del stream.seats[seat]
        if stream.gone and not stream.seats:
            stream.entrant.gone_streams.remove(stream)

    def _note_connection(self, seat: Seat, kind: IncidentKind) -> None:
        if seat.playing and len(seat.table.incidents) < _MOST_CONNECTION_INCIDENTS:
            self._turns.note(seat, kind, "")


def _successor(seat: Seat) -> BotStream | None:
    """The stream that takes over a seat: its own process's if that is back, with room or not."""
    old, game, features = seat.stream, seat.table.setup.game.name, seat.table.setup.features
    streams = [
        stream
        for stream in old.entrant.streams
        if (old.entrant.launched or stream.version == seat.version) and features <= stream.features
    ]
    own = (
        stream
        for stream in streams
        if old.process_id and stream.process_id == old.process_id and stream.away_since is None
    )
    return next(own, None) or next((stream for stream in streams if stream.has_room(game)), None)


def _why_stray(entrant: Entrant, turn_ids: list[int]) -> str:
    more = f" (and {len(turn_ids) - 1} more)" if len(turn_ids) > 1 else ""
    if entrant.first_turn_id < turn_ids[0] <= entrant.last_turn_id:
        why = "it was late or repeated, or the turn is on another stream: answer each turn once, in time"
    else:
        why = "no such turn was sent to you: copy the id from your own turn"
    return f"the answer to turn {turn_ids[0]}{more} was dropped, because {why}"
