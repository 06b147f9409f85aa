"""One match in this process. A seat gets its view and its share of the events, as it would from a referee."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import Any, Final, final

from cardref.bot import Bot, Clock, DecodedTurn, Match, Result
from cardref.games.events import Event
from cardref.games.state import AnyState
from cardref.simulation.deciding import decide_together, decides_alone

_ON_END: Final = Bot.on_end


@final
class LocalSeat:
    """What a table keeps for one seat."""

    def __init__(self, match: Match, bot: Any) -> None:
        self.match = match
        self.bot = bot
        bot_class: type = type(bot)
        self.alone: bool = bot is not None and decides_alone(bot_class)
        self.heard = 0
        """How many of the table's events the seat has been told."""
        self._rng: Random | None = None

    @property
    def rng(self) -> Random:
        if self._rng is None:  # Seeding one costs as much as several decisions.
            self._rng = Random(self.match.seed)
        return self._rng


@final
class LocalTurn:
    """A `cardref.Turn` that takes the hidden cards out of its events only if the bot reads them.

    It has slots and `Any` for the same reason as `WireTurn`.
    """

    __slots__ = ("_events", "_news", "_seat", "legal", "match", "view")

    def __init__(self, seat: LocalSeat, legal: tuple[Any, ...], view: Any, news: list[Event]) -> None:
        self.legal: Any = legal
        self.view = view
        self.match: Any = seat.match
        self._seat = seat
        self._news = news
        self._events: tuple[Event, ...] | None = None

    @property
    def events(self) -> tuple[Event, ...]:
        if self._events is None:
            self._events = _seen(self._news, self._seat.match.seat)
        return self._events

    @property
    def rng(self) -> Random:
        return self._seat.rng

    @property
    def clock(self) -> Clock | None:
        return None

    def __reduce__(self) -> tuple[type[DecodedTurn], tuple[object, ...]]:
        return DecodedTurn, (self.legal, self.view, self.events, None, self.rng, self.match)

    def __repr__(self) -> str:
        return f"Turn(legal={self.legal}, view={self.view})"


@final
class LocalTable:
    """A game in progress, with a bot in each seat or else None, where the caller decides.

    `events` are all that has happened to `state` so far. Each bot's `on_start` is called at once.
    """

    def __init__(
        self, state: AnyState, events: Sequence[Event], matches: Sequence[Match], bots: Sequence[Bot | None]
    ) -> None:
        self.state = state
        self.history = list(events)
        """Every event, with nothing hidden."""
        self.moves = 0
        self.seats = [LocalSeat(match, bot) for match, bot in zip(matches, bots, strict=True)]
        for seat in self.seats:
            if seat.bot is not None:
                seat.bot.on_start(seat.match)

    def turn(self) -> LocalTurn:
        """The deciding seat's turn. Ask once for each decision: a seat is told an event only once."""
        state = self.state
        seat = self.seats[state.seat]
        return LocalTurn(seat, state.legal, state.view(state.seat), self._take_news(seat))

    def ask(self) -> Any:
        """What the deciding seat's bot chooses, however it is written. The move is not made."""
        seat = self.seats[self.state.seat]
        if seat.alone:
            return seat.bot.choose(self.turn())
        return decide_together([seat.bot], [self.turn()])[0]

    def apply(self, action: object) -> list[Event]:
        """Makes the deciding seat's move, and returns what happened with nothing hidden."""
        events = self.state.apply(action)
        self.history.extend(events)
        self.moves += 1
        return events

    def play(self, only_alone: bool = False) -> None:
        """Lets the bots move until the match ends or a seat without one is due.

        With `only_alone` it also stops at a bot that decides many turns at once.
        """
        state, seats = self.state, self.seats
        try:
            while state.legal:
                seat = seats[state.seat]
                if seat.bot is None or (only_alone and not seat.alone):
                    return
                self.apply(self.ask())
        except Exception as error:
            error.add_note(self.whereabouts())
            raise

    def whereabouts(self) -> str:
        """Which decision is due, for an error."""
        match = self.seats[self.state.seat].match
        return f"Bot {match.players[match.seat]} was deciding move {self.moves + 1} of match {match.id}."

    def finish(self, deal_seed: bytes = b"", nonce: bytes = b"") -> None:
        """Tells the bots how the match ended."""
        state, count = self.state, len(self.seats)
        assert state.ranks is not None
        for seat in self.seats:
            if seat.bot is not None and type(seat.bot).on_end is not _ON_END:
                result = Result(
                    match=seat.match,
                    events=_seen(self._take_news(seat), seat.match.seat),
                    scores=state.scores,
                    ranks=state.ranks,
                    faults=(0,) * count,
                    forfeited=(False,) * count,
                    abandoned=False,
                    deal_seed=deal_seed,
                    nonce=nonce,
                    record_hash=b"",
                )
                seat.bot.on_end(result)

    def _take_news(self, seat: LocalSeat) -> list[Event]:
        news = self.history[seat.heard :]
        seat.heard = len(self.history)
        return news


def play_together(tables: Sequence[LocalTable]) -> None:
    """As `play` at each table, but a bot that decides many turns at once gets those of all the tables."""
    while tables:
        waiting: dict[type[Bot], list[LocalTable]] = {}
        for table in tables:
            table.play(only_alone=True)
            if table.state.legal and (bot := table.seats[table.state.seat].bot) is not None:
                waiting.setdefault(type(bot), []).append(table)
        for group in waiting.values():
            bots = [table.seats[table.state.seat].bot for table in group]
            for table, action in zip(group, decide_together(bots, [t.turn() for t in group]), strict=True):
                try:
                    table.apply(action)
                except ValueError as error:
                    error.add_note(table.whereabouts())
                    raise
        tables = [table for group in waiting.values() for table in group]


def _seen(events: list[Event], seat: int) -> tuple[Event, ...]:
    return tuple([event.seen_by(seat) for event in events])
