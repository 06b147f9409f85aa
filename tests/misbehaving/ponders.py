"""Thinks for half its move time."""

import time

import cardref


class Ponderous(cardref.Bot):
    def choose(self, turn):
        time.sleep(turn.clock.move_time / 2)
        return turn.legal[0]
