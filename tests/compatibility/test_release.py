"""What a release stored, wrote and spoke keeps working. Only the `cardref` command is used."""

import csv
import io
import json
import shlex
import shutil
import sys

import pytest

from tests.compatibility.releases import HERE, RELEASES
from tests.harness.cli import by_bot
from tests.harness.waiting import wait_for

GAMES = "uno", "uno-hearts"


@pytest.fixture(params=RELEASES)
def release(request):
    return HERE / request.param


@pytest.fixture
def expected(release):
    return lambda name: json.loads((release / "expected" / f"{name}.json").read_text())


def released_part(found, released):
    """`found` without the keys that a later release has added, at any depth."""
    if isinstance(found, dict) and isinstance(released, dict):
        return {key: released_part(found[key], released[key]) for key in released if key in found}
    if isinstance(found, list) and isinstance(released, list) and len(found) == len(released):
        return list(map(released_part, found, released))
    return found


def assert_as_released(found, released):
    assert released_part(found, released) == released


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def files(cardref, release):
    """Puts the released bots and tournament files into the command's folder."""
    shutil.copytree(release / "files", cardref.folder, dirs_exist_ok=True)


@pytest.fixture
def store(cardref, files, release):
    """Makes a copy of the released store the default one, as if its runs had been played in this folder."""
    shutil.copy(release / "store.db", cardref.folder / "cardref.db")
    cardref.sql("UPDATE runs SET directory = ?", str(cardref.folder))  # The tables are still the release's.


def test_the_store_verifies_and_lists_every_match(cardref, store, expected):
    assert_as_released(cardref.json("verify"), expected("verify"))
    assert_as_released(cardref.json("replay", "--limit", 1000), expected("matches"))


@pytest.mark.parametrize("name", ["league", "knockout", "walkover", "ladder", "unfinished", "match"])
def test_the_store_gives_the_released_standings(cardref, store, name, release, expected):
    released = expected(f"standings-{name}")
    assert_as_released(cardref.json("standings", released["run"]), released)
    table = (release / "expected" / f"standings-{name}.csv").read_text()
    assert_as_released(csv_rows(cardref("standings", released["run"], "--csv").stdout), csv_rows(table))


@pytest.mark.parametrize("game", GAMES)
def test_a_stored_match_replays_and_exports_as_released(cardref, store, game, release, expected):
    released = expected(f"replay-{game}")
    assert_as_released(cardref.json("replay", released["id"]), released)
    assert_as_released(cardref.json("replay", released["id"], "--seat", 1), expected(f"replay-{game}-seat"))
    cardref("replay", released["id"], "--export", "again.json")
    again, export = cardref.folder / "again.json", release / f"export-{game}.json"
    assert_as_released(json.loads(again.read_text()), json.loads(export.read_text()))


@pytest.mark.parametrize("name", ["league", "knockout"])
def test_a_finished_tournament_has_nothing_left_to_play(cardref, store, name, expected):
    assert_as_released(cardref.json("tournament", "run", f"{name}.toml"), expected(f"standings-{name}"))


def test_the_unfinished_tournament_resumes_to_the_standings_that_the_release_got(cardref, store, expected):
    released = expected("resumed")
    del released["mean_think_times"]
    assert 0 < cardref.json("standings", "unfinished")["matches"] < released["matches"]
    assert_as_released(cardref.json("tournament", "run", "unfinished.toml"), released)
    assert cardref.json("verify")["altered"] == []


def test_serve_carries_on_the_ladder_and_admits_the_released_token(cardref, store, serve, release, expected):
    service, before = serve(), expected("standings-ladder")

    def standings():
        return cardref.json("standings", "ladder")

    wait_for(lambda: standings()["matches"] > before["matches"], "another match of the ladder")
    token = (release / "token.txt").read_text().strip()
    cardref.start("connect", "bot.py", env=service.bot_env(token))
    wait_for(lambda: by_bot(standings()).get("visitor", {}).get("matches"), "a match of the remote bot")
    after = standings()
    assert after["run"] == before["run"]
    assert [row["version"] for row in after["standings"] if row["bot"] == "starter"] == [
        by_bot(before)["starter"]["version"]
    ]
    walkover = cardref.json("tournament", "get", "walkover", env=service.admin_env)
    assert (walkover["state"], list(walkover["withdrawn"])) == ("finished", ["visitor"])
    assert "Went home" in walkover["withdrawn"]["visitor"]


@pytest.mark.parametrize("game", GAMES)
def test_an_export_verifies_and_replays_without_a_store(cardref, game, release, expected):
    export = release / f"export-{game}.json"
    assert_as_released(cardref.json("verify", export), {"matches": 1, "altered": []})
    assert_as_released(cardref.json("replay", export), expected(f"replay-{game}"))
    assert_as_released(cardref.json("replay", export, "--seat", 1), expected(f"replay-{game}-seat"))


def play(cardref, bot, game):
    """Plays two short matches in which the bot must commit no fault, and returns the bot's row."""
    flags = "--game", game, "--matches", 2, "--option", "max_rounds=1", "--time-bank", 60, "--seed", 1
    row = by_bot(cardref.json("match", f"old={bot}", "random", *flags))["old"]
    assert (row["matches"], row["faults"], row["forfeits"]) == (2, 0, 0)
    return row


@pytest.mark.parametrize("game", GAMES)
def test_the_starter_bot_plays(cardref, files, game, expected):
    assert play(cardref, "bot.py", game)["version"] == by_bot(expected("resumed"))["starter"]["version"]


@pytest.mark.parametrize("game", GAMES)
def test_a_bot_built_on_the_released_protocol_plays_and_understands_what_it_hears(cardref, game, release):
    command = shlex.join(map(str, (sys.executable, HERE / "wire_bot.py", release / "protocol.binpb")))
    play(cardref, f"cmd:{command}", game)
    updates = list(map(json.loads, (cardref.folder / "heard.jsonl").read_text().splitlines()))
    assert updates[0]["welcome"]["bot"] == "old"
    turns, ends = ([update[kind] for update in updates if kind in update] for kind in ("turn", "end"))
    assert all(turn[game.replace("-", "_")]["view"]["hand"] for turn in turns)
    stored = {match["id"]: match["seats"] for match in cardref.json("replay")["matches"]}
    assert sorted(end["match_id"] for end in ends) == sorted(stored)
    for end in ends:
        seats = stored[end["match_id"]]
        assert [(r["bot"], r["score"], r["rank"]) for r in end["results"]] == [
            (seat["bot"], seat["score"], seat["rank"]) for seat in seats
        ]
        assert sum(turn["match_id"] == end["match_id"] for turn in turns) == seats[end["seat"]]["decisions"]


@pytest.mark.parametrize("name", ["init", "most-keys"])
def test_a_tournament_file_gives_the_released_plan_and_runs(cardref, files, name, expected):
    plan = expected(f"plan-{name}")
    assert_as_released(cardref.json("tournament", "run", f"{name}.toml", "--dry-run"), plan)
    report = cardref.json("tournament", "run", f"{name}.toml")
    assert (report["matches"], report["excluded"]) == (plan["matches"], {})
    assert [row["forfeits"] for row in report["standings"]] == [0] * plan["bot_count"]


def test_no_fixture_holds_a_path_of_the_machine_that_made_it(release):
    roots = [f"/{name}/".encode() for name in ("home", "root", "tmp", "Users", "var", "work")]
    fixtures = [path for path in release.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    assert release / "store.db" in fixtures
    assert [path for path in fixtures if any(root in path.read_bytes() for root in roots)] == []
