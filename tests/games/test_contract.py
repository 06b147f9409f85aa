"""What must hold of both games at every table size, checked along seeded random play."""

import copy
import pickle
from collections import Counter
from random import Random

import pytest

from cardref import uno, uno_hearts
from cardref.games import GAMES
from cardref.games.shuffle import Seeded
from cardref.games.state import IllegalActionError
from tests.bots.table import Table
from tests.games.staging import attributes

VARIANTS = {
    "uno": [{"max_decisions": 300}, {"max_decisions": 300, "scoring": "lowest"}],
    "uno-hearts": [{}, {"pass_three": True, "shoot_the_moon": True, "heart_lock": "any_point"}],
}
every_table = pytest.mark.parametrize(
    ("game", "seats"), [(game.name, seats) for game in GAMES.values() for seats in game.seats]
)


def decisions(game, seats):
    """Yields a state at each decision of some matches, with a random action for it."""
    for seed, options in enumerate(VARIANTS[game]):
        rng = Random(f"{game} {seats} {seed}")
        state = Table.dealt(game, seats, rng.getrandbits(32), max_rounds=2, **options).state
        while state.legal:
            # One match draws at will and so runs through the pile; the other plays to go out.
            action = rng.choice(state.legal[:-1] or state.legal if seed and game == "uno" else state.legal)
            yield state, action, rng
            state.apply(action)
        assert min(state.ranks) == 1


def snapshot(state):
    return {name: repr(getattr(state, name)) for name in attributes(state)}


@every_table
def test_cards_are_conserved_and_hands_sorted(game, seats):
    deck = Counter(GAMES[game].state.deck)
    for state, _, _ in decisions(game, seats):
        assert Counter(state.cards()) == deck
        assert all(hand == sorted(hand) for hand in state.hands)
        assert state.view(None).hand_sizes == tuple(map(len, state.hands))


def rulebook_order(action):
    """Worked out from the text alone."""
    verb, _, rest = action.text.partition(" ")
    if not action.card:
        words = ["R", "Y", "G", "B", "left", "right", "draw", "catch", "pass", "accept", "challenge"]
        return (9, words.index(rest or verb))
    suits = "RYGBW" if isinstance(action, uno.Action) else "HYGPW"
    card, _, named = rest.removesuffix(" uno").partition(":")
    ranks = ["", *map(str, range(24)), "S", "R", "+2", "+4"]
    return (suits.index(card[0]), ranks.index(card[1:]), suits.index(named), not rest.endswith(" uno"))


@every_table
def test_legal_actions_are_in_order_and_none_is_doubled(game, seats):
    for state, _, _ in decisions(game, seats):
        assert state.ranks is None and 0 <= state.seat < seats
        assert list(state.legal) == sorted(set(state.legal), key=rulebook_order)


@every_table
def test_an_illegal_action_changes_nothing(game, seats):
    strangers = [*GAMES[game].action.all(), None, "draw", uno.Action("draw"), uno_hearts.Action("play G5")]
    for state, _, rng in decisions(game, seats):
        if rng.random() < 0.2:
            before = snapshot(state)
            for action in rng.sample([each for each in strangers if each not in state.legal], 5):
                with pytest.raises(IllegalActionError):
                    state.apply(action)
            assert snapshot(state) == before


@every_table
def test_a_copy_plays_alike_and_leaves_the_original_alone(game, seats):
    for state, _, rng in decisions(game, seats):
        if rng.random() < 0.05:
            before, twin, deep = snapshot(state), state.copy(), copy.deepcopy(state)
            assert snapshot(twin) == before
            for _ in range(30):
                if twin.legal:
                    action = rng.choice(twin.legal)
                    assert twin.apply(action) == deep.apply(action)
            assert snapshot(state) == before


@every_table
@pytest.mark.parametrize("place", [0, -1], ids=["first action", "always drawing"])
def test_stubborn_bots_finish(game, seats, place):
    state = Table.dealt(game, seats, seats).state
    for _ in range(100_000):
        if not state.legal:
            break
        state.apply(state.legal[place])
    assert len(state.ranks) == seats
    with pytest.raises(IllegalActionError, match="after play has ended"):
        state.apply(GAMES[game].action.all()[0])


def with_hidden_cards_moved(state, seat, action, rng):
    """A twin in which the cards that `seat` cannot see have changed places, but for the one being played."""
    twin = state.copy()
    places = [twin.pile, *(hand for other, hand in enumerate(twin.hands) if other != seat)]
    kept = action.card if state.seat != seat else None
    if kept:
        twin.hands[state.seat].remove(kept)
    cards = [card for place in places for card in place]
    rng.shuffle(cards)
    for place in places:
        place[:] = [cards.pop() for _ in place]
    if kept:
        twin.hands[state.seat].append(kept)
    for hand in twin.hands:
        hand.sort()
    twin.shuffler = Seeded(rng.randbytes(32))
    return twin


def rightly_shows_new_cards(event, seat):
    """The reveals that U21 and H15 allow."""
    if isinstance(event, uno.RoundEnded | uno_hearts.RoundEnded | uno_hearts.Drew):
        return True
    return isinstance(event, uno.Drew | uno_hearts.Received) and event.seat == seat


@every_table
def test_hidden_cards_change_nothing_that_a_seat_sees_or_hears(game, seats):
    compared = 0
    for state, action, rng in decisions(game, seats):
        seat = rng.choice([None, *range(seats)])
        real, twin = state.copy(), with_hidden_cards_moved(state, seat, action, rng)
        assert twin.view(seat) == real.view(seat)
        happened = real.apply(action)
        if not any(rightly_shows_new_cards(event, seat) for event in happened):
            heard = [event.seen_by(seat) for event in twin.apply(action)]
            assert heard == [event.seen_by(seat) for event in happened]
            assert twin.view(seat) == real.view(seat)
            compared += 1
    assert compared > 20


@every_table
def test_a_deal_tells_a_spectator_nothing_of_the_hands(game, seats):
    def dealt(seed):
        history = Table.dealt(game, seats, seed).history
        return [event.seen_by(None) for event in history if isinstance(event, uno.Dealt | uno_hearts.Dealt)]

    assert dealt(1) == dealt(2) != []


@every_table
def test_every_event_reads_as_a_sentence_for_everyone(game, seats):
    for state, action, _ in decisions(game, seats):
        for event in state.copy().apply(action):
            for words in (str(event), str(event.seen_by(None))):
                assert words and "None" not in words and "(seat=" not in words


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_cards_and_actions_are_interned_and_immutable(game):
    for value in (*game.card.all(), *game.action.all()):
        assert type(value)(repr(value)) is value is pickle.loads(pickle.dumps(value))
        with pytest.raises(AttributeError):
            value.text = "changed"
