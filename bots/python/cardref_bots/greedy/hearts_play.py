"""Greedy at UNO Hearts: lead low, duck with the highest card that loses, and throw away danger."""

from __future__ import annotations

from cardref import UnoHeartsTurn, uno_hearts

_YELLOW_13 = uno_hearts.Card("Y13")
_HEARTS, _YELLOW = uno_hearts.Suit.HEARTS, uno_hearts.Suit.YELLOW


def choose(turn: UnoHeartsTurn) -> uno_hearts.Action:
    legal = turn.legal
    if len(legal) == 1 or legal[0].card is None:
        return legal[0]
    view = turn.view
    suits = [card.suit for card in view.hand]
    cards = {action: action.card for action in legal if action.card}
    if view.phase is uno_hearts.Phase.GIVE:
        return max(legal, key=lambda action: _danger(cards[action], suits))
    if not view.trick:
        return min(legal, key=lambda action: _risk_of_lead(cards[action], suits))
    led = view.led
    best = max(_strength(play.card) for play in view.trick if play.suit is led)
    losing = [action for action in legal if action.suit is not led or _strength(cards[action]) < best]
    last = len(view.trick) == len(view.hand_sizes) - 1
    harmless = all(play.card.suit and not play.card.points for play in view.trick)
    if last and harmless and led in suits and not any(cards[action] is _YELLOW_13 for action in losing):
        return max(legal, key=lambda action: (not cards[action].points, cards[action].number))
    if losing:
        return max(losing, key=lambda action: _danger(cards[action], suits))
    # The trick may be ours: stay low while someone can still beat us, and avoid winning with Yellow 13.
    sign = 1 if last else -1
    return max(legal, key=lambda action: (cards[action] is not _YELLOW_13, sign * cards[action].number))


def _strength(card: uno_hearts.Card) -> int:
    return 2 * card.number + (card.suit is None)


def _danger(card: uno_hearts.Card, suits: list[uno_hearts.Suit | None]) -> float:
    """How good it is to be rid of the card. Emptying a short suit makes room to throw others away."""
    if card is _YELLOW_13:
        return 100
    if card.suit is None:
        return 3 * card.number
    danger = card.number - 2.5 * suits.count(card.suit)
    return danger + 10 * (card.suit is _HEARTS or _catches_yellow_13(card))


def _risk_of_lead(card: uno_hearts.Card, suits: list[uno_hearts.Suit | None]) -> float:
    if card is _YELLOW_13:
        return 100
    if card.suit is None:
        return 2 * card.number - 5
    return card.number + 2 * suits.count(card.suit) + 10 * _catches_yellow_13(card)


def _catches_yellow_13(card: uno_hearts.Card) -> bool:
    return card.suit is _YELLOW and card.number > _YELLOW_13.number
