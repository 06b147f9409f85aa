"""The worked examples of the rules, in the format of `cardref position`."""

import json
from pathlib import Path

import pytest

from cardref.games.position import PositionError, play_position

CASES = [json.loads(line) for line in Path(__file__).with_name("rule-cases.jsonl").read_bytes().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    if "move" in case["expect"]:
        with pytest.raises(PositionError) as refusal:
            play_position(case)
        assert refusal.value.move == case["expect"]["move"]
    else:
        assert play_position(case).answer() == case["expect"]
