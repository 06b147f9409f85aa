"""What the web page looks up. Nothing here reads a seed or a move."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import fields
from itertools import groupby
from operator import itemgetter

from sqlalchemy import ColumnElement, func, select, tuple_

from cardref_server.errors import NotFoundError
from cardref_server.names import normal_name
from cardref_server.referee.results import MatchResult, SeatResult
from cardref_server.store.database import Database
from cardref_server.store.matches import VOIDED, MatchSummary
from cardref_server.store.schema import matches, runs, seats

_SEAT_COLUMNS = [seats.c[field.name] for field in fields(SeatResult)]


class Browsing:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._counted: dict[str, tuple[int, int]] = {}

    def run_ids(self, *, limit: int, before: str | None, without_kind: str) -> list[str]:
        """Newest first. For the next page, pass the last one as `before`."""
        c = runs.c
        query = select(c.id).where(c.kind != without_kind).order_by(c.created_ms.desc(), c.id.desc())
        with self._database.reading() as connection:
            if before is not None:
                created = connection.scalar(select(c.created_ms).where(c.id == before)) or 0
                query = query.where(tuple_(c.created_ms, c.id) < (created, before))
            return list(connection.scalars(query.limit(limit)))

    def count(self, run_id: str) -> int:
        """How many matches the run has. Only those stored since the last call are counted."""
        c = matches.c
        known, serial = self._counted.get(run_id, (0, 0))
        query = select(func.count(), func.max(c.serial)).where(c.run_id == run_id, c.serial > serial)
        with self._database.reading() as connection:
            fresh, newest = connection.execute(query).one()
        self._counted[run_id] = known + fresh, newest or serial
        return known + fresh

    def tournament_id(self, name: str) -> str:
        """The newest of that name."""
        c = runs.c
        query = select(c.id).where(c.kind == "tournament", c.name == normal_name(name))
        with self._database.reading() as connection:
            found: str | None = connection.scalar(query.order_by(c.created_ms.desc()).limit(1))
        if found is None:
            raise NotFoundError(f"there is no tournament {name[:80]!r}: the web page lists them")
        return found

    def match(self, match_id: str) -> MatchSummary | None:
        return next(iter(self._summaries(matches.c.id == match_id)), None)

    def matches(self, serials: Sequence[int]) -> list[MatchSummary]:
        """Newest first."""
        return self._summaries(matches.c.serial.in_(serials))[::-1]

    def matches_after(self, run_id: str, serial: int, *, limit: int) -> list[MatchSummary]:
        """In the order stored."""
        c = matches.c
        query = select(c.serial).where(c.run_id == run_id, c.serial > serial).order_by(c.serial).limit(limit)
        return self._summaries(c.serial.in_(query.correlate(None)))

    def _summaries(self, condition: ColumnElement[bool]) -> list[MatchSummary]:
        c = matches.c
        query = (
            select(
                c.serial,
                c.id,
                c.run_id,
                c.game,
                c.ended_ms,
                c.number,
                c.deal,
                c.played,
                VOIDED,
                *_SEAT_COLUMNS,
            )
            .join(seats, seats.c.match_id == c.id)
            .where(condition)
            .order_by(c.serial, seats.c.seat)
        )
        with self._database.reading() as connection:
            rows = connection.execute(query).all()
        summaries = []
        for head, group in groupby(rows, itemgetter(slice(9))):
            serial, match_id, run, game, ended_ms, number, deal, played, voided = head
            result = MatchResult(number, deal, tuple([SeatResult(*row[9:]) for row in group]), played)
            summaries.append(MatchSummary(serial, match_id, run, game, ended_ms, result, voided))
        return summaries
