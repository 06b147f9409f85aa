"""A seat's view and the public history as a row of bytes. Trained policies depend on every offset here.

A layout remembers only what is public, so one can serve all the seats of an environment.
The part for each seat starts with the observer's own and goes left.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate
from typing import Any

from cardref.games import uno, uno_hearts
from cardref.games.events import Direction, Event

_COLOR = {color: place for place, color in enumerate(uno.Color)}
_SUIT = {suit: place for place, suit in enumerate(uno_hearts.Suit)}
_UNO_PHASE = {phase: place for place, phase in enumerate(uno.Phase)}
_HEARTS_PHASE = {phase: place for place, phase in enumerate(uno_hearts.Phase)}
_RIGHT, _TURN = Direction.RIGHT, uno.Reason.TURN


class UnoLayout:
    _TOP, _DISCARDS, _DRAWN, _COLOR, _PREVIOUS, _PHASE, _COUNTS, _SEATS = accumulate(
        (54, 54, 54, 54, 4, 4, 5, 3)
    )
    _PER_SEAT = 8

    def __init__(self, seats: int, options: uno.Options) -> None:
        self.size = self._SEATS + seats * self._PER_SEAT
        self._seats, self._options = seats, options
        self._start_round()

    def _start_round(self) -> None:
        self._remembered = bytearray(self.size)
        self._drew_on: list[uno.Color | None] = [None] * self._seats
        self._color: uno.Color | None = None
        self._top = 0

    def hear(self, event: Event) -> None:
        if type(event) is uno.Played:
            self._discard(event.card, event.color)
        elif type(event) is uno.Drew:
            if event.reason is _TURN:
                self._drew_on[event.seat] = self._color
        elif type(event) is uno.ColorNamed:
            self._color = event.color
        elif type(event) is uno.TurnedUp and not event.buried_under:
            self._discard(event.card, event.card.color)
        elif type(event) is uno.Reshuffled:
            self._remembered = bytearray(self.size)
            self._remembered[self._DISCARDS + self._top] = 1
        elif type(event) is uno.RoundStarted:
            self._start_round()

    def _discard(self, card: uno.Card, color: uno.Color | None) -> None:
        self._top, self._color = card.code, color
        self._remembered[self._DISCARDS + card.code] += 1

    def encode(self, view: uno.View, observer: int) -> bytearray:
        row = self._remembered.copy()
        for card in view.hand:
            row[card.code] += 1
        row[self._TOP + view.top.code] = 1
        if view.drawn:
            row[self._DRAWN + view.drawn.code] = 1
        if view.color:
            row[self._COLOR + _COLOR[view.color]] = 1
        if view.previous_color:
            row[self._PREVIOUS + _COLOR[view.previous_color]] = 1
        row[self._PHASE + _UNO_PHASE[view.phase]] = 1
        row[self._COUNTS] = view.direction is _RIGHT
        row[self._COUNTS + 1] = view.draw_pile_size
        row[self._COUNTS + 2] = min(self._options.max_rounds - view.round, 255)
        for seat, color in enumerate(self._drew_on):
            at = self._SEATS + (seat - observer) % self._seats * self._PER_SEAT
            row[at] = seat == view.seat
            row[at + 1] = min(100 * view.scores[seat] // self._options.target, 255)
            row[at + 2] = view.hand_sizes[seat]
            row[at + 3] = seat == view.suspect
            if color:
                row[at + 4 + _COLOR[color]] = 1
        return row


class HeartsLayout:
    _GONE, _GIVEN, _LED, _PHASE, _COUNTS, _SEATS = accumulate((106, 106, 106, 4, 3, 3))
    _PER_SEAT = 13

    def __init__(self, seats: int, options: uno_hearts.Options) -> None:
        self.size = self._SEATS + seats * self._PER_SEAT
        self._seats, self._options = seats, options
        self._start_round()

    def _start_round(self) -> None:
        self._remembered = bytearray(self.size)
        self._lacks = [bytearray(4) for _ in range(self._seats)]
        self._led: uno_hearts.Suit | None = None

    def hear(self, event: Event) -> None:
        if type(event) is uno_hearts.Played:
            self._remembered[self._GONE + event.card.code] = 1
            self._led = self._led or event.suit
            if event.card.suit is not self._led:
                self._lacks[event.seat][_SUIT[self._led]] = 1
            if event.card.suit is None:
                self._lacks[event.seat][_SUIT[event.suit]] = 1
        elif type(event) is uno_hearts.Took:
            self._led = None
        elif type(event) is uno_hearts.Drew:
            for card in event.cards:
                self._remembered[self._GONE + card.code] = 1
        elif type(event) is uno_hearts.Rotated:
            step = event.direction.step
            self._lacks = self._lacks[-step:] + self._lacks[:-step]
        elif type(event) is uno_hearts.RoundStarted:
            self._start_round()

    def encode(self, view: uno_hearts.View, observer: int) -> bytearray:
        row = self._remembered.copy()
        for card in view.hand:
            row[card.code] = 1
        for card in view.given:
            row[self._GIVEN + card.code] = 1
        if self._led:
            row[self._LED + _SUIT[self._led]] = 1
        row[self._PHASE + _HEARTS_PHASE[view.phase]] = 1
        row[self._COUNTS] = view.hearts_free
        row[self._COUNTS + 1] = view.draw_pile_size
        row[self._COUNTS + 2] = min(self._options.max_rounds - view.round, 255)
        for seat, lacks in enumerate(self._lacks):
            at = self._SEATS + (seat - observer) % self._seats * self._PER_SEAT
            row[at] = seat == view.seat
            row[at + 1] = min(100 * view.scores[seat] // self._options.target, 255)
            row[at + 2] = view.points[seat]
            row[at + 3 : at + 7] = lacks
        for play in view.trick:
            at = self._SEATS + (play.seat - observer) % self._seats * self._PER_SEAT
            row[at + 7 + _SUIT[play.suit]] = 1
            row[at + 11] = play.card.number
            row[at + 12] = play.card.suit is None
        return row


LAYOUTS: dict[str, Callable[[int, Any], UnoLayout | HeartsLayout]] = {
    "uno": UnoLayout,
    "uno-hearts": HeartsLayout,
}
