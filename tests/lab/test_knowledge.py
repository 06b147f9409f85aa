"""Sampled worlds, held against the true state along seeded play and in positions with one thing to know."""

from collections import Counter, defaultdict
from random import Random

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, milp
from scipy.sparse import coo_array

from cardref import Knowledge, uno, uno_hearts
from cardref.games import GAMES
from cardref.games.notation import spell
from cardref.lab.unseen import Unseen
from tests.bots.table import Table
from tests.games.staging import attributes

every_table = pytest.mark.parametrize(
    ("game", "seats"), [(game.name, seats) for game in GAMES.values() for seats in game.seats]
)
VARIANTS = {
    "uno": [{"max_decisions": 450, "max_rounds": 1}, {"max_decisions": 120, "max_rounds": 2}],
    "uno-hearts": [{"max_rounds": 1}, {"max_rounds": 2, "pass_three": True, "heart_lock": "any_point"}],
}
HIDDEN = {"hands", "pile", "shuffler", "suspect_hand", "given"}


def followed(game, seats, seed=0):
    """Yields the true state and the deciding seat's knowledge, in play full of bluffs and reshuffles."""
    for variant, options in enumerate(VARIANTS[game]):
        rng = Random(f"{game} {seats} {variant} {seed}")
        table = Table.dealt(game, seats, rng.getrandbits(32), **options)
        knowledge = [Knowledge(match) for match in table.matches]
        while legal := table.state.legal:
            knowledge[table.state.seat].update(table.turn())
            yield table.state, knowledge[table.state.seat], rng
            table.apply(legal[-1] if rng.random() < 0.2 else rng.choice(legal))


def is_possible(state, knowledge):
    """Whether the true cards can be put in the places that the seat keeps, decided by integer programming."""
    unseen, deck = knowledge._memory.unseen, state.deck
    truth = [[] if seat == state.seat else list(hand) for seat, hand in enumerate(state.hands)]
    if state.phase is uno_hearts.Phase.GIVE:
        truth = [hand + list(state.given[seat]) * (seat != state.seat) for seat, hand in enumerate(truth)]
    groups = [*zip(unseen.hands, truth, strict=True)]
    groups += [([place], [card]) for place, card in zip(unseen.pile, state.pile, strict=True)]
    wanted, options = {}, defaultdict(list)
    count = 0
    for group, (places, cards) in enumerate(groups):
        wanted |= {("card", group, card): copies for card, copies in Counter(cards).items()}
        held = set(cards)
        copies = [copy for copy, card in enumerate(deck) if card in held]
        for index, place in enumerate(places):
            wanted["place", group, index] = 1
            for copy in copies:
                if (place & unseen.cards) >> copy & 1:
                    for need in (("place", group, index), ("copy", copy), ("card", group, deck[copy])):
                        options[need].append(count)
                    count += 1
    wanted |= {("copy", copy): 1 for copy in range(len(deck)) if unseen.cards >> copy & 1}
    if not count:
        return not wanted
    cells = np.array([(row, option) for row, need in enumerate(wanted) for option in options[need]]).T
    matrix = coo_array((np.ones(cells.shape[1]), tuple(cells)), shape=(len(wanted), count))
    totals = list(wanted.values())
    return milp(np.zeros(count), constraints=LinearConstraint(matrix, totals, totals), integrality=1).success


@every_table
def test_the_truth_is_among_the_possible_worlds(game, seats):
    checks = [is_possible(state, known) for state, known, rng in followed(game, seats) if rng.random() < 0.04]
    assert checks and all(checks)


@every_table
def test_a_sample_is_the_true_state_but_for_the_unseen_cards(game, seats):
    for state, knowledge, rng in followed(game, seats):
        world = knowledge.sample(rng)
        assert Counter(world.cards()) == Counter(state.deck)
        assert (world.view(state.seat), world.legal) == (state.view(state.seat), state.legal)
        for name in attributes(state) - HIDDEN:
            assert getattr(world, name) == getattr(state, name), name
        if game == "uno":
            assert len(world.suspect_hand) == len(state.suspect_hand)
        else:
            assert list(map(len, world.given)) == list(map(len, state.given))
        if rng.random() < 0.01:
            while world.legal:
                world.apply(world.legal[0])
            assert world.ranks


def worlds(game, dealt, pile, moves, **options):
    """Samples for the seat that decides after the moves."""
    table = Table.stacked(game, dealt.split(" | "), pile, moves.split(", "), **options)
    knowledge, rng = Knowledge(table.matches[table.state.seat]), Random(0)
    knowledge.update(table.turn())
    return [knowledge.sample(rng) for _ in range(150)]


def always_in(samples, seat):
    """The cards that the seat holds in every sample."""
    return spell(sorted(set.intersection(*(set(world.hands[seat]) for world in samples))))


def ever_in(samples, seat):
    return {card for world in samples for card in world.hands[seat]}


PILE = "R5 Y1 Y2 Y3 Y4 Y5 Y6 Y7 Y8 Y9"


def test_a_hand_seen_in_a_challenge_stays_known():
    samples = worlds("uno", "W+4 R1 G1 B7 | B1 B2", PILE, "play W+4:G, challenge, draw, pass, play G1")
    assert always_in(samples, 0) == "R1 B7"


def test_an_honest_verdict_tells_bystanders_what_the_hand_lacks():
    samples = worlds("uno", "W+4 G1 G2 | B1 | B2", PILE, "play W+4:G, challenge")
    assert {card.color for card in ever_in(samples, 0)} == {"Y", "G", "B", None}


def test_a_bluff_tells_bystanders_what_the_hand_holds():
    samples = worlds("uno", "W+4 R1 G2 | B1 | B2", PILE, "play W+4:G, challenge, draw, pass")
    assert all(any(card.color == "R" for card in world.hands[0]) for world in samples)


def test_cards_drawn_for_a_missed_call_are_not_covered_by_the_verdict():
    samples = worlds("uno", "W+4 G1 | B1 | B2", PILE, "play W+4:G, catch, challenge")
    assert max(sum(card.color == "R" for card in world.hands[0]) for world in samples) == 2


def test_a_voluntary_draw_proves_nothing():
    assert uno.Card("R1") in ever_in(worlds("uno", "G1 G2 G3 G4 | B1", PILE, "draw, pass"), 0)


def test_a_pass_with_nothing_to_draw_shows_that_nothing_fits():
    cards = ever_in(worlds("uno", "G1 G2 | B1", "R5", "pass"), 0)
    assert {card.color for card in cards} == {"Y", "G", "B"}
    assert all(card.number != 5 for card in cards)


def test_a_reshuffled_pile_is_the_old_discards():
    samples = worlds("uno", "R1 R3 G1 G2 | R2 B1 B2", "R5", "play R1, play R2, draw, pass")
    assert {spell(world.pile) for world in samples} == {"R1", "R5"}
    assert all({"R1", "R5"} <= set(map(str, world.pile + world.hands[0])) for world in samples)


def test_a_buried_draw_four_is_followed_into_the_hand_that_draws_it():
    assert always_in(worlds("uno", "G1 G2 | B1", "W+4 R5 Y1 Y2", "draw, pass"), 0) == "W+4"


def test_a_suit_that_was_not_followed_is_lacking():
    samples = worlds("uno-hearts", "G9 G1 Y1 | P1 P2 H3", "", "play G9, play P1")
    assert {card.suit for card in ever_in(samples, 1)} == {"H", "Y", "P", None}


def test_a_wild_shows_that_its_named_suit_is_lacking_too():
    samples = worlds("uno-hearts", "G9 G1 Y1 | W1 P2 H3", "", "play G9, play W1:Y")
    assert {card.suit for card in ever_in(samples, 1)} == {"H", "P", None}


def test_a_heart_led_under_the_lock_shows_a_hand_of_hearts():
    assert {card.suit for card in ever_in(worlds("uno-hearts", "H1 H2 | H3 P1", "", "play H1"), 0)} == {"H"}


def test_cards_given_away_stay_known():
    gifts = ", ".join(f"give {suit}{number}" for suit in "YGP" for number in (1, 2, 3))
    samples = worlds("uno-hearts", "Y1 Y2 Y3 Y4 | G1 G2 G3 G4 | P1 P2 P3 P4", "", gifts, pass_three=True)
    assert (always_in(samples, 1), always_in(samples, 2)) == ("Y1 Y2 Y3", "")


def test_hands_and_their_voids_are_followed_through_a_rotation():
    moves = "play G8, play P1, play G2, rotate left"
    samples = worlds("uno-hearts", "G8 Y1 Y2 | P1 P2 P3 | G2 Y5 Y6", "", moves)
    assert always_in(samples, 1) == "Y1 Y2"
    assert {card.suit for card in ever_in(samples, 2)} == {"H", "Y", "P", None}


def test_a_dead_end_in_dealing_is_undone():
    unseen = Unseen(tuple("abc"), 3)
    unseen.hands = [[0b011], [0b110], [0b101]]
    rng = Random(0)
    dealt = {"".join(hand[0] for hand in unseen.deal_out(0, rng)[0]) for _ in range(50)}
    assert dealt == {"abc", "bca"}


def test_sampling_needs_a_turn_and_notices_a_missed_one():
    table = Table.dealt("uno-hearts", 2, 0)
    knowledge = Knowledge(table.matches[table.state.seat])
    with pytest.raises(ValueError, match=r"call Knowledge.update\(turn\) first"):
        knowledge.sample(Random(0))
    seat = table.state.seat
    table.turn()
    table.apply(table.state.legal[0])
    while table.state.seat != seat:
        table.apply(table.state.legal[0])
    with pytest.raises(ValueError, match="on every turn"):
        knowledge.update(table.turn())
        knowledge.sample(Random(0))
