"""The seats' cards in UNO Hearts, and which of them each seat may play.

Cards are kept as their plays, suit by suit, so that a follower's legal actions are ready made. One list has
all the seats' suits: among many tables, each further object would cost a load from memory.
"""

from __future__ import annotations

from typing import Final

from cardref.games.uno_hearts.actions import PLAYS, Action
from cardref.games.uno_hearts.cards import DECK, Card, Suit

Hands = list[tuple[Action, ...]]
"""Seat by seat, the groups of each hand. A group is in order, and a wild is there as its first play."""

GROUPS: Final = 5
"""In a hand: the four suits, and then the wilds."""
_GROUP_OF_CARD: Final = bytes([[*Suit, None].index(card.suit) for card in DECK])
"""By a card's code."""
GROUP_TO_FOLLOW: Final = bytes([list(Suit).index(play.suit) for play in Action.all() if play.suit])
"""By the code of the play that was led."""


def _subsets(cards: tuple[Card, ...]) -> list[tuple[Action, ...]]:
    """Each subset of the cards, as their first plays. Its place in the list has a bit for each card in it."""
    subsets: list[tuple[Action, ...]] = [()]
    for card in cards:
        subsets += [subset + PLAYS[card.code][:1] for subset in subsets]
    return subsets


# A hand is sorted without comparing its cards. The deck is cut into runs of eight, three to a suit. Each card
# sets a bit in its run's byte, and that byte looks up the run's cards in order.
_RUNS: Final = [_subsets(DECK[start : start + 8]) for start in range(0, len(DECK), 8)]
_NO_BITS: Final = [0] * len(_RUNS)
_RUN_OF_CARD: Final = bytes([card.code // 8 for card in DECK])
_BIT_OF_CARD: Final = bytes([1 << card.code % 8 for card in DECK])

_EVERY_SUIT: Final = 0b1111
_WILD_PLAYS: Final = [
    [
        tuple([play for at, play in enumerate(PLAYS[action.card.code]) if not barred >> at & 1])
        for barred in range(_EVERY_SUIT)
    ]
    if action.card and not action.card.suit
    else []
    for action in Action.all()
    if action.suit
]
"""By the code of a wild's play, and then by the suits that it may not name, with a bit for each."""


def hands_of(cards_by_seat: list[list[Card]]) -> Hands:
    """A seat's cards may come in any order."""
    hands: Hands = []
    for cards in cards_by_seat:
        bits = _NO_BITS.copy()
        for card in cards:
            code = card.code
            bits[_RUN_OF_CARD[code]] += _BIT_OF_CARD[code]
        hands.append(_RUNS[0][bits[0]] + _RUNS[1][bits[1]] + _RUNS[2][bits[2]])
        hands.append(_RUNS[3][bits[3]] + _RUNS[4][bits[4]] + _RUNS[5][bits[5]])
        hands.append(_RUNS[6][bits[6]] + _RUNS[7][bits[7]] + _RUNS[8][bits[8]])
        hands.append(_RUNS[9][bits[9]] + _RUNS[10][bits[10]] + _RUNS[11][bits[11]])
        hands.append(_RUNS[12][bits[12]] + _RUNS[13][bits[13]])
    return hands


def cards_of(hands: Hands, seat: int) -> tuple[Card, ...]:
    """In order."""
    at = seat * GROUPS
    hearts, yellow, green = hands[at], hands[at + 1], hands[at + 2]
    purple, wilds = hands[at + 3], hands[at + 4]
    plays = (hearts + yellow) + (green + purple) + wilds
    return tuple([play.card for play in plays])  # type: ignore[misc]


def plays_of(hands: Hands, seat: int, with_hearts: bool) -> tuple[Action, ...]:
    """Every natural card, and each wild as each suit that the hand lacks (H5)."""
    at = seat * GROUPS
    hearts, yellow, green = hands[at], hands[at + 1], hands[at + 2]
    purple, wilds = hands[at + 3], hands[at + 4]
    plays = (hearts + yellow if with_hearts else yellow) + (green + purple)
    if wilds:
        barred = 1 if hearts or not with_hearts else 0
        barred += (2 if yellow else 0) + (4 if green else 0) + (8 if purple else 0)
        if barred != _EVERY_SUIT:
            for wild in wilds:
                plays = plays + _WILD_PLAYS[wild.code][barred]
    return plays


def remove(hands: Hands, seat: int, card: Card) -> None:
    place = seat * GROUPS + _GROUP_OF_CARD[card.code]
    group = hands[place]
    if group[0].card is card:
        hands[place] = group[1:]
    elif group[-1].card is card:
        hands[place] = group[:-1]
    else:
        at = 1
        while group[at].card is not card:
            at += 1
        hands[place] = group[:at] + group[at + 1 :]
