"""Plays from its seed. After four seats it waits for as long as the file `hold` exists."""

import itertools
import os
import time

import cardref

seats = itertools.count()


class Gated(cardref.Bot):
    number = None

    def choose(self, turn):
        if self.number is None:
            self.number = next(seats)
        while self.number >= 4 and os.path.exists("hold"):
            time.sleep(0.02)
        return turn.rng.choice(turn.legal[:2])
