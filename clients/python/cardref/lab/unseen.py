"""The cards that one seat cannot see, and the places where each may lie.

A place is one face-down card, in a hand or in the draw pile, written as the set of physical cards that it may
be. A set is an integer with a bit for each position in the deck, so twin cards have a bit each. A world puts
a different card in every place. The invariant: the true cards are always such a world. Where a deduction
would need an either-or, the sets are widened, so that doubt can let in a false world but never shut out the
true one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import islice
from random import Random
from typing import Generic, TypeVar

CardT = TypeVar("CardT")

Places = list[int]


class ContradictionError(ValueError):
    def __init__(self) -> None:
        super().__init__("the events do not fit together: call Knowledge.update on every turn of one seat")


class Unseen(Generic[CardT]):
    def __init__(self, deck: tuple[CardT, ...], seats: int) -> None:
        self._deck = deck
        self._copies: dict[CardT, int] = _copies(deck)
        self.cards = (1 << len(deck)) - 1
        """The cards that are out of sight. Every place is read as narrowed to these."""
        self.pile: Places = [self.cards] * len(deck)
        """Top last. In a position with an incomplete deck, the places at the bottom do not exist."""
        self.hands: list[Places] = [[] for _ in range(seats)]
        """Oldest place first. The seat's own hand has none."""

    def where(self, test: Callable[[CardT], object]) -> int:
        """The set of the cards that pass the test."""
        return sum(copies for card, copies in self._copies.items() if test(card))

    def take(self, count: int) -> Places:
        """Takes places off the top of the pile."""
        if count > len(self.pile):
            raise ContradictionError
        return [self.pile.pop() for _ in range(count)]

    def rule_out(self, places: Places, cards: int, among: int | None = None) -> None:
        """None of the first `among` places holds any of these cards."""
        places[:among] = [place & ~cards for place in places[:among]]

    def require(self, places: Places, cards: int, among: int | None = None) -> int:
        """One of the first `among` places holds one of these cards. Returns the place that now says so."""
        cards &= self.cards
        able = [index for index, place in enumerate(places[:among]) if place & cards]
        if not able:
            raise ContradictionError
        # If it was really another place, that one takes over what the narrowest held.
        chosen = min(able, key=lambda index: (places[index] & self.cards).bit_count())
        narrowest, either = places[chosen], 0
        for index in able:
            either |= places[index]
            places[index] |= narrowest
        places[chosen] = either & cards
        return chosen

    def show(self, places: Places, card: CardT, among: int | None = None) -> None:
        """The card comes into sight from one of the first `among` places, which is removed."""
        twins = places.pop(self.require(places, self._copies[card], among))
        shown = twins & -twins
        self.cards ^= shown
        if twins != shown:
            # It may as well have been a twin, so a twin may now lie wherever this copy might have.
            for others in (self.pile, places, *self.hands):
                others[:] = [place | twins if place & shown else place for place in others]

    def hide(self, cards: Iterable[CardT]) -> Places:
        """Cards in sight leave it. Returns a place for each, which can hold nothing else."""
        places, hidden = [], 0
        for card in cards:
            in_sight = self._copies[card] & ~self.cards
            if not in_sight:
                raise ContradictionError
            places.append(in_sight & -in_sight)
            self.cards |= places[-1]
            hidden |= places[-1]
        for others in (self.pile, *self.hands):
            self.rule_out(others, hidden)
        return places

    def deal_out(self, pile_size: int, rng: Random) -> tuple[list[list[CardT]], list[CardT]]:
        """A world at random: the cards for the places of each hand, and for the pile."""
        pile = self.pile[len(self.pile) - pile_size :]
        cards = iter(self._fill([place for places in (*self.hands, pile) for place in places], rng))
        return [list(islice(cards, len(hand))) for hand in self.hands], list(cards)

    def _fill(self, places: Sequence[int], rng: Random) -> list[CardT]:
        alike: dict[int, list[int]] = {}
        for index, place in enumerate(places):
            alike.setdefault(place & self.cards, []).append(index)
        free = _members(self.cards)
        holder: dict[int, int] = {}
        unfilled: list[int] = []
        # Narrowest first, which is exactly uniform when each set contains the narrower ones that it meets.
        for allowed in sorted(alike, key=int.bit_count):
            indices = alike[allowed]
            choices = [card for card in free if allowed >> card & 1 and card not in holder]
            if len(choices) < len(indices):
                rng.shuffle(indices)
                unfilled += indices[len(choices) :]
            holder.update(zip(rng.sample(choices, min(len(choices), len(indices))), indices, strict=False))
        for index in unfilled:
            if not self._make_room(index, places, holder, set(), rng):
                raise ContradictionError
        return [self._deck[card] for card in sorted(holder, key=holder.__getitem__)]

    def _make_room(
        self, index: int, places: Sequence[int], holder: dict[int, int], tried: set[int], rng: Random
    ) -> bool:
        """Fills a place whose cards were all taken, by moving others along an augmenting path."""
        choices = [card for card in _members(places[index] & self.cards) if card not in tried]
        rng.shuffle(choices)
        tried.update(choices)
        for card in sorted(choices, key=holder.__contains__):
            if card not in holder or self._make_room(holder[card], places, holder, tried, rng):
                holder[card] = index
                return True
        return False


@cache
def _copies(deck: tuple[CardT, ...]) -> dict[CardT, int]:
    copies = dict.fromkeys(deck, 0)
    for position, card in enumerate(deck):
        copies[card] |= 1 << position
    return copies


def _members(cards: int) -> list[int]:
    return [position for position in range(cards.bit_length()) if cards >> position & 1]
