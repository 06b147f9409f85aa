"""`cardref check` on sound bots, and on bots with one flaw each."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
LINES = [
    "hello",
    *(f"uno/{line}" for line in ("play", "drawn", "color", "catch", "challenge")),
    *("uno/smallest-table", "uno/largest-table"),
    *(f"uno-hearts/{line}" for line in ("play", "give", "rotate", "smallest-table", "largest-table")),
    *("batch", "backlog", "unknown-fields", "unknown-events", "unknown-updates"),
    *("notice", "cut-stream", "shutdown", "ok-status"),
]
UNO_TABLES = ["uno/smallest-table", "uno/largest-table"]
HEARTS_TABLES = ["uno-hearts/smallest-table", "uno-hearts/largest-table"]


def flawed(flaws):
    return "cmd:" + shlex.join([sys.executable, str(HERE / "flawed_bot.py"), *flaws.split()])


def reports(folder, bots):
    done = subprocess.run(
        [sys.executable, HERE / "examiner.py", *bots], cwd=folder, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def lines(report, result):
    return {check["name"]: check["detail"] for check in report["checks"] if check["result"] == result}


def assert_failures(folder, cases):
    """A case is the flaws, the one line that fails, words of its detail, and the lines that are skipped."""
    found = reports(folder, [flawed(flaws) for flaws, *_ in cases])
    for (flaws, line, words, *skipped), report in zip(cases, found, strict=True):
        failed = lines(report, "fail")
        assert (list(failed), list(lines(report, "skip"))) == ([line], skipped), (flaws, failed)
        assert words in failed[line], flaws
        assert report["checks"][-1]["name"] == ("hello" if line == "hello" else "ok-status"), flaws
        assert not report["passed"]


def test_a_plain_python_bot_passes_every_line(cardref):
    report = cardref.json("check", "greedy")
    assert list(lines(report, "pass")) == LINES
    assert set(report) == {"passed", "checks", "decisions", "median_seconds", "longest_seconds"}
    assert report["passed"] and report["decisions"] > len(LINES)
    assert 0 < report["median_seconds"] <= report["longest_seconds"]
    assert not list(cardref.folder.iterdir())


def test_async_and_batched_python_bots_pass_every_line(cardref):
    waiting = """
        import asyncio, cardref

        class Waiting(cardref.Bot):
            async def choose(self, turn):
                await asyncio.sleep(0)
                return turn.rng.choice(turn.legal)
    """
    batched = """
        import cardref

        class Batched(cardref.Bot):
            @classmethod
            def choose_many(cls, bots, turns):
                return [turn.legal[len(turn.events) % len(turn.legal)] for turn in turns]
    """
    bots = [cardref.write("waiting.py", waiting), cardref.write("batched.py", batched)]
    first, second = reports(cardref.folder, bots)
    for report in first, second:
        assert list(lines(report, "pass")) == LINES
        assert "parallel" in lines(report, "pass")["hello"]


def test_a_bot_that_exits_when_cut_is_told_so_and_the_later_lines_are_checked(cardref):
    done = cardref("check", flawed("exits-when-cut no-uno one-at-a-time"), status=1)
    *verdicts, thinking, tally = (line.split(maxsplit=2) for line in done.stdout.splitlines())
    assert [name for _, name, _ in verdicts] == [line for line in LINES if not line.startswith("uno/")]
    assert [verdict for verdict in verdicts if verdict[0] != "pass"] == [
        [
            "FAIL",
            "cut-stream",
            "when its stream was cut, it exited with status 3; "
            "when the stream ends with UNAVAILABLE, connect again and send the same hello",
        ]
    ]
    assert thinking[:2] == ["Thinking", "time"]
    assert " ".join(tally) == "14 passed, 1 failed, 0 skipped."
    assert done.stderr == "  | tripped over exits-when-cut\n"


def test_a_flaw_in_one_decision_or_at_one_table_fails_its_line(tmp_path):
    cases = [
        ("no-uno-hearts UNO_PHASE_DRAWN=twice", "uno/drawn", "late or repeated", *UNO_TABLES),
        ("no-uno-hearts UNO_PHASE_COLOR=crash", "uno/color", "exited with status 3", *UNO_TABLES),
        ("no-uno-hearts UNO_PHASE_CATCH=error", "uno/catch", "(no idea)", *UNO_TABLES),
        ("no-uno-hearts UNO_PHASE_CHALLENGE=overshoot", "uno/challenge", "index 2 is out", *UNO_TABLES),
        ("no-uno UNO_HEARTS_PHASE_GIVE=error", "uno-hearts/give", "pass_three", *HEARTS_TABLES),
        ("no-uno UNO_HEARTS_PHASE_ROTATE=crash", "uno-hearts/rotate", "rotate left", *HEARTS_TABLES),
        ("no-uno seats=2", "uno-hearts/smallest-table", "table of 2"),
        ("no-uno-hearts seats=10", "uno/largest-table", "table of 10"),
        # The lines about the stream are then checked with the other game.
        ("UNO_PHASE_PLAY=error", "uno/play", "(no idea)", *LINES[2:8]),
    ]
    assert_failures(tmp_path, cases)


def test_a_flaw_in_handling_the_stream_fails_its_line(tmp_path):
    cases = [
        ("does-not-start", "hello", "exited with status 3 before it connected"),
        ("misspells-the-game", "hello", "did you mean 'uno'"),
        ("no-uno takes-one-turn-a-message", "batch", "handle every update"),
        ("no-uno answers-backlogs", "backlog", "no such turn"),
        ("no-uno rejects-new-fields", "unknown-fields", "ignore the fields"),
        ("no-uno rejects-new-events", "unknown-events", "skip an event"),
        ("no-uno update=None", "unknown-updates", "skip an update"),
        ("no-uno update=notice", "notice", "print a notice"),
        ("no-uno changes-its-id", "cut-stream", "another process_id"),
        ("no-uno needs-results", "shutdown", "after a match was abandoned"),
        ("no-uno tries-once", "shutdown", "first try to connect again was refused"),
        ("no-uno comes-back-on-ok", "ok-status", "it connected again"),
        ("no-uno fails-on-ok", "ok-status", "exited with status 3"),
    ]
    assert_failures(tmp_path, cases)


def test_silence_fails_its_line_and_does_not_hang_the_check(cardref):
    bot = flawed("no-uno skips-old-turns stays-on-ok")
    failed = lines(cardref.json("check", bot, "--move-time", 3, "--time-bank", 0, status=1), "fail")
    assert list(failed) == ["cut-stream", "ok-status"]
    assert "no answer within 3 s" in failed["cut-stream"]
    assert "still running after 3 s" in failed["ok-status"]
