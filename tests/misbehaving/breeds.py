"""Starts a child, and a daemon that leaves its session and parent, and writes down their ids."""

import os
import subprocess
from pathlib import Path

import cardref

child = subprocess.Popen(["sleep", "300"])
with Path("daemon").open("w") as note:
    subprocess.run(
        ["sh", "-c", "sleep 300 >/dev/null & echo $!"], stdout=note, start_new_session=True, check=True
    )
Path("family").write_text(f"{os.getppid()} {os.getpid()} {child.pid} {Path('daemon').read_text()}")


class Parent(cardref.Bot):
    def choose(self, turn):
        return turn.legal[0]
