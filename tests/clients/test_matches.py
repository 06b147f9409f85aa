"""The projects from `cardref new`, at the real referee."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import pytest

from tests.clients.projects import LANGUAGES, Workshop, run

# Timing is not under test, and the machine may be busy.
UNHURRIED = ("--move-time", "60")
GAMES = {"uno": (), "uno-hearts": ("--option", "pass_three=true")}


def standings(workshop: Workshop, folder: Path, game: str, matches: int, *bots: str) -> dict[str, Any]:
    options = ("--game", game, *GAMES[game], *UNHURRIED, "--matches", str(matches), "--seed", "1", "--json")
    result = json.loads(run(workshop.cardref, "match", *bots, *options, cwd=folder))
    return {row["bot"]: row for row in result["standings"]}


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_printed_commands_play_and_pass_the_check(workshop: Workshop, language: str) -> None:
    project = workshop.project(language)
    match, check = (f"{workshop.cardref.parent}/{command}" for command in project.commands[-2:])
    assert "greedy" in run("sh", "-c", match, cwd=project.directory)
    assert "pass" in run("sh", "-c", check, cwd=project.directory).lower()


@pytest.mark.parametrize("game", GAMES)
def test_five_languages_at_one_table_play_as_five_python_bots_do(
    workshop: Workshop, tmp_path: Path, game: str
) -> None:
    """The samples share one strategy, so a misread view or a lost event changes the scores."""
    bots = {language: workshop.project(language).bot for language in LANGUAGES}
    mixed = standings(workshop, tmp_path, game, 10, *(f"{name}={bot}" for name, bot in bots.items()))
    python = standings(workshop, tmp_path, game, 10, *(f"{name}={bots['python']}" for name in bots))
    for name in LANGUAGES:
        assert (mixed[name]["matches"], mixed[name]["faults"], mixed[name]["forfeits"]) == (10, 0, 0)
        assert mixed[name]["mean_score"] == python[name]["mean_score"]


@pytest.mark.parametrize("game", GAMES)
def test_the_strategy_beats_random_play(workshop: Workshop, tmp_path: Path, game: str) -> None:
    table = standings(workshop, tmp_path, game, 30, workshop.project("python").bot, "random")
    assert table["bot"]["wins"] > 2 * table["random"]["wins"]
