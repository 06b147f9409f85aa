"""The bot on the protocol page, built and played by the page's own commands."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.harness.cli import ROOT, by_bot

PAGE = (ROOT / "docs/protocol.md").read_text()


def first_block(language):
    return re.search(f"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_the_bot_passes_the_check_and_plays_both_games_on_generated_code_alone(cardref):
    folder = cardref.folder
    cardref.env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{cardref.env['PATH']}"

    def shell(command):
        done = subprocess.run(
            command, shell=True, cwd=folder, env=cardref.env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert len(first_block("python").splitlines()) <= 40
    cardref.write("bot.py", first_block("python"))
    shutil.copytree(ROOT / "proto", folder / "proto")
    generate, make_package, check, match = first_block("sh").splitlines()
    shell(f"{generate} && {make_package}")
    imported = shell("python -c 'import cardref.v1.referee_pb2 as pb; print(pb.__file__)'")
    assert Path(imported.strip()).is_relative_to(folder)

    names = [check["name"] for check in json.loads(shell(f"{check} --json"))["checks"]]
    assert [name for name in names if f"`{name}`" not in PAGE and not name.endswith("-table")] == []
    for game in ("uno", "uno-hearts"):
        report = json.loads(shell(f"{match} --game {game} --matches 2 --option max_rounds=2 --json"))
        row = by_bot(report)["bot"]
        assert (row["matches"], row["faults"], row["forfeits"]) == (2, 0, 0)
