"""The play of UNO Hearts. Clause numbers refer to docs/rules.md."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from operator import add
from typing import Self

from cardref.games.events import Event
from cardref.games.notation import by_code
from cardref.games.shuffle import Shuffler
from cardref.games.state import BaseState
from cardref.games.uno_hearts import events as ev
from cardref.games.uno_hearts.actions import GIVE, PLAY, PLAY_WILD, ROTATE, Action
from cardref.games.uno_hearts.cards import DECK, Card, Suit
from cardref.games.uno_hearts.options import HeartLock, Options
from cardref.games.uno_hearts.view import Phase, View

_CARDS_GIVEN = 3
_MOON_POINTS = 20
_YELLOW_13 = Card("Y13")
_NOTABLE = frozenset({Card("G8"), Card("P8"), *(card for card in DECK if card.points or not card.suit)})
"""The cards that do something to the taker of a trick: rotate, score or make them draw."""
_STRENGTH = {card: 2 * card.number + (card.suit is None) for card in DECK}  # H7

# Looking up an enum's member, or making a frozen event, costs as much as the rest of a plain move.
_PLAY, _ROTATE, _ANY_POINT = Phase.PLAY, Phase.ROTATE, HeartLock.ANY_POINT
_SEATS = range(8)
_PLAYED = {
    play: [ev.Played(seat, play.card, play.suit) for seat in _SEATS]
    for play in Action.all()
    if play.card and play.suit
}
_TOOK = [[ev.Took(seat, points) for seat in _SEATS] for points in range(_YELLOW_13.points + len(_SEATS))]
_PLAY_OF = {card: (play,) for card, play in PLAY.items()}
_rotated = cache(ev.Rotated)

# A set of suits is four bits, so that a wild's plays can be looked up by the suits that it may not name.
_BITS = {suit: 1 << place for place, suit in enumerate(Suit)}
_HEARTS_BIT = _BITS[Suit.HEARTS]
_PLAY_AND_BIT = {card: (PLAY.get(card), _BITS[card.suit] if card.suit else 0) for card in DECK}
_WILD_PLAYS = {
    card: [tuple(play for suit, play in plays.items() if not held & _BITS[suit]) for held in range(16)]
    for card, plays in PLAY_WILD.items()
}


class State(BaseState[Card, Action, View, Options]):
    deck = DECK
    hand_size = 13

    def __init__(self, seats: int, options: Options, shuffler: Shuffler) -> None:
        super().__init__(seats, options, shuffler)
        self.phase = _PLAY
        self.trick: tuple[ev.Played, ...] = ()
        self.taken: list[Card] = []
        """The trick piles of all seats together. `points` says what each holds."""
        self.points = (0,) * seats
        self.given: tuple[tuple[Card, ...], ...] = ((),) * seats
        self.hearts_free = False

    def view(self, seat: int | None) -> View:
        return View(
            self.seat,
            self.phase,
            () if seat is None else tuple(self.hands[seat]),
            tuple(map(len, self.hands)),
            self.trick,
            self.hearts_free,
            len(self.pile),
            () if seat is None else self.given[seat],
            self.points,
            self.round,
            self.dealer,
            self.scores,
        )

    def copy(self) -> Self:
        twin = super().copy()
        twin.taken = self.taken.copy()
        return twin

    def cards(self) -> list[Card]:
        in_transit = self.given if self.phase is Phase.GIVE else ()
        on_table = [play.card for play in self.trick]
        return [
            card for place in (*self.hands, *in_transit, self.pile, self.taken, on_table) for card in place
        ]

    def arrange(
        self, hands: Sequence[Sequence[Card]], draw: Sequence[Card], dealer: int, scores: Sequence[int]
    ) -> list[Event]:
        if len(set(map(len, hands))) > 1:
            raise ValueError("the hands differ in size: in uno-hearts give every seat as many cards")
        if self.options.pass_three and len(hands[0]) < _CARDS_GIVEN:
            raise ValueError("pass_three needs three cards in each hand: add cards or drop the option")
        return super().arrange(hands, draw, dealer, scores)

    def _first_dealer(self) -> int:
        """H2."""
        return self.shuffler.shuffled(range(self.seats), 0, 0)[0]

    def _open_round(self, events: list[Event]) -> None:
        events += [ev.Dealt(seat, len(hand), tuple(hand)) for seat, hand in enumerate(self.hands)]
        self.taken = []
        self.points = (0,) * self.seats
        self.given = ((),) * self.seats
        self.hearts_free = self.options.heart_lock is HeartLock.OFF
        first = (self.dealer + 1) % self.seats
        if self.options.pass_three:
            self._ask_to_give(first)
        else:
            self._give_lead(first)

    def apply(self, action: Action) -> list[Event]:
        for legal in self.legal:  # Not `in`: see `Notated.__lt__`.
            if legal is action:
                break
        else:
            raise self._refusal(action)
        card, seat = action.card, self.seat
        if card is None:
            return self._rotate(action)
        hand = self.hands[seat]
        place = 0
        while hand[place] is not card:
            place += 1
        del hand[place]
        if action.suit is None:
            return self._give(card)
        play = _PLAYED[action][seat]
        events: list[Event] = [play]
        self.trick = trick = self.trick + (play,)  # noqa: RUF005 (unpacking is slower)
        if card.points and (card is _YELLOW_13 or self.options.heart_lock is _ANY_POINT):
            self.hearts_free = True
        if len(trick) == self.seats:
            self._take_trick(events)
            return events
        self.seat = seat = (seat + 1) % self.seats
        hand, led = self.hands[seat], trick[0].suit
        following: tuple[Action, ...] = ()
        for card in hand:
            if card.suit is led:
                following += _PLAY_OF[card]
        self.legal = following or _any_play(hand)  # H4
        return events

    def _ask_to_give(self, seat: int) -> None:
        self.seat, self.phase = seat, Phase.GIVE
        self.legal = tuple(GIVE[card] for card in self.hands[seat])

    def _give(self, card: Card) -> list[Event]:
        """H3."""
        seat = self.seat
        self.given = (*self.given[:seat], (*self.given[seat], card), *self.given[seat + 1 :])
        events: list[Event] = [ev.Gave(seat, card)]
        if len(self.given[seat]) < _CARDS_GIVEN:
            self._ask_to_give(seat)
        elif seat != self.dealer:
            self._ask_to_give((seat + 1) % self.seats)
        else:
            for receiver, hand in enumerate(self.hands):
                giver = (receiver - 1) % self.seats
                cards = tuple(sorted(self.given[giver], key=by_code))
                hand += cards
                hand.sort(key=by_code)
                events.append(ev.Received(receiver, giver, len(cards), cards))
            self._give_lead((self.dealer + 1) % self.seats)
        return events

    def _give_lead(self, seat: int) -> None:
        """H6."""
        self.seat = seat
        self.phase = _PLAY
        hand = self.hands[seat]
        self.legal = _any_play(hand, 0 if self.hearts_free else _HEARTS_BIT) or _any_play(hand)

    def _take_trick(self, events: list[Event]) -> None:
        """H7 to H11."""
        trick, taken = self.trick, self.taken
        led = trick[0].suit
        best = -1
        taker = points = owed = 0
        rotates = False
        for play in trick:
            card = play.card
            taken.append(card)
            if card in _NOTABLE:
                points += card.points
                if card.suit is None:
                    owed += card.number
                elif not card.points:
                    rotates = True
            if play.suit is led and (strength := _STRENGTH[card]) > best:
                best, taker = strength, play.seat
        self.trick = ()
        events.append(_TOOK[points][taker])
        if owed and self.pile:
            points += self._draw(taker, owed, events)
        if points:
            totals = list(self.points)
            totals[taker] += points
            self.points = tuple(totals)
        if not self.hands[taker]:
            self._end_round(events)
        elif rotates:
            self.seat, self.phase, self.legal = taker, _ROTATE, ROTATE
        else:
            self._give_lead(taker)

    def _draw(self, taker: int, owed: int, events: list[Event]) -> int:
        cards = tuple(self.pile[: -owed - 1 : -1])
        del self.pile[-owed:]
        self.taken += cards
        points = 0
        for card in cards:
            points += card.points
        events.append(ev.Drew(taker, cards, points))
        return points

    def _rotate(self, action: Action) -> list[Event]:
        """H11."""
        assert action.direction is not None
        events: list[Event] = [_rotated(self.seat, action.direction)]
        held, step = self.hands, action.direction.step
        self.hands = []
        for seat in range(self.seats):
            giver = (seat - step) % self.seats
            self.hands.append(held[giver])
            events.append(ev.Received(seat, giver, len(held[giver]), tuple(held[giver])))
        self._give_lead(self.seat)
        return events

    def _end_round(self, events: list[Event]) -> None:
        """H12, H13, H14."""
        points, shooter = self.points, None
        if self.options.shoot_the_moon and points.count(0) == self.seats - 1:
            shooter = points.index(max(points))
            points = tuple(0 if seat == shooter else _MOON_POINTS for seat in range(self.seats))
        self.scores = tuple(map(add, self.scores, points))
        events.append(ev.RoundEnded(self.round, shooter, points, self.scores))
        self._close_round(max(self.scores) >= self.options.target, self.scores, events)


def _any_play(hand: list[Card], barred: int = 0) -> tuple[Action, ...]:
    """Every natural card, and each wild as each suit that the hand lacks (H5), but no `barred` suit."""
    plays: list[Action] = []
    held = barred
    for card in hand:
        play, bit = _PLAY_AND_BIT[card]
        if play is None:
            plays += _WILD_PLAYS[card][held]  # Wilds sort last, so `held` is complete.
        elif bit != barred:
            plays.append(play)
            held |= bit
    return tuple(plays)
