"""The pure build of this checkout against the first release, which is taken from git."""

import io
import statistics
import subprocess
import sysconfig
import tarfile
import venv
from pathlib import Path

import grpc

from benchmarks.wire import FOUR, rate_of
from tests.harness.cli import ROOT, Cardref

RELEASE = "9459580"
_SOURCES = "clients/python", "server", "bots/python"
# It waits for a line, so that both sides begin together, and prints its decisions for each processor second.
_RULES = """
import os, sys, time
from benchmarks import rules
from cardref.games import GAMES

play, decisions = rules.player(GAMES[sys.argv[1]]), 0
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
print(flush=True)
input()
began, end = time.process_time(), time.monotonic() + 2
while time.monotonic() < end:
    decisions += play()
print(decisions / (time.process_time() - began))
"""


def run(bench, matches=512, pairs=5):
    folder = bench.cardref.folder
    archive = subprocess.run(["git", "archive", RELEASE, *_SOURCES], cwd=ROOT, capture_output=True)
    if archive.returncode:
        print(f"  skipped: git does not have commit {RELEASE} here; fetch the whole history")
        return
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder / "source", filter="data")
    places = _environment(folder / "pure", ROOT), _environment(folder / "release", folder / "source")
    for game in ("uno", "uno-hearts"):
        flags = "--game", game, "--matches", matches, "--concurrency", 256, "--seed", 1
        # From one process to the next, the rules' time differs by more than the room under their target.
        for what, measure, arguments, count in (
            ("the rules alone", _rules_rates, (game,), 3 * pairs),
            ("Python bots, 256 matches at once", _match_rates, flags, pairs),
        ):
            rates = [measure(places, *arguments) for _ in range(count)]
            times = sorted(release / pure for pure, release in rates)
            note = f"ratios from {times[0]:.2f} to {times[-1]:.2f}"
            bench.report(f"{game}, {what}", statistics.median(times), "x the time", under=1.1, note=note)


def _environment(place, source):
    """A virtual environment that runs the source as it lies, on this one's dependencies."""
    venv.create(place, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": place}))
    paths = [*(source / name for name in _SOURCES), Path(grpc.__file__).parents[1]]
    (packages / "source.pth").write_text("".join(f"{path}\n" for path in paths))
    command = place / "bin" / "cardref"
    command.write_text('#!/bin/sh\nexec "$(dirname "$0")/python" -m cardref_server "$@"\n')
    command.chmod(0o755)
    return place


def _rules_rates(places, game):
    """Both play at once on one core, so that its changes of speed fall on both alike."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": ROOT}
    sides = [subprocess.Popen([place / "bin" / "python", "-c", _RULES, game], **pipes) for place in places]
    for side in sides:
        side.stdout.readline()
    for side in sides:
        print(file=side.stdin, flush=True)
    return [float(side.communicate()[0]) for side in sides]


def _match_rates(places, *flags):
    return [_match_rate(place, *flags) for place in places]


def _match_rate(place, *flags):
    with Cardref(place, str(place / "bin" / "cardref")) as cardref:
        return rate_of(cardref, *FOUR, *flags)
