"""Every action of UNO Hearts."""

from __future__ import annotations

from enum import StrEnum

from cardref.games.events import Direction
from cardref.games.notation import Notated
from cardref.games.uno_hearts.cards import DECK, Card, Suit


class Verb(StrEnum):
    PLAY = "play"
    GIVE = "give"
    ROTATE = "rotate"


class Action(Notated):
    """`Action("play G5")`, `Action("play W3:G")`, `Action("give Y13")`, `Action("rotate left")`."""

    __slots__ = ("card", "direction", "suit", "verb")
    _noun = "an UNO Hearts action"
    _examples = "'play G5', 'play W3:G', 'give G5', 'rotate left' or 'rotate right'"

    verb: Verb
    card: Card | None
    """The card to play or give."""
    suit: Suit | None
    """For a play, the suit that the card counts as: its own, or the one that a wild names."""
    direction: Direction | None
    """For a rotation, the way that the hands move."""


def _define(
    verb: Verb, card: Card | None = None, suit: Suit | None = None, direction: Direction | None = None
) -> Action:
    named = f":{suit}" if suit and card and not card.suit else ""
    text = f"{verb} {card or direction}{named}"
    return Action._define(text, verb=verb, card=card, suit=suit, direction=direction)


PLAY = {card: _define(Verb.PLAY, card, card.suit) for card in DECK if card.suit}
PLAY_WILD = {card: {suit: _define(Verb.PLAY, card, suit) for suit in Suit} for card in DECK if not card.suit}
GIVE = {card: _define(Verb.GIVE, card) for card in DECK}
ROTATE = tuple(_define(Verb.ROTATE, direction=direction) for direction in Direction)
