"""The lines of the check, in order: what each is called, what it needs, and what to do when it fails."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from cardref_server.conformance import rewrites, situations
from cardref_server.conformance.candidate import Candidate
from cardref_server.conformance.scenes import REPERTOIRES


@dataclass(frozen=True, slots=True)
class Line:
    name: str
    about: str
    remedy: str
    run: Callable[[Candidate], Awaitable[str | None]]
    needs: Sequence[str] = ()
    """Lines whose failure this one would only repeat."""


HELLO = Line("hello", "the hello", "", situations.hello)


def lines_after_hello(games: Collection[str], passed: Collection[str]) -> Iterator[Line]:
    """Add to `passed` between lines: those about the stream use a game that the bot has shown it can play."""
    games = [game for game in REPERTOIRES if game in games]
    for game in games:
        yield from _game_lines(game)
    yield from _stream_lines(next((game for game in games if _play(game) in passed), games[0]), passed)


def _play(game: str) -> str:
    return f"{game}/{REPERTOIRES[game].decisions[0].phase}"


def _game_lines(game: str) -> Iterator[Line]:
    repertoire = REPERTOIRES[game]
    names: list[str] = []
    for decision in repertoire.decisions:
        name = f"{game}/{decision.phase}"
        run = partial(situations.matches, decision.scenes, repertoire.ordinary)
        yield Line(name, decision.about, decision.remedy, run, names[:1])
        names.append(name)
    for size, scene in (("smallest", repertoire.smallest_table), ("largest", repertoire.largest_table)):
        yield Line(
            f"{game}/{size}-table",
            f"a whole match with {scene.seats} seats",
            f"expect any seat, option and event at a table of {scene.seats}; to see more, play it with "
            "`cardref match`",
            partial(situations.matches, [scene], repertoire.ordinary),
            names,
        )


def _stream_lines(game: str, passed: Collection[str]) -> Iterator[Line]:
    ordinary, needs = REPERTOIRES[game].ordinary, [_play(game)]
    yield Line(
        "batch",
        "many turns in one message",
        "handle every update of a message, in order, and keep each seat's state by match_id and seat",
        partial(situations.batch, ordinary),
        needs,
    )
    for name, about, remedy, rewrite in (
        (
            "backlog",
            "events that come ahead of their turn or end",
            "do not answer a backlog: put its events before those of the seat's next turn or end, or skip it",
            rewrites.with_backlogs,
        ),
        (
            "unknown-fields",
            "fields that a later referee adds",
            "ignore the fields that you do not know, as generated code does",
            rewrites.with_unknown_fields,
        ),
        (
            "unknown-events",
            "events that a later referee adds",
            "skip an event whose kind is not set",
            rewrites.with_unknown_events,
        ),
        (
            "unknown-updates",
            "updates that a later referee adds",
            "skip an update whose kind is not set",
            rewrites.with_unknown_updates,
        ),
    ):
        yield Line(name, about, remedy, partial(situations.rewritten, rewrite, ordinary), needs)
    yield Line(
        "notice",
        "notices of faults and of a forfeit",
        "print a notice, which may name no match, and play on without answering it",
        partial(situations.faults, ordinary),
        needs,
    )
    yield Line(
        "cut-stream",
        "connecting again, and a resumed seat",
        "when the stream ends with UNAVAILABLE, connect again and send the same hello",
        partial(situations.cut, ordinary),
        needs,
    )
    yield Line(
        "shutdown",
        "a referee that abandons a match, stops and comes back",
        "keep trying to connect, with growing pauses, for as long as the status is UNAVAILABLE",
        partial(situations.shutdown, ordinary, "cut-stream" in passed),
        needs,
    )
    yield Line(
        "ok-status",
        "a stream that the referee ends with OK",
        "OK means that there is nothing more to play, so exit with status 0",
        situations.ok_status,
    )
