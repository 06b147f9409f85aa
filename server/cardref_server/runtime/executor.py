"""The seam between a run and whatever plays its matches: this process's referee, or a cluster."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Protocol

from cardref_server.errors import CardrefError
from cardref_server.launch.fingerprint import Fingerprint
from cardref_server.launch.frozen_files import FrozenFiles
from cardref_server.launch.process import Output
from cardref_server.launch.settings import LaunchSettings
from cardref_server.referee.checkpoint import Checkpoint
from cardref_server.referee.record import MatchRecord
from cardref_server.referee.results import SeatResult
from cardref_server.referee.settings import ClockSettings
from cardref_server.referee.table import Setup, final_ranks
from cardref_server.runtime.task_scope import TaskScope
from cardref_server.store.runs import now_ms

WORKER_HEADING = b"[worker "
"""How each worker's share of a bot's output begins."""


@dataclass(frozen=True)
class Job:
    """A fixture with its own seeds, ready to play. It never holds the run's secret."""

    setup: Setup
    bots: tuple[str, ...]
    copies: int
    """How many matches share the deal."""
    versions: Mapping[str, str] = field(default_factory=dict)
    """For each of the bots whose `RunBot` has a version, the one that plays."""

    def unplayed(self, absent: Collection[str]) -> MatchRecord:
        """The record of the match if the absent bots forfeit it before the deal."""
        forfeited = [bot in absent for bot in self.bots]
        ranks = final_ranks([1] * len(forfeited), forfeited)
        seats = tuple(
            SeatResult(bot, "", 0, rank, forfeited=out)
            for bot, rank, out in zip(self.bots, ranks, forfeited, strict=True)
        )
        now = now_ms()
        return self.setup.record(seats, now, now)


@dataclass(frozen=True, slots=True)
class ExecutorSettings:
    """All that an executor may know of its run."""

    label: str
    """What the run is called in logs, metrics and messages to bots."""
    game: str
    clock: ClockSettings
    launch: LaunchSettings
    report_all_broken: bool
    """Otherwise `start` raises the error of the first bot that turns out to be broken."""
    visitor_concurrency: int | None
    """If any registered bot may take part: how many matches such a bot plays at once."""
    withdraws: bool
    max_versions: int
    priority: int
    most_tables: int
    """The most matches that one referee has in play or waiting to be stored."""
    features: frozenset[str] = frozenset()
    """The additions to the game that a bot must understand to play."""
    tournament: str = ""
    """What a remote bot's token must open. If empty, it must open every tournament."""
    takes_uploads: bool = False
    """Launched bots may be added while the run plays."""


@dataclass(frozen=True, slots=True)
class RunBot:
    """One bot of a run, with what the store remembers of it from before a resume."""

    name: str
    launched: bool
    concurrency: int
    versions: frozenset[str] = frozenset()
    """Those that have played."""
    files: Fingerprint | None = None
    """The hashes of its files. If it has these, it is built already."""
    output: bytes = b""
    frozen: str = ""
    """The hash of its frozen files. If empty, its files are where the spec says."""
    version: str = ""
    """What its results are stored under. If empty, its files or its hello decide."""

    @property
    def last_ran_on_workers(self) -> bool:
        """Then it was built there, and its folder here may never have been."""
        return self.output.startswith(WORKER_HEADING)


@dataclass(frozen=True, slots=True)
class BrokenBot:
    """A launched bot that did not build or start."""

    error: CardrefError
    problem: str
    """One line for its author."""
    output: bytes = b""
    """The end of what its build and its start printed."""


@dataclass(frozen=True, slots=True)
class StartReport:
    """What came of starting a run's launched bots."""

    versions: Mapping[str, str] = field(default_factory=dict)
    broken: Mapping[str, BrokenBot] = field(default_factory=dict)
    resting: Collection[str] = ()
    """Bots that are too many to run at once. Each runs only while `keep_running` names it."""


@dataclass(frozen=True, slots=True)
class BotStatus:
    """How one bot is doing, over all its processes."""

    launched: bool
    streams: int = 0
    present: bool = False
    """It has a stream that could play the run's game."""
    resting: bool = False
    restarts: Sequence[str] = ()
    """The reason for each."""
    last_error: str = ""
    """It may show cards, so it is for the bot's author alone."""
    output: Output | None = None
    files: Fingerprint | None = None
    cut_off: str = ""
    """What to tell its author, if it was killed because it did not exit in time."""
    version: str = ""
    """Of a launched bot that has started."""
    refusal: str = ""
    """Why a remote bot gets no seat, if its hello lacks a feature."""


Settle = Callable[[bool], None]
"""Called once for each finished match, with whether it was stored. Only then do its bots hear of it."""


class ExecutorListener(Protocol):
    """The run, as its executor sees it. An exception from any of these fails the run alone."""

    def offer_room(self, now: float) -> None:
        """Now is the time to `play`. It comes when `free_bots` may have changed, and often in between."""

    def attendance_changed(self, bot: str, now: float, *, away: bool, reserved: bool) -> None:
        """A bot may have come or gone, or be `reserved` for a run of a higher priority."""

    def match_finished(self, record: MatchRecord, copies: int, settle: Settle) -> None:
        """It comes exactly once for each job, unless the executor is stopped first."""

    def bot_restarted(self, bot: str) -> None:
        """A launched bot has crashed or hung, and is being started again."""

    def withdraw(self, bot: str, reason: str) -> None:
        """The bot is past help, as the version that it is now."""

    async def frozen_files(self, digest: str) -> FrozenFiles:
        """It is asked only for files that are not built yet."""


class MatchExecutor(Protocol):
    """Plays one run's matches. It begins paused, and reports any failure of its own to the run's tasks."""

    @property
    def workers(self) -> int:
        """How many other processes are playing for it."""

    @property
    def waits_for_a_worker(self) -> bool:
        """It has been given jobs, and no worker is known to have begun any."""

    @property
    def undealt(self) -> int:
        """How many of its jobs wait for this process's referee, which deals none while it drains."""

    async def start(self, bots: Sequence[RunBot]) -> StartReport:
        """Builds and starts the launched bots, and returns once each has said hello or is broken."""

    async def add_version(self, bot: RunBot) -> BrokenBot | None:
        """After `start`: gets a launched bot ready beside its other versions, which play on.

        It has no seat until `switch_to`. With `max_running_bots` it rests.
        """

    def switch_to(self, bot: str, version: str) -> None:
        """From now on the bot's name means this version, which is free even if another has forfeited."""

    def retire(self, bot: str, version: str) -> None:
        """A version that has been switched away from finishes its matches, and then ends."""

    def set_paused(self, paused: bool) -> None:
        """While paused it offers no room, and reserves no remote bot."""

    def free_bots(self) -> Set[str]:
        """The bots that have room for a match. The set shrinks as `play` fills them."""

    def play(self, job: Job) -> None:
        """All the job's bots must be free, as the versions that it names."""

    def keep_running(self, bots: Collection[str]) -> None:
        """Of the resting bots, these are to run and the others, which must hold no seat, to stop."""

    def forfeit(self, bot: str, reason: str) -> None:
        """The bot forfeits its running matches, and is not free again as this version."""

    def take_checkpoints(self) -> Sequence[Checkpoint]:
        """The latest of each long match that has ended a round since the last call."""

    def bot_status(self) -> Mapping[str, BotStatus]:
        """It may be asked at any time, also after `stop`."""

    async def stop(self, *, graceful: bool) -> None:
        """Abandons the running matches, waits until the finished ones are settled, and ends the bots.

        `graceful` lets the bots hear their last results and exit by themselves.
        """


MakeExecutor = Callable[[ExecutorSettings, ExecutorListener, TaskScope], MatchExecutor]
