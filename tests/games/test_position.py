"""What `cardref position` refuses, and how the command reads its file."""

import json
import subprocess
import sys

import pytest

from cardref.games.position import PositionError, play_position
from cardref_server.cli.commands.position import MAX_LINE_LENGTH

GOOD = {"game": "uno", "hands": [["G2", "R1"], ["B3"]], "draw": ["R5", "Y1"]}
ANSWER = {
    "seat": 0,
    "legal": ["play R1 uno", "play R1", "draw"],
    "hands": [["R1", "G2"], ["B3"]],
    "scores": [0, 0],
    "ranks": None,
}
HEARTS = {"game": "uno-hearts", "hands": [["G1"], ["G2"]], "draw": []}


def test_dealer_and_scores_are_honoured():
    answer = play_position(GOOD | {"dealer": 0, "scores": [3, 4]}).answer()
    assert (answer["seat"], answer["scores"]) == (1, [3, 4])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"game": "hearts"}, "unknown game 'hearts': did you mean 'uno-hearts'"),
        ({"game": None}, "game takes a name"),
        ({"move": []}, "unknown key 'move': did you mean 'moves'"),
        ({"options": []}, "options takes an object"),
        ({"options": {"target": 0}}, "target takes a whole number"),
        ({"hands": ["R1", "B3"]}, "hands takes a list of cards for each seat"),
        ({"hands": [["R1"]]}, "seats 2 to 10 players, not 1"),
        ({"hands": [["R1"], []]}, "seat 1 has no cards"),
        ({"hands": [["R1"], ["H1"]]}, "'H1' is not an UNO card"),
        ({"hands": [["R1"], [["B3"]]]}, "is not text"),
        ({"hands": [["R5"], ["R5"]]}, "R5 appears 3 times and the deck has 2"),
        ({"draw": []}, "no opening card"),
        ({"draw": ["W+4"]}, "no opening card"),
        ({"draw": ["W+4", "W+4", "R5"]}, "no opening card"),
        ({"draw": "R5"}, "draw takes a list"),
        ({"dealer": 2}, "a seat from 0 to 1, not 2"),
        ({"dealer": -1}, "a seat from 0 to 1, not -1"),
        ({"dealer": True}, "dealer takes a seat's number"),
        ({"scores": [1]}, "1 number for 2 seats"),
        ({"scores": [1, -1]}, "a score is a whole number"),
        ({"scores": [1, 0.5]}, "a score is a whole number"),
        ({"moves": "draw"}, "moves takes a list"),
        (HEARTS | {"hands": [["G1"], ["G2", "G3"]]}, "the hands differ in size"),
        (HEARTS | {"options": {"pass_three": True}}, "pass_three needs three cards"),
    ],
)
def test_a_wrong_position_is_refused_with_its_cause(change, message):
    with pytest.raises(PositionError, match=message) as refusal:
        play_position(GOOD | change)
    assert list(refusal.value.answer()) == ["error"]


@pytest.mark.parametrize(
    ("position", "message"),
    [([], "a JSON object"), ({}, "game is missing"), ({"game": "uno"}, "hands is missing")],
)
def test_what_is_no_position_is_refused(position, message):
    with pytest.raises(PositionError, match=message):
        play_position(position)


@pytest.mark.parametrize(
    ("position", "move", "message"),
    [
        (GOOD | {"moves": ["draw", "draw"]}, 1, "seat 0 may not draw here: choose from pass"),
        (GOOD | {"moves": [0]}, 0, "is not text"),
        (HEARTS | {"moves": ["play G1", "play G2", "play G3"]}, 2, "after play has ended"),
    ],
)
def test_a_wrong_move_is_named_by_its_index(position, move, message):
    with pytest.raises(PositionError, match=message) as refusal:
        play_position(position)
    assert refusal.value.answer()["move"] == move


def run(file, given=b""):
    command = [sys.executable, "-m", "cardref_server", "position", str(file)]
    done = subprocess.run(command, input=given, capture_output=True, check=False)
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()], done.stderr.decode()


def test_a_file_from_windows_with_blank_lines_is_read(tmp_path):
    line = json.dumps(GOOD | {"name": "café"}, ensure_ascii=False)
    path = tmp_path / "positions.jsonl"
    path.write_bytes(f"\ufeff{line}\r\n\r\n \t\r\n{line}".encode())
    assert run(path) == (0, [ANSWER, ANSWER], "")


def test_lines_after_a_refused_one_are_answered():
    bad = {
        b'{"game": ': "Expecting value at column 10",
        b'{"game": "uno", "game": "uno"}': "'game' appears 2 times",
        b"\xff\xfe{\x00": "in UTF-8",
        b"[" * 100_000: "too deep",
        b"9" * 5000: "too long",
        b" " * (2 * MAX_LINE_LENGTH) + b"{}": f"over {MAX_LINE_LENGTH} characters",
    }
    status, answers, errors = run(
        "-", b"\n".join([*bad, json.dumps(GOOD).encode().ljust(MAX_LINE_LENGTH), b""])
    )
    assert (status, answers.pop(), errors) == (1, ANSWER, "")
    for answer, cause in zip(answers, bad.values(), strict=True):
        assert cause in answer["error"]


def test_a_missing_file_is_wrong_usage(tmp_path):
    status, answers, errors = run(tmp_path / "missing.jsonl")
    assert (status, answers, errors.count("\n")) == (2, [], 1)
    assert "No such file" in errors
