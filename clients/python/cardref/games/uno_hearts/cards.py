"""The 106 cards (H1) and what they score (H12)."""

from __future__ import annotations

from enum import StrEnum

from cardref.games.notation import Notated


class Suit(StrEnum):
    HEARTS = "H"
    YELLOW = "Y"
    GREEN = "G"
    PURPLE = "P"


class Card(Notated):
    """`Card("H5")`, `Card("Y13")`, `Card("W3")`. Cards sort in the rulebook's order."""

    __slots__ = ("number", "points", "suit")
    _noun = "an UNO Hearts card"
    _examples = "H0, Y13, G8, P23 or W1 to W10"

    suit: Suit | None
    """`None` on a wild."""
    number: int
    points: int


def _define(suit: Suit | None, number: int) -> Card:
    points = 13 if (suit, number) == (Suit.YELLOW, 13) else int(suit is Suit.HEARTS)
    return Card._define(f"{suit or 'W'}{number}", suit=suit, number=number, points=points)


DECK = (
    *(_define(suit, number) for suit in Suit for number in range(24)),
    *(_define(None, number) for number in range(1, 11)),
)
