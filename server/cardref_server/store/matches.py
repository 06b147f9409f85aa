"""Match records, each written in one transaction with its result."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any

from sqlalchemy import ColumnElement, exists, func, insert, select

from cardref_server.errors import CardrefError, NotFoundError
from cardref_server.referee.record import Incident, IncidentKind, MatchRecord
from cardref_server.referee.replay import AlteredError
from cardref_server.referee.results import MatchResult, SeatResult
from cardref_server.store.database import Database
from cardref_server.store.rulings import Rulings, with_rulings
from cardref_server.store.runs import RunState
from cardref_server.store.schema import matches, rulings, runs, seats

_SEAT_FIELDS = [field.name for field in fields(SeatResult)]
_SEAT_COLUMNS = [seats.c[name] for name in _SEAT_FIELDS]
_seat_values = attrgetter(*_SEAT_FIELDS)
# The columns that hold a field of the record as it is.
_PLAIN = (
    "id", "game", "rules_version", "options", "clock", "started_ms", "ended_ms",
    "deal_seed", "nonce", "commitment", "hash", "actions", "times", "checks",
)  # fmt: skip
_ROWS_AT_ONCE = 1000
VOIDED = exists().where(rulings.c.match == matches.c.id).label("voided")


class SealedError(CardrefError):
    """A match's seed, and with it its cards, would give away a match that is still to be played."""


@dataclass(frozen=True, slots=True)
class MatchSummary:
    """A match without its moves and seeds: safe to show to anyone."""

    serial: int
    id: str
    run: str
    game: str
    ended_ms: int
    result: MatchResult
    voided: bool = False


class Matches:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, batch: Sequence[tuple[MatchRecord, int]]) -> None:
        """Takes each record with the number of matches that share its deal. Stores all or none."""
        match_rows = [_match_row(record, copies) for record, copies in batch]
        seat_rows = [row for record, _ in batch for row in _seat_rows(record)]
        with self._database.writing() as connection:
            connection.execute(insert(matches), match_rows)
            connection.execute(insert(seats), seat_rows)

    def results(self, run_id: str) -> Iterator[MatchResult]:
        """In the order stored, in flat memory."""
        query = (
            select(matches.c.number, matches.c.deal, matches.c.played, *_SEAT_COLUMNS)
            .join(seats, seats.c.match_id == matches.c.id)
            .where(matches.c.run_id == run_id)
            .order_by(matches.c.serial, seats.c.seat)
        )
        with self._database.reading() as connection:
            rows = connection.execution_options(yield_per=_ROWS_AT_ONCE).execute(query)
            for (number, deal, played), group in groupby(rows, itemgetter(0, 1, 2)):
                yield MatchResult(number, deal, tuple([SeatResult(*row[3:]) for row in group]), played)

    def count(self, run_id: str) -> int:
        with self._database.reading() as connection:
            return connection.scalar(select(func.count()).where(matches.c.run_id == run_id)) or 0

    def first_deal_ms(self, run_id: str) -> int | None:
        query = select(func.min(matches.c.started_ms)).where(matches.c.run_id == run_id)
        with self._database.reading() as connection:
            first: int | None = connection.scalar(query)
        return first

    def page(
        self,
        *,
        limit: int,
        before: int | None = None,
        run_id: str | None = None,
        bot: str | None = None,
        at_fault: bool = False,
    ) -> list[MatchSummary]:
        """Newest first. For the next page, pass the last one's `serial` as `before`."""
        c = matches.c
        query = select(c.serial, c.id, c.run_id, c.game, c.ended_ms, c.number, c.deal, c.played, VOIDED)
        if before is not None:
            query = query.where(c.serial < before)
        if run_id is not None:
            query = query.where(c.run_id == run_id)
        if bot is not None:
            own = exists().where(seats.c.match_id == c.id, seats.c.bot == bot)
            query = query.where(own.where((seats.c.faults > 0) | seats.c.forfeited) if at_fault else own)
        with self._database.reading() as connection:
            rows = connection.execute(query.order_by(c.serial.desc()).limit(limit)).all()
        seated = self._seats_of([row.id for row in rows])
        return [
            MatchSummary(
                row.serial,
                row.id,
                row.run_id,
                row.game,
                row.ended_ms,
                _result(row, seated[row.id]),
                row.voided,
            )
            for row in rows
        ]

    def incidents(self, match_ids: Sequence[str]) -> dict[str, list[Incident]]:
        """Each is for its own seat's author alone: its detail may be the bot's words, and show cards."""
        query = select(matches.c.id, matches.c.incidents).where(matches.c.id.in_(match_ids))
        with self._database.reading() as connection:
            return {row.id: _incidents(row) for row in connection.execute(query)}

    def revealed(self, match_id: str) -> MatchRecord:
        """A whole record, if it may be shown. This is the only way for one to leave the store."""
        c = matches.c
        with self._database.reading() as connection:
            query = select(c.run_id, c.deal, c.copies, runs.c.state).join(runs).where(c.id == match_id)
            row = connection.execute(query).first()
            if row is None:
                raise self.missing(match_id)
            stored = connection.scalar(select(func.count()).where(c.run_id == row.run_id, c.deal == row.deal))
        if (stored or 0) < row.copies and row.state not in (RunState.FINISHED, RunState.CANCELLED):
            raise SealedError(
                f"the deal of match {match_id} is still to be played from other seats: wait for those"
            )
        return with_rulings(self.for_checking(match_id), Rulings(self._database).of(row.run_id))

    def ids(self, run_id: str | None = None) -> Iterator[str]:
        """Oldest first, in flat memory."""
        last = 0
        while True:
            conditions: list[ColumnElement[bool]] = [matches.c.serial > last]
            if run_id is not None:
                conditions.append(matches.c.run_id == run_id)
            query = select(matches.c.serial, matches.c.id).where(*conditions).order_by(matches.c.serial)
            with self._database.reading() as connection:
                rows = connection.execute(query.limit(_ROWS_AT_ONCE)).all()
            if not rows:
                return
            yield from (row.id for row in rows)
            last = rows[-1].serial

    def for_checking(self, match_id: str) -> MatchRecord:
        """A whole record, even one that is sealed. Show nothing of it."""
        try:
            with self._database.reading() as connection:
                row = connection.execute(select(matches).where(matches.c.id == match_id)).first()
            if row is None:
                raise self.missing(match_id)
            seat_rows = self._seats_of([match_id])[match_id]
            record = MatchRecord(
                **{name: getattr(row, name) for name in _PLAIN},
                run=row.run_id,
                result=_result(row, seat_rows),
                bot_seeds=tuple(seat.seed for seat in seat_rows if seat.seed is not None),
                incidents=tuple(_incidents(row)),
            )
            record.digest()  # SQLite lets any column hold anything, and this touches them all.
            return record
        except (AttributeError, TypeError, ValueError):
            raise AlteredError(
                match_id, "a value in the record is not of the kind that is stored there"
            ) from None

    def missing(self, match_id: str) -> NotFoundError:
        """For an id that no match has. It may lack the ending of a match that was dealt afresh."""
        c = matches.c
        query = select(c.id).where(
            c.run_id == match_id.partition("-")[0], c.id.startswith(f"{match_id}.", autoescape=True)
        )
        with self._database.reading() as connection:
            meant = connection.scalar(query.limit(1))
        remedy = f"did you mean {meant}?" if meant else "`cardref replay` lists them"
        return NotFoundError(f"there is no match {match_id[:80]!r}: {remedy}")

    def _seats_of(self, match_ids: list[str]) -> dict[str, list[Any]]:
        query = select(*_SEAT_COLUMNS, seats.c.seed, seats.c.match_id).where(seats.c.match_id.in_(match_ids))
        seated: dict[str, list[Any]] = {match_id: [] for match_id in match_ids}
        with self._database.reading() as connection:
            for row in connection.execute(query.order_by(seats.c.seat)):
                seated[row.match_id].append(row)
        return seated


def _incidents(row: Any) -> list[Incident]:
    return [Incident(move, seat, IncidentKind(kind), detail) for move, seat, kind, detail in row.incidents]


def _result(row: Any, seat_rows: list[Any]) -> MatchResult:
    seated = tuple(SeatResult(*seat[: len(_SEAT_FIELDS)]) for seat in seat_rows)
    return MatchResult(row.number, row.deal, seated, row.played)


def _match_row(record: MatchRecord, copies: int) -> dict[str, Any]:
    return {
        **{name: getattr(record, name) for name in _PLAIN},
        "run_id": record.run,
        "number": record.result.number,
        "deal": record.result.deal,
        "copies": copies,
        "played": record.result.played,
        "incidents": [[i.move, i.seat, i.kind, i.detail] for i in record.incidents],
    }


def _seat_rows(record: MatchRecord) -> Iterator[dict[str, Any]]:
    for index, seat in enumerate(record.result.seats):
        seed = record.bot_seeds[index] if record.bot_seeds else None
        yield dict(
            zip(_SEAT_FIELDS, _seat_values(seat), strict=True), match_id=record.id, seat=index, seed=seed
        )
