"""A sound heuristic for both games. It counts no cards, never bluffs and uses no randomness.

It is the yardstick for other bots, so its play must not change.
"""

from __future__ import annotations

from typing import Any

from cardref import Bot, Turn
from cardref_bots.greedy import hearts_play
from cardref_bots.greedy.uno_play import UnoPlayer


class Greedy(Bot):
    version = "1"

    def __init__(self) -> None:
        self._uno = UnoPlayer()

    def choose(self, turn: Turn[Any, Any]) -> Any:
        return self._uno.choose(turn) if turn.match.game == "uno" else hearts_play.choose(turn)
