"""As `make_fixtures`, for stages, house rules, an archive, a course and uploads. See README.md."""

import json
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from tests.compatibility.make_fixtures import save_store
from tests.harness.cli import Cardref
from tests.harness.service import Service
from tests.harness.waiting import wait_for

READINGS = {
    "verify": ("verify",),
    "marks": ("course", "marks", "course"),
    **{name.replace("/", "-"): ("standings", name) for name in ("open", "open/groups", "course", "season")},
}


def take_uploads(cardref):
    """Has an entrant join and play two versions. Returns its token, and the list of its versions."""
    service = Service(cardref)
    cardref("tournament", "submit", "season.toml", env=service.admin_env)
    token = cardref("entrant", "join", "season", "owls", "--code", "spring", env=service.bot_env("")).stdout
    env = service.bot_env(token.strip())
    for file in "last.py", "chance.py":
        version = cardref.json("entrant", "upload", "season", file, env=env)["version"]
        wait_for(lambda version=version: matches_of(cardref, version))
    versions = cardref.json("entrant", "versions", "season", env=env)
    service.running.send_signal(signal.SIGTERM)
    service.running.wait()
    return token, versions


def matches_of(cardref, version):
    rows = cardref.json("standings", "season")["standings"]
    return sum(row["matches"] for row in rows if row["version"] == version)


def main(command, season):
    stored, expected = season / "stored", season / "expected"
    with tempfile.TemporaryDirectory() as folder, Cardref(Path(folder), command) as cardref:
        shutil.copytree(season / "files", folder, dirs_exist_ok=True)
        cardref("tournament", "run", "open.toml")
        pruned = f"{cardref.json('standings', 'open/groups')['run']}-1"
        outputs = {"replay": cardref.json("replay", pruned)}
        cardref("store", "prune", "--older-than", 0)
        cardref("course", "import", "download", "handins")
        cardref("tournament", "run", "course.toml")
        token, outputs["versions"] = take_uploads(cardref)
        outputs |= {name: cardref.json(*arguments) for name, arguments in READINGS.items()}
        for name in "cardref.db-archive", "handins":
            shutil.copytree(
                cardref.folder / name, stored / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        save_store(cardref, stored / "cardref.db")
    (season / "token.txt").write_text(token)
    expected.mkdir()
    for name, output in outputs.items():
        (expected / f"{name}.json").write_text(json.dumps(output) + "\n")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]).absolute() / "season")
