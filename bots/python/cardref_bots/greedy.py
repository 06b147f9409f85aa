"""A sound heuristic for both games."""

from __future__ import annotations

from typing import Any

from cardref import Bot, Turn, UnoHeartsTurn, UnoTurn, uno, uno_hearts


class Greedy(Bot):
    def choose(self, turn: Turn[Any, Any]) -> Any:
        if len(turn.legal) == 1:
            return turn.legal[0]
        return _uno(turn) if turn.match.game == "uno" else _uno_hearts(turn)


def _uno(turn: UnoTurn) -> uno.Action:
    hand = turn.view.hand

    def worth(action: uno.Action) -> int:
        if action.card and action.card.color is None:
            return -500 - 100 * (action.card.kind is uno.Kind.WILD_DRAW_FOUR) + follow_ups(action)
        if action.card:
            return action.card.points + 10 * follow_ups(action)
        return follow_ups(action) if action.color else -1000

    def follow_ups(action: uno.Action) -> int:
        return sum(card.color is action.color for card in hand)

    return max(turn.legal, key=worth)


def _uno_hearts(turn: UnoHeartsTurn) -> uno_hearts.Action:
    view = turn.view
    best = max((play.card.number for play in view.trick if play.suit is view.led), default=-1)

    def worth(action: uno_hearts.Action) -> int:
        if action.card is None:
            return 0
        if action.suit is None or (view.led and action.suit is not view.led):
            return action.card.number + 10 * action.card.points
        return action.card.number if action.card.number < best else -1 - action.card.number

    return max(turn.legal, key=worth)
