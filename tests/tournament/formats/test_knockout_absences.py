from cardref_server.referee.results import MatchResult, SeatResult
from cardref_server.tournament.formats.knockout import Knockout
from tests.tournament.simulated import ranks_by, result_of


def unplayed(fixture, absent):
    seats = (
        SeatResult(bot, "", 0, len(fixture.bots) if bot == absent else 1, forfeited=bot == absent)
        for bot in fixture.bots
    )
    return MatchResult(fixture.number, fixture.deal, tuple(seats), played=False)


def play(knockout, absent, after):
    """The later letter always wins, and `absent` leaves after so many matches."""
    results = []
    while (number := knockout.take((), 0)) is not None:
        fixture = knockout.fixture(number)
        gone = absent in fixture.bots and len(results) >= after
        results.append(unplayed(fixture, absent) if gone else result_of(fixture, ranks_by(fixture.bots)))
        knockout.record(results[-1])
    return results


def test_those_who_stay_play_off_a_table_without_the_absent_bot():
    knockout, resumed = (Knockout("abcd", 4, 8, None) for _ in range(2))
    results = play(knockout, "b", after=0)
    assert knockout.bracket()[-1]["bots"] == ["d", "c", "a", "b"]
    played = [[seat.bot for seat in result.seats] for result in results if result.played]
    assert [sorted(seat) for seat in zip(*played, strict=True)] == [["a", "c", "d"]] * 3
    for result in results:
        resumed.record(result)
    assert resumed.bracket() == knockout.bracket()


def test_a_bot_that_leaves_while_ahead_knocks_nobody_out():
    knockout = Knockout("abcd", 2, 0, 10)
    play(knockout, "d", after=16)
    assert [table["through"] for table in knockout.bracket()] == [["a"], ["c"], ["c"]]


def test_it_wins_a_final_only_if_rulings_take_back_all_that_it_missed():
    knockout = Knockout("ab", 2, 0, 10)
    for result in play(knockout, "b", after=8)[8:]:
        assert knockout.bracket()[-1]["through"] == ["a"]
        knockout.amend(result.number, result, -1)
    assert knockout.bracket()[-1]["through"] == ["b"]
