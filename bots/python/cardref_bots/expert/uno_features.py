"""Describes an UNO decision in numbers. After any change to a feature, train the weights again."""

from __future__ import annotations

from cardref import Match, UnoTurn, uno
from cardref_bots.expert.network import Choice
from cardref_bots.expert.standing import chances_in_a_race, chances_of_lowest
from cardref_bots.expert.uno_counting import GROUP, GROUP_OF_COLOR, SYMBOL, WILD, UnoCount

_ACCEPT, _CHALLENGE, _CATCH = uno.Action("accept"), uno.Action("challenge"), uno.Action("catch")
_WILD, _WILD_DRAW_FOUR = uno.Card("W"), uno.Card("W+4")
_SKIP, _REVERSE, _DRAW_TWO = (SYMBOL[uno.Card(text)] for text in ("RS", "RR", "R+2"))
_ATTACKS = frozenset({_SKIP, _REVERSE, _DRAW_TWO, SYMBOL[_WILD_DRAW_FOUR]})

_MOST_FAILED_BLUFFS = 3
_TOO_MANY_TO_HOLD_BACK = 12
_PRESUMED_BLUFFING = 0.03
_WORTH_A_CHALLENGE = 0.2
"""A won challenge gains about eight cards on the suspect, and a lost one costs two."""


def uno_chances(options: uno.Options, round: int, scores: tuple[int, ...]) -> list[float]:
    if options.scoring is uno.Scoring.WINNER:
        return chances_in_a_race(scores, options.target)
    return chances_of_lowest(scores, options.target, options.max_rounds - round + 1, per_round=35)


class UnoReader:
    def __init__(self, match: Match) -> None:
        self._options: uno.Options = match.options
        self._count = UnoCount(len(match.players))

    def read(self, turn: UnoTurn) -> Choice | uno.Action:
        """The features of the decision, or its answer if that needs no weighing."""
        for event in turn.events:
            self._count.hear(event)
        legal = turn.legal
        if len(legal) == 1 or legal[0] is _CATCH:
            return legal[0]
        view = turn.view
        if legal[0] is _ACCEPT:
            return _CHALLENGE if self._chance_of_bluff(view) > _WORTH_A_CHALLENGE else _ACCEPT
        if len(view.hand) == 1 and legal[0].card:
            return legal[0]
        actions = self._worth_weighing(legal, view)
        if len(actions) == 1:
            return actions[0]
        table = _Table(view, self._count)
        return Choice(table.features() + self._stakes(view), actions, list(map(table.after, actions)))

    def _worth_weighing(self, legal: tuple[uno.Action, ...], view: uno.View) -> list[uno.Action]:
        """Leaves out missed calls, and what could go on for ever at a table unlike any in training."""
        actions = [action for action in legal if action.uno is legal[0].uno or not action.card]
        found_out = self._count.habits[view.seat].bluffs >= _MOST_FAILED_BLUFFS
        if found_out and any(card.color is view.color for card in view.hand):
            actions = [action for action in actions if action.card is not _WILD_DRAW_FOUR]
        if len(view.hand) >= _TOO_MANY_TO_HOLD_BACK:
            actions = [action for action in actions if action.card] or actions
        return actions

    def _chance_of_bluff(self, view: uno.View) -> float:
        assert view.suspect is not None
        habits = self._count.habits[view.suspect]
        willing = (_PRESUMED_BLUFFING + habits.bluffs) / (1 + habits.bluffs + habits.honest)
        lacks_color = 0.77**self._count.doubt_at_draw_four
        bluffing = willing * (1 - lacks_color)
        return bluffing / (bluffing + lacks_color)

    def _stakes(self, view: uno.View) -> list[float]:
        options, scores, seat = self._options, view.scores, view.seat
        lowest = options.scoring is uno.Scoring.LOWEST
        if view.round == options.max_rounds and max(scores) == min(scores):
            return [1.0, lowest, 0.0, 0.0, 0.0]  # Only the round counts, not its points.
        rival = max(scores[:seat] + scores[seat + 1 :])
        return [
            0.0,
            lowest,
            uno_chances(options, view.round, scores)[seat] - 1 / len(scores),
            50 / (50 + max(options.target - scores[seat], 0)),
            50 / (50 + max(options.target - rival, 0)),
        ]


class _Table:
    """The sums over hand and unseen cards that all the actions of one decision share."""

    def __init__(self, view: uno.View, count: UnoCount) -> None:
        self.view, self.count = view, count
        self.seats, self.step = len(view.hand_sizes), view.direction.step
        self.color = GROUP_OF_COLOR[view.color]
        self.held, self.attacks, self.held_symbols = [0] * 5, [0] * 5, [0] * len(count.symbols)
        self.points = [0] * 5
        for card in view.hand:
            group, symbol = GROUP[card], SYMBOL[card]
            self.held[group] += 1
            self.held_symbols[symbol] += 1
            self.attacks[group] += symbol in _ATTACKS
            self.points[group] += card.points
        unseen = max(sum(count.groups) - len(view.hand), 1)
        self.share = [(left - own) / unseen for left, own in zip(count.groups, self.held, strict=True)]
        self.symbol_share = [
            (left - own) / unseen for left, own in zip(count.symbols, self.held_symbols, strict=True)
        ]
        self.colors = 4 - self.held[:WILD].count(0)

    def _seat(self, places: int) -> int:
        return (self.view.seat + places * self.step) % self.seats

    def _lacks(self, seat: int, group: int) -> float:
        """The chance that the seat holds no card of the group."""
        return (1 - self.share[group]) ** self.count.hands[seat].doubt[group]

    def features(self) -> list[float]:
        view, sizes = self.view, self.view.hand_sizes
        own, following = len(view.hand), self._seat(1)
        habits, record = self.count.habits[following], self.count.habits[view.seat]
        return [
            min(own, 16) / 6,
            2 / own,
            own == 2,
            own == 3,
            min(sizes[following], 16) / 6,
            1 / sizes[following],
            sizes[following] == 2,
            1 / sizes[self._seat(-1)],
            1 / min(sizes[: view.seat] + sizes[view.seat + 1 :]),
            self.seats == 2,
            self.seats / 10,
            self.held_symbols[SYMBOL[_WILD]],
            self.held_symbols[SYMBOL[_WILD_DRAW_FOUR]],
            sum(self.attacks[:WILD]) / 2,
            self.colors / 2,
            min(sum(self.points), 300) / 100,
            min(self.held[self.color], 6) / 2,
            view.drawn is not None,
            self.share[WILD] * 10,
            self._lacks(following, WILD),
            self._lacks(following, self.color),
            (habits.challenged + 0.3) / (habits.challenged + habits.accepted + 1),
            3 * (record.bluffs + 0.1) / (record.bluffs + record.honest + 1),
        ]

    def after(self, action: uno.Action) -> list[float]:
        """What the action is, what it leaves in the hand, and what it asks of the next to play."""
        card, view = action.card, self.view
        color = self.color if action.color is None else GROUP_OF_COLOR[action.color]
        group, symbol = (GROUP[card], SYMBOL[card]) if card else (None, None)
        showing = SYMBOL[card or view.top]
        attack = symbol in _ATTACKS
        again = attack and self.seats == 2
        in_color = self.held[color] - (group == color)
        same_symbol = self.held_symbols[showing] - (card is not None) if group != WILD else 0
        wilds = self.held[WILD] - (group == WILD)
        left = len(view.hand) - (card is not None)
        bluff = card is _WILD_DRAW_FOUR and self.held[self.color] > 0

        rival = self._seat(-1 if symbol == _REVERSE else 2 if attack and not again else 1)
        hand = self.count.hands[rival]
        penalty = (2 if symbol == _DRAW_TWO else 4 if group == WILD else 0) if again else 0
        lacks_color = self._lacks(rival, color) * (1 - self.share[color]) ** penalty
        lacks_symbol = 1.0
        if group != WILD and hand.lacks_symbol != showing:
            lacks_symbol = (1 - self.symbol_share[showing]) ** view.hand_sizes[rival]
        stuck = lacks_color * lacks_symbol * self._lacks(rival, WILD)
        return [
            action.color is None,
            symbol == _SKIP,
            symbol == _REVERSE,
            symbol == _DRAW_TWO,
            card is _WILD,
            card is _WILD_DRAW_FOUR,
            bluff,
            bluff * min(left, 10) / 4,
            card.number / 9 if card and card.number else 0.0,
            color != self.color,
            min(in_color, 6) / 2,
            in_color == 0,
            in_color / left,
            self.attacks[color] - (attack and group == color),
            min(self.points[color], 100) / 40,
            min(same_symbol, 3),
            self.colors - (group == color and not in_color) == 1,
            group == color and not in_color,
            wilds == left,
            wilds == left - 1,
            again and in_color + same_symbol > 0,
            again and in_color + same_symbol + wilds == 0,
            again and card is not None and self._runs_out(card, color),
            self.share[color] * 8 - 2,
            self.symbol_share[showing] * 12 * (group != WILD),
            lacks_color,
            lacks_symbol,
            stuck,
            stuck / view.hand_sizes[rival],
            hand.likely == color,
            1 / view.hand_sizes[rival],
        ]

    def _runs_out(self, card: uno.Card, color: int) -> bool:
        """With two players: whether the rest of the hand can follow without the other getting a turn."""
        if len(self.view.hand) > min(sum(self.attacks) + 1, 6):
            return False
        rest = list(self.view.hand)
        rest.remove(card)
        return _chains(rest, color, SYMBOL[card])


def _chains(hand: list[uno.Card], color: int, symbol: int) -> bool:
    for place, card in enumerate(hand):
        if color != WILD and GROUP[card] not in (color, WILD) and SYMBOL[card] != symbol:
            continue
        rest = hand[:place] + hand[place + 1 :]
        if not rest or (SYMBOL[card] in _ATTACKS and _chains(rest, GROUP[card], SYMBOL[card])):
            return True
    return False
