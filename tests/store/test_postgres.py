"""What can go wrong only with a database server."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from cardref_server.errors import CardrefError
from cardref_server.store import Store
from tests.harness.postgres import sql
from tests.harness.tournaments import tournament_file


def test_a_referee_that_loses_its_reservation_stops(cardref, postgres):
    url = cardref.env["CARDREF_DB"] = postgres.new_database()
    with Store(url) as store:
        store.tokens.add(["a", "b"])
    cardref.write("cup.toml", tournament_file({"a": "remote", "b": "remote"}, matches=2))
    running = cardref.start("tournament", "run", "cup.toml", "--listen", "127.0.0.1:0")
    running.wait_for_log("run_started")
    assert sql(url, "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory'") == [(True,)]
    assert running.wait() == 1
    assert "the connection that reserved the tournament cup" in running.stderr.splitlines()[-1]


def test_commands_can_make_one_store_at_once(cardref, postgres):
    url = postgres.new_database()
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda name: cardref("bot", "add", name, "--db", url), "ab"))
    assert sql(url, "SELECT name FROM bots ORDER BY 1") == [("a",), ("b",)]


def test_a_wrong_url_is_refused_in_a_line_without_its_password(postgres):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for url, cause in (
            (postgres.url().replace(postgres.password, "hunter2"), "password authentication failed"),
            (postgres.url("nowhere"), 'database "nowhere" does not exist'),
            (postgres.url().replace(f":{postgres.port}/", f":{deaf.getsockname()[1]}/"), "refused"),
        ):
            with pytest.raises(CardrefError, match=cause) as refusal:
                Store(url)
            (line,) = str(refusal.value).splitlines()
            assert "hunter2" not in line and postgres.password not in line


def test_an_empty_or_foreign_database_is_left_alone(postgres):
    url = postgres.new_database().replace("postgresql:", "postgres:")
    with pytest.raises(CardrefError, match="is empty"):
        Store(url, create=False)
    sql(url, "CREATE TABLE recipes (name text)")
    with pytest.raises(CardrefError, match="belongs to another program"):
        Store(url)
    assert sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == [("recipes",)]
