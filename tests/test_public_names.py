"""The library's public names can be imported in each of the usual ways, and mypy follows."""

import re
import subprocess
import sys

import cardref
import cardref.uno
import cardref.uno_hearts
from tests.harness.cli import ROOT

USER = """
import cardref.uno_hearts
from cardref import uno
from cardref.uno import Card

card: uno.Card = Card("R5")
number: int = cardref.uno_hearts.Card("H0").number
assert card is uno.Card("R5")
"""


def test_a_games_names_are_imported_from_its_module(tmp_path):
    (user := tmp_path / "user.py").write_text(USER)
    subprocess.run([sys.executable, user], check=True)
    subprocess.run([sys.executable, "-m", "mypy", "--cache-dir", tmp_path, user], cwd=ROOT, check=True)


def test_a_games_module_holds_only_documented_names():
    pages = "".join((ROOT / "docs" / page).read_text() for page in ("bots.md", "lab.md"))
    for game in (cardref.uno, cardref.uno_hearts):
        names = [name for name in vars(game) if not name.startswith("_")]
        assert [name for name in names if not re.search(rf"[`.]{name}\b", pages)] == []


def test_a_bot_claims_only_the_games_that_there_were_at_the_first_release():
    assert cardref.Bot.games == ("uno", "uno-hearts")
