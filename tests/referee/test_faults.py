import pytest

from cardref.v1 import referee_pb2 as pb
from cardref_server.referee.replay import verify
from cardref_server.referee.table import final_ranks
from tests.referee.room import Room


def test_an_index_out_of_range_is_a_fault_that_names_the_range(room, bot, other):
    room.open(bot, other)
    count = len(bot.turn.uno.legal)
    bot.answer(index=count)
    assert bot.notices() == ["bad_answer"]
    assert f"answer with 0 to {count - 1}" in bot.all("notice")[0].message


def test_a_reported_error_is_a_fault_and_only_its_first_line_is_recorded_as_text(room, bot, other):
    room.open(bot, other)
    bot.answer(error="\x1b[2JKeyError: 'x'\nTraceback...")
    room.finish(bot)
    (incident,) = room.records[0].incidents
    assert (incident.kind, incident.seat) == ("bot_error", 0)
    assert "(\\x1b[2JKeyError: 'x')" in incident.detail
    verify(room.records[0])


def test_bytes_that_do_not_parse_fault_the_waiting_turn_or_else_nothing(room, bot, other):
    bot.send(b"\xff\xff")
    room.open(bot, other)
    bot.send(b"\xff\xff")
    assert bot.notices() == ["ignored", "bad_answer"]


def test_a_repeated_answer_is_dropped_without_a_fault_for_ever():
    room = Room(stray_messages=100)
    bot, other = room.connect("bot"), room.connect("other", prompt=True)
    room.open(bot, other, count=16)
    while bot.pending:
        bot.answer(*[*bot.pending.values()] * 2)
    assert len(room.records) == 16
    assert sum(record.result.seats[0].decisions for record in room.records) > 1000
    assert set(bot.notices()) == {"ignored"}


def test_nobody_can_answer_another_bots_turn(room, bot):
    rival = room.connect("rival")
    table = room.open(bot, rival)
    asked, thief = (bot, rival) if bot.pending else (rival, bot)
    thief.answer(asked.turn)
    assert table.actions == b""
    assert "no such turn was sent to you" in thief.all("notice")[0].message


def test_the_last_fault_forfeits_and_the_others_play_on(room, bot, other):
    third = room.connect("third", prompt=True)
    room.open(other, bot, third, max_faults=2)
    bot.answer(index=999)
    bot.answer(index=999)
    assert bot.notices() == ["bad_answer", "bad_answer", "forfeit"]
    (record,) = room.records
    seat = record.result.seats[1]
    assert (seat.rank, seat.faults, seat.forfeited, seat.decisions) == (3, 2, True, 2)
    for stream in (bot, other, third):
        (end,) = stream.all("end")
        assert [result.rank for result in end.results] == [seat.rank for seat in record.result.seats]
        assert end.record_hash == record.hash
    verify(record)


def test_a_table_at_which_all_have_forfeited_is_played_out(room, bot):
    rival = room.connect("rival")
    table = room.open(bot, rival)
    for seat in table.seats[:]:
        room.referee.forfeit(seat, "it was withdrawn", room.now)
    room.settle()
    (record,) = room.records
    assert max(seat.score for seat in record.result.seats) >= 500
    assert record.result.decisions == 0
    verify(record)


@pytest.mark.parametrize(
    ("ranks", "forfeited", "final"),
    [
        ((1, 2, 3, 4), (True, False, False, False), (4, 1, 2, 3)),
        ((1, 2, 2, 4), (True, False, False, True), (3, 1, 1, 3)),
        ((2, 1), (False, False), (2, 1)),
    ],
)
def test_forfeits_share_last_place_and_the_others_keep_their_order(ranks, forfeited, final):
    assert final_ranks(ranks, forfeited) == final


def test_an_abandoned_match_ends_with_no_result_and_no_seed(room, bot, other):
    table = room.open(bot, other)
    turn = bot.turn
    room.referee.close_table(table, None, room.now)
    room.settle()
    (end,) = bot.all("end")
    assert (end.abandoned, list(end.results), end.deal_seed) == (True, [], b"")
    bot.send(pb.PlayRequest(answers=[pb.Answer(turn_id=turn.id)]))
    room.wait(50)
    assert bot.notices() == ["ignored"]
