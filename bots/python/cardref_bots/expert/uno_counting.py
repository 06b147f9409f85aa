"""Counts the cards at an UNO table, and infers what each opponent lacks from what they drew on."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from cardref import Event, uno

WILD = 4
"""A card's group is its colour's place in the rulebook's order, or this."""
GROUP_OF_COLOR = {color: group for group, color in enumerate((*uno.Color, None))}
GROUP = {card: GROUP_OF_COLOR[card.color] for card in uno.DECK}
_SYMBOLS = list(dict.fromkeys((card.kind, card.number) for card in uno.DECK))
SYMBOL = {card: _SYMBOLS.index((card.kind, card.number)) for card in uno.DECK}

_GROUP_SIZES = list(Counter(GROUP[card] for card in uno.DECK).values())
_SYMBOL_SIZES = list(Counter(SYMBOL[card] for card in uno.DECK).values())
_WILD_DRAW_FOUR = uno.Card("W+4")


@dataclass(slots=True)
class Habits:
    """What a seat has done about Wild Draw Fours in this match."""

    accepted: int = 0
    challenged: int = 0
    bluffs: int = 0
    honest: int = 0


@dataclass(slots=True)
class Hand:
    """A guess at another seat's hand, which takes a player who draws to have had nothing that fits."""

    size: int = 0
    doubt: list[int] = field(default_factory=lambda: [0] * 5)
    """For each group, how many of the cards might be in it."""
    likely: int | None = None
    """The colour that it named with a wild, until it plays or lacks it."""
    lacks_symbol: int | None = None

    def resize(self, change: int) -> None:
        self.size = size = self.size + change
        gain = max(change, 0)
        self.doubt = [doubt + gain if doubt + gain < size else size for doubt in self.doubt]


class UnoCount:
    def __init__(self, seats: int) -> None:
        self.habits = [Habits() for _ in range(seats)]
        self.doubt_at_draw_four = 0
        """How many cards of the latest Wild Draw Four's player might have made it a bluff."""
        self._start_round()

    def _start_round(self) -> None:
        self.hands = [Hand() for _ in self.habits]
        self._color, self._top = WILD, _WILD_DRAW_FOUR
        self._return_discards()

    def _return_discards(self) -> None:
        self.groups, self.symbols = _GROUP_SIZES.copy(), _SYMBOL_SIZES.copy()
        """How many cards of each group, and of each symbol, are not among the discards."""

    def _discard(self, card: uno.Card) -> None:
        self._top = card
        self.groups[GROUP[card]] -= 1
        self.symbols[SYMBOL[card]] -= 1

    def hear(self, event: Event) -> None:
        match event:
            case uno.Played():
                self._play(event)
            case uno.Drew() if event.reason is uno.Reason.TURN:
                hand = self.hands[event.seat]
                hand.doubt[self._color] = hand.doubt[WILD] = 0
                hand.resize(1)
                hand.lacks_symbol = SYMBOL[self._top]
                if hand.likely == self._color:
                    hand.likely = None
            case uno.Passed():
                hand = self.hands[event.seat]
                hand.doubt[self._color] = hand.doubt[WILD] = 0
            case uno.Drew() | uno.Dealt():
                self.hands[event.seat].resize(event.count)
                self.hands[event.seat].lacks_symbol = None
            case uno.Accepted():
                self.habits[event.seat].accepted += 1
            case uno.Challenged():
                self._learn_verdict(event)
            case uno.TurnedUp() if not event.buried_under:
                self._discard(event.card)
                self._color = GROUP[event.card]
            case uno.ColorNamed():
                self._color = self.hands[event.seat].likely = GROUP_OF_COLOR[event.color]
            case uno.Reshuffled():
                self._return_discards()
                self._discard(self._top)
            case uno.RoundStarted():
                self._start_round()

    def _play(self, event: uno.Played) -> None:
        hand, card = self.hands[event.seat], event.card
        group, color = GROUP[card], GROUP_OF_COLOR[event.color]
        hand.doubt[group] = max(hand.doubt[group] - 1, 0)
        hand.resize(-1)
        if group == WILD:
            self.doubt_at_draw_four = hand.doubt[self._color]
            if color != self._color:
                hand.doubt[self._color] = 0
            hand.likely = color
        elif hand.likely == group:
            hand.likely = None
        self._discard(card)
        self._color = color

    def _learn_verdict(self, event: uno.Challenged) -> None:
        self.habits[event.seat].challenged += 1
        self.habits[event.suspect].bluffs += event.bluff
        self.habits[event.suspect].honest += not event.bluff
        if event.cards:
            hand = self.hands[event.suspect]
            seen = {GROUP[card] for card in event.cards}
            hand.doubt = [hand.size - len(event.cards) * (group not in seen) for group in range(5)]
