"""A bot that writes to its turn fares the same on both builds, over the wire and in process."""

import random

import pytest

from cardref import Bot, Knowledge, simulate
from cardref.client.seats import Seats
from cardref.codec.shallow import parse_response
from tests.referee.room import Room


@pytest.fixture
def wire_turn():
    """One with a choice to make."""
    room = Room()
    streams = [room.connect(name, prompt=True) for name in "abcd"]
    room.open(*streams, game="uno-hearts", options={"max_rounds": 1})
    turns = Seats(Bot, pytest.fail).turns_in(parse_response(b"".join(streams[0].messages)).updates)
    return next(turn for turn in turns if len(turn.legal) > 1)


def test_a_bot_that_narrows_its_legal_actions_plays_the_one_that_it_chose(wire_turn):
    last = len(wire_turn.legal) - 1
    wire_turn.legal = [wire_turn.legal[last]]
    assert wire_turn.index_of(wire_turn.legal[0]) == last


def test_a_bot_may_put_anything_in_place_of_its_generator(wire_turn):
    wire_turn.rng = random
    assert wire_turn.rng is random


def test_a_turn_takes_no_new_attribute(wire_turn):
    with pytest.raises(AttributeError):
        wire_turn.note = 1


def test_a_simulated_turn_is_the_same():
    narrowed = []

    class Writer(Bot):
        def choose(self, turn):
            with pytest.raises(AttributeError):
                turn.note = 1
            turn.legal = list(turn.legal[:1])
            narrowed.append(turn.legal)
            return turn.legal[0]

    assert len(list(simulate([Writer, "random"], max_rounds=1, seed=1))) == 1
    assert narrowed


def test_a_world_is_sampled_from_a_turn_whose_legal_actions_are_a_list():
    sampled = []

    class Sampler(Bot):
        def on_start(self, match):
            self.knowledge = Knowledge(match)

        def choose(self, turn):
            legal, turn.legal = turn.legal, list(turn.legal)
            self.knowledge.update(turn)
            sampled.append(self.knowledge.sample(turn.rng).legal == legal)
            return legal[0]

    list(simulate([Sampler, "random"], max_rounds=1, seed=1))
    assert sampled and all(sampled)
