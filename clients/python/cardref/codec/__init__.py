"""The games' values to and from protobuf.

A value's attributes have the names of its message's fields, and an event's class has the name of its
place in the `kind` oneof, so one codec serves any game that keeps to that.
"""

from __future__ import annotations

from cardref.codec.game import GameCodec
from cardref.games import uno, uno_hearts

CODECS = {
    uno.GAME.name: GameCodec(uno.GAME, uno),
    uno_hearts.GAME.name: GameCodec(uno_hearts.GAME, uno_hearts),
}
CODECS_BY_FIELD = {codec.field: codec for codec in CODECS.values()}
