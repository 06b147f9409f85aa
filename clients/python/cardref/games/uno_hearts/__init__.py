"""UNO Hearts. What `__all__` lists is public, as `cardref.uno_hearts`."""

from cardref.games.events import RoundStarted
from cardref.games.game import Game
from cardref.games.uno_hearts.actions import Action, Verb
from cardref.games.uno_hearts.cards import DECK, Card, Suit
from cardref.games.uno_hearts.events import Dealt, Drew, Gave, Played, Received, Rotated, RoundEnded, Took
from cardref.games.uno_hearts.options import HeartLock, Options
from cardref.games.uno_hearts.state import State
from cardref.games.uno_hearts.view import Phase, View

GAME = Game(
    "uno-hearts", rules_version=1, seats=range(2, 9), options=Options, card=Card, action=Action, state=State
)

__all__ = [
    "DECK",
    "Action",
    "Card",
    "Dealt",
    "Drew",
    "Gave",
    "HeartLock",
    "Options",
    "Phase",
    "Played",
    "Received",
    "Rotated",
    "RoundEnded",
    "RoundStarted",
    "State",
    "Suit",
    "Took",
    "Verb",
    "View",
]
