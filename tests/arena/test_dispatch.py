"""Fixtures whose bots leave, on simulated time."""

from cardref_server.arena.dispatch import Dispatcher
from cardref_server.arena.rota import Rota
from cardref_server.tournament.file import parse
from cardref_server.tournament.formats import schedule_for
from tests.harness.tournaments import tournament_file
from tests.tournament.simulated import result_of


def dispatching(launched, remote, most=None, **keys):
    spec = parse(tournament_file(dict.fromkeys(remote, "remote") | dict.fromkeys(launched, "random"), **keys))
    schedule = schedule_for(spec)
    dispatcher = Dispatcher(schedule, spec.seats)
    dispatcher.rota = most and Rota(launched, most, paired_as_free=spec.open)
    return schedule, dispatcher


def play(dispatcher, here, out, times):
    played = []
    for now in times:
        for fixture in list(dispatcher.due({*here, *dispatcher.rota.awake}, out, now)):
            played.append(fixture)
            dispatcher.record(result_of(fixture, (1, 2)))
    return played


def test_forfeits_need_no_bot_to_be_awake():
    schedule, dispatcher = dispatching("abc", "x", 2, format="gauntlet", matches=12)
    play(dispatcher, "", {"x"}, range(5))
    assert schedule.finished


def test_bots_are_woken_for_a_no_show_that_comes_back():
    schedule, dispatcher = dispatching("abc", "x", 2, format="gauntlet", matches=600)
    assert len(play(dispatcher, "", {"x"}, [0])) < 600
    play(dispatcher, "x", set(), range(1, 50))
    assert schedule.finished


def test_a_ladder_goes_on_when_a_bot_leaves_before_its_match_starts():
    schedule, dispatcher = dispatching("xyz", "a", 2, format="ladder", matches=6)
    assert not list(dispatcher.due({"a"}, set(), 0))
    dispatcher.call_off({"a"})
    assert len(play(dispatcher, "", set(), range(1, 50))) == 6
    assert (schedule.finished, dispatcher.outstanding) == (True, 0)


def test_a_fixture_that_waits_for_one_bot_is_forfeited_when_the_other_is_withdrawn():
    _, dispatcher = dispatching("", "abcd", matches=12)
    assert {frozenset(each.bots) for each in dispatcher.due({"c", "d"}, set(), 0)} == {frozenset("cd")}
    forfeited = list(dispatcher.due(set(), {"c"}, 1))
    assert sorted("".join(sorted(each.bots)) for each in forfeited) == ["ac", "ac", "bc", "bc"]
