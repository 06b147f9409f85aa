"""Never answers."""

import time

import cardref


class Stuck(cardref.Bot):
    def choose(self, turn):
        time.sleep(600)
