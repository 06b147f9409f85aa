"""Classic UNO. What `__all__` lists is public, as `cardref.uno`."""

from cardref.games.events import RoundStarted
from cardref.games.game import Game
from cardref.games.uno.actions import Action, Verb
from cardref.games.uno.cards import DECK, Card, Color, Kind
from cardref.games.uno.events import (
    Accepted,
    Caught,
    Challenged,
    ColorNamed,
    Dealt,
    Drew,
    Passed,
    Played,
    Reason,
    Reshuffled,
    Reversed,
    RoundEnded,
    Skipped,
    Spared,
    TurnedUp,
)
from cardref.games.uno.options import Options, Scoring
from cardref.games.uno.state import State
from cardref.games.uno.view import Phase, View

GAME = Game(
    "uno", rules_version=1, seats=range(2, 11), options=Options, card=Card, action=Action, state=State
)

__all__ = [
    "DECK",
    "Accepted",
    "Action",
    "Card",
    "Caught",
    "Challenged",
    "Color",
    "ColorNamed",
    "Dealt",
    "Drew",
    "Kind",
    "Options",
    "Passed",
    "Phase",
    "Played",
    "Reason",
    "Reshuffled",
    "Reversed",
    "RoundEnded",
    "RoundStarted",
    "Scoring",
    "Skipped",
    "Spared",
    "State",
    "TurnedUp",
    "Verb",
    "View",
]
