"""A table at which one bot is asked for its choices while the game follows a script."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from cardref.games.events import Event
from cardref.games.state import AnyState
from cardref_server.referee.link import Entrant, Link
from cardref_server.referee.record import FAULTS, MatchRecord
from cardref_server.referee.replay import Replay
from cardref_server.referee.settings import ClockSettings
from cardref_server.referee.table import Setup, Table

UNHURRIED = ClockSettings(move_time=60.0, time_bank=0.0, max_faults=1000, max_restarts=0)


@dataclass(frozen=True, slots=True)
class Script:
    setup: Setup
    players: Sequence[str]
    seat: int
    """The bot's."""
    begin: Callable[[], tuple[AnyState, list[Event]]]
    """Makes the game anew, at its first decision."""
    actions: Sequence[Any]
    """The moves of all seats. If the game goes on after them, the bot must be next: it is asked once more."""


@dataclass(frozen=True, slots=True)
class Choice:
    move: int
    """From 1."""
    view: Any
    chosen: Any
    """`None` after a fault."""
    fault: str
    seconds: float


class ScriptedTable(Table):
    def __init__(self, script: Script, link: Link) -> None:
        self.script = script
        self.choices: list[Choice] = []
        links = [link if seat == script.seat else _stand_in(name) for seat, name in enumerate(script.players)]
        super().__init__(script.setup, links)
        for seat, name in zip(self.seats, script.players, strict=True):
            seat.bot = name
            seat.forfeited = seat.index != script.seat  # So the referee moves for it, through `play`.

    def begin(self) -> tuple[AnyState, list[Event]]:
        return self.script.begin()

    def play(self, action: Any, seconds: float) -> None:
        made, script, state = len(self.actions), self.script, self.state
        if state.seat == script.seat and not self.seats[script.seat].forfeited:
            fault = next((i.detail for i in self.incidents[-2:] if i.move == made and i.kind in FAULTS), "")
            self.choices.append(
                Choice(made + 1, state.view(script.seat), None if fault else action, fault, seconds)
            )
        if made < len(script.actions):
            super().play(script.actions[made], seconds)
        else:
            state.legal = ()


def script_of(record: MatchRecord, seat: int) -> Script:
    """The recorded match, with the seat's own seed, so that an unchanged bot chooses as it did."""
    replay = Replay(record)
    game, options = replay.game, replay.options
    actions = [move.action for move in replay]
    result = record.result
    setup = Setup(
        record.id, record.run, result.number, result.deal, game, options, UNHURRIED,
        record.deal_seed, record.nonce, record.bot_seeds,
    )  # fmt: skip
    return Script(
        setup, record.bots, seat, lambda: game.deal(len(record.bots), options, record.deal_seed), actions
    )


def _stand_in(name: str) -> Link:
    link = Link(Entrant(name, 0), "", frozenset(), 0, False, "")
    link.gone = True
    link.entrant.gone_links.append(link)
    return link
