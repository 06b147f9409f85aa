"""Runs: each `match`, `compare`, tournament or practice, with its secret, withdrawals and bots' output."""

from __future__ import annotations

import secrets
import time
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, delete, insert, select, update

from cardref_server.errors import NotFoundError
from cardref_server.referee.seeds import secret_from
from cardref_server.store.database import Database
from cardref_server.store.schema import outputs, runs, withdrawals

_ID_CHARACTERS = "abcdefghjkmnpqrstuvwxyz23456789"
_ID_LENGTH = 8


class RunState(StrEnum):
    RUNNING = "running"
    """Not over, though it may have been interrupted."""
    PAUSED = "paused"
    FINISHED = "finished"
    CANCELLED = "cancelled"


@dataclass(frozen=True, slots=True)
class StoredRun:
    id: str
    kind: str
    """The command that made it: match, compare, tournament or practice."""
    name: str
    spec: dict[str, Any] = field(repr=False)
    """It may hold the user's seed, which is as secret as `secret`."""
    directory: str
    """Where the spec's relative paths start."""
    secret: bytes = field(repr=False)
    state: str
    attempt: int
    """How often it was resumed. Tables with a remote bot get fresh deals each time."""
    created_ms: int
    served: bool = False
    """It was submitted to `cardref serve`, which carries it on after a restart."""
    fingerprints: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each launched bot of a tournament, the hashes that its files had at the start."""

    @property
    def visibility(self) -> str:
        return str(self.spec.get("visibility", "public"))


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def new_secret(seed: str | None) -> bytes:
    return secrets.token_bytes(32) if seed is None else secret_from(seed)


class Runs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, kind: str, name: str, spec: dict[str, Any], directory: str) -> StoredRun:
        run = StoredRun(
            id="".join(secrets.choice(_ID_CHARACTERS) for _ in range(_ID_LENGTH)),
            kind=kind,
            name=name,
            spec=spec,
            directory=directory,
            secret=new_secret(spec.get("seed")),
            state=RunState.RUNNING,
            attempt=0,
            created_ms=now_ms(),
        )
        with self._database.writing() as connection:
            connection.execute(insert(runs), asdict(run))
        return run

    def update(self, run: StoredRun, **changes: Any) -> StoredRun:
        with self._database.writing() as connection:
            connection.execute(update(runs).where(runs.c.id == run.id), changes)
        return replace(run, **changes)

    def get(self, run_id: str) -> StoredRun:
        for run in self._where(runs.c.id == run_id):
            return run
        raise NotFoundError(
            f"there is no run {run_id[:80]!r}: a run's id is the first part of its matches' ids"
        )

    def of_kind(self, kind: str) -> list[StoredRun]:
        """Newest first."""
        return self._where(runs.c.kind == kind)

    def named(self, kind: str, name: str) -> StoredRun | None:
        return next(iter(self._where((runs.c.kind == kind) & (runs.c.name == name))), None)

    def withdraw(self, run_id: str, bot: str, reason: str) -> None:
        """The first reason stands."""
        known = select(withdrawals.c.bot).where(withdrawals.c.run_id == run_id, withdrawals.c.bot == bot)
        with self._database.writing() as connection:
            if connection.scalar(known) is None:
                connection.execute(insert(withdrawals), {"run_id": run_id, "bot": bot, "reason": reason})

    def withdrawals(self, run_id: str) -> dict[str, str]:
        """Each withdrawn bot, with the reason."""
        query = select(withdrawals.c.bot, withdrawals.c.reason).where(withdrawals.c.run_id == run_id)
        with self._database.reading() as connection:
            return {row.bot: row.reason for row in connection.execute(query)}

    def save_output(self, run_id: str, bot: str, output: bytes) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(outputs).where(outputs.c.run_id == run_id, outputs.c.bot == bot))
            connection.execute(insert(outputs), {"run_id": run_id, "bot": bot, "output": output})

    def output(self, bot: str, run_id: str | None = None) -> bytes | None:
        """From this run, or from the newest in which the bot printed anything."""
        query = (
            select(outputs.c.output).join(runs).where(outputs.c.bot == bot).order_by(runs.c.created_ms.desc())
        )
        if run_id is not None:
            query = query.where(runs.c.id == run_id)
        with self._database.reading() as connection:
            output: bytes | None = connection.scalar(query.limit(1))
        return output

    def bots_with_output(self) -> list[str]:
        with self._database.reading() as connection:
            return list(connection.scalars(select(outputs.c.bot).distinct()))

    def _where(self, condition: ColumnElement[bool]) -> list[StoredRun]:
        query = select(runs).where(condition).order_by(runs.c.created_ms.desc(), runs.c.id)
        with self._database.reading() as connection:
            return [StoredRun(**row) for row in connection.execute(query).mappings()]
