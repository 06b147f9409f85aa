"""The play of classic UNO. Clause numbers refer to docs/rules.md."""

from __future__ import annotations

from itertools import count
from operator import add, index
from typing import Any, ClassVar, Final, SupportsIndex

from mypy_extensions import mypyc_attr

from cardref.games.events import Direction, Event
from cardref.games.frozen import made
from cardref.games.notation import by_code
from cardref.games.sharing import shared
from cardref.games.shuffle import Shuffler
from cardref.games.state import BaseState
from cardref.games.uno import events as ev
from cardref.games.uno.actions import (
    ACCEPT,
    CATCH,
    CHALLENGE,
    DRAW,
    FITS,
    NAME_COLOR,
    PASS,
    PLAYS,
    PLAYS_WITH_CALL,
    Action,
)
from cardref.games.uno.cards import DECK, Card, Color, Kind
from cardref.games.uno.common_events import DREW, PASSED, PLAYED, REVERSED, SKIPPED
from cardref.games.uno.events import Reason
from cardref.games.uno.options import Options, Scoring
from cardref.games.uno.view import Phase, View

_BLOCKED_ROUNDS_THAT_END_A_MATCH: Final = 3
_WILD_DRAW_FOUR: Final = Card("W+4")

# What every move reads is looked up here, once: in the pure build an enum's member is slow to get.
_NUMBER: Final = Kind.NUMBER
_SKIP: Final = Kind.SKIP
_REVERSE: Final = Kind.REVERSE
_DRAW_TWO: Final = Kind.DRAW_TWO
_PLAY: Final = Phase.PLAY
_DRAWN: Final = Phase.DRAWN
_CATCH: Final = Phase.CATCH
_DIRECTIONS: Final = {direction.step: direction for direction in Direction}
_DRAW: Final[tuple[Action, ...]] = (DRAW,)
_PASS: Final[tuple[Action, ...]] = (PASS,)


@mypyc_attr(allow_interpreted_subclasses=True)
class State(BaseState[Card, Action, View, Options]):
    """A match in progress, with nothing hidden."""

    deck: ClassVar[tuple[Card, ...]] = DECK
    hand_size: ClassVar[int] = 7

    def __init__(self, seats: int, options: Options, shuffler: Shuffler) -> None:
        super().__init__(seats, options, shuffler)
        self.hands: list[list[Card]] = []
        """Each is kept sorted."""
        self.rounds_won = (0,) * seats
        self.blocked_running = 0
        self.discards: list[Card] = []
        self.color: Color | None = None
        self.step = 1
        self.phase: Phase = _PLAY
        self.decisions = 0
        self.shuffles = 0
        self.drawn: Card | None = None
        # While a play waits for a catch or a challenge: who made it, on which colour, leaving what.
        self.suspect: int | None = None
        self.previous_color: Color | None = None
        self.suspect_hand: tuple[Card, ...] = ()
        self.pending = 0
        """The total of a stack (U24). In the classic game there is none."""

    def view(self, seat: SupportsIndex | None) -> View:
        return View(*self.view_values(None if seat is None else index(seat)))

    def view_values(self, seat: int | None) -> tuple[Any, ...]:
        return (
            self.seat,
            self.phase,
            () if seat is None else tuple(self.hands[seat]),
            tuple(len(hand) for hand in self.hands),
            self.discards[-1],
            self.color,
            _DIRECTIONS[self.step],
            len(self.pile),
            self.drawn if seat == self.seat else None,
            self.suspect,
            self.previous_color,
            self.round,
            self.dealer,
            self.scores,
            self.rounds_won,
            self.pending,
        )

    def direction(self) -> Direction:
        return _DIRECTIONS[self.step]

    def copy(self) -> State:
        twin = State(self.seats, self.options, self.shuffler)
        self._copy_round_to(twin)
        return twin

    def _copy_round_to(self, twin: State) -> None:
        self._copy_to(twin)
        twin.hands = [hand.copy() for hand in self.hands]
        twin.rounds_won, twin.blocked_running = self.rounds_won, self.blocked_running
        twin.discards = self.discards.copy()
        twin.color, twin.step, twin.phase, twin.drawn = self.color, self.step, self.phase, self.drawn
        twin.decisions, twin.shuffles = self.decisions, self.shuffles
        twin.suspect, twin.suspect_hand = self.suspect, self.suspect_hand
        twin.previous_color, twin.pending = self.previous_color, self.pending

    def __setstate__(self, pickled: object) -> None:
        self.pending = 0  # The first release's pickles lack it.
        self._unpickle(pickled)

    def cards(self) -> list[Card]:
        return [card for place in (*self.hands, self.pile, self.discards) for card in place]

    def _first_dealer(self) -> int:
        """U2."""
        cutting = list(range(self.seats))
        cuts = count()
        while len(cutting) > 1:
            cards = self.shuffler.shuffled(DECK, 0, next(cuts))
            numbers = [card.number or 0 for card in cards[: len(cutting)]]
            highest = max(numbers)
            cutting = [seat for seat, number in zip(cutting, numbers, strict=True) if number == highest]
        return cutting[0]

    def _open_round(self, hands: list[list[Card]], events: list[Event]) -> None:
        """U3, U4."""
        self.hands = [sorted(hand, key=by_code) for hand in hands]
        events += [made(ev.Dealt, seat, len(hand), tuple(hand)) for seat, hand in enumerate(self.hands)]
        card = self._turn_up(events)
        self.discards = [card]
        self.color = card.color
        self.step = 1
        self.decisions = self.shuffles = 0
        if card.kind is Kind.WILD:
            self._ask(self._after(self.dealer), Phase.COLOR, NAME_COLOR)
        elif card.kind is _REVERSE:
            self._reverse(events)
            self._give_turn(self.dealer)
        else:
            self._take_effect(self.dealer, events)

    def _turn_up(self, events: list[Event]) -> Card:
        pile = self.pile
        depth = max(1, (len(pile) - 1) // 2)
        # Cards below the depth at which a Wild Draw Four goes back never come up.
        if all(card is _WILD_DRAW_FOUR for card in pile[-depth - 1 :]):
            raise ValueError("the draw pile yields no opening card: start it with a card other than W+4")
        while (card := pile.pop()) is _WILD_DRAW_FOUR:
            pile.insert(len(pile) - depth, card)
            events.append(ev.TurnedUp(card, depth))
        events.append(shared(ev.TurnedUp, card, 0))
        return card

    def apply(self, action: object) -> list[Event]:
        for move in self.legal:  # Not `in`: see `Notated.__lt__`.
            if move is action:
                break
        else:
            raise self._refusal(action)
        seat, card = self.seat, move.card
        self.decisions += 1
        self.drawn = None
        events: list[Event]
        if card is not None:
            events = [PLAYED[seat][move.code]]
            hand = self.hands[seat]
            place = 0
            while hand[place] is not card:
                place += 1
            hand.pop(place)
            self.discards.append(card)
            previous_color, self.color = self.color, move.color
            if card.kind is _NUMBER and len(hand) > 1:
                self._give_turn((seat + self.step) % self.seats)
            else:
                self._follow_play(seat, move.uno, previous_color, events)
        elif move is DRAW:
            events = self._draw_on_turn(seat)
        elif move is PASS and self.phase is not _CATCH:
            events = [PASSED[seat]]
            self._give_turn((seat + self.step) % self.seats)
        else:
            events = self._answer(seat, move)
        if self.decisions >= self.options.max_decisions and self.legal:
            self._end_round(None, events)  # U17
        return events

    def _give_turn(self, seat: int) -> None:
        """U5, U12, U16."""
        hand = self.hands[seat]
        fits = FITS[self.color][self.discards[-1].code]
        plays = PLAYS_WITH_CALL if len(hand) == 2 else PLAYS
        legal: tuple[Action, ...] = ()
        previous = None
        for card in hand:
            if fits[card.code] and card is not previous:
                legal += plays[card.code]
                previous = card
        self.seat = seat
        self.phase = _PLAY
        self.legal = legal + _DRAW if self.pile or len(self.discards) > 1 else legal or _PASS

    def _ask(self, seat: int, phase: Phase, legal: tuple[Action, ...]) -> None:
        self.seat, self.phase, self.legal = seat, phase, legal

    def _after(self, seat: int) -> int:
        return (seat + self.step) % self.seats

    def _draw_on_turn(self, seat: int) -> list[Event]:
        """U6."""
        events: list[Event] = []
        if not self.pile:
            self._reshuffle(events)
        hand = self.hands[seat]
        self.drawn = card = self.pile.pop()
        insert(hand, card)
        events.append(DREW[seat][card.code])
        self.phase = _DRAWN
        fits = FITS[self.color][self.discards[-1].code][card.code]
        plays = PLAYS_WITH_CALL if len(hand) == 2 else PLAYS
        self.legal = plays[card.code] + _PASS if fits else _PASS
        return events

    def _follow_play(
        self, seat: int, called: bool, previous_color: Color | None, events: list[Event]
    ) -> None:
        """What comes of the card that the seat has just put on the discards."""
        hand, card = self.hands[seat], self.discards[-1]
        if not hand:
            self._go_out(seat, card, events)
            return
        if card.kind is _REVERSE:
            self._reverse(events)
        forgot_call = len(hand) == 1 and not called
        if forgot_call or card is _WILD_DRAW_FOUR:
            self.suspect, self.previous_color, self.suspect_hand = seat, previous_color, tuple(hand)
        if forgot_call:
            self._ask(self._after(seat), _CATCH, (CATCH, PASS))
        else:
            self._take_effect(seat, events)

    def _answer(self, seat: int, action: Action) -> list[Event]:
        """The decisions that are not turns."""
        events: list[Event] = []
        if self.phase is _CATCH:
            self._catch(seat, action is CATCH, events)
        elif action.color is None:
            self._answer_draw_four(seat, action is CHALLENGE, events)
        else:
            self.color = action.color
            events.append(shared(ev.ColorNamed, seat, action.color))
            self._give_turn(seat)
        return events

    def _reverse(self, events: list[Event]) -> None:
        self.step = -self.step
        events.append(REVERSED[self.step])

    def _catch(self, seat: int, catches: bool, events: list[Event]) -> None:
        """U13."""
        suspect = self.suspect
        assert suspect is not None
        if catches:
            events.append(shared(ev.Caught, seat, suspect))
            self._penalise(suspect, 2, Reason.CAUGHT, events)
        else:
            events.append(shared(ev.Spared, seat, suspect))
            if self._after(seat) != suspect:
                self.seat = self._after(seat)
                return
        self._take_effect(suspect, events)

    def _take_effect(self, player: int, events: list[Event]) -> None:
        """What the top card does to the next seat: U7, U8, U9, U11."""
        card = self.discards[-1]
        kind = card.kind
        victim = (player + self.step) % self.seats
        if card is _WILD_DRAW_FOUR:
            self._ask(victim, Phase.CHALLENGE, (ACCEPT, CHALLENGE))
            return
        if self.suspect is not None:
            self._clear_suspect()
        if kind is _DRAW_TWO:
            self._penalise(victim, 2, Reason.DRAW_TWO, events)
            self._skip(victim, events)
        elif kind is _SKIP or (kind is _REVERSE and self.seats == 2):
            self._skip(victim, events)
        else:
            self._give_turn(victim)

    def _answer_draw_four(self, seat: int, challenges: bool, events: list[Event]) -> None:
        """U10, U11."""
        suspect, shown = self.suspect, self.suspect_hand
        assert suspect is not None
        bluff = challenges and any(card.color is self.previous_color for card in shown)
        self._clear_suspect()
        events.append(ev.Challenged(seat, suspect, bluff, shown) if challenges else shared(ev.Accepted, seat))
        if bluff:
            self._penalise(suspect, 4, Reason.BLUFF, events)
            self._give_turn(seat)
            return
        if challenges:
            self._penalise(seat, 6, Reason.LOST_CHALLENGE, events)
        else:
            self._penalise(seat, 4, Reason.DRAW_FOUR, events)
        self._skip(seat, events)

    def _clear_suspect(self) -> None:
        self.suspect, self.previous_color, self.suspect_hand = None, None, ()

    def _skip(self, seat: int, events: list[Event]) -> None:
        events.append(SKIPPED[seat])
        self._give_turn((seat + self.step) % self.seats)

    def _penalise(self, seat: int, owed: int, reason: Reason, events: list[Event]) -> None:
        """U15, U16: what cannot be drawn lapses."""
        hand = self.hands[seat]
        while owed and (self.pile or len(self.discards) > 1):
            if not self.pile:
                self._reshuffle(events)
            cards = tuple(self.pile[: -owed - 1 : -1])
            del self.pile[-owed:]
            owed -= len(cards)
            for card in cards:
                insert(hand, card)
            events.append(made(ev.Drew, seat, len(cards), cards, reason))

    def _reshuffle(self, events: list[Event]) -> None:
        self.shuffles += 1
        self.pile = self.shuffler.shuffled(self.discards[:-1], self.round, self.shuffles)[::-1]
        del self.discards[:-1]
        events.append(ev.Reshuffled(len(self.pile)))

    def _go_out(self, seat: int, card: Card, events: list[Event]) -> None:
        """U14."""
        if card.kind is _DRAW_TWO:
            self._penalise(self._after(seat), 2, Reason.DRAW_TWO, events)
        elif card is _WILD_DRAW_FOUR:
            self._penalise(self._after(seat), 4, Reason.DRAW_FOUR, events)
        self._end_round(seat, events)

    def _end_round(self, winner: int | None, events: list[Event]) -> None:
        """U18, U19, U20."""
        self._clear_suspect()
        self.drawn, self.pending = None, 0
        points = left = tuple([sum([card.points for card in hand]) for hand in self.hands])
        highest_wins = self.options.scoring is Scoring.WINNER
        if highest_wins:
            points = tuple([sum(left) if seat == winner else 0 for seat in range(self.seats)])
        self.scores = tuple(map(add, self.scores, points))
        self.rounds_won = tuple([won + (seat == winner) for seat, won in enumerate(self.rounds_won)])
        self.blocked_running = self.blocked_running + 1 if winner is None else 0
        events.append(
            made(ev.RoundEnded, self.round, winner, tuple(map(tuple, self.hands)), points, self.scores)
        )
        decided = (
            max(self.scores) >= self.options.target
            or self.blocked_running >= _BLOCKED_ROUNDS_THAT_END_A_MATCH
        )
        order = [
            (-score if highest_wins else score, -won)
            for score, won in zip(self.scores, self.rounds_won, strict=True)
        ]
        self._close_round(decided, order, events)


def insert(hand: list[Card], card: Card) -> None:
    """Keeps the hand sorted. Compiled, this is much quicker than `insort` with a key."""
    place, code = 0, card.code
    for held in hand:
        if held.code > code:
            break
        place += 1
    hand.insert(place, card)
