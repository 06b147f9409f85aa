"""Dies at its first decision, every time."""

import os

import cardref


class Doomed(cardref.Bot):
    def choose(self, turn):
        print("going down", flush=True)
        os._exit(3)
