"""The public face of the lab: follow one seat through a match, and sample states that agree with it."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import Any

from cardref.bot import Match, Turn
from cardref.lab.hearts_memory import HeartsMemory
from cardref.lab.house_memory import uno_memory
from cardref.lab.uno_memory import UnoMemory
from cardref.lab.unseen import ContradictionError

_MEMORIES: dict[str, Callable[[int, int, Any], UnoMemory | HeartsMemory]] = {
    "uno": uno_memory,
    "uno-hearts": HeartsMemory,
}


class Knowledge:
    """All that one seat knows. Make it in `Bot.on_start`, and `update` it with every turn."""

    def __init__(self, match: Match) -> None:
        self._memory = _MEMORIES[match.game](match.seat, len(match.players), match.options)
        self._turn: Turn[Any, Any] | None = None

    def update(self, turn: Turn[Any, Any]) -> None:
        """Takes in the turn's events. No turn may be left out, not even one with a single legal action."""
        if turn is self._turn:
            return
        try:
            for event in turn.events:
                self._memory.hear(event)
        except IndexError:
            raise ContradictionError from None
        self._turn = turn

    def sample(self, rng: Random) -> Any:
        """A full `uno.State` or `uno_hearts.State` at the latest turn, with the unseen cards dealt at random.

        It gives this seat the same view and legal actions as the real one, and plays on by the real rules.
        """
        if self._turn is None:
            raise ValueError("there is no turn to sample at: call Knowledge.update(turn) first")
        view = self._turn.view
        state = self._memory.sample(view, rng)
        state.legal = tuple(self._turn.legal)
        if state.view(view.seat) != view:
            raise ContradictionError
        return state
