"""The shuffle is the one that docs/rules.md describes, and it is fair."""

from collections import Counter
from hashlib import shake_256

import pytest
from scipy.stats import chisquare

from cardref import uno
from cardref.games.shuffle import Seeded
from tests.bots.table import Table
from tests.games.staging import events


def by_the_book(count, seed, round, number):
    """The order, and how many words were passed over."""
    key = b"cardref shuffle" + round.to_bytes(4, "big") + number.to_bytes(4, "big") + seed
    stream = shake_256(key).digest(4 * count + 64)
    words = (int.from_bytes(stream[at : at + 2], "big") for at in range(0, len(stream), 2))
    items, passed_over = list(range(count)), 0
    for n in range(count, 1, -1):
        while (word := next(words)) >= 65536 - 65536 % n:
            passed_over += 1
        items[n - 1], items[word % n] = items[word % n], items[n - 1]
    return items, passed_over


def test_the_shuffle_is_the_documented_one():
    passed_over = 0
    for trial in range(600):
        count, seed = (0, 1, 2, 37, 106, 108)[trial % 6], bytes([trial % 256]) * 32
        expected, passed = by_the_book(count, seed, trial, trial % 5)
        assert Seeded(seed).shuffled(range(count), trial, trial % 5) == expected
        passed_over += passed
    assert passed_over > 0


def test_every_order_of_four_cards_is_equally_likely():
    orders = Counter(tuple(Seeded(b"%d" % seed).shuffled("abcd", 1, 0)) for seed in range(24_000))
    assert len(orders) == 24
    assert chisquare(list(orders.values())).pvalue > 0.001


def test_every_card_is_equally_likely_in_every_place():
    counts = [0] * 108 * 108
    for round in range(3000):
        for place, card in enumerate(Seeded(b"fair").shuffled(range(108), round, 0)):
            counts[108 * place + card] += 1
    assert 0.001 < chisquare(counts, ddof=107).pvalue < 0.999


@pytest.mark.parametrize("game", ["uno", "uno-hearts"])
def test_every_seat_is_equally_likely_to_deal_first(game):
    dealers = Counter(Table.dealt(game, 3, seed).state.dealer for seed in range(900))
    assert chisquare([dealers[seat] for seat in range(3)]).pvalue > 0.001


def test_a_rounds_deal_does_not_depend_on_earlier_play():
    def deals(place):
        table = Table.dealt("uno", 3, 5, max_rounds=2, max_decisions=400, target=9999)
        while table.state.legal:
            table.apply(table.state.legal[place])
        return events(table, uno.Dealt)

    assert deals(0) == deals(-1)


def test_the_seed_does_not_show_in_a_traceback():
    assert "secret" not in repr(Seeded(b"secret"))
