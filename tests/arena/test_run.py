"""A run in the test's own event loop, on a real arena and store."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from cardref_server.arena import appeals, entry
from cardref_server.arena.arena import Arena
from cardref_server.arena.dealing import Dealer
from cardref_server.arena.run import Run
from cardref_server.cluster.worker import Assigned
from cardref_server.referee.settings import Limits
from cardref_server.store import Store
from cardref_server.store.rulings import Rulings
from cardref_server.store.runs import RunState
from cardref_server.tournament.file import parse
from cardref_server.tournament.formats import schedule_for
from cardref_server.tournament.rulings import RulingKind
from cardref_server.tournament.schedule import Fixture
from tests.harness.tournaments import tournament_file

SPEC = parse(tournament_file({"a": "remote", "b": "remote"}, matches=2))


@pytest.fixture
def store(tmp_path):
    with Store(str(tmp_path / "cardref.db")) as store:
        yield store


def in_arena(store, work):
    async def main():
        arena = Arena(store, Limits())
        async with arena.running():
            await asyncio.wait_for(work(arena), 20)

    asyncio.run(main())


def forfeit(stored, number):
    return Dealer(stored, SPEC).unplayed(Fixture(number, ("a", "b"), number), {"a"})


async def interrupt(run):
    playing = asyncio.create_task(run.play())
    await run.started.wait()
    playing.cancel()
    await asyncio.wait([playing])


def test_rulings_that_come_before_the_store_is_read_are_not_carried_out_twice(store):
    stored = store.runs.create(entry.KIND, "cup", SPEC.model_dump(), "")
    store.matches.add([(forfeit(stored, number), 1) for number in (1, 2, -1)])
    appeals.rule_on_match(store, RulingKind.REMATCH, f"{stored.id}-1", "outage")
    appeals.disqualify(store, "cup", "a", "copied")
    store.runs.withdraw(stored.id, "a", "copied")

    async def work(arena):
        run = Run(arena, stored, SPEC, schedule_for(SPEC))
        run.hear(Rulings(store.database).of(stored.id))
        run.withdraw("a", "again")
        await run.saved()
        await run.play()

    in_arena(store, work)
    assert (store.matches.count(stored.id), store.runs.withdrawals(stored.id)) == (3, {"a": "copied"})


@pytest.mark.parametrize(
    ("kind", "state"),
    [("match", RunState.CANCELLED), ("compare", RunState.CANCELLED), (entry.KIND, RunState.RUNNING)],
)
def test_only_a_tournament_stays_open_when_it_is_interrupted(store, kind, state):
    stored = store.runs.create(kind, "cup", SPEC.model_dump(), "")
    in_arena(store, lambda arena: interrupt(Run(arena, stored, SPEC, schedule_for(SPEC))))
    assert store.runs.get(stored.id).state == state


def test_a_worker_keeps_to_its_assigned_fixtures_in_a_run_with_exclusions(store):
    spec, assigned = SPEC.without({"c": "it is broken"}), Assigned()
    stored = store.runs.create(entry.KIND, "cup", spec.model_dump(), "")

    async def work(arena):
        await interrupt(run := Run(arena, stored, spec, assigned))
        assert run.schedule is assigned

    in_arena(store, work)


def test_results_are_stored_while_every_shared_thread_is_busy(store):
    stored, release = store.runs.create(entry.KIND, "cup", SPEC.model_dump(), ""), threading.Event()

    async def work(arena):
        loop = asyncio.get_running_loop()
        loop.set_default_executor(ThreadPoolExecutor(1))
        loop.run_in_executor(None, release.wait)
        arena.recorder.add(forfeit(stored, 1), 1, lambda record: None)
        try:
            await arena.recorder.drained()
        finally:
            release.set()

    in_arena(store, work)
