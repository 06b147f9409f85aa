"""What a run plays: the keys of a tournament file, checked. It is stored with the run."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel, ConfigDict

from cardref_server.referee.settings import ClockSettings

REMOTE = "remote"


class BotSpec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    run: str
    """A built-in name, a `.py` file, `cmd:COMMAND` or `remote`."""
    concurrency: int | None = None

    @property
    def remote(self) -> bool:
        return self.run == REMOTE


class Spec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    name: str
    game: str = "uno"
    format: str = "round-robin"
    seats: int
    matches: int | None = None
    seed: str | None = None
    duplicate: bool = False
    concurrency: int | None = None
    no_show_time: float = 300.0
    """Seconds that a remote bot may be away before the matches that wait for it are its forfeits."""
    options: dict[str, Any] = {}
    clock: ClockSettings = ClockSettings()
    bots: dict[str, BotSpec]

    def concurrency_of(self, bot: str) -> int:
        """The most matches that this bot plays at once."""
        entry = self.bots[bot]
        return entry.concurrency or self.concurrency or (1 if entry.remote else 64)
