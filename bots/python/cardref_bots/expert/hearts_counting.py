"""Counts the cards at an UNO Hearts table, and follows known cards and voids as the hands move.

A set of cards is an integer, with a bit for each card's place in the deck.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from cardref import Event, uno_hearts

BIT = {card: 1 << place for place, card in enumerate(uno_hearts.DECK)}


def set_of(cards: Iterable[uno_hearts.Card]) -> int:
    return sum(map(BIT.__getitem__, cards))


OF_SUIT = {
    suit: set_of(card for card in uno_hearts.DECK if card.suit is suit) for suit in (*uno_hearts.Suit, None)
}
ALL = set_of(uno_hearts.DECK)


@dataclass(slots=True)
class Hand:
    known: int = 0
    """Cards that it is certain to hold."""
    lacks: int = 0
    """Cards that it is certain not to hold."""


class HeartsCount:
    def __init__(self, seat: int, seats: int) -> None:
        self._seat, self._seats = seat, seats
        self._start_round()

    def _start_round(self) -> None:
        self.hands = [Hand() for _ in range(self._seats)]
        self.live = ALL
        """The cards that have not been played or drawn."""
        self._led: uno_hearts.Suit | None = None
        self._given = 0

    def hear(self, event: Event) -> None:
        match event:
            case uno_hearts.Played():
                hand, card = self.hands[event.seat], event.card
                self.live &= ~BIT[card]
                hand.known &= self.live
                self._led = self._led or event.suit
                if card.suit is not self._led:
                    hand.lacks |= OF_SUIT[self._led]
                if card.suit is None:
                    hand.lacks |= OF_SUIT[event.suit]
            case uno_hearts.Took():
                self._led = None
            case uno_hearts.Drew():
                self.live &= ~set_of(event.cards)
            case uno_hearts.Dealt() | uno_hearts.Received() if event.cards:
                self.hands[self._seat].known |= set_of(event.cards)
                self.hands[(self._seat + 1) % self._seats].known |= self._given
                self._given = 0
            case uno_hearts.Gave() if event.card:
                self.hands[self._seat].known &= ~BIT[event.card]
                self._given |= BIT[event.card]
            case uno_hearts.Rotated():
                step = event.direction.step
                self.hands = [self.hands[(seat - step) % self._seats] for seat in range(self._seats)]
            case uno_hearts.RoundStarted():
                self._start_round()
