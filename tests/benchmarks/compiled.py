"""`cardref match` between four compiled bots, so that the referee is the limit."""

import shlex
import shutil
import subprocess

from tests.benchmarks.wire import rate_of
from tests.harness.cli import ROOT

# For each language: its build tool, and the program that it builds.
BOTS = {"go": ("go", "bots/go/bot"), "rust": ("cargo", "bots/rust/target/release/bot")}


def run(bench):
    for language, (tool, program) in BOTS.items():
        if not shutil.which(tool):
            print(f"  skipped: {language} needs {tool}, which is not installed")
            continue
        subprocess.run(["make", "--silent", f"build-{language}"], cwd=ROOT, check=True)
        baseline, four = bench.rlcard_run_rate, [f"cmd:{shlex.quote(str(ROOT / program))}"] * 4
        for game, matches in (("uno", 768), ("uno-hearts", 1024)):
            rate = rate_of(bench, *four, "--game", game, "--matches", matches, "--concurrency", 256)
            note = f"{rate:,.0f} decisions/s"
            bench.report(
                f"{game}, four bots in {language}", rate / baseline, "x env.run", at_least=4, note=note
            )
