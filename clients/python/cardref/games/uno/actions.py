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


Plays = dict[Card, tuple[Action, ...]]


def _define_plays(card: Card) -> tuple[Action, ...]:
    texts = {card.color: f"play {card}"} if card.color else {c: f"play {card}:{c}" for c in Color}
    return tuple(
        Action._define(f"{text} uno" if uno else text, verb=Verb.PLAY, card=card, color=color, uno=uno)
        for color, text in texts.items()
        for uno in (True, False)
    )


def _define(verb: Verb, color: Color | None = None) -> Action:
    return Action._define(f"{verb} {color or ''}".strip(), verb=verb, card=None, color=color, uno=False)


_PLAYS = {card: _define_plays(card) for card in Card.all()}
NAME_COLOR = tuple(_define(Verb.COLOR, color) for color in Color)
DRAW = _define(Verb.DRAW)
CATCH = _define(Verb.CATCH)
PASS = _define(Verb.PASS)
ACCEPT = _define(Verb.ACCEPT)
CHALLENGE = _define(Verb.CHALLENGE)


def _plays_on(top: Card, color: Color) -> tuple[Plays, Plays]:
    fitting = [
        card
        for card in _PLAYS
        if card.color in (None, color) or (card.kind is top.kind and card.number == top.number)
    ]
    return {card: _PLAYS[card][1::2] for card in fitting}, {card: _PLAYS[card] for card in fitting}


PLAYS_ON: dict[Card, dict[Color | None, tuple[Plays, Plays]]] = {
    top: {color: _plays_on(top, color) for color in Color if top.color in (None, color)} for top in _PLAYS
}
"""`PLAYS_ON[top][color][with_call]` has the plays of each card that fits on that top card and colour."""
