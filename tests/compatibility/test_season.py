"""A release's stages, house rules, archive, course and uploads open whole. Only the command is used."""

import json
import shutil

import pytest

from tests.compatibility.make_season import READINGS, matches_of
from tests.compatibility.releases import HERE, LATER
from tests.compatibility.test_release import assert_as_released
from tests.harness.events import need_sandbox
from tests.harness.waiting import wait_for


@pytest.fixture(params=LATER, autouse=True)
def season(request, cardref):
    folder = HERE / request.param / "season"
    for part in "files", "stored":
        shutil.copytree(folder / part, cardref.folder, dirs_exist_ok=True)
    cardref.sql("UPDATE runs SET directory = ?", str(cardref.folder))
    return folder


@pytest.fixture
def expected(season):
    return lambda name: json.loads((season / "expected" / f"{name}.json").read_text())


@pytest.mark.parametrize("name", READINGS)
def test_the_store_reads_as_released(cardref, expected, name):
    assert_as_released(cardref.json(*READINGS[name]), expected(name))


def test_a_match_of_house_rules_replays_from_the_archive(cardref, expected):
    released = expected("replay")
    assert_as_released(cardref.json("replay", released["id"]), released)
    shutil.rmtree(cardref.folder / "cardref.db-archive")
    assert "archive" in cardref("replay", released["id"], status=1).stderr


def test_the_same_download_changes_no_hand_in_and_no_mark(cardref, expected):
    students = cardref.json("course", "import", "download", "handins")["students"]
    assert [student["change"] for student in students] == ["none", "none"]
    cardref("tournament", "run", "course.toml")
    assert_as_released(cardref.json("verify"), expected("verify"))
    assert_as_released(cardref.json(*READINGS["marks"]), expected("marks"))


def test_the_file_of_stages_and_its_bots_play_afresh(cardref):
    report = cardref.json("tournament", "run", "open.toml", "--db", "new.db")
    assert [(row["faults"], row["forfeits"]) for row in report["standings"]] == [(0, 0)] * 4


def test_the_entrant_signs_in_and_goes_back_to_its_earlier_upload(cardref, season, expected, serve):
    need_sandbox()
    released = expected("versions")
    earlier = released["versions"][1]["version"]
    before = matches_of(cardref, earlier)
    env = serve().bot_env((season / "token.txt").read_text().strip())
    assert_as_released(cardref.json("entrant", "versions", "season", env=env), released)
    cardref("entrant", "activate", "season", earlier, env=env)
    wait_for(lambda: matches_of(cardref, earlier) > before, "a match of the earlier version")
