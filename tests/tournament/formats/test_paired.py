"""Swiss and knockout: the formats whose tables depend on the results."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from cardref_server.tournament.formats.knockout import TIE_BREAKS, Knockout
from cardref_server.tournament.formats.swiss import Swiss
from tests.tournament.simulated import names, play, race, ranks_by, result_of


def lucky(fixture):
    return race(fixture, dict.fromkeys(fixture.bots, 0), random.Random(fixture.number))


def by_seed(fixture):
    return result_of(fixture, ranks_by([-int(bot[1:]) for bot in fixture.bots]))


def level(fixture):
    return result_of(fixture, [1] * len(fixture.bots))


def played(schedule, judge, order=0):
    return sorted(play(schedule, judge, random.Random(order)), key=lambda result: result.number)


def bots_of(result):
    return frozenset(seat.bot for seat in result.seats)


@pytest.mark.parametrize(
    "make", [lambda: Swiss(names(11), 3, 120, 6), lambda: Knockout(names(11), 3, 1, 3, duplicate=True)]
)
def test_neither_the_order_of_finishing_nor_a_resume_changes_the_matches(make):
    whole = played(make(), lucky)
    stored = list(play(make(), lucky, random.Random(1)))
    for cut in range(0, len(stored), 5):
        resumed = make()
        for result in stored[:cut]:
            resumed.record(result)
        rest = play(resumed, lucky, random.Random(cut), skip={result.number for result in stored[:cut]})
        assert sorted([*stored[:cut], *rest], key=lambda result: result.number) == whole


@pytest.mark.parametrize(("bots", "seats"), [(2, 2), (7, 2), (10, 3), (14, 4), (23, 10)])
def test_swiss_shares_out_byes_and_seats(bots, seats):
    results = played(Swiss(names(bots), seats, 300, seats), lucky)
    assert all(len(bots_of(result)) == seats for result in results)
    assert len({result.deal for result in results}) == len(results) >= 300
    sat = Counter((seat.bot, at) for result in results for at, seat in enumerate(result.seats))
    assert all(len({sat[bot, at] for at in range(seats)}) == 1 for bot in names(bots))
    rounds = [sat[bot, 0] for bot in names(bots)]
    assert max(rounds) - min(rounds) <= 1


def test_swiss_pairs_winners_with_winners_and_avoids_repeats():
    results = played(Swiss(names(16), 2, 4 * 16, 2), by_seed)
    winners = {seat.bot for result in results[:16] for seat in result.seats if seat.rank == 1}
    assert all(len(bots_of(result) & winners) in (0, 2) for result in results[16:32])
    assert set(Counter(map(bots_of, results)).values()) == {2}


def test_swiss_varies_who_follows_whom_when_a_table_meets_again():
    results = played(Swiss(names(4), 4, 24, 4), lucky)
    followed = Counter((r.seats[at - 1].bot, r.seats[at].bot) for r in results for at in range(4))
    assert list(followed.values()) == [8] * 12


def test_a_longer_swiss_starts_like_a_shorter():
    short = played(Swiss(names(9), 4, 40, 4), lucky)
    assert played(Swiss(names(9), 4, 90, 4), lucky)[: len(short)] == short


@pytest.mark.parametrize("seats", range(2, 11))
def test_a_knockout_of_any_size_has_full_tables_and_one_champion(seats):
    for bots in range(seats, 34):
        schedule = Knockout(names(bots), seats, 1, seats)
        results = played(schedule, by_seed)
        assert all(len(bots_of(result)) == seats for result in results)
        assert frozenset.union(*map(bots_of, results)) == set(names(bots))
        bracket = schedule.bracket()
        assert bracket[-1]["through"] == ["b0"]
        assert "b1" in bracket[-1]["bots"] or seats == 3
        out = [bot for table in bracket for bot in table["bots"] if bot not in table["through"]]
        assert sorted(out) == sorted(names(bots)[1:])


def test_the_best_seeds_get_the_byes_and_meet_last():
    schedule = Knockout(names(6), 2, 1, 2)
    played(schedule, by_seed)
    tables = [" ".join(table["bots"]) for table in schedule.bracket()]
    assert tables == ["b2 b5", "b3 b4", "b0 b3", "b1 b2", "b0 b1"]


def test_a_tie_is_played_on_and_then_goes_to_fewer_faults_and_then_the_better_seed():
    def faulty_favourite(fixture):
        seats = [replace(seat, faults=int(seat.bot == "b0")) for seat in level(fixture).seats]
        return replace(level(fixture), seats=tuple(seats))

    def late_upset(fixture):
        return level(fixture) if fixture.number <= 4 else result_of(fixture, ranks_by(fixture.bots))

    most = 4 + 2 * TIE_BREAKS
    for judge, matches, champion in (
        (level, most, "b0"),
        (faulty_favourite, most, "b1"),
        (late_upset, 6, "b1"),
    ):
        schedule = Knockout(names(2), 2, 1, 4)
        assert len(played(schedule, judge)) == matches
        assert schedule.bracket()[-1]["through"] == [champion]


def test_a_stalled_table_holds_up_only_its_own_half_of_the_bracket():
    schedule = Knockout(names(8), 2, 1, 2)
    while (number := schedule.take((), 0.0)) is not None:
        if "b7" not in (fixture := schedule.fixture(number)).bots:
            schedule.record(by_seed(fixture))
    assert [bool(table["through"]) for table in schedule.bracket()] == [
        False,
        True,
        True,
        True,
        False,
        True,
        False,
    ]
