"""The rules. Nothing here does I/O, reads a clock, knows protobuf or uses global randomness."""

from cardref.games import uno, uno_hearts
from cardref.games.game import Game
from cardref.games.spelling import unknown

GAMES = {game.name: game for game in (uno.GAME, uno_hearts.GAME)}


def find_game(name: str) -> Game:
    if name not in GAMES:
        raise ValueError(unknown("game", name, GAMES))
    return GAMES[name]
