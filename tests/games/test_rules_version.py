"""Pins rules version 1, so that stored matches stay replayable.

If one of these fails, do not record it again: either undo the change, or give the new rules a new version.
"""

import json
from hashlib import sha256
from pathlib import Path

import pytest

from cardref.games import GAMES
from cardref.games.notation import spell

PINNED = json.loads(Path(__file__).with_name("rules-version-1.json").read_bytes())


def fingerprint(words):
    return sha256("\n".join(words).encode()).hexdigest()[:32]


def record(game, seats, options, seed):
    """Plays a whole match, choosing by a hash of its course so far, which no library's version can change."""
    rules = GAMES[game]
    state, _ = rules.deal(seats, rules.options.from_dict(options), seed.encode())
    deal = {
        "dealer": state.dealer,
        "first_hand": spell(state.hands[0]),
        "pile_top": spell(state.pile[:-6:-1]),
    }
    course, decisions = sha256(), 0
    while state.legal:
        course.update(f"{state.seat} {state.legal} {state.hands} {state.scores}".encode())
        pick, eagerness = course.digest()[:2]
        choices = state.legal if eagerness < 128 else state.legal[:2]
        state.apply(choices[pick % len(choices)])
        decisions += 1
    return deal | {
        "decisions": decisions,
        "scores": list(state.scores),
        "ranks": list(state.ranks),
        "course": course.hexdigest()[:32],
    }


@pytest.mark.parametrize("pinned", PINNED["matches"], ids=lambda pinned: pinned["match"]["seed"])
def test_deals_and_whole_matches_are_as_recorded(pinned):
    assert record(**pinned["match"]) == pinned["record"]


@pytest.mark.parametrize("name", GAMES)
def test_cards_and_actions_keep_their_codes(name):
    game = GAMES[name]
    codes = fingerprint(f"{value.code} {value}" for value in (*game.card.all(), *game.action.all()))
    assert (game.rules_version, codes) == (1, PINNED["codes"][name])
