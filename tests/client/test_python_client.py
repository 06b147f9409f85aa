import json
import subprocess
import sys
import time
from hashlib import sha256

import pytest

from cardref.client.outbox import Outbox
from cardref.v1 import referee_pb2 as pb
from tests.harness.cli import by_bot

ROUND = "--option", "max_rounds=1"


def faults(cardref, source, *flags):
    report = cardref.json("match", cardref.write("mine.py", source), "random", *ROUND, *flags)
    return by_bot(report)["mine"]["faults"]


def test_the_hooks_get_the_match_and_its_result(cardref):
    source = """
        import hashlib, json, pathlib
        import cardref
        from cardref import uno_hearts

        class Mine(cardref.Bot):
            version = "1.2"

            def on_start(self, match):
                self.match = match

            def choose(self, turn: cardref.UnoHeartsTurn):
                assert turn.match is self.match and turn.view.seat == self.match.seat
                assert turn.clock == cardref.Clock(7, 10)
                assert all(action.card in turn.view.hand for action in turn.legal if action.card)
                return turn.legal[-1]

            def on_end(self, result):
                match = self.match
                opened = hashlib.sha256(result.nonce + result.deal_seed + match.id.encode()).digest()
                assert opened == match.commitment
                assert match.options == uno_hearts.Options(max_rounds=1, pass_three=True)
                assert result.events[-1].scores == result.scores
                told = [match.id, match.players, result.scores, result.ranks]
                pathlib.Path("end").write_text(json.dumps(told))
    """
    assert (
        faults(cardref, source, "--game", "uno-hearts", "--option", "pass_three=true", "--move-time", 7) == 0
    )
    (stored,) = cardref.json("replay")["matches"]
    columns = [[seat[key] for seat in stored["seats"]] for key in ("bot", "score", "rank")]
    assert json.loads((cardref.folder / "end").read_text()) == [stored["id"], *columns]
    assert stored["seats"][columns[0].index("mine")]["version"] == "1.2"


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("def on_start(self, match): 1 / 0", 1),
        ("def on_end(self, result): 1 / 0", 0),
        ("def __init__(self): 1 / 0", 3),
        ("def choose(self, turn): return 0", 3),
        ("async def choose(self, turn): 1 / 0", 3),
        ("choose_many = classmethod(lambda cls, bots, turns: [])", 3),
    ],
)
def test_an_authors_error_costs_faults_and_not_the_run(cardref, body, count):
    source = (
        f"import cardref\nclass Mine(cardref.Bot):\n def choose(self, turn): return turn.legal[0]\n {body}"
    )
    assert faults(cardref, source, "--seed", 1) == count
    assert "Error: " in cardref("logs", "mine").stdout


PLAIN = "import cardref\nclass Mine(cardref.Bot):\n def choose(self, turn): return turn.legal[0]\n"


def version(folder, files):
    """In a process of its own, because loading a bot leaves its modules behind."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    code = "import sys, cardref.client.loading as it; print(it.version_of(it.load_bot(sys.argv[1])))"
    return subprocess.check_output([sys.executable, "-B", "-c", code, folder / "mine.py"], text=True).strip()


def test_the_default_version_follows_the_modules_beside_the_file_and_nothing_else(tmp_path):
    files = {
        "mine.py": "import sys\nsys.path.append(__file__[:-7] + 'venv/lib')\nimport tactics, installed\n"
        + PLAIN,
        "tactics.py": "import plans.opening",
        "plans/opening.py": "",
        "unused.py": "",
        "venv/lib/installed.py": "",
    }
    first = version(tmp_path / "here", files)
    assert (
        version(tmp_path / "moved", files | {"unused.py": "A = 1", "venv/lib/installed.py": "A = 1"}) == first
    )
    assert version(tmp_path / "here", {"plans/opening.py": "A = 1"}) != first
    assert version(tmp_path / "here", {"mine.py": PLAIN}) == sha256(PLAIN.encode()).hexdigest()[:12]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("capacity = 0", "Mine.capacity is 0: make it a whole number"),
        ("capacity = '8'", "Mine.capacity is '8': make it a whole number"),
        ("def choose_many(cls, bots, turns): ...", "put @classmethod above it"),
        ("@classmethod\n async def choose_many(cls, bots, turns): ...", "Mine.choose_many is never awaited"),
        ("async def on_start(self, match): ...", "Mine.on_start is never awaited"),
        ("async def on_end(self, result): ...", "Mine.on_end is never awaited"),
    ],
)
def test_a_member_that_cannot_work_is_named_before_the_bot_connects(cardref, body, words):
    done = cardref("match", cardref.write("mine.py", f"{PLAIN} {body}"), "random", status=1)
    assert words in done.stderr.splitlines()[-1]


def test_a_file_that_parses_its_arguments_finds_none(cardref):
    assert faults(cardref, "import argparse\nargparse.ArgumentParser().parse_args()\n" + PLAIN) == 0


def test_a_slow_start_is_charged_to_its_own_seat_alone(cardref):
    source = """
        import time
        import cardref

        class Mine(cardref.Bot):
            def on_start(self, match):
                time.sleep(0.2)

            def choose(self, turn):
                return turn.legal[0]
    """
    assert faults(cardref, source, "--matches", 10, "--move-time", 1.5, "--time-bank", 0) == 0


def test_an_async_bot_thinks_about_many_turns_at_a_time(cardref):
    source = """
        import asyncio
        import cardref

        thinking, all_in = set(), asyncio.Event()

        class Mine(cardref.Bot):
            async def choose(self, turn):
                thinking.add(turn.match.id)
                if len(thinking) == 8:
                    all_in.set()
                await all_in.wait()
                return turn.legal[0]
    """
    assert faults(cardref, source, "--matches", 8, "--seed", 1) == 0


def test_a_batching_bot_gets_many_turns_in_one_call_each_with_its_own_instance(cardref):
    source = """
        import time
        import cardref

        class Mine(cardref.Bot):
            def on_start(self, match):
                self.match = match

            @classmethod
            def choose_many(cls, bots, turns):
                assert [bot.match for bot in bots] == [turn.match for turn in turns]
                print("batch", len(turns))
                time.sleep(0.01)
                return [turn.legal[0] for turn in turns]
    """
    assert faults(cardref, source, "--matches", 32) == 0
    sizes = [int(line.split()[1]) for line in cardref("logs", "mine").stdout.splitlines() if "batch" in line]
    assert max(sizes) >= 8


def test_an_answer_goes_out_without_a_flush_and_many_go_together():
    outbox = Outbox(pb.Hello())
    messages = map(pb.PlayRequest.FromString, outbox.messages())
    assert next(messages).HasField("hello")
    outbox.answer(1, 2)
    assert [(answer.turn_id, answer.index) for answer in next(messages).answers] == [(1, 2)]
    for turn_id in range(100):
        outbox.answer(turn_id, 0)
    time.sleep(0.01)
    assert len(next(messages).answers) == 100


def test_many_long_errors_are_split_to_fit_the_limit_on_a_message():
    outbox = Outbox(pb.Hello())
    messages = map(pb.PlayRequest.FromString, outbox.messages())
    next(messages)
    for turn_id in range(1024):
        outbox.answer(turn_id, 0, "\N{PLAYING CARD BACK}\udc80" * 5000)
    sent = 0
    while sent < 1024:
        message = next(messages)
        assert message.ByteSize() <= 1 << 20
        sent += len(message.answers)
