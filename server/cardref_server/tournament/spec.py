"""What a run plays: the keys of a tournament file, checked. It is stored with the run."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from cardref_server.referee.settings import ClockSettings, Seconds

REMOTE = "remote"
FORMATS = "round-robin", "gauntlet", "swiss", "knockout", "ladder"
"""Those that a file may ask for. `cardref match` and practice tables are stored as "table"."""
MAX_BOTS = 1000
MAX_MATCHES = 10_000_000

Count = Annotated[int, Field(ge=1, le=MAX_MATCHES)]


class BotSpec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    run: str
    """A built-in name, a `.py` file, `cmd:COMMAND` or `remote`."""
    concurrency: Count | None = None

    @property
    def remote(self) -> bool:
        return self.run == REMOTE


_VISITOR = BotSpec(run=REMOTE)


class Spec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    name: str
    game: str = "uno"
    format: str = "round-robin"
    seats: int
    matches: Count | None = None
    series: Count | None = None
    """In a Swiss or a knockout, the matches that each table plays."""
    challenger: str | None = None
    """In a gauntlet, the bot that plays every match. By default the first."""
    matches_per_hour: Annotated[float, Field(gt=0, le=MAX_MATCHES)] | None = None
    seed: str | None = None
    duplicate: bool = False
    concurrency: Count | None = None
    no_show_time: Seconds = 300.0
    """Seconds that a remote bot may be away before the matches that wait for it are its forfeits."""
    options: dict[str, Any] = {}
    clock: ClockSettings = ClockSettings()
    bots: dict[str, BotSpec]

    @property
    def open(self) -> bool:
        """Whether any bot that connects takes part, listed or not."""
        return self.format == "ladder"

    @property
    def has_remote_bots(self) -> bool:
        return self.open or any(bot.remote for bot in self.bots.values())

    def concurrency_of(self, bot: str) -> int:
        """The most matches that this bot plays at once."""
        entry = self.bots.get(bot, _VISITOR)
        return entry.concurrency or self.concurrency or (1 if entry.remote else 64)
