"""A bot's message is read as protobuf reads it, however it was written or damaged."""

import random

import pytest
from google.protobuf.message import DecodeError

from cardref.v1 import referee_pb2 as pb
from cardref_server.referee.answers import Answers


def as_read(message, expected):
    answers = Answers(message, expected)
    count = answers.count
    answers.read_rest()
    errors = [answers.errors.get(place, "") for place in range(count)]
    rest = answers.rest or pb.PlayRequest()
    return list(zip(answers.turn_ids, answers.indexes, errors, strict=True)), rest.hello, rest.capacity


def as_protobuf_reads(message):
    request = pb.PlayRequest.FromString(message)
    answers = [(answer.turn_id, answer.index, answer.error) for answer in request.answers]
    return answers, request.hello, request.capacity


def any_request(rng):
    if rng.random() < 0.05:
        return rng.choice([pb.PlayRequest(capacity=3), pb.PlayRequest(hello=pb.Hello(version="1"))])
    turn_id = rng.choice([0, 1, (1 << 64) - 1, *[rng.getrandbits(52)] * 9])
    index = rng.choice([127, 128, (1 << 32) - 1, *range(20)])
    error = rng.choice(["x", "oh", *[""] * 20])
    return pb.PlayRequest(answers=[pb.Answer(turn_id=turn_id, index=index, error=error)])


def any_message(rng):
    return b"".join(any_request(rng).SerializeToString() for _ in range(rng.randrange(8)))


def test_usual_answers_need_no_parser():
    request = pb.PlayRequest(answers=[pb.Answer(turn_id=7 + index, index=index) for index in (0, 1, 127)])
    answers = Answers(request.SerializeToString(), 3)
    assert (answers.turn_ids, answers.indexes, answers.rest) == ([7, 8, 134], [0, 1, 127], None)


def test_answers_past_those_expected_are_only_counted():
    answers = Answers(pb.PlayRequest(answers=[pb.Answer(turn_id=7)] * 1000).SerializeToString(), 2)
    assert (answers.count, answers.turn_ids) == (1000, [7, 7])


def test_any_message_is_read_as_protobuf_reads_it():
    rng = random.Random(1)
    for _ in range(3000):
        message = any_message(rng)
        assert as_read(message, rng.randrange(10)) == as_protobuf_reads(message)


def test_a_damaged_message_is_refused_exactly_when_protobuf_refuses_it():
    rng, refused = random.Random(2), 0
    for _ in range(5000):
        damaged = bytearray(any_message(rng) or b"\0")
        if rng.random() < 0.5:
            damaged[rng.randrange(len(damaged))] = rng.choice([9, 11, 16, 18, rng.randrange(256)])
        else:
            del damaged[rng.randrange(len(damaged)) :]
        try:
            expected = as_protobuf_reads(bytes(damaged))
        except DecodeError:
            refused += 1
            with pytest.raises(DecodeError):
                as_read(bytes(damaged), 10)
        else:
            assert as_read(bytes(damaged), 10) == expected
    assert 1000 < refused < 4000
