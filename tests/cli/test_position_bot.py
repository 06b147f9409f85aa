"""`cardref position --bot`."""

import json

from cardref.games.position import play_position

UNO = {"game": "uno", "hands": [["R1", "R2", "G2"], ["B3", "R7", "Y4"]], "draw": ["R5", "Y1", "Y2"]}
HEARTS = {"game": "uno-hearts", "hands": [["G1", "P2"], ["G2", "G9"]]}


def jsonl(*positions):
    return "".join(json.dumps(position) + "\n" for position in positions)


def test_each_line_gains_the_choice_or_the_fault_of_the_seat_that_is_next(cardref):
    bot = """
        import cardref

        class Last(cardref.Bot):
            def on_start(self, match):
                self.plays = []

            def choose(self, turn):
                self.plays += [str(e.card) for e in turn.events if isinstance(e, cardref.uno.Played)]
                if self.plays == ["R2", "R7"]:
                    match = turn.match
                    raise ValueError(f"seat {match.seat} saw {self.plays}, to {match.options.target}")
                return turn.legal[-1]
    """
    positions = [
        UNO,
        UNO | {"moves": ["play R2", "play R7"], "options": {"target": 77}},
        HEARTS | {"moves": ["play G1"]},
        HEARTS | {"moves": ["play G1", "play G2", "play G9", "play P2"]},
    ]
    text = jsonl(*positions, UNO | {"moves": ["catch"]})
    done = cardref("position", "-", "--bot", cardref.write("last.py", bot), input=text, status=1)
    *answers, refused = map(json.loads, done.stdout.splitlines())
    assert "seat 0 saw ['R2', 'R7'], to 77" in answers[1].pop("fault")
    assert [answer.pop("chosen") for answer in answers] == ["draw", None, "play G9", None]
    assert answers == [play_position(position).answer() for position in positions]
    assert set(refused) == {"error", "move"}


def test_a_built_in_bot_catches_a_missed_call(cardref):
    position = UNO | {"hands": [["R1", "G2"], ["B3"]], "moves": ["play R1"]}
    done = cardref("position", "-", "--bot", "greedy", input=jsonl(position))
    assert json.loads(done.stdout)["chosen"] == "catch"


def test_a_game_that_the_bot_does_not_play_is_wrong_usage(cardref):
    bot = """
        import cardref

        class Narrow(cardref.Bot):
            games = ("uno",)

            def choose(self, turn):
                return turn.legal[0]
    """
    done = cardref("position", "-", "--bot", cardref.write("narrow.py", bot), input=jsonl(HEARTS), status=2)
    assert done.stderr == "error: bot narrow does not play uno-hearts: choose another bot\n"
