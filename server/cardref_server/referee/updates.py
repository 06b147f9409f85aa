"""What the referee says to a bot. Each update is a serialised `PlayResponse`, and so is any run of them."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Final

from librt.strings import BytesWriter, write_i64_le

from cardref.codec.layout import field_of
from cardref.codec.wire import VARINT, Frame, split_fields, tag_of, write_varint
from cardref.v1 import referee_pb2 as pb
from cardref_server.referee.record import MatchRecord
from cardref_server.referee.table import Seat, Table

MOST_EVENT_BYTES: Final = 256 << 10

_UPDATE: Final = Frame(field_of(pb.PlayResponse, "updates"))
_KINDS: Final = {name: Frame(field_of(pb.Update, name)) for name in pb.Update.DESCRIPTOR.fields_by_name}
_TURN: Final = _KINDS["turn"]
_TURN_ID_TAG: Final[bytes] = pb.Turn(id=1).SerializeToString()[:1]
_MOVE_TAG: Final = tag_of(field_of(pb.Turn, "move"), VARINT)


def _update(kind: str, body: bytes) -> bytes:
    return _UPDATE.around(_KINDS[kind].around(body))


def welcome(bot: str, referee_version: str) -> bytes:
    return _update("welcome", pb.Welcome(bot=bot, referee_version=referee_version).SerializeToString())


def match_start(table: Table) -> pb.MatchStart:
    """What `start` needs that is the same for all seats."""
    setup = table.setup
    message = pb.MatchStart(
        match_id=setup.id,
        max_faults=setup.clock.max_faults,
        commitment=setup.commitment,
        rules_version=setup.game.rules_version,
    )
    for seat in table.seats:
        message.players.add(bot=seat.bot, version=seat.version)
    return message


def start(message: pb.MatchStart, seat: Seat) -> bytes:
    """Writes the seat's own fields over those in the message."""
    table = seat.table
    message.seat, message.resumed = seat.index, seat.needs_history
    message.seed = table.setup.bot_seeds[seat.index]
    _set_clock(message, seat.move_time, seat.bank)
    return _update("start", message.SerializeToString() + table.writer.options(table.setup.options))


def turn(out: BytesWriter, seat: Seat, events: bytes, now: float) -> bytes:
    """`out` is only for working in: a new one would have to grow for each turn."""
    table = seat.table
    state = table.state
    out.truncate(0)
    update_start = _UPDATE.open(out)
    turn_start = _TURN.open(out)
    out.write(_TURN_ID_TAG)
    write_i64_le(out, seat.turn_id)
    out.write(table.match_field or _match_field(table))
    out.write(seat.clock_fields or _clock_fields(seat, now))
    out.write(_MOVE_TAG)
    write_varint(out, table.moves_made + 1)
    table.writer.write_turn(out, events, state.view_values(seat.index), state.legal)
    _TURN.close(out, turn_start)
    _UPDATE.close(out, update_start)
    return out.getvalue()


def backlogs(seat: Seat, events: bytes) -> tuple[list[bytes], bytes]:
    """Updates for the events that would make a turn or an end too long, and the events that are left."""
    *early, last = split_fields(events, MOST_EVENT_BYTES)
    head = pb.Backlog(match_id=seat.table.setup.id, seat=seat.index).SerializeToString()
    return [_update("backlog", head + seat.table.writer.events(part)) for part in early], last


def outcome(record: MatchRecord | None, shares_deal: bool) -> bytes:
    """The part of an end that is the same for all seats. Without a record the match is abandoned."""
    if record is None:
        return pb.MatchEnd(abandoned=True).SerializeToString()
    message = pb.MatchEnd(record_hash=record.hash, results=seat_results(record))
    if not shares_deal:
        message.deal_seed, message.nonce = record.deal_seed, record.nonce
    return message.SerializeToString()


def seat_results(record: MatchRecord) -> list[pb.SeatResult]:
    return [
        pb.SeatResult(
            bot=seat.bot, score=seat.score, rank=seat.rank, faults=seat.faults, forfeited=seat.forfeited
        )
        for seat in record.result.seats
    ]


def end(seat: Seat, outcome: bytes, events: bytes) -> bytes:
    head = pb.MatchEnd(match_id=seat.table.setup.id, seat=seat.index).SerializeToString()
    return _update("end", head + outcome + seat.table.writer.events(events))


def is_end(update: bytes) -> bool:
    return pb.PlayResponse.FromString(update).updates[0].HasField("end")


def notice(kind: pb.NoticeKind, message: str, seat: Seat | None = None, turn_id: int = 0) -> bytes:
    body = pb.Notice(kind=kind, message=message, turn_id=turn_id)
    if seat is not None:
        body.match_id, body.seat = seat.table.setup.id, seat.index
    return _update("notice", body.SerializeToString())


def _match_field(table: Table) -> bytes:
    table.match_field = pb.Turn(match_id=table.setup.id).SerializeToString()
    return table.match_field


def _clock_fields(seat: Seat, now: float) -> bytes:
    if seat.since is not None:
        return _seat_and_clock(seat.index, seat.move_time - (now - seat.since), seat.bank)
    seat.clock_fields = _seat_and_clock(seat.index, seat.move_time, seat.bank)
    return seat.clock_fields


@lru_cache(maxsize=64)  # Tables then share the bytes, which so stay in the processor's cache.
def _seat_and_clock(seat: int, move_time_left: float, bank: float) -> bytes:
    message = pb.Turn(seat=seat)
    _set_clock(message, move_time_left, bank)
    encoded: bytes = message.SerializeToString()
    return encoded


def _set_clock(message: pb.MatchStart | pb.Turn, move_time_left: float, bank: float) -> None:
    """Once the move's time is overdrawn, the rest comes from the bank."""
    if move_time_left != math.inf:
        clock = message.clock
        clock.move_time, clock.time_bank = max(0.0, move_time_left), max(0.0, bank + min(0.0, move_time_left))
