from hashlib import sha256

import pytest

from cardref import uno
from cardref_bots.greedy import Greedy
from cardref_bots.random import Random
from tests.bots.table import Table, win_rate

PILE = "R5 Y1 Y2 Y3 Y4 Y5 Y6 Y7 Y8 Y9"


@pytest.mark.parametrize(
    ("hands", "moves", "expected"),
    [
        (["R1 G5 G6 G7", "B1 B2 B3"], [], "play G5"),
        (["R1 G6 W W+4", "B1"], [], "play R1"),
        (["G1 G2 B1 W", "B2"], [], "play W:G"),
        (["R1 G2", "B1"], [], "play R1 uno"),
        (["R9 RS G1", "B1 B2 B3"], [], "play RS"),
        (["G1 G2 W W+4", "B1 B2 B3"], [], "play W:G"),
        (["G1 G2 W W+4", "B1"], [], "play W+4:G"),
        (["R1 G2", "B1"], ["play R1"], "catch"),
        (["W+4 G1 G2", "B1"], ["play W+4:G"], "accept"),
        (["W+4 G1 G2 G3 G4 G5 G6 G7", "B1"], ["play W+4:G"], "challenge"),
    ],
)
def test_uno(hands, moves, expected):
    assert str(Table.stacked("uno", hands, PILE, moves).ask(Greedy())) == expected


@pytest.mark.parametrize(("bluff", "hand", "expected"), [(True, 2, "challenge"), (False, 6, "accept")])
def test_it_remembers_verdicts(bluff, hand, expected):
    cards = " ".join(f"G{number}" for number in range(hand))
    table = Table.stacked("uno", [f"W+4 {cards}", "B1"], PILE, ["play W+4:G"])
    table.history += [uno.Challenged(1, 0, bluff, ())] * 2
    assert str(table.ask(Greedy())) == expected


@pytest.mark.parametrize(
    ("hands", "moves", "expected"),
    [
        (["G20 P2 Y13", "G1 G2 G3"], [], "play P2"),
        (["G10 P1 P2", "G2 G9 G20", "G3 P3 P4"], ["play G10"], "play G9"),
        (["G10 P1 P2", "Y13 H23 P9", "G3 P3 P4"], ["play G10"], "play Y13"),
        (["G10 P1 P2", "G2 G9 G20"], ["play G10"], "play G20"),
        (["H10 H1 H3", "H2 H9 H20"], ["play H10"], "play H9"),
        (["Y10 P1", "Y13 Y20", "Y3 P3"], ["play Y10"], "play Y20"),
        (["Y20 P1", "Y13 Y23"], ["play Y20"], "play Y13"),
    ],
)
def test_uno_hearts(hands, moves, expected):
    assert str(Table.stacked("uno-hearts", hands, "", moves).ask(Greedy())) == expected


def test_it_beats_random():
    assert win_rate(Greedy, Random, "uno", 2, range(600), max_rounds=1) > 0.55
    assert win_rate(Greedy, Random, "uno-hearts", 4, range(80)) > 0.55


@pytest.mark.parametrize(
    ("game", "options", "course"),
    [("uno", {}, "c64d352343c320b0"), ("uno-hearts", {"pass_three": True}, "4065a83becd55143")],
)
def test_the_yardsticks_play_as_when_the_published_figures_were_measured(game, options, course):
    digest = sha256()
    for seats in (2, 3, 4):
        table = Table.dealt(game, seats, 0, **options)
        table.play([Greedy(), *(Random() if seat % 2 else Greedy() for seat in range(seats - 1))])
        digest.update(repr(table.state.scores).encode())
    assert digest.hexdigest()[:16] == course
