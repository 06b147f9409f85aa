"""Write a bot for classic UNO or UNO Hearts. The names here, as docs/bots.md describes them, are the public API."""

from cardref.bot import Bot, Clock, Match, Result, Turn, UnoHeartsTurn, UnoTurn
from cardref.games import uno, uno_hearts
from cardref.games.events import Direction, Event

__all__ = [
    "Bot",
    "Clock",
    "Direction",
    "Event",
    "Match",
    "Result",
    "Turn",
    "UnoHeartsTurn",
    "UnoTurn",
    "uno",
    "uno_hearts",
]
