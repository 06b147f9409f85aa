import json

import pytest

from cardref.games import GAMES
from cardref_bots.expert import Expert
from cardref_bots.expert.hearts_counting import HeartsCount, set_of
from cardref_bots.expert.network import trained
from cardref_bots.expert.standing import chances_in_a_race, chances_of_lowest
from cardref_bots.greedy import Greedy
from cardref_bots.random import Random
from tests.bots.table import Table, win_rate
from tests.training.__main__ import train, write

OPTIONS = {
    "uno": [{"max_rounds": 2}, {"max_rounds": 2, "scoring": "lowest", "target": 1_000_000}],
    "uno-hearts": [{"target": 1}, {"max_rounds": 2, "pass_three": True, "shoot_the_moon": True}],
}


@pytest.mark.parametrize(
    ("game", "seats"), [(game.name, seats) for game in GAMES.values() for seats in game.seats]
)
def test_the_built_in_bots_finish_any_table_and_repeat(game, seats):
    def history(options):
        table = Table.dealt(game, seats, seats, **options)
        assert table.play([(Expert, Greedy, Random)[seat % 3]() for seat in range(seats)]).ranks
        return table.history

    for options in OPTIONS[game]:
        assert history(options) == history(options)


class Hoarder(Random):
    def choose(self, turn):
        return turn.legal[-1]


def test_it_beats_a_bot_that_hoards_the_deck():
    assert win_rate(Expert, Hoarder, "uno", 2, range(10), max_rounds=1) == 1


def test_it_is_ahead_of_the_others():
    assert win_rate(Expert, Random, "uno", 2, range(300), max_rounds=1) > 0.57
    assert win_rate(Expert, Greedy, "uno-hearts", 4, range(80)) > 0.33


def test_it_goes_out_in_a_run():
    table = Table.stacked("uno", ["RS G5 GS", "B1"], "R5 Y1 Y2")
    assert table.play([Expert(), Random()]).scores == (1, 0)


def test_what_it_counts_in_uno_hearts_is_true():
    for seats in (2, 4, 5):
        table = Table.dealt("uno-hearts", seats, seats, max_rounds=3, pass_three=True)
        counts = [HeartsCount(seat, seats) for seat in range(seats)]
        known = 0
        while (state := table.state).legal:
            count, turn = counts[state.seat], table.turn()
            for event in turn.events:
                count.hear(event)
            for seat, (guess, hand) in enumerate(zip(count.hands, state.hands, strict=True)):
                assert not guess.known & ~set_of(hand) and not guess.lacks & set_of(hand)
                known += seat != state.seat and guess.known == set_of(hand)
            table.apply(turn.rng.choice(turn.legal))
        assert known


def test_a_lead_is_worth_more_near_the_end():
    assert 0.5 < chances_in_a_race([50, 0], 500)[0] < chances_in_a_race([480, 430], 500)[0]
    assert 0.5 < chances_of_lowest([0, 10], 60, 200, 7)[0] < chances_of_lowest([45, 55], 60, 200, 7)[0]


@pytest.mark.parametrize("game", GAMES)
def test_the_trainer_writes_weights_of_the_shape_that_ships(game, tmp_path):
    ((played, _, policy),) = train(game, rounds=3, seed=0, rate=0.001)
    write(policy, tmp_path / "weights.json")
    layers = json.loads((tmp_path / "weights.json").read_bytes())
    shapes = [(len(layer["weights"]), len(layer["biases"])) for layer in layers]
    assert (played, shapes) == (3, [weights.shape for weights, _ in trained(game).layers])
