"""The clauses of classic UNO that rule-cases.jsonl leaves out. Seat 0 starts unless a test says otherwise."""

from collections import Counter

import pytest

from cardref import Direction, uno
from cardref.games.notation import spell
from cardref.games.state import ranks_by
from tests.bots.table import Table
from tests.games.staging import events, hands, legal, play_first_actions

PILE = "Y1 Y2 Y3 Y4 Y5 Y6 Y7 Y8 Y9"


def at(dealt, moves="", top="R5", pile=PILE, **options):
    moves = moves.split(", ") if moves else ()
    return Table.stacked("uno", dealt.split(" | "), f"{top} {pile}", moves, **options)


class Cuts:
    """Puts the given cards on top for each cut."""

    def __init__(self, *cuts):
        self.cuts = cuts

    def shuffled(self, items, round, number):
        return list(items) if round else [uno.Card(text) for text in self.cuts[number].split()]


def test_u1_the_deck():
    expected = {f"{color}{rank}": 2 for color in "RYGB" for rank in [*range(1, 10), "S", "R", "+2"]}
    expected |= {f"{color}0": 1 for color in "RYGB"} | {"W": 4, "W+4": 4}
    assert Counter(map(str, uno.DECK)) == expected
    assert len(uno.DECK) == 108


@pytest.mark.parametrize("seats", [1, 11])
def test_u1_two_to_ten_players(seats):
    with pytest.raises(ValueError, match=f"uno seats 2 to 10 players, not {seats}"):
        Table.dealt("uno", seats, 0)


@pytest.mark.parametrize(
    ("cuts", "dealer"),
    [
        (["R3 G9 B5"], 1),
        (["W+4 RS R1"], 2),
        (["R7 G2 B7", "R1 G4"], 2),
        (["W R0 G+2", "R5 G5 B1", "R2 G1"], 0),
    ],
)
def test_u2_the_highest_number_deals_and_ties_cut_again(cuts, dealer):
    state = uno.State(3, uno.Options(), Cuts(*cuts))
    state.start()
    assert state.dealer == dealer


def test_u2_the_deal_moves_left():
    table = play_first_actions(Table.dealt("uno", 3, 1, max_rounds=4, target=9999))
    dealers = [event.dealer for event in events(table, uno.RoundStarted)]
    assert dealers == [(dealers[0] + round) % 3 for round in range(4)]


def test_u3_seven_cards_each_and_every_round_starts_leftward():
    table = Table.dealt("uno", 4, 2, max_rounds=12, target=9999)
    checked = 0
    while table.state.legal:
        view = table.state.view(None)
        if isinstance(table.history[-1], uno.TurnedUp) and view.top.kind is uno.Kind.NUMBER:
            assert (view.hand_sizes, view.draw_pile_size) == ((7, 7, 7, 7), 79)
            assert (view.seat, view.direction) == ((view.dealer + 1) % 4, Direction.LEFT)
            checked += 1
        table.apply(table.state.legal[0])
    assert checked > 4


def test_u4_opening_reverse_with_two_players_lets_the_dealer_start():
    assert at("R1 G2 | R2 G3", top="RR").state.seat == 1


def test_u4_opening_wild_offers_the_colours_in_order():
    table = at("R1 G2 | R2 G3", top="W")
    assert legal(table) == "color R, color Y, color G, color B"
    assert table.state.view(0).color is None


@pytest.mark.parametrize(
    ("pile", "left"),
    [("Y1", "W+4"), ("Y1 Y2 Y3", "W+4 Y2 Y3"), ("Y1 Y2 Y3 Y4 Y5", "Y2 W+4 Y3 Y4 Y5")],
)
def test_u4_opening_draw_four_goes_under_half_and_at_least_one(pile, left):
    table = at("R1 | R2", top="W+4", pile=pile)
    assert spell(reversed(table.state.pile)) == left
    assert [str(event.card) for event in events(table, uno.TurnedUp)] == ["W+4", "Y1"]


def test_u4_two_opening_draw_fours_both_go_back():
    table = at("R1 | R2", top="W+4", pile="W+4 Y1 Y2 Y3")
    assert spell(reversed(table.state.pile)) == "W+4 W+4 Y2 Y3"


def test_u5_colour_number_and_any_wild_fit():
    assert legal(at("R1 G5 G6 BS W | B1")) == (
        "play R1, play G5, play W:R, play W:Y, play W:G, play W:B, draw"
    )


@pytest.mark.parametrize("symbol", ["S", "R", "+2"])
def test_u5_a_symbol_fits_its_like_and_no_other(symbol):
    table = at(f"R{symbol} GS GR G+2 G0 | B1 B2", f"play R{symbol}")
    assert legal(table) == f"play G{symbol}, draw"


def test_u6_a_drawn_card_that_does_not_fit_leaves_only_pass():
    table = at("R1 R2 | B1", "draw")
    assert (table.state.seat, legal(table)) == (0, "pass")
    table.apply(uno.Action("pass"))
    assert table.state.seat == 1


def test_u7_skip():
    assert at("RS R1 R2 | B1 | B2", "play RS").state.seat == 2


def test_u8_reverse_turns_the_direction_and_back():
    dealt = "RR R1 R2 | B1 | B2 | GR B3 B4"
    assert at(dealt, "play RR").state.seat == 3
    assert at(dealt, "play RR, play GR").state.seat == 0


def test_u9_draw_two_follows_the_direction():
    table = at("RR R1 R2 | B1 | B2 | R+2 B3 B4", "play RR, play R+2")
    assert (hands(table)[2], table.state.seat) == ("Y1 Y2 B2", 1)


def test_u10_other_wilds_do_not_make_a_bluff():
    table = at("W+4 W G1 | B1", "play W+4:G, challenge")
    assert not events(table, uno.Challenged)[0].bluff


@pytest.mark.parametrize(("held", "bluff"), [("G1", True), ("R1", False), ("B1", False)])
def test_u10_the_colour_in_force_counts_not_the_one_now_named(held, bluff):
    table = at(f"W Y1 Y2 | W+4 {held} Y3", "play W:G, play W+4:B, challenge", pile="G2 G3 G4 G5 G6 G7")
    assert events(table, uno.Challenged)[0].bluff is bluff


def test_u11_accepting_costs_four_and_the_turn():
    table = at("W+4 R1 G1 | B1 | B2", "play W+4:G")
    assert legal(table) == "accept, challenge"
    table.apply(uno.Action("accept"))
    assert (hands(table)[1], table.state.seat) == ("Y1 Y2 Y3 Y4 B1", 2)


def test_u11_honest_draw_four_costs_the_challenger_six():
    table = at("W+4 G1 G2 | B1 | B2", "play W+4:G, challenge")
    assert (hands(table)[1], table.state.seat, table.state.color) == ("Y1 Y2 Y3 Y4 Y5 Y6 B1", 2, "G")


def test_u11_the_challenger_alone_sees_the_hand_and_all_hear_the_verdict():
    (event,) = events(at("W+4 R1 | B1 | B2", "play W+4:G, catch, challenge"), uno.Challenged)
    assert spell(event.seen_by(1).cards) == "R1"
    for other in (0, 2, None):
        assert event.seen_by(other) == uno.Challenged(seat=1, suspect=0, bluff=True, cards=())


def test_u12_a_drawn_card_that_leaves_one_carries_the_call():
    assert legal(at("G1 | B1", "draw", pile="R2")) == "play R2 uno, play R2, pass"


def test_u12_each_colour_of_a_wild_is_offered_twice():
    assert legal(at("W G1 | B1")).startswith("play W:R uno, play W:R, play W:Y uno, play W:Y, ")


def test_u12_the_last_card_carries_no_call():
    assert legal(at("R1 | B1")) == "play R1, draw"


def test_u13_the_call_opens_no_window():
    assert legal(at("R1 G1 | B2", "play R1 uno")) == "draw"


def test_u13_a_reverse_just_played_sets_the_order_of_catching():
    table = at("RR G1 | B1 | B2 | B3", "play RR")
    asked = []
    while legal(table) == "catch, pass":
        asked.append(table.state.seat)
        table.apply(uno.Action("pass"))
    assert (asked, table.state.seat, hands(table)[0]) == ([3, 2, 1], 3, "G1")


def test_u13_the_catch_comes_before_the_effect():
    table = at("R+2 G1 | B1 | B2", "play R+2, catch")
    assert (hands(table), table.state.seat) == (["Y1 Y2 G1", "Y3 Y4 B1", "B2"], 2)


def test_u14_a_last_draw_four_is_drawn_and_scored_with_no_challenge():
    state = at("W+4 | B1", "play W+4:G").state
    assert (state.legal, state.scores) == ((), (11, 0))


def test_u15_a_penalty_runs_through_a_reshuffle():
    table = at("R+2 R1 R2 | B1", "play R+2", pile="Y1")
    assert [str(event) for event in table.history[-4:-1]] == [
        "seat 1 draws Y1",
        "The discards become a new pile of 1 card",
        "seat 1 draws R5",
    ]


def test_u15_a_reshuffled_wild_loses_its_colour():
    table = at("W B1 B2 | G1 B3 B4", "play W:G, play G1, draw, pass, draw", pile="")
    assert legal(table) == "play W:R, play W:Y, play W:G, play W:B, pass"


def test_u16_the_rest_of_a_penalty_lapses():
    table = at("W+4 G1 G2 | B1", "play W+4:G, accept", pile="Y1")
    assert hands(table)[1] == "R5 Y1 B1"


def test_u16_with_nothing_to_draw_a_card_that_fits_must_be_played():
    assert legal(at("R1 G1 G2 | B1", pile="")) == "play R1"


def test_u17_every_kind_of_decision_counts_and_waiting_effects_lapse():
    table = at("R+2 G1 | B1 | B2", "play R+2, pass", max_decisions=2)
    assert (legal(table), hands(table)) == ("", ["G1", "B1", "B2"])
    assert events(table, uno.RoundEnded)[0].winner is None


def test_u17_going_out_on_the_last_allowed_decision_wins():
    assert at("R1 | B2", "play R1", max_decisions=1).state.scores == (2, 0)


def test_u18_the_winner_scores_all_other_hands():
    assert at("R1 | B0 B9 GS | GR G+2 W W+4", "play R1").state.scores == (169, 0, 0)


def test_u19_a_blocked_round_is_scored():
    assert at("G2 | W", "draw", scoring="lowest", max_decisions=1).state.scores == (3, 50)


def test_u20_one_short_of_the_target_plays_on():
    assert at("R1 | B9", "play R1", target=10).state.ranks is None


def test_u20_max_rounds_ends_the_match_and_level_seats_share_a_rank():
    state = at("R1 | B9 | B1 | B2", "play R1", scores=[0, 5, 5, 0], max_rounds=1).state
    assert state.ranks == ranks_by([0, 1, 1, 2]) == (1, 2, 2, 4)


@pytest.mark.parametrize(("scoring", "scores"), [("winner", [0, 9]), ("lowest", [9, 0])])
def test_u20_rounds_won_break_a_tie(scoring, scores):
    state = at("R1 | B9", "play R1", scores=scores, scoring=scoring, max_rounds=1).state
    assert (state.scores, state.ranks) == ((9, 9), (1, 2))


def test_u20_three_blocked_rounds_running_end_the_match():
    table = play_first_actions(Table.dealt("uno", 2, 0, max_decisions=40, target=99_999))
    blocked = "".join("x" if event.winner is None else "-" for event in events(table, uno.RoundEnded))
    assert blocked.index("xxx") == len(blocked) - 3
    assert blocked.count("x") > 3


def test_u21_a_drawn_card_is_private_and_its_count_public():
    table = at("G1 | B1", "draw")
    assert table.history[-1].seen_by(1) == uno.Drew(0, 1, (), uno.Reason.TURN)
    assert [table.state.view(seat).drawn for seat in (0, 1, None)] == [uno.Card("Y1"), None, None]
    assert table.state.view(None).hand == ()


def test_u21_all_hands_are_shown_when_the_round_is_over():
    ended = at("R1 | B1 W", "play R1").history[-1].seen_by(None)
    assert list(map(spell, ended.hands)) == ["", "B1 W"]
