"""What each client does with a stream, seen from a scripted referee.

The bot is the probe in `probes/`. A seat answers with its seed and then counts up, unless the match id is
`error`, `crash`, `hang` or `no-player`. Each end, and each turn of `events`, prints its events' rounds.
"""

from __future__ import annotations

import signal

import pytest
from grpc import StatusCode

from cardref.v1 import referee_pb2 as pb
from tests.clients.projects import Project, Workshop
from tests.clients.stage import Stage
from tests.harness.waiting import wait_for

LEGAL = 10


def events(*rounds: int) -> dict[str, object]:
    return {"events": [{"round_started": {"round": number}} for number in rounds]}


def start(match: str, seat: int = 0, seed: int = 0, game: str = "uno") -> pb.Update:
    return pb.Update(start={"match_id": match, "seat": seat, "seed": seed, game: {}})


def turn(id: int, match: str, seat: int = 0, game: str = "uno", rounds: tuple[int, ...] = ()) -> pb.Update:
    body = events(*rounds) | {"legal": [{}] * LEGAL}
    return pb.Update(turn={"id": id, "match_id": match, "seat": seat, game: body})


def test_hello_and_a_player_for_each_seat(project: Project, stage: Stage) -> None:
    proxy = "http://127.0.0.1:1"
    bot = stage.connect(project.probe, http_proxy=proxy, https_proxy=proxy, grpc_proxy=proxy, no_proxy="")
    stream = stage.welcome()
    assert stream.metadata["authorization"] == "Bearer secret"
    assert 8 <= len(stream.hello.process_id) <= 64
    assert stream.hello == pb.Hello(
        version="probe", games=["uno", "uno-hearts"], capacity=1024, process_id=stream.hello.process_id
    )
    last = 2**53 - 1
    stream.send(start("a", 0, seed=1), start("a", 1, seed=4), start("b", 0, seed=7))
    stream.send(turn(1, "a", 0), turn(2, "a", 1), turn(3, "b", 0), turn(last, "a", 0))
    assert [(a.turn_id, a.index) for a in stream.answers(4)] == [(1, 1), (2, 4), (3, 7), (last, 2)]
    stream.end()
    assert bot.wait() == 0
    assert bot.stderr == ""


def test_the_manuals_smallest_bot_plays(project: Project, stage: Stage) -> None:
    stage.connect(project.program("smallest"))
    stream = stage.welcome()
    assert (stream.hello.version, stream.hello.games) == ("1", ["uno"])
    stream.send(start("a"), turn(1, "a"))
    assert stream.answers(1) == [pb.Answer(turn_id=1, index=0)]


def test_each_failure_is_printed_and_answered_and_play_goes_on(project: Project, stage: Stage) -> None:
    bot = stage.connect(project.probe)
    stream = stage.welcome()
    stream.send(*map(start, ("error", "crash", "no-player", "fine")), start("illegal", seed=LEGAL))
    stream.send(
        turn(0, "error"),
        turn(1, "crash"),
        turn(2, "no-player"),
        turn(3, "illegal"),
        turn(4, "never-started"),
        pb.Update(turn={"id": 5, "match_id": "fine"}),
        pb.Update.FromString(b"\xfa\x07\x00"),  # A kind with the number 127.
        pb.Update(end={"match_id": "crash"}),
        pb.Update(end={"match_id": "no-player"}),
        pb.Update(end={"match_id": "never-started"}),
        pb.Update(backlog={"match_id": "never-started", "uno": events(1)}),
        pb.Update(notice={"match_id": "never-started", "message": "think faster"}),
        turn(6, "fine"),
    )
    *failed, fine = stream.answers(7)
    stream.end()
    assert bot.wait() == 0
    causes = ["no luck"] * 3 + ["choose returned 10", "before its match's start", "does not know"]
    for answer, cause in zip(failed, causes, strict=True):
        assert cause in answer.error
        assert answer.error[:40].partition("é")[0] in bot.stderr
    assert fine == pb.Answer(turn_id=6, index=0)
    assert "think faster" in bot.stderr


def test_backlog_comes_before_the_events_of_the_next_turn_or_end(project: Project, stage: Stage) -> None:
    bot = stage.connect(project.probe)
    stream = stage.welcome()
    for seat, game in enumerate(("uno", "uno_hearts")):
        place = {"match_id": "events", "seat": seat}
        stream.send(start("events", seat, game=game), pb.Update(backlog=place | {game: events(1, 2)}))
        stream.send(pb.Update(backlog=place | {game: events(3)}), turn(1, "events", seat, game, (4,)))
        stream.send(turn(2, "events", seat, game, (5,)))
        stream.answers(2)
        stream.send(pb.Update(backlog=place | {game: events(6)}), pb.Update(end=place | {game: events(7)}))
    stream.end()
    assert bot.wait() == 0
    assert bot.stdout.splitlines() == ["rounds 1 2 3 4", "rounds 5", "rounds 6 7"] * 2


def test_answers_to_a_batch_share_messages(project: Project, stage: Stage) -> None:
    stage.connect(project.probe)
    stream = stage.welcome()
    stream.send(*(start(str(number)) for number in range(1000)))
    stream.send(*(turn(number, str(number)) for number in range(1000)))
    messages: list[list[int]] = []
    while sum(map(len, messages)) < 1000:
        messages.append([answer.turn_id for answer in stream.receive().answers])
    assert [id for message in messages for id in message] == list(range(1000))
    assert len(messages) < 250


def test_a_choose_that_never_returns_holds_back_no_answer_and_no_signal(
    project: Project, stage: Stage
) -> None:
    bot = stage.connect(project.probe)
    stream = stage.welcome()
    stream.send(start("a", seed=3), start("hang"), turn(1, "a"), turn(2, "hang"))
    assert stream.answers(1) == [pb.Answer(turn_id=1, index=3)]
    bot.send_signal(signal.SIGINT)
    assert stream.receive() == pb.PlayRequest(capacity=0)
    bot.send_signal(signal.SIGINT)
    assert bot.wait() == 1


def test_reconnects_with_the_same_id_and_no_seats(project: Project, stage: Stage) -> None:
    stage.connect(project.probe)
    stream = stage.welcome()
    hello = stream.hello
    stream.send(start("a"))
    for code in (StatusCode.UNAVAILABLE, StatusCode.CANCELLED, StatusCode.INTERNAL):
        stream.send(turn(1, "a"), pb.Update(backlog={"match_id": "a", "uno": events(1)}))
        assert stream.answers(1) == [pb.Answer(turn_id=1, index=0)]
        stream.end(code)
        stream = stage.welcome()
        assert stream.hello == hello
        stream.send(turn(2, "a"), start("a"))
        assert "before its match's start" in stream.answers(1)[0].error


@pytest.mark.parametrize("code", ["UNAUTHENTICATED", "INVALID_ARGUMENT", "RESOURCE_EXHAUSTED", "ABORTED"])
def test_a_fatal_status_ends_the_process(project: Project, stage: Stage, code: str) -> None:
    bot = stage.connect(project.probe)
    stage.welcome().end(StatusCode[code], "the cause: the remedy")
    assert bot.wait() == 1
    assert bot.stderr == "cardref: the cause: the remedy\n"


def test_leaving_finishes_the_matches_even_across_a_reconnect(project: Project, stage: Stage) -> None:
    bot = stage.connect(project.probe)
    stream = stage.welcome()
    stream.send(start("a"), turn(1, "a"))
    stream.answers(1)
    bot.send_signal(signal.SIGTERM)
    assert stream.receive() == pb.PlayRequest(capacity=0)
    stream.end(StatusCode.UNAVAILABLE)
    stream = stage.welcome()
    assert stream.hello.HasField("capacity") and stream.hello.capacity == 0
    stream.send(start("a", seed=2), turn(2, "a"))
    assert stream.answers(1) == [pb.Answer(turn_id=2, index=2)]
    stream.end()
    assert bot.wait() == 0


def test_a_signal_without_a_connection_exits_at_once(project: Project, stage: Stage) -> None:
    bot = stage.start(project.probe, CARDREF_ADDRESS=f"unix:{project.directory}/none", CARDREF_TOKEN="secret")
    wait_for(lambda: "trying again" in bot.stderr)
    bot.send_signal(signal.SIGTERM)
    assert bot.wait() == 0


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ADDRESS", ""),
        ("ADDRESS", "http://localhost:1"),
        ("ADDRESS", "127.0.0.1:99999"),
        ("TOKEN", "a\nb"),
        ("CA", "missing"),
        ("CA", __file__),
    ],
    ids=["no-address", "url", "port", "token", "missing-ca", "not-a-ca"],
)
def test_a_wrong_variable_is_named_in_one_line(project: Project, stage: Stage, name: str, value: str) -> None:
    variables = {"CARDREF_ADDRESS": "127.0.0.1:1", "CARDREF_TOKEN": "secret", f"CARDREF_{name}": value}
    bot = stage.start(project.probe, **variables)
    assert bot.wait() == 1
    (line,) = bot.stderr.splitlines()
    assert f"CARDREF_{name}" in line


def test_a_parallel_typescript_bot_thinks_about_many_turns_at_once(workshop: Workshop, stage: Stage) -> None:
    stage.connect(workshop.project("typescript").program("parallel"))
    stream = stage.welcome()
    assert stream.hello.parallel
    for seat in range(3):
        stream.send(start("a", seat, seed=seat + 4), turn(seat, "a", seat))
    assert {answer.turn_id: answer.index for answer in stream.answers(3)} == {0: 4, 1: 5, 2: 6}
