"""The 108 cards (U1) and what they count (U18)."""

from __future__ import annotations

from enum import StrEnum

from cardref.games.notation import Notated


class Color(StrEnum):
    RED = "R"
    YELLOW = "Y"
    GREEN = "G"
    BLUE = "B"


class Kind(StrEnum):
    NUMBER = "number"
    SKIP = "skip"
    REVERSE = "reverse"
    DRAW_TWO = "draw_two"
    WILD = "wild"
    WILD_DRAW_FOUR = "wild_draw_four"


class Card(Notated):
    """`Card("R5")`, `Card("G+2")`, `Card("W")`. Cards sort in the rulebook's order."""

    __slots__ = ("color", "kind", "number", "points")
    _noun = "an UNO card"
    _examples = "R5, YS, GR, B+2, W or W+4"

    color: Color | None
    """`None` on a wild."""
    kind: Kind
    number: int | None
    """`None` unless it is a number card."""
    points: int


def _deck() -> tuple[Card, ...]:
    deck: list[Card] = []
    for color in Color:
        for number in range(10):
            card = Card._define(
                f"{color}{number}", color=color, kind=Kind.NUMBER, number=number, points=number
            )
            deck += [card] * (2 if number else 1)
        for symbol, kind in (("S", Kind.SKIP), ("R", Kind.REVERSE), ("+2", Kind.DRAW_TWO)):
            deck += [Card._define(f"{color}{symbol}", color=color, kind=kind, number=None, points=20)] * 2
    for text, kind in (("W", Kind.WILD), ("W+4", Kind.WILD_DRAW_FOUR)):
        deck += [Card._define(text, color=None, kind=kind, number=None, points=50)] * 4
    return tuple(deck)


DECK = _deck()
