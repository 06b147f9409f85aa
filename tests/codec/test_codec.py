import random

import pytest
from google.protobuf import text_format

from cardref import Direction, uno, uno_hearts
from cardref.codec import CODECS
from cardref.codec.encode import Memo, split_fields
from cardref.games import GAMES
from cardref.v1 import referee_pb2 as pb

OPTIONS = {
    "uno": uno.Options(scoring="lowest", target=400, max_decisions=300, max_rounds=3),
    "uno-hearts": uno_hearts.Options(
        pass_three=True, shoot_the_moon=True, heart_lock="any_point", max_rounds=3
    ),
}


def parsed_turn(codec, events, view, legal, seat):
    heard = b"".join(
        private if witness == seat else public for public, witness, private in map(codec.heard, events)
    )
    encoded = codec.encode_turn(heard, view, legal)
    turn = pb.Turn.FromString(encoded)
    turn.DiscardUnknownFields()
    assert turn.SerializeToString() == encoded, "the joined fields differ from what protobuf writes"
    return getattr(turn, codec.field)


@pytest.mark.parametrize("name", GAMES)
def test_every_view_action_and_event_survives_the_wire(name):
    game, codec, rng = GAMES[name], CODECS[name], random.Random(1)
    kinds = set()
    for seats in game.seats:
        state, events = game.deal(seats, OPTIONS[name], bytes([seats]))
        while state.legal:
            seat = rng.choice([state.seat, rng.randrange(seats)])
            parsed = parsed_turn(codec, events, state.view(seat), state.legal, seat)
            assert codec.decode_view(parsed) == state.view(seat)
            assert codec.decode_legal(parsed) == state.legal
            assert codec.decode_events(parsed) == tuple(event.seen_by(seat) for event in events)
            kinds.update(event.WhichOneof("kind") for event in parsed.events)
            events = state.apply(rng.choice(state.legal))
    every_kind = set(parsed.events.add().DESCRIPTOR.fields_by_name)
    assert kinds >= every_kind - {"color_named"}


@pytest.mark.parametrize("name", GAMES)
def test_options_survive_the_wire(name):
    codec = CODECS[name]
    for options in (OPTIONS[name], GAMES[name].options()):
        assert codec.decode_options(pb.MatchStart.FromString(codec.encode_options(options))) == options


def test_a_turn_reads_as_the_proto_file_says():
    view = uno.View(
        1, uno.Phase.CHALLENGE, (uno.Card("R0"),), (2, 1), uno.Card("W+4"), uno.Color.BLUE, Direction.RIGHT,
        130, None, 0, uno.Color.RED, 2, 1, (300, 0), (1, 0),
    )  # fmt: skip
    events = [uno.ColorNamed(0, uno.Color.GREEN), uno.Drew(0, 1, (uno.Card("YS"),), uno.Reason.TURN)]
    parsed = parsed_turn(CODECS["uno"], events, view, [uno.Action("play W:G uno")], 1)
    expected = """
        events { color_named { color: UNO_COLOR_GREEN } }
        events { drew { count: 1 reason: UNO_REASON_TURN } }
        view {
          seat: 1 phase: UNO_PHASE_CHALLENGE hand_sizes: [2, 1] draw_pile_size: 130
          hand { text: "R0" color: UNO_COLOR_RED kind: UNO_KIND_NUMBER number: 0 }
          top { text: "W+4" kind: UNO_KIND_WILD_DRAW_FOUR points: 50 }
          color: UNO_COLOR_BLUE direction: DIRECTION_RIGHT suspect: 0 previous_color: UNO_COLOR_RED
          round: 2 dealer: 1 scores: [300, 0] rounds_won: [1, 0]
        }
        legal {
          text: "play W:G uno" verb: UNO_VERB_PLAY color: UNO_COLOR_GREEN uno: true
          card { text: "W" kind: UNO_KIND_WILD points: 50 }
        }
    """
    assert parsed == text_format.Parse(expected, type(parsed)())
    assert CODECS["uno"].decode_events(parsed)[0] == events[0]


def test_an_event_from_a_later_referee_is_skipped():
    codec = CODECS["uno"]
    unknown = b"\x0a\x03\xfa\x06\x00"
    parsed = pb.MatchEnd.FromString(codec.encode_events(unknown + codec.heard(uno.Passed(1))[0]))
    assert codec.decode_events(parsed.uno) == (uno.Passed(1),)


def test_runs_of_fields_are_cut_between_fields():
    codec = CODECS["uno"]
    fields = [codec.heard(uno.Dealt(0, size, uno.DECK[:size]))[2] for size in (1, 60, 2, 108, 3)]
    runs = split_fields(b"".join(fields), 100)
    assert runs == [fields[0] + fields[1], fields[2] + fields[3], fields[4]]


def test_a_memo_stays_bounded():
    memo = Memo(str)
    assert [memo[number] for number in range(50_000)][-1] == "49999"
    assert len(memo) <= 8192
