"""Dies at its fifth decision, the first time that it is run in a folder."""

import os
from itertools import count
from pathlib import Path

import cardref

decisions = count(1)


class Fragile(cardref.Bot):
    def choose(self, turn):
        if next(decisions) == 5 and not Path("crashed").exists():
            Path("crashed").touch()
            os._exit(3)
        return turn.legal[0]
