"""A bot on generated code alone that is sound but for the flaws named in its arguments."""

import os
import queue
import sys
import time
import uuid

import grpc
from google.protobuf.unknown_fields import UnknownFieldSet

from cardref.v1 import referee_pb2 as pb
from cardref.v1.referee_pb2_grpc import RefereeServiceStub

FLAWS = set(sys.argv[1:])
PROCESS_ID = uuid.uuid4().hex
answered = set()


def trip(flaw, condition=True):
    if flaw in FLAWS and condition:
        print(f"tripped over {flaw}")
        os._exit(3)


def hello():
    games = [game for game in ("uno", "uno-hearts") if f"no-{game}" not in FLAWS]
    return pb.Hello(
        games=["UNO"] if "misspells-the-game" in FLAWS else games,
        capacity=1 if "one-at-a-time" in FLAWS else 2,
        process_id=uuid.uuid4().hex if "changes-its-id" in FLAWS else PROCESS_ID,
    )


def answers_to(turn):
    field = turn.WhichOneof("game")
    game = getattr(turn, field)
    view = game.view
    phase = view.DESCRIPTOR.fields_by_name["phase"].enum_type.values_by_number[view.phase].name
    trip(f"seats={len(view.hand_sizes)}")
    trip("rejects-new-fields", len(UnknownFieldSet(view)))
    trip("rejects-new-events", any(event.WhichOneof("kind") is None for event in game.events))
    if "skips-old-turns" in FLAWS and turn.id in answered:
        return []
    answered.add(turn.id)
    if f"{phase}=error" in FLAWS:
        return [pb.Answer(turn_id=turn.id, error="no idea")]
    trip(f"{phase}=crash")
    answer = pb.Answer(turn_id=turn.id, index=len(game.legal) if f"{phase}=overshoot" in FLAWS else 0)
    return [answer] * (1 + (f"{phase}=twice" in FLAWS))


def play(channel):
    outbox = queue.SimpleQueue()
    outbox.put(pb.PlayRequest(hello=hello()))
    token = [("authorization", "Bearer " + os.environ["CARDREF_TOKEN"])]
    try:
        for response in RefereeServiceStub(channel).Play(iter(outbox.get, None), metadata=token):
            answers = []
            for update in response.updates:
                kind = update.WhichOneof("kind")
                trip(f"update={kind}")
                trip("needs-results", kind == "end" and not update.end.results)
                if kind == "turn":
                    answers += answers_to(update.turn)
                elif kind == "backlog" and "answers-backlogs" in FLAWS:
                    answers.append(pb.Answer(turn_id=1))
            trip("takes-one-turn-a-message", len({answer.turn_id for answer in answers}) > 1)
            if answers:
                outbox.put(pb.PlayRequest(answers=answers))
    finally:
        outbox.put(None)


trip("does-not-start")
for attempt in range(1, 100):
    try:
        with grpc.insecure_channel(os.environ["CARDREF_ADDRESS"], [("grpc.enable_http_proxy", 0)]) as channel:
            play(channel)
        trip("fails-on-ok")
        if "stays-on-ok" in FLAWS:
            time.sleep(600)
        if "comes-back-on-ok" not in FLAWS:
            break
    except grpc.RpcError as error:
        trip("exits-when-cut")
        trip("tries-once", attempt > 2 and "shutting down" in error.details())
    time.sleep(0.02)
