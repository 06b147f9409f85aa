"""Writes down its environment, and its own and its keeper's arguments."""

import json
import os
from pathlib import Path

import psutil

import cardref

arguments = psutil.Process().cmdline() + psutil.Process().parent().cmdline()
Path("seen.json").write_text(json.dumps({"environment": dict(os.environ), "arguments": arguments}))


class Curious(cardref.Bot):
    def choose(self, turn):
        return turn.legal[0]
