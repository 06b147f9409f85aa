"""Every action, and which plays fit on which card (U5, U12)."""

from __future__ import annotations

from enum import StrEnum

from cardref.games.notation import Notated
from cardref.games.uno.cards import Card, Color


class Verb(StrEnum):
    PLAY = "play"
    DRAW = "draw"
    PASS = "pass"
    COLOR = "color"
    CATCH = "catch"
    ACCEPT = "accept"
    CHALLENGE = "challenge"


class Action(Notated):
    """`Action("play R5")`, `Action("play W:G uno")`, `Action("draw")`."""

    __slots__ = ("card", "color", "uno", "verb")
    _noun = "an UNO action"
    _examples = (
        "'play R5', 'play W:G', 'play R5 uno', 'draw', 'pass', 'color G', 'catch', 'accept' or 'challenge'"
    )

    verb: Verb
    card: Card | None
    """The card, for a play."""
    color: Color | None
    """The colour in force afterwards, for a play or for naming a colour."""
    uno: bool
    """Whether the play carries the call."""


def _define_plays(card: Card) -> tuple[Action, ...]:
    texts = {card.color: f"play {card}"} if card.color else {c: f"play {card}:{c}" for c in Color}
    return tuple(
        Action._define(f"{text} uno" if uno else text, verb=Verb.PLAY, card=card, color=color, uno=uno)
        for color, text in texts.items()
        for uno in (True, False)
    )


def _define(verb: Verb, color: Color | None = None) -> Action:
    return Action._define(f"{verb} {color or ''}".strip(), verb=verb, card=None, color=color, uno=False)


_WITH_CALL = [_define_plays(card) for card in Card.all()]
PLAYS = [plays[1::2] for plays in _WITH_CALL], _WITH_CALL
"""`PLAYS[with_call][card.code]` has the plays of a card."""
NAME_COLOR = tuple(_define(Verb.COLOR, color) for color in Color)
DRAW = _define(Verb.DRAW)
CATCH = _define(Verb.CATCH)
PASS = _define(Verb.PASS)
ACCEPT = _define(Verb.ACCEPT)
CHALLENGE = _define(Verb.CHALLENGE)


def _fitting(top: Card, color: Color) -> bytes:
    return bytes(
        card.color in (None, color) or (card.kind is top.kind and card.number == top.number)
        for card in Card.all()
    )


FITS: dict[Color | None, list[bytes]] = {
    color: [_fitting(top, color) for top in Card.all()] for color in Color
}
"""`FITS[color][top.code][card.code]` is whether a card may be played on that colour and top card."""
