"""The play of UNO Hearts. Clause numbers refer to docs/rules.md."""

from __future__ import annotations

from collections.abc import Sequence
from operator import index
from typing import Any, ClassVar, Final, SupportsIndex

from mypy_extensions import mypyc_attr

from cardref.games.events import Direction, Event
from cardref.games.frozen import made
from cardref.games.notation import by_code
from cardref.games.sharing import shared
from cardref.games.shuffle import Shuffler
from cardref.games.state import BaseState
from cardref.games.uno_hearts import events as ev
from cardref.games.uno_hearts.actions import GIVE, PLAYS, ROTATE, Action
from cardref.games.uno_hearts.cards import DECK, Card
from cardref.games.uno_hearts.common_events import PLAYED, ROTATED, TOOK, dealt, drew, received
from cardref.games.uno_hearts.hands import (
    GROUP_TO_FOLLOW,
    GROUPS,
    Hands,
    cards_of,
    hands_of,
    plays_of,
    remove,
)
from cardref.games.uno_hearts.options import HeartLock, Options
from cardref.games.uno_hearts.view import Phase, View

_CARDS_GIVEN: Final = 3
_MOON_POINTS: Final = 20
_YELLOW_13: Final = Card("Y13")
_ROTATORS: Final = Card("G8"), Card("P8")

# What every move reads is looked up here, once: in the pure build an enum's member is slow to get.
_PLAY: Final = Phase.PLAY
_GIVE: Final = Phase.GIVE
_ROTATE: Final = Phase.ROTATE
_ANY_POINT: Final = HeartLock.ANY_POINT
_STEPS: Final = {direction: direction.step for direction in Direction}
_OFF: Final = HeartLock.OFF

# These are by a card's code.
_STRENGTH: Final = bytes([2 * card.number + (card.suit is None) for card in DECK])  # H7
_NOTABLE: Final = bytes([bool(card.points or not card.suit or card in _ROTATORS) for card in DECK])
"""Whether the card does something to the taker of a trick: scores, makes them draw, or rotates."""


@mypyc_attr(allow_interpreted_subclasses=True)
class State(BaseState[Card, Action, View, Options]):
    """A match in progress, with nothing hidden."""

    deck: ClassVar[tuple[Card, ...]] = DECK
    hand_size: ClassVar[int] = 13

    def __init__(self, seats: int, options: Options, shuffler: Shuffler) -> None:
        super().__init__(seats, options, shuffler)
        self.phase: Phase = _PLAY
        self._hands: Hands = []
        self.longest_hand = 0
        """Its size. Hands shrink in step, so no other size is kept."""
        self._trick: list[Action] = []
        self.taken: list[Card] = []
        """The trick piles of all seats together. `points` says what each holds."""
        self._points = [0] * seats
        self.given: tuple[tuple[Card, ...], ...] = ((),) * seats
        self.hearts_free = False

    # Moves work on forms that are quicker to change. These three give and take the plain ones.

    @property
    def hands(self) -> list[list[Card]]:
        return [list(cards_of(self._hands, seat)) for seat in range(len(self._hands) // GROUPS)]

    @hands.setter
    def hands(self, hands: list[list[Card]]) -> None:
        self._hands = hands_of(hands)
        self.longest_hand = 0
        for hand in hands:
            if len(hand) > self.longest_hand:
                self.longest_hand = len(hand)

    @property
    def trick(self) -> tuple[ev.Played, ...]:
        leader, seats = self.seat - len(self._trick), self.seats
        return tuple([PLAYED[(leader + at) % seats][play.code] for at, play in enumerate(self._trick)])

    @trick.setter
    def trick(self, trick: tuple[ev.Played, ...]) -> None:
        self._trick = [play for each in trick for play in PLAYS[each.card.code] if play.suit is each.suit]

    @property
    def points(self) -> tuple[int, ...]:
        return tuple(self._points)

    @points.setter
    def points(self, points: tuple[int, ...]) -> None:
        self._points = list(points)

    def view(self, seat: SupportsIndex | None) -> View:
        return View(*self.view_values(None if seat is None else index(seat)))

    def view_values(self, seat: int | None) -> tuple[Any, ...]:
        return (
            self.seat,
            self.phase,
            () if seat is None else cards_of(self._hands, seat),
            self._hand_sizes(),
            self.trick,
            self.hearts_free,
            len(self.pile),
            () if seat is None else self.given[seat],
            tuple(self._points),
            self.round,
            self.dealer,
            self.scores,
        )

    def _hand_sizes(self) -> tuple[int, ...]:
        if self.phase is _GIVE:
            return tuple(map(len, self.hands))
        sizes = [self.longest_hand] * self.seats
        for seat in range(self.seat - len(self._trick), self.seat):
            sizes[seat] = self.longest_hand - 1
        return tuple(sizes)

    def copy(self) -> State:
        twin = State(self.seats, self.options, self.shuffler)
        self._copy_to(twin)
        twin.phase, twin.hearts_free = self.phase, self.hearts_free
        twin._hands, twin.longest_hand = self._hands.copy(), self.longest_hand
        twin._trick, twin.taken = self._trick.copy(), self.taken.copy()
        twin._points, twin.given = self._points.copy(), self.given
        return twin

    def __setstate__(self, pickled: object) -> None:
        self._unpickle(pickled)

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

    def _open_round(self, hands: list[list[Card]], events: list[Event]) -> None:
        self.hands = hands
        for seat in range(self.seats):
            events.append(dealt(seat, cards_of(self._hands, seat)))
        self.taken = []
        self._points = [0] * self.seats
        self.given = ((),) * self.seats
        self.hearts_free = self.options.heart_lock is _OFF
        first = (self.dealer + 1) % self.seats
        if self.options.pass_three:
            self._ask_to_give(first)
        else:
            self._give_lead(first)

    def apply(self, action: object) -> list[Event]:
        for move in self.legal:  # Not `in`: see `Notated.__lt__`.
            if move is action:
                break
        else:
            raise self._refusal(action)
        card = move.card
        if card is None:
            return self._rotate(move)
        seat, hands = self.seat, self._hands
        remove(hands, seat, card)
        if move.suit is None:
            return self._give(card)
        played, trick = PLAYED[seat][move.code], self._trick
        trick.append(move)
        if not self.hearts_free and card.points:
            self.hearts_free = card is _YELLOW_13 or self.options.heart_lock is _ANY_POINT
        seat = seat + 1 if seat + 1 < self.seats else 0
        if len(trick) == self.seats:
            return self._take_trick(seat, played)
        self.seat = seat
        following = hands[seat * GROUPS + GROUP_TO_FOLLOW[trick[0].code]]
        self.legal = following or plays_of(hands, seat, True)  # H4
        return [played]

    def _ask_to_give(self, seat: int) -> None:
        self.seat, self.phase = seat, Phase.GIVE
        self.legal = tuple([GIVE[card.code] for card in cards_of(self._hands, seat)])

    def _give(self, card: Card) -> list[Event]:
        """H3."""
        seat = self.seat
        self.given = (*self.given[:seat], (*self.given[seat], card), *self.given[seat + 1 :])
        events: list[Event] = [shared(ev.Gave, seat, card)]
        if seat == self.dealer:  # The last to give.
            self.longest_hand -= 1
        if len(self.given[seat]) < _CARDS_GIVEN:
            self._ask_to_give(seat)
        elif seat != self.dealer:
            self._ask_to_give((seat + 1) % self.seats)
        else:
            hands = self.hands
            for receiver, hand in enumerate(hands):
                giver = (receiver - 1) % self.seats
                cards = tuple(sorted(self.given[giver], key=by_code))
                hand += cards
                events.append(received(receiver, giver, cards))
            self.hands = hands
            self._give_lead((self.dealer + 1) % self.seats)
        return events

    def _give_lead(self, seat: int) -> None:
        """H6."""
        self.seat = seat
        self.phase = _PLAY
        self.legal = plays_of(self._hands, seat, self.hearts_free) or plays_of(self._hands, seat, True)

    def _take_trick(self, leader: int, last: Event) -> list[Event]:
        """H7 to H11."""
        trick, taken = self._trick, self.taken
        led = trick[0].suit
        taker, best = leader, -1
        points = owed = 0
        rotates = False
        seat = leader
        for play in trick:
            card = play.card
            assert card is not None
            taken.append(card)
            if _NOTABLE[card.code]:
                if card.points:
                    points += card.points
                elif card.suit is None:
                    owed += card.number
                else:
                    rotates = True
            if play.suit is led and _STRENGTH[card.code] > best:
                taker, best = seat, _STRENGTH[card.code]
            seat += 1
        trick.clear()
        taker %= self.seats
        events: list[Event] = [last, TOOK[taker][points]]
        if owed and self.pile:
            points += self._draw(taker, owed, events)
        if points:
            self._points[taker] = self._points[taker] + points
        self.longest_hand -= 1
        if not self.longest_hand:
            self._end_round(events)
        elif rotates:
            self.seat, self.phase, self.legal = taker, _ROTATE, ROTATE
        else:
            self._give_lead(taker)
        return events

    def _draw(self, taker: int, owed: int, events: list[Event]) -> int:
        cards = self.pile[-owed:]
        del self.pile[-owed:]
        cards.reverse()
        points = 0
        for card in cards:
            points += card.points
        self.taken.extend(cards)
        events.append(drew(taker, tuple(cards), points))
        return points

    def _rotate(self, action: Action) -> list[Event]:
        """H11."""
        assert action.direction is not None
        events: list[Event] = [ROTATED[self.seat][action.direction]]
        step = _STEPS[action.direction]
        self._hands = self._hands[-step * GROUPS :] + self._hands[: -step * GROUPS]
        for seat in range(self.seats):
            events.append(received(seat, (seat - step) % self.seats, cards_of(self._hands, seat)))
        self._give_lead(self.seat)
        return events

    def _end_round(self, events: list[Event]) -> None:
        """H12, H13, H14."""
        points, shooter = self._points, None
        if points.count(0) == self.seats - 1 and self.options.shoot_the_moon:
            shooter = points.index(max(points))
            points = [0 if seat == shooter else _MOON_POINTS for seat in range(self.seats)]
        scores = list(self.scores)
        target, decided = self.options.target, False
        for seat, gain in enumerate(points):
            scores[seat] = score = scores[seat] + gain
            decided = decided or score >= target
        self.scores = tuple(scores)
        events.append(made(ev.RoundEnded, self.round, shooter, tuple(points), self.scores))
        self._close_round(decided, scores, events)
