"""One match in progress: its game, its seats, and the moves so far. It holds the live deal."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Final, final

from librt.strings import BytesWriter
from mypy_extensions import mypyc_attr

from cardref.codec.writer import writer_for
from cardref.games.events import Event
from cardref.games.frozen import made
from cardref.games.game import Game
from cardref.games.notation import Notated
from cardref.games.options import BaseOptions
from cardref.games.seeds import commitment
from cardref.games.state import AnyState, ranks_by
from cardref_server.referee.checkpoint import Checkpoint, SeatProgress, deal_in_parts
from cardref_server.referee.move_bytes import checks_of, time_code
from cardref_server.referee.record import EarlierPart, Incident, MatchRecord
from cardref_server.referee.results import MatchResult, SeatResult
from cardref_server.referee.settings import ClockSettings

if TYPE_CHECKING:
    from cardref_server.referee.stream import BotStream

# In bytes. What is kept of a long log holds the events of a lap round the table.
_LONGEST_LOG: Final = 448
_LOG_KEPT: Final = 192

Silence = tuple[float, float]
"""When the referee began to wait for a bot, and when it gave up."""


@mypyc_attr(native_class=False)
@dataclass(frozen=True, repr=False)  # With slots it would be several times slower to pickle for a worker.
class Setup:
    """All that is settled about a match before the deal: its id, game, clock and seeds."""

    id: str
    run: str
    number: int
    deal: int
    game: Game
    options: BaseOptions
    clock: ClockSettings
    deal_seed: bytes
    nonce: bytes
    bot_seeds: tuple[int, ...]
    shares_deal: bool = False
    """Other matches get the same cards, so the bots are not told the seed at the end."""
    checkpoint: Checkpoint | None = None
    """Where the match goes on from, if a restart cut it short."""

    @property
    def earlier_parts(self) -> tuple[EarlierPart, ...]:
        return self.checkpoint.parts if self.checkpoint else ()

    @property
    def terms(self) -> dict[str, Any]:
        """The rules and the clock, as JSON."""
        rules = {"game": self.game.name, "rules_version": self.game.rules_version}
        return {**rules, "options": self.options.as_dict(), "clock": self.clock.model_dump()}

    @property
    def features(self) -> frozenset[str]:
        """What a bot must understand to be seated."""
        return self.game.features(self.options)

    @property
    def commitment(self) -> bytes:
        return commitment(self.id, self.nonce, self.deal_seed)

    def record(
        self, seats: tuple[SeatResult, ...], started_ms: int, ended_ms: int, table: Table | None = None
    ) -> MatchRecord:
        """The match's sealed record. Without the table at which it was played, it has no seeds or moves."""
        options, clock = _as_json(self.options, self.clock)
        result = made(MatchResult, self.number, self.deal, seats, table is not None)
        head = self.id, self.run, self.game.name, self.game.rules_version, options, clock, result
        if table is None:
            return MatchRecord(*head, started_ms, ended_ms).sealed()
        actions, times = table.actions, table.times
        record = made(
            MatchRecord, *head, started_ms, ended_ms,
            self.deal_seed, self.nonce, self.commitment, self.bot_seeds,
            actions, times, checks_of(actions, times), tuple(table.incidents), b"", self.earlier_parts,
        )  # fmt: skip
        object.__setattr__(record, "hash", record.digest())  # `sealed` would make the record a second time.
        return record


@final
class Seat:
    """One bot's place at a table, with its clock, its faults and the events that it is still to hear."""

    def __init__(self, table: Table, index: int, stream: BotStream) -> None:
        self.table = table
        self.index = index
        self.stream = stream
        self.turn_id = 0
        """The id of the pending turn, once that has been sent."""
        self.since: float | None = None
        """When the pending turn went on the clock."""
        self.decisions = 0
        self.unheard: list[bytes] | None = None
        self.cursor = 0
        """The seat is still to be sent the events in `unheard`, and then the table's log from here on."""
        self.clock_fields = b""
        """The encoded seat and clock of its turns, until the bank or the stream changes."""
        self.needs_history = False
        self.forfeited = False
        # What every decision reads is above, so that a compiled seat has it together in memory.
        self.bot = stream.entrant.name
        self.version = stream.version
        clock = table.setup.clock
        self.move_time = clock.move_time if clock.timed else math.inf
        self.bank = clock.time_bank
        self.grace = clock.reconnect_grace
        self.faults = 0
        self.think_time = 0.0
        self.timeouts: tuple[Silence, ...] = ()
        self.silences: tuple[Silence, ...] = ()
        """If the seat forfeited by making the others wait: the waits that did it."""

    def keep_unheard(self, events: bytes) -> None:
        if self.unheard is None:
            self.unheard = [events]
        else:
            self.unheard.append(events)

    def result(self, score: int, rank: int) -> SeatResult:
        return made(
            SeatResult, self.bot, self.version, score, rank,
            self.faults, self.forfeited, self.decisions, round(self.think_time, 6),
        )  # fmt: skip

    def progress(self) -> SeatProgress:
        return SeatProgress(
            self.bot, self.version, self.bank, self.grace,
            self.faults, self.forfeited, self.decisions, self.think_time,
        )  # fmt: skip

    def restore(self, progress: SeatProgress) -> None:
        self.bank, self.grace = progress.bank, progress.grace
        self.faults, self.forfeited = progress.faults, progress.forfeited
        self.decisions, self.think_time = progress.decisions, progress.think_time
        self.needs_history = True

    @property
    def playing(self) -> bool:
        return not self.forfeited and not self.table.over

    @property
    def deadline(self) -> float:
        return math.inf if self.since is None else self.since + self.move_time + self.bank


@mypyc_attr(allow_interpreted_subclasses=True)
class Table:
    """A match in play. It tells each seat only that seat's share of the events."""

    def __init__(self, setup: Setup, streams: Sequence[BotStream]) -> None:
        self.setup = setup
        self.writer = writer_for(setup.game.name)
        self.seats: tuple[Seat, ...] = tuple([Seat(self, at, stream) for at, stream in enumerate(streams)])
        self._codes = setup.game.codes(setup.options)
        self.match_field = b""
        """The encoded match id of its turns, from the first on."""
        self.moves_made = 0
        self._move_bytes = BytesWriter()
        """The code of each move's action, and then of its time."""
        self.incidents: list[Incident] = []
        self.over = False
        self.observers: tuple[Callable[[list[Event]], None], ...] = ()
        """They hear each move's events with nothing hidden."""
        self._log = b""
        """The latest events, encoded as the public hears them."""
        self.state, self.opening = self.begin()
        if setup.checkpoint is None:
            self._tell(self.opening)
        else:
            self._restore(setup.checkpoint)

    @property
    def actions(self) -> bytes:
        return self._move_bytes.getvalue()[::2]

    @property
    def times(self) -> bytes:
        return self._move_bytes.getvalue()[1::2]

    def action_code(self, move: int) -> int:
        """`move` is from 0."""
        return self._move_bytes[2 * move]

    def begin(self) -> tuple[AnyState, list[Event]]:
        """The game at its first decision, and the events up to there."""
        setup = self.setup
        return deal_in_parts(setup.game, len(self.seats), setup.options, setup.deal_seed, setup.earlier_parts)

    def play(self, action: Notated, seconds: float) -> None:
        events = self.state.apply(action)
        self._note_move(self._codes[action.text], time_code(seconds) if seconds else 0)
        self._tell(events)
        if self.observers:
            for observer in self.observers:
                observer(events)

    def take_events(self, seat: Seat) -> bytes:
        """What the seat is to hear next."""
        log = self._log
        events = log[seat.cursor :]
        seat.cursor = len(log)
        if seat.unheard is not None:
            events = b"".join(seat.unheard) + events
            seat.unheard = None
        if seat.needs_history:
            seat.needs_history = False
            return self._history(seat.index)
        return events

    def record(self, started_ms: int, ended_ms: int) -> MatchRecord:
        state = self.state
        assert state.ranks is not None
        ranks = final_ranks(state.ranks, [seat.forfeited for seat in self.seats])
        seats = [seat.result(state.scores[at], ranks[at]) for at, seat in enumerate(self.seats)]
        return self.setup.record(tuple(seats), started_ms, ended_ms, self)

    def checkpoint(self, started_ms: int) -> Checkpoint:
        """Call it only straight after a move that has ended a round and dealt the next."""
        setup = self.setup
        this_part = EarlierPart(setup.id, self.state.round - 1, setup.deal_seed, setup.nonce)
        return Checkpoint(
            number=setup.number,
            deal=setup.deal,
            terms=setup.terms,
            started_ms=started_ms,
            bot_seeds=setup.bot_seeds,
            parts=(*setup.earlier_parts, this_part),
            seats=tuple([seat.progress() for seat in self.seats]),
            actions=self.actions,
            times=self.times,
            incidents=tuple(self.incidents),
        )

    def clear(self) -> None:
        """Breaks the cycle between table and seats, so that both are freed at once."""
        self.seats = ()

    def _restore(self, checkpoint: Checkpoint) -> None:
        actions = self.setup.game.actions(self.setup.options)
        for code, time in zip(checkpoint.actions, checkpoint.times, strict=True):
            self.state.apply(actions[code])
            self._note_move(code, time)
        self.incidents = list(checkpoint.incidents)
        for seat, progress in zip(self.seats, checkpoint.seats, strict=True):
            seat.restore(progress)

    def _note_move(self, action: int, time: int) -> None:
        self._move_bytes.append(action)
        self._move_bytes.append(time)
        self.moves_made += 1

    def _tell(self, events: list[Event]) -> None:
        writer, log = self.writer, self._log
        for event in events:
            public, witness, private = writer.heard(event)
            if witness >= 0:
                seat = self.seats[witness]
                seat.keep_unheard(log[seat.cursor :] + private)
                seat.cursor = len(log) + len(public)
            log = log + public
        self._log = log
        if len(log) > _LONGEST_LOG:
            self._cut_log(len(log) - _LOG_KEPT)

    def _cut_log(self, cut: int) -> None:
        for seat in self.seats:
            if seat.cursor < cut:
                seat.keep_unheard(self._log[seat.cursor : cut])
                seat.cursor = cut
            seat.cursor -= cut
        self._log = self._log[cut:]

    def _history(self, seat: int) -> bytes:
        """Playing the match again now and then is cheaper than keeping every match's events."""
        state, events = self.begin()
        actions = self.setup.game.actions(self.setup.options)
        for code in self.actions:
            events += state.apply(actions[code])
        shares = [self.writer.heard(event) for event in events]
        return b"".join([private if witness == seat else public for public, witness, private in shares])


@lru_cache(maxsize=64)
def _as_json(options: BaseOptions, clock: ClockSettings) -> tuple[dict[str, Any], dict[str, Any]]:
    """A run's records share these, so a worker's batch pickles them once."""
    return options.as_dict(), clock.model_dump()


def final_ranks(ranks: Sequence[int], forfeited: Sequence[bool]) -> tuple[int, ...]:
    """Those who forfeited share last place, and the others keep their order."""
    return ranks_by([math.inf if out else rank for rank, out in zip(ranks, forfeited, strict=True)])
