"""Describes an UNO Hearts decision in numbers. After any change to a feature, train the weights again."""

from __future__ import annotations

from typing import TypeAlias

from cardref import Match, UnoHeartsTurn, uno_hearts
from cardref_bots.expert.hearts_counting import BIT, OF_SUIT, HeartsCount, set_of
from cardref_bots.expert.network import Choice
from cardref_bots.expert.standing import chances_of_lowest

Card: TypeAlias = uno_hearts.Card
Suit: TypeAlias = uno_hearts.Suit

_SUITS = tuple(Suit)
_HEARTS, _YELLOW, _WILDS = OF_SUIT[Suit.HEARTS], OF_SUIT[Suit.YELLOW], OF_SUIT[None]
_YELLOW_13 = BIT[Card("Y13")]
_HIGH_YELLOW = _YELLOW & -(2 * _YELLOW_13)
_ROTATORS = BIT[Card("G8")] | BIT[Card("P8")]
_FIRST_WILD = (_WILDS & -_WILDS).bit_length() - 1
_WILD_SUMS = [sum(number + 1 for number in range(10) if wilds >> number & 1) for wilds in range(1024)]
_BEATEN = {
    (card, suit): set_of(
        other
        for other in uno_hearts.DECK
        if other.suit is suit and other.number < card.number + (not card.suit)
    )
    for card in uno_hearts.DECK
    for suit in _SUITS
    if card.suit in (suit, None)
}
"""The natural cards that a card beats, when it counts as the suit."""

_NO_CARD, _NO_TRICK, _NO_ROTATION = [0.0] * 19, [0.0] * 13, [0.0] * 7


def hearts_chances(options: uno_hearts.Options, round: int, totals: list[int]) -> list[float]:
    return chances_of_lowest(totals, options.target, options.max_rounds - round + 1, per_round=7)


class HeartsReader:
    def __init__(self, match: Match) -> None:
        self._options: uno_hearts.Options = match.options
        self._count = HeartsCount(match.seat, len(match.players))

    def read(self, turn: UnoHeartsTurn) -> Choice | uno_hearts.Action:
        """The features of the decision, or its answer if that needs no weighing."""
        for event in turn.events:
            self._count.hear(event)
        if len(turn.legal) == 1:
            return turn.legal[0]
        table = _Table(turn.view, self._count, self._options)
        return Choice(table.features(), turn.legal, list(map(table.after, turn.legal)))


class _Guess:
    """Another seat's hand: its known cards, and one chance for each of the others that it may hold."""

    __slots__ = ("absent", "known", "possible")

    def __init__(self, known: int, possible: int, size: int) -> None:
        self.known, self.possible = known, possible
        self.absent = min(max(1 - (size - known.bit_count()) / (possible.bit_count() or 1), 0.0), 1.0)

    def lacks(self, cards: int) -> float:
        """The chance that it holds none of the cards."""
        return 0.0 if self.known & cards else self.absent ** (self.possible & cards).bit_count()

    def expects(self, cards: int) -> float:
        return (self.known & cards).bit_count() + (1 - self.absent) * (self.possible & cards).bit_count()

    def wild_sum(self) -> float:
        return _wild_sum(self.known) + (1 - self.absent) * _wild_sum(self.possible)


class _Table:
    """What all the actions of one decision share."""

    def __init__(self, view: uno_hearts.View, count: HeartsCount, options: uno_hearts.Options) -> None:
        self.view, self.options = view, options
        self.seats = seats = len(view.hand_sizes)
        self.hand = set_of(view.hand)
        self.out = unknown = count.live & ~self.hand
        for hand in count.hands:
            unknown &= ~hand.known
        self.others = [
            _Guess(count.hands[seat].known, unknown & ~count.hands[seat].lacks, view.hand_sizes[seat])
            for seat in ((view.seat + places) % seats for places in range(1, seats))
        ]
        """From the left, round the table."""
        self.later = self.others[: seats - 1 - len(view.trick)]
        self.per_draw = _points(unknown) / (unknown.bit_count() or 1) * min(view.draw_pile_size / 8, 1)
        self.totals = [score + points for score, points in zip(view.scores, view.points, strict=True)]
        self.chances = hearts_chances(options, view.round, self.totals)
        self.played = set_of(play.card for play in view.trick)
        self.led = view.led
        self.best = max(
            (play for play in view.trick if play.suit is self.led),
            key=lambda play: _strength(play.card),
            default=None,
        )
        self._threats: dict[Suit, tuple[list[float], list[float], float]] = {}

    def _rivalry(self, seat: int) -> float:
        """The seat's share of the chance that somebody else wins the match."""
        return self.chances[seat] / (sum(self.chances) - self.chances[self.view.seat] + 1e-9)

    def _height(self, cards: int, suit: Suit, highest: bool) -> float:
        """What share of the suit's cards that are out lies below the highest, or lowest, of these."""
        cards &= OF_SUIT[suit]
        out = self.out & OF_SUIT[suit]
        if not cards or not out:
            return 0.0
        bit = 1 << cards.bit_length() - 1 if highest else cards & -cards
        return (out & bit - 1).bit_count() / out.bit_count()

    def features(self) -> list[float]:
        view, hand, others = self.view, self.hand, self.others
        lows = [self._height(hand, suit, highest=False) for suit in _SUITS]
        naturals = [card.number for card in view.hand if card.suit]
        scorers = self.seats - view.points.count(0)
        moon = self.options.shoot_the_moon and scorers == 1
        return [
            len(view.hand) / 6,
            2 / len(view.hand),
            self.seats / 4,
            not view.trick,
            len(self.later) / 3,
            not self.later,
            view.phase is uno_hearts.Phase.GIVE,
            view.hearts_free,
            self.per_draw * 3,
            bool(hand & _YELLOW_13),
            sum(other.expects(_YELLOW_13) for other in others),
            sum(other.wild_sum() for other in others) / 20,
            sum(other.expects(_HEARTS) for other in others) / 8,
            sum(other.expects(_ROTATORS) for other in others),
            sum(other.known.bit_count() for other in others) / len(view.hand) / len(others),
            (hand & _ROTATORS).bit_count(),
            _wild_sum(hand) / 10,
            (hand & _HEARTS).bit_count() / 3,
            (hand & _YELLOW).bit_count() / 3,
            (hand & _HIGH_YELLOW).bit_count() / 2,
            sum(not hand & OF_SUIT[suit] for suit in _SUITS) / 2,
            sum(naturals) / len(naturals) / 6 - 2 if naturals else 0.0,
            sum(lows),
            max(lows),
            self.chances[view.seat] * 2,
            10 / (10 + max(self.options.target - max(self.totals), 0)),
            max(min((self.totals[view.seat] - min(self.totals)) / 15, 3), 0),
            moon and view.points[view.seat] > 0,
            moon and view.points[view.seat] == 0,
        ]

    def after(self, action: uno_hearts.Action) -> list[float]:
        if action.card is None:
            assert action.direction is not None
            return _NO_CARD + _NO_TRICK + self._rotation(action.direction.step)
        trick = self._trick(action.card, action.suit) if action.suit else _NO_TRICK
        return self._parting(action.card) + trick + _NO_ROTATION

    def _parting(self, card: Card) -> list[float]:
        """What the card is, and what its suit looks like without it."""
        bit, suit = BIT[card], card.suit
        rest = self.hand & OF_SUIT[suit] & ~bit
        if suit is None:
            return [1.0, card.number / 5, rest.bit_count(), *_NO_CARD[3:]]
        return [
            0.0,
            0.0,
            0.0,
            card.number / 12,
            self._height(bit, suit, highest=True) * 2,
            bool(bit & _HEARTS),
            bool(bit & _YELLOW),
            bit == _YELLOW_13,
            bool(bit & _HIGH_YELLOW and self.out & _YELLOW_13),
            bool(bit & _ROTATORS),
            bool(rest & _ROTATORS),
            bool(rest & _YELLOW_13),
            rest.bit_count() / 3,
            not rest,
            (rest & bit - 1).bit_count() / 2,
            self._height(rest, suit, highest=False) * 2,
            self._height(rest, suit, highest=True) * 2,
            (self.out & OF_SUIT[suit]).bit_count() / 12,
            sum(self._threat(suit)[1]) / 2,
        ]

    def _threat(self, suit: Suit) -> tuple[list[float], list[float], float]:
        """The chance of a void in the suit for each later seat and for all, and the points they may throw."""
        if suit not in self._threats:
            cards = OF_SUIT[suit]
            voids = [other.lacks(cards) for other in self.others]
            thrown = 0.0
            for other, void in zip(self.later, voids, strict=False):
                yellow_13 = 13 * other.expects(_YELLOW_13 & ~cards)
                wild = min(other.wild_sum(), 8) * self.per_draw
                thrown += void * (yellow_13 + max(wild, 1 - other.lacks(_HEARTS & ~cards)))
                thrown += (1 - void) * (cards == _HEARTS)
            self._threats[suit] = voids[: len(self.later)], voids, thrown
        return self._threats[suit]

    def _trick(self, card: Card, suit: Suit) -> list[float]:
        """Who is likely to take the trick after this play, and what it will cost them."""
        best, led = self.best, self.led or suit
        on_top = best is None or (suit is led and _strength(card) > _strength(best.card))
        top = card if on_top or best is None else best.card
        lower = _BEATEN[top, led]
        higher = OF_SUIT[led] & ~lower
        voids, _, thrown = self._threat(led)
        stands = unbeatable = 1.0
        for other, void in zip(self.later, voids, strict=True):
            stands *= 1 - other.lacks(lower) + void  # Unless it must follow, and has only higher cards.
            unbeatable *= other.lacks(higher)
        played = self.played | BIT[card]
        cost = _points(played) + _wild_sum(played) * self.per_draw
        if _YELLOW_13 & lower:
            thrown += 13 * sum(other.expects(_YELLOW_13) for other in self.later)
        takes = stands * on_top
        rotates = bool(played & _ROTATORS)
        loser = best.seat if best and not on_top else None
        return [
            on_top,
            suit is not led,
            stands,
            takes * 2,
            unbeatable * on_top,
            cost / 5,
            thrown / 3,
            takes * cost / 3,
            takes * thrown / 2,
            rotates,
            0.0 if rotates else sum(other.expects(_ROTATORS & OF_SUIT[led]) for other in self.later),
            0.0 if loser is None else stands * self._rivalry(loser) * cost / 3,
            0.0 if loser is None else self.totals[loser] + cost >= self.options.target,
        ]

    def _rotation(self, step: int) -> list[float]:
        """The hand that comes to this seat, and who gets its own."""
        coming = self.others[-1 if step == 1 else 0]
        size = len(self.view.hand)
        return [
            1.0,
            coming.known.bit_count() / size,
            coming.expects(_YELLOW_13),
            coming.wild_sum() / 10,
            sum(coming.lacks(OF_SUIT[suit]) for suit in _SUITS) / 2,
            sum(card.number - 11.5 for card, bit in BIT.items() if coming.known & bit & ~_WILDS) / size / 4,
            self._rivalry((self.view.seat + step) % self.seats),
        ]


def _strength(card: Card) -> int:
    return 2 * card.number + (card.suit is None)


def _points(cards: int) -> int:
    return (cards & _HEARTS).bit_count() + 13 * bool(cards & _YELLOW_13)


def _wild_sum(cards: int) -> int:
    return _WILD_SUMS[cards >> _FIRST_WILD]
