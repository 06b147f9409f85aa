"""Both builds give each release's records, bytes and texts, and load its pickles."""

import json
import pickle

import pytest
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

from cardref.codec.layout import field_of
from cardref.codec.wire import Frame
from cardref.games import GAMES
from cardref.v1 import referee_pb2 as pb
from tests.compatibility.library_samples import TABLES, hashes_of, texts_of, values_and_states
from tests.compatibility.releases import FIRST, HERE, RELEASES
from tests.games.staging import attributes

WRITTEN = {release: json.loads((HERE / release / "library.json").read_bytes()) for release in RELEASES}


def pickled_by(release):
    return pickle.loads((HERE / release / "library.pickle").read_bytes())


@pytest.fixture(scope="module")
def made():
    return values_and_states()


def fields_of(message):
    return list(UnknownFieldSet(Empty.FromString(message)))


def nested(field, body):
    return Frame(field).around(body)


def without_move_numbers(message):
    """The same bytes, less `Turn.move`, which 9459580 did not send. It comes just before the game."""
    rebuilt = b""
    for update in (field.data for field in fields_of(message)):
        if move := pb.Update.FromString(update).turn.move:
            turn = fields_of(update)[0].data
            last = fields_of(turn)[-1]
            game = nested(pb.Turn.DESCRIPTOR.fields_by_number[last.field_number], last.data)
            head = turn.removesuffix(pb.Turn(move=move).SerializeToString() + game)
            update = nested(field_of(pb.Update, "turn"), head + game)
        rebuilt += nested(field_of(pb.PlayResponse, "updates"), update)
    return rebuilt


@pytest.mark.parametrize(("release", "name"), [(r, name) for r in WRITTEN for name in WRITTEN[r]["matches"]])
def test_a_seeded_match_has_the_released_record_and_messages(release, name):
    as_released = without_move_numbers if release == FIRST else bytes
    assert hashes_of(*TABLES[name], as_released) == WRITTEN[release]["matches"][name]


@pytest.mark.parametrize("release", RELEASES)
def test_released_pickles_load_as_equal_values_with_the_same_text(release, made):
    values, _ = pickled_by(release)
    assert values == made[0]
    assert texts_of(values) == texts_of(made[0]) == WRITTEN[release]["texts"]


@pytest.mark.parametrize("release", RELEASES)
def test_a_state_that_the_release_pickled_plays_on(release):
    for old, new in zip(pickled_by(release)[1], values_and_states()[1], strict=True):
        assert [name for name in attributes(new) if getattr(old, name) != getattr(new, name)] == []
        while new.legal:
            assert old.apply(old.legal[0]) == new.apply(new.legal[0])
        assert old.ranks == new.ranks


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_card_or_action_hashes_as_its_code(game):
    for kind in (game.card, game.action):
        assert [hash(value) for value in kind.all()] == list(range(len(kind.all())))
