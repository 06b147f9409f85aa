"""Turns the referee's updates into calls of a bot's hooks and into turns. It knows no connection."""

from __future__ import annotations

import sys
import traceback
from bdb import BdbQuit
from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import Any, Final, final

from cardref.bot import Bot, Clock, DecodedTurn, Match, Result
from cardref.client.tags import tag_for
from cardref.codec.reader import READERS
from cardref.games.events import Event
from cardref.v1 import referee_pb2 as pb

_PLUMBING: Final = ("cardref.client", "cardref.stdio", "importlib", "_frozen_importlib")


@final
class Seat:
    """What the client keeps for one seat in one match."""

    def __init__(self, start: pb.MatchStart, field: str) -> None:
        self.reader = READERS[field]
        self.match = Match(
            id=start.match_id,
            game=self.reader.game.name,
            options=self.reader.options(getattr(start, field)),
            seat=start.seat,
            players=tuple(player.bot for player in start.players),
            clock=_clock(start),
            seed=start.seed,
            commitment=start.commitment,
            resumed=start.resumed,
        )
        self.rng = Random(start.seed)
        self.backlog: tuple[Event, ...] = ()
        self.bot: Any = None
        """Made at the seat's first turn, so that one turn's clock never runs while other seats start."""


@final
class WireTurn:
    """A `cardref.Turn` that decodes only what the bot reads.

    For a bot that writes to it, both builds must agree: hence the slots, and `Any` for what it may replace.
    """

    __slots__ = (
        "_backlog", "_events", "_game", "_offered", "_turn", "_view", "id", "legal", "match", "rng", "seat",
    )  # fmt: skip

    def __init__(self, seat: Seat, turn: pb.Turn) -> None:
        self.id = turn.id
        self.seat = seat
        self.match: Any = seat.match
        self.rng: Any = seat.rng
        self._turn = turn
        self._game = getattr(turn, seat.reader.name)
        self._offered: tuple[Any, ...] = seat.reader.legal(self._game)
        self.legal: Any = self._offered
        self._backlog = seat.backlog
        seat.backlog = ()
        self._view: Any = None
        self._events: tuple[Event, ...] | None = None

    @property
    def view(self) -> Any:
        if self._view is None:
            self._view = self.seat.reader.view(self._game)
        return self._view

    @property
    def events(self) -> tuple[Event, ...]:
        if self._events is None:
            self._events = self._backlog + self.seat.reader.events(self._game)
        return self._events

    @property
    def clock(self) -> Clock | None:
        return _clock(self._turn)

    @property
    def move(self) -> int:
        return self._turn.move

    def tag(self) -> bytes:
        return tag_for(self.seat.match.id, self.move)

    def index_of(self, action: object) -> int:
        for index, legal in enumerate(self._offered):  # Not `index`: see `Notated.__lt__`.
            if legal is action:
                return index
        raise ValueError(f"the bot chose {action!r}: return one of turn.legal, here {self._offered}")

    def __reduce__(self) -> tuple[type[DecodedTurn], tuple[object, ...]]:
        return DecodedTurn, (self.legal, self.view, self.events, self.clock, self.rng, self.match)

    def __repr__(self) -> str:
        return f"Turn(legal={self.legal}, view={self.view})"


@final
class Seats:
    """The seats on one stream, each with its own instance of the bot."""

    def __init__(self, bot_class: type[Bot], answer: Callable[[int, int, str], None]) -> None:
        """`answer` takes the id, an index and the error of a turn that cannot go to the bot."""
        self._bot_class = bot_class
        self._answer = answer
        self._seats: dict[tuple[str, int], Seat] = {}
        self.handling: Any = None
        """The turn or the end for which the bot's code is running, if it is only one."""

    def tag(self) -> bytes:
        """For a line that the bot prints now."""
        if (update := self.handling) is None:
            return b""
        if isinstance(update, WireTurn):
            return update.tag()
        return tag_for(update.match_id, getattr(update, "move", None))

    def turns_in(self, updates: Iterable[pb.Update]) -> Iterator[WireTurn]:
        """Takes updates from `parse_response`, and handles the others on the way, in order."""
        for update in updates:
            kind = update.WhichOneof("kind")
            self.handling = None
            if kind == "turn":
                self.handling = turn = update.turn
                seat = self._seats.get((turn.match_id, turn.seat))
                if seat is None:
                    self._answer(turn.id, 0, "this client does not know the game: upgrade cardref")
                elif seat.bot is None and (error := self._make_bot(seat)):
                    self._answer(turn.id, 0, error)
                    seat.backlog = WireTurn(seat, turn).events
                else:
                    yield WireTurn(seat, turn)
            elif kind == "start":
                start = update.start
                if field := start.WhichOneof("game"):
                    self._seats[start.match_id, start.seat] = Seat(start, field)
            elif kind == "end":
                self.handling = update.end
                self._end(update.end)
            elif kind == "backlog":
                if seat := self._seats.get((update.backlog.match_id, update.backlog.seat)):
                    seat.backlog += seat.reader.events(getattr(update.backlog, seat.reader.name))
            elif kind == "notice":
                notice = update.notice
                print(
                    f"match {notice.match_id}:" if notice.match_id else "referee:",
                    notice.message,
                    file=sys.stderr,
                )
        self.handling = None

    def _make_bot(self, seat: Seat) -> str:
        """Returns what went wrong, if anything."""
        try:
            seat.bot = self._bot_class()
            seat.bot.on_start(seat.match)
        except Exception as error:
            return report(error)
        return ""

    def _end(self, end: pb.MatchEnd) -> None:
        seat = self._seats.pop((end.match_id, end.seat), None)
        if (
            seat is None
            or self._bot_class.on_end is Bot.on_end
            or (seat.bot is None and self._make_bot(seat))
        ):
            return
        result = Result(
            match=seat.match,
            events=seat.backlog + seat.reader.events(getattr(end, seat.reader.name)),
            scores=tuple(each.score for each in end.results),
            ranks=tuple(each.rank for each in end.results),
            faults=tuple(each.faults for each in end.results),
            forfeited=tuple(each.forfeited for each in end.results),
            abandoned=end.abandoned,
            deal_seed=end.deal_seed,
            nonce=end.nonce,
            record_hash=end.record_hash,
        )
        try:
            seat.bot.on_end(result)
        except Exception as error:
            report(error)


def report(error: BaseException) -> str:
    """Prints the author's part of the traceback, and returns it under a one-line summary."""
    if isinstance(error, BdbQuit):
        raise SystemExit(1)
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__", "").startswith(_PLUMBING):
        frames = frames.tb_next
    trace = "".join(traceback.format_exception(type(error), error, frames))
    print(trace, end="", file=sys.stderr)
    summary = f"{type(error).__name__}: {error}".partition("\n")[0]
    return f"{summary}\n{trace[-3500:]}"


def _clock(message: pb.MatchStart | pb.Turn) -> Clock | None:
    return Clock(message.clock.move_time, message.clock.time_bank) if message.HasField("clock") else None
