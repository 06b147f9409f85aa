"""The play of UNO Hearts. Clause numbers refer to docs/rules.md."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Self

from cardref.games.events import Direction, Event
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
_ROTATORS = frozenset({Card("G8"), Card("P8")})

# Looking up an enum's member, or making a frozen event, costs as much as the rest of a plain move.
_HEARTS, _PLAY, _SUITS = Suit.HEARTS, Phase.PLAY, tuple(Suit)
_played, _took = cache(ev.Played), cache(ev.Took)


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
            self._give_turn(first)

    def _act(self, action: Action, events: list[Event]) -> None:
        if action.card is None:
            assert action.direction is not None
            self._rotate(action.direction, events)
        elif action.suit is None:
            self._give(action.card, events)
        else:
            self._play(action.card, action.suit, events)

    def _ask_to_give(self, seat: int) -> None:
        self.seat, self.phase = seat, Phase.GIVE
        self.legal = tuple(GIVE[card] for card in self.hands[seat])

    def _give(self, card: Card, events: list[Event]) -> None:
        """H3."""
        seat = self.seat
        self.hands[seat].remove(card)
        self.given = (*self.given[:seat], (*self.given[seat], card), *self.given[seat + 1 :])
        events.append(ev.Gave(seat, card))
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
            self._give_turn((self.dealer + 1) % self.seats)

    def _give_turn(self, seat: int) -> None:
        """H4, H5, H6."""
        self.seat = seat
        self.phase = _PLAY
        hand = self.hands[seat]
        if self.trick:
            led = self.trick[0].suit
            legal = [PLAY[card] for card in hand if card.suit is led] or _any_play(hand)
        else:
            legal = _any_play(hand)
            if not self.hearts_free:
                legal = [play for play in legal if play.suit is not _HEARTS] or legal
        self.legal = tuple(legal)

    def _play(self, card: Card, suit: Suit, events: list[Event]) -> None:
        seat = self.seat
        self.hands[seat].remove(card)
        play = _played(seat, card, suit)
        events.append(play)
        self.trick += (play,)
        if card.points and (card is _YELLOW_13 or self.options.heart_lock is HeartLock.ANY_POINT):
            self.hearts_free = True
        if len(self.trick) < self.seats:
            self._give_turn((seat + 1) % self.seats)
        else:
            self._take_trick(events)

    def _take_trick(self, events: list[Event]) -> None:
        """H7 to H11."""
        led = self.trick[0].suit
        best, taker, points, owed = -1, 0, 0, 0
        cards = []
        for play in self.trick:
            card = play.card
            cards.append(card)
            points += card.points
            strength = 2 * card.number
            if card.suit is None:
                owed += card.number
                strength += 1
            if play.suit is led and strength > best:
                best, taker = strength, play.seat
        self.trick = ()
        self.taken += cards
        events.append(_took(taker, points))
        if owed and self.pile:
            points += self._draw(taker, owed, events)
        if points:
            self.points = (*self.points[:taker], self.points[taker] + points, *self.points[taker + 1 :])
        if not self.hands[taker]:
            self._end_round(events)
        elif _ROTATORS.isdisjoint(cards):
            self._give_turn(taker)
        else:
            self.seat, self.phase, self.legal = taker, Phase.ROTATE, ROTATE

    def _draw(self, taker: int, owed: int, events: list[Event]) -> int:
        cards = tuple(self.pile[: -owed - 1 : -1])
        del self.pile[-owed:]
        self.taken += cards
        points = sum(card.points for card in cards)
        events.append(ev.Drew(taker, cards, points))
        return points

    def _rotate(self, direction: Direction, events: list[Event]) -> None:
        """H11."""
        givers = [(seat - direction.step) % self.seats for seat in range(self.seats)]
        self.hands = [self.hands[giver] for giver in givers]
        events.append(ev.Rotated(self.seat, direction))
        events += [
            ev.Received(seat, givers[seat], len(hand), tuple(hand)) for seat, hand in enumerate(self.hands)
        ]
        self._give_turn(self.seat)

    def _end_round(self, events: list[Event]) -> None:
        """H12, H13, H14."""
        points, shooter = self.points, None
        scorers = [seat for seat, taken in enumerate(points) if taken]
        if self.options.shoot_the_moon and len(scorers) == 1:
            shooter = scorers[0]
            points = tuple(0 if seat == shooter else _MOON_POINTS for seat in range(self.seats))
        self.scores = tuple(score + gain for score, gain in zip(self.scores, points, strict=True))
        events.append(ev.RoundEnded(self.round, shooter, points, self.scores))
        self._close_round(max(self.scores) >= self.options.target, self.scores, events)


def _any_play(hand: list[Card]) -> list[Action]:
    """Every natural card, and each wild as each suit that the hand lacks (H5)."""
    if hand[-1].suit is not None:
        return [PLAY[card] for card in hand]
    held = {card.suit for card in hand}
    return [
        *(PLAY[card] for card in hand if card.suit),
        *(PLAY_WILD[card][suit] for card in hand if not card.suit for suit in _SUITS if suit not in held),
    ]
