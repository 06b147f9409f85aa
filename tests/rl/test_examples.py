"""The examples of docs/lab.md, run as a user runs them."""

import runpy
import shutil
import subprocess
import sys

from cardref_bots.random import Random
from tests.bots.table import win_rate
from tests.harness.cli import ROOT


def played_without_fault(cardref, *arguments):
    flags = ["--matches", 3, "--option", "max_rounds=1", "--seed", 1, "--move-time", 30]
    standings = cardref.json("match", *arguments, *flags)["standings"]
    return {(row["matches"], row["faults"]) for row in standings} == {(3, 0)}


def test_a_trained_policy_beats_random_and_enters_a_match(cardref, monkeypatch):
    for name in ("train_policy.py", "policy_bot.py"):
        shutil.copy(ROOT / "examples" / name, cardref.folder)
    subprocess.run([sys.executable, "train_policy.py", "600"], cwd=cardref.folder, check=True)
    monkeypatch.syspath_prepend(cardref.folder)
    policy = runpy.run_path(cardref.folder / "policy_bot.py")["Policy"]
    assert win_rate(policy, Random, "uno", 2, range(600), max_rounds=1) > 0.53
    assert played_without_fault(cardref, "policy_bot.py", "expert")


def test_the_searching_bot_and_the_expert_follow_a_match_over_the_wire(cardref):
    search = ROOT / "examples" / "search_bot.py"
    assert played_without_fault(
        cardref, search, "expert", "--game", "uno-hearts", "--option", "pass_three=true"
    )
