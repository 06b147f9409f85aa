"""A bot of the first release plays the house rules that ask nothing new of it, and is kept from the rest."""

import json
import shlex
import sys

import grpc
import pytest

from tests.compatibility.releases import FIRST, HERE
from tests.games.house_tables import option_flags
from tests.harness.cli import by_bot
from tests.harness.raw import RawBot
from tests.harness.tournaments import Organiser, register, tournament_file

RELEASE = HERE / FIRST
STARTER = str(RELEASE / "files" / "bot.py")
WIRE_BOT = "cmd:" + shlex.join(map(str, (sys.executable, HERE / "wire_bot.py", RELEASE / "protocol.binpb")))
NOTHING_NEW = {"hand_size": 3, "draw_four": "strict", "must_play": True, "draw_until_playable": True}


def test_it_plays_the_rules_that_add_nothing_and_knows_all_that_it_hears(cardref):
    flags = *option_flags(NOTHING_NEW | {"max_rounds": 3}), "--time-bank", 60, "--seed", 1
    rows = by_bot(cardref.json("match", f"old={STARTER}", f"wire={WIRE_BOT}", *flags))
    assert [(row["matches"], row["faults"]) for row in rows.values()] == [(1, 0)] * 2
    updates = map(json.loads, (cardref.folder / "heard.jsonl").read_text().splitlines())
    turns = [update["turn"]["uno"] for update in updates if "turn" in update]
    assert turns and all(event for turn in turns for event in turn["events"])
    assert all(isinstance(turn["view"]["phase"], str) for turn in turns)  # An unknown one is a number.


@pytest.mark.parametrize("option", ["stacking=same", "seven_zero=true", "jump_in=true"])
def test_a_launched_one_is_refused_with_the_reason_before_the_first_deal(cardref, option):
    said = cardref("match", f"old={STARTER}", "random", "--option", option, status=2).stderr
    assert (
        "old" in said and f"turn on {option.partition('=')[0]}, which the bot's hello does not list" in said
    )
    assert cardref.sql("SELECT count(*) FROM matches") == [(0,)]


def test_a_remote_one_and_the_organiser_are_told_why_before_the_start(cardref, serve):
    service, token = serve(), register(cardref, "old")["old"]
    file = tournament_file({"old": "remote", "house": "random"}, game="uno", matches=2, start="manual")
    organiser, why = Organiser(service), "turn on jump_in, which the bot's hello does not list"
    organiser("CreateTournament", file=file.replace("[options]", "[options]\njump_in = true"))
    old = RawBot(service.address, token)
    assert why in old.next("notice").message
    assert why in service.running.wait_for_log("bot_refused")["reason"]
    shown = cardref.json("tournament", "get", "cup", env=service.admin_env)
    assert (shown["connected"], shown["absent"]) == ([], ["old"]) and why in shown["refused"]["old"]

    organiser("ResumeTournament", name="cup")
    code, details = old.status()
    assert code is grpc.StatusCode.INVALID_ARGUMENT and why in details
    assert not old.all("start") and why in organiser.get().refused["old"]

    taught = RawBot(service.address, token, features=["jump_in"])
    assert taught.next("start").uno.jump_in and not organiser.get().refused
    for bot in (old, taught):
        bot.close()
