"""All that the referee knows of a game."""

from __future__ import annotations

from dataclasses import dataclass

from cardref.games.events import Event
from cardref.games.notation import Notated
from cardref.games.options import BaseOptions
from cardref.games.shuffle import Seeded
from cardref.games.state import AnyState


@dataclass(frozen=True, slots=True, eq=False)
class Game:
    name: str
    rules_version: int
    seats: range
    options: type[BaseOptions]
    card: type[Notated]
    action: type[Notated]
    state: type[AnyState]

    def check_seats(self, seats: int) -> None:
        if seats not in self.seats:
            raise ValueError(f"{self.name} seats {self.seats[0]} to {self.seats[-1]} players, not {seats}")

    def deal(self, seats: int, options: BaseOptions, seed: bytes) -> tuple[AnyState, list[Event]]:
        """A new match at its first decision, and what happened on the way there."""
        self.check_seats(seats)
        state = self.state(seats, options, Seeded(seed))
        return state, state.start()
