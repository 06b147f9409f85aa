"""The clauses of UNO Hearts that rule-cases.jsonl leaves out. Seat 0 leads."""

import pytest

from cardref import uno_hearts
from cardref.games.notation import spell
from tests.bots.table import Table
from tests.games.staging import events, hands, legal, play_first_actions


def at(dealt, moves="", pile="", **options):
    """A move with no verb is a play."""
    moves = [move if " " in move else f"play {move}" for move in moves.split(", ") if move]
    return Table.stacked("uno-hearts", dealt.split(" | "), pile, moves, **options)


def test_h1_the_deck():
    naturals = [f"{suit}{number}" for suit in "HYGP" for number in range(24)]
    assert list(map(str, uno_hearts.DECK)) == naturals + [f"W{number}" for number in range(1, 11)]


@pytest.mark.parametrize("seats", [1, 9])
def test_h1_two_to_eight_players(seats):
    with pytest.raises(ValueError, match=f"uno-hearts seats 2 to 8 players, not {seats}"):
        Table.dealt("uno-hearts", seats, 0)


def test_h2_thirteen_cards_each_and_the_dealers_left_leads():
    view = Table.dealt("uno-hearts", 8, 0).state.view(None)
    assert (view.hand_sizes, view.draw_pile_size, view.seat) == ((13,) * 8, 2, (view.dealer + 1) % 8)


def test_h2_the_deal_moves_left():
    table = play_first_actions(Table.dealt("uno-hearts", 3, 1, max_rounds=4, target=999))
    dealers = [event.dealer for event in events(table, uno_hearts.RoundStarted)]
    assert dealers == [(dealers[0] + round) % 3 for round in range(4)]


def test_h3_a_picked_card_leaves_at_once_and_arrives_when_all_have_picked():
    table = at("G1 G2 G3 W1 | P1 P2 P3 P4", "give G2", pass_three=True)
    assert (table.state.seat, legal(table)) == (0, "give G1, give G3, give W1")
    table = at("G1 G2 G3 W1 | P1 P2 P3 P4", "give G2, give W1, give G1", pass_three=True)
    assert (table.state.seat, hands(table)) == (1, ["G3", "P1 P2 P3 P4"])


def test_h4_a_player_without_the_suit_may_play_anything():
    assert legal(at("G1 G2 G3 | H1 Y13 P8", "G1")) == "play H1, play Y13, play P8"


def test_h5_a_wild_never_changes_the_led_suit():
    assert legal(at("G1 G2 | W9 H1 | G3 P1", "G1, W9:P")) == "play G3"


def test_h6_a_wild_may_not_be_led_as_hearts():
    assert legal(at("G1 W1 | G2 G3")) == "play G1, play W1:Y, play W1:P"


def test_h6_a_wild_is_another_lead_so_hearts_stay_locked():
    assert legal(at("H1 W1 | G2 G3")) == "play W1:Y, play W1:G, play W1:P"


def test_h6_a_forced_heart_lead_frees_nothing():
    assert legal(at("H1 H2 H3 | H9 H8 G1", "H1, H9")) == "play G1"


@pytest.mark.parametrize(("thrown", "free"), [("H5", True), ("Y13", True), ("W1:H", False), ("P1", False)])
def test_h6_any_point(thrown, free):
    table = at(f"G9 G1 H1 | {thrown.partition(':')[0]} P2 P3", f"G9, {thrown}", heart_lock="any_point")
    assert legal(table) == ("play H1, play G1" if free else "play G1")


def test_h6_off():
    assert legal(at("H1 G1 | G2 G3", heart_lock="off")) == "play H1, play G1"


@pytest.mark.parametrize("lock", ["yellow13", "any_point"])
def test_h6_drawn_cards_free_nothing(lock):
    assert legal(at("G9 G1 H1 | W2 P2 P3", "G9, W2:G", "Y13 H2", heart_lock=lock)) == "play G1"


def test_h6_every_hand_starts_locked():
    table = Table.dealt("uno-hearts", 8, 0)
    freed = False
    while table.state.round == 1:
        freed = table.state.hearts_free
        table.apply(table.state.legal[0])
    assert freed and not table.state.view(None).hearts_free


@pytest.mark.parametrize(("wild", "taker"), [("W4:G", 0), ("W6:G", 1), ("W10:Y", 0)])
def test_h7_h8_a_wild_counts_as_its_number_in_its_suit_and_the_taker_leads(wild, taker):
    assert at(f"G5 G1 | {wild.partition(':')[0]} P1", f"G5, {wild}").state.seat == taker


def test_h7_a_natural_does_not_beat_the_wild_of_its_number():
    assert at("W5 P1 | G5 P2", "W5:G, G5").state.seat == 0


def test_h9_the_taker_draws_as_many_as_are_left_in_view_of_all():
    table = at("G20 G1 | W9 P1", "G20, W9:G", "H1 Y13")
    (drew,) = events(table, uno_hearts.Drew)
    assert (spell(drew.seen_by(None).cards), table.state.points) == ("H1 Y13", (14, 0))
    assert hands(table) == ["G1", "P1"]


@pytest.mark.parametrize(("way", "after"), [("left", ["Y3", "Y1", "Y2"]), ("right", ["Y2", "Y3", "Y1"])])
def test_h11_an_off_suit_8_rotates_and_trick_piles_stay(way, after):
    table = at("G5 Y1 | P8 Y2 | H1 Y3", "G5, P8, H1")
    assert legal(table) == "rotate left, rotate right"
    table.apply(uno_hearts.Action(f"rotate {way}"))
    assert (hands(table), table.state.seat, table.state.points) == (after, 0, (1, 0, 0))


def test_h11_the_taker_draws_before_choosing():
    state = at("G8 Y1 | W1 Y2", "G8, W1:G", "H1").state
    assert (state.phase, state.points) == (uno_hearts.Phase.ROTATE, (1, 0))


@pytest.mark.parametrize("other", ["H8", "Y8", "W8:G"])
def test_h11_no_other_8_rotates(other):
    assert legal(at(f"G9 P1 | {other.partition(':')[0]} P2", f"G9, {other}")) == "play P1"


def test_h11_no_rotation_after_the_last_trick():
    assert legal(at("G8 | G1", "G8, G1")) == ""


def test_h12_hearts_and_yellow_13_score_and_wilds_do_not():
    assert at("G9 | H0 | Y13 | W5", "G9, H0, Y13, W5:H").state.scores == (14, 0, 0, 0)


def test_h13_two_scorers_shoot_nothing():
    table = at("G9 H2 | H1 H3", "G9, H1, H2, H3", shoot_the_moon=True)
    assert table.state.scores == (1, 2)


def test_h13_is_off_by_default():
    assert at("G9 | H1", "G9, H1").state.scores == (1, 0)


@pytest.mark.parametrize(
    ("options", "ranks"), [({"target": 1}, (2, 1)), ({"target": 2}, None), ({"max_rounds": 1}, (2, 1))]
)
def test_h14_the_target_or_max_rounds_ends_the_match(options, ranks):
    assert at("G9 | H1", "G9, H1", **options).state.ranks == ranks


def test_h15_given_cards_are_known_to_giver_and_receiver_alone():
    gifts = ", ".join(f"give {suit}{number}" for suit in "YGP" for number in (1, 2, 3))
    table = at("Y1 Y2 Y3 | G1 G2 G3 | P1 P2 P3", gifts, pass_three=True)
    passing = table.history[4:]
    knows = [seat for seat in (0, 1, 2, None) if any("Y2" in str(event.seen_by(seat)) for event in passing)]
    assert knows == [0, 1]
