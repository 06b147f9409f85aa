"""Prints 100 MB in its first match."""

import sys

import cardref

printed = []


class Chatty(cardref.Bot):
    def on_start(self, match):
        if not printed:
            printed.append(True)
            for _ in range(100):
                sys.stdout.write(("x" * 999 + "\n") * 1000)
            print("\x1b[2Jthe last line")

    def choose(self, turn):
        return turn.legal[0]
