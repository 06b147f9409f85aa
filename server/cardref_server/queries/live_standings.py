"""One run's standings, their history and its rounds, brought up to date from the results stored since.

A long run is counted on from a stored summary. A new ruling makes that out of date, and all is counted again.
"""

from __future__ import annotations

import math
import time
from array import array
from bisect import bisect_left
from collections import defaultdict
from contextlib import suppress
from typing import Any

from cardref_server.errors import StoreError
from cardref_server.referee.results import MatchResult
from cardref_server.store import Store
from cardref_server.store.summaries import SUMMARY_EVERY, SummaryKind
from cardref_server.tournament.formats import known_total, policy_for, schedule_for
from cardref_server.tournament.formats.swiss import Swiss
from cardref_server.tournament.results.rating_history import RatingHistory
from cardref_server.tournament.results.report import Report, ReportBuilder
from cardref_server.tournament.results.rulings import RulingKind
from cardref_server.tournament.results.standings import Row
from cardref_server.tournament.results.swiss_rounds import SwissRounds

_MATCHES_AT_ONCE = 1000
_SECONDS_AT_ONCE = 0.2
_MOST_LINES = 8
_MOST_COMPARED = 16


class LiveStandings:
    """One run's standings. Every table that is shown comes from one of these. Its calls block."""

    def __init__(self, store: Store, run_id: str, *, for_pages: bool = True) -> None:
        """Without `for_pages` it keeps only what `report` needs, which is much quicker."""
        self._store = store
        self._for_pages = for_pages
        self._run = store.runs.get(run_id)
        self._start_counting()

    @property
    def counted(self) -> int:
        return self._builder.counts.matches

    def _start_counting(self) -> None:
        store, run_id, spec = self._store, self._run.id, self._run.spec
        self._builder = ReportBuilder(spec, store.rulings.of(run_id))
        schedule = schedule_for(spec) if self._for_pages else None
        self._total = None if schedule is None else known_total(spec, schedule)
        self._swiss = (
            SwissRounds(schedule, list(spec.bots), self._builder.applied)
            if isinstance(schedule, Swiss)
            else None
        )
        self._seen = 0
        """Matches, with those that count for nothing."""
        self._serial = self._summarised = 0
        self.behind = False
        """Whether the store had more results than the last `catch_up` could take."""
        self._stored = store.matches.count(run_id)
        self._history = RatingHistory(self._stored)
        self._serials: dict[tuple[str, bool], array[int]] = defaultdict(lambda: array("q"))
        """Each bot's matches, and those in which it was at fault. No index of the store gives these."""
        self._withdrawn, self._current = self._attendance()
        if self._restore() and self._stored - self._seen <= 2 * self._summary_every:
            self._read_on(math.inf)  # One fit then does for both.
        self._fit()

    def catch_up(self) -> None:
        """Takes in the results stored since the last call, but does only a bounded amount of work."""
        store = self._store
        before, run = self._run, store.runs.get(self._run.id)
        self._run = run
        if run.spec != before.spec or len(store.rulings.of(run.id)) != len(self._builder.applied.rulings):
            self._start_counting()
        self._read_on(time.monotonic() + _SECONDS_AT_ONCE)
        if self.behind:
            return
        known = self._fitted, self._withdrawn, self._current
        self._withdrawn, self._current = self._attendance()
        if known != (self._seen, self._withdrawn, self._current):
            self._fit()

    def report(self) -> Report | None:
        """Catches up, and gives the report if that took in every stored result."""
        self.catch_up()
        return None if self.behind else self._builder.report(self._run.id, self._standings)

    def overview(self) -> dict[str, Any]:
        """What a run's page shows, as of the last `catch_up`."""
        standings, rulings = self._standings, self._builder.applied.rulings
        total = knockout.planned if (knockout := self._builder.knockout) else self._total
        uncounted = self._seen - self.counted
        rematches = sum(ruling.kind is RulingKind.REMATCH for ruling in rulings)
        compared = range(min(len(standings.rows), _MOST_COMPARED))
        return {
            "counting": self.behind,
            "counted": self.counted,
            "matches": max(self._seen, self._stored) - uncounted,
            "uncounted": uncounted,
            "total": total and total + rematches - uncounted,
            "decisions": standings.decisions,
            "rows": [self._row(row) for row in standings.rows],
            "history": [self._line(row) for row in standings.rows[:_MOST_LINES]],
            "head_to_head": [
                [_meeting(*met[other]) if other in met else None for other in compared]
                for met in standings.head_to_head.shares(compared, compared)
            ],
            "bracket": _bracket(self._builder),
            "swiss": self._swiss and self._swiss.as_json(),
            "rulings": [{"text": ruling.text, "match": ruling.match} for ruling in rulings],
            "disqualified": sorted(self._builder.applied.disqualified),
            "excluded": list(self._run.spec.excluded),
        }

    def bot(self, name: str) -> list[dict[str, Any]]:
        """An entry for each of the bot's versions."""
        standings, rows = self._standings, self._standings.rows
        own = [at for at, row in enumerate(rows) if row.bot == name]
        return [
            {
                **self._row(rows[at]),
                "history": self._line(rows[at]),
                "opponents": [
                    {"bot": rows[other].bot, "label": _label(rows[other]), **_meeting(*met[other])}
                    for other in list(met)[:_MOST_COMPARED]
                ],
            }
            for at, met in zip(own, standings.head_to_head.shares(own, range(len(rows))), strict=True)
        ]

    def serials(self, bot: str, faults: bool, before: int | None, limit: int) -> list[int]:
        """The newest of the bot's matches before that serial."""
        own = self._serials.get((bot, faults), array("q"))
        end = len(own) if before is None else bisect_left(own, before)
        return own[max(0, end - limit) : end].tolist()

    def save_summary_if_due(self) -> None:
        """A store that can only be read gets none."""
        if (
            self.behind
            or self._seen - self._summarised < self._summary_every
            or not self._can_be_summarised()
        ):
            return
        self._summarised = self._seen
        kind, state = SummaryKind.STANDINGS, dict[str, Any](counts=self._builder.counts.state())
        if self._for_pages:
            import numpy as np  # Slow to load, and a command that only lists matches does without it.

            gaps = [(*key, np.diff(own, prepend=0).astype(np.uint32)) for key, own in self._serials.items()]
            kind, state = SummaryKind.PAGES, state | {"history": self._history.state(), "serials": gaps}
        with suppress(StoreError):
            self._store.summaries.save(
                self._run.id, kind, self._seen, len(self._builder.applied.rulings), state
            )

    def _read_on(self, deadline: float) -> None:
        while True:
            fresh = self._store.matches.results_after(self._run.id, self._serial, limit=_MATCHES_AT_ONCE)
            for serial, result in fresh:
                self._add(serial, result)
            self.behind = len(fresh) == _MATCHES_AT_ONCE
            if not self.behind or time.monotonic() > deadline:
                return

    def _attendance(self) -> tuple[dict[str, str], dict[str, str]]:
        """The withdrawn bots, and the current version of each that a ladder has as an upload."""
        store, spec = self._store, self._run.spec
        current = store.versions.current(spec.event_name) if policy_for(spec).open_entry else {}
        return store.runs.withdrawals(self._run.id), {bot: each.version for bot, each in current.items()}

    def _fit(self) -> None:
        self._standings, self._fitted = self._builder.standings(self._withdrawn, self._current), self._seen

    def _add(self, serial: int, result: MatchResult) -> None:
        self._serial = serial
        self._seen += 1
        counted = self.counted
        self._builder.add(result)
        if not self._for_pages:
            return
        if self._swiss:
            self._swiss.add(result)
        for bot in {seat.bot for seat in result.seats}:
            self._serials[bot, False].append(serial)
        for bot in {seat.bot for seat in result.seats if seat.faults or seat.forfeited}:
            self._serials[bot, True].append(serial)
        if self.counted > counted and self._history.is_due(self.counted):
            self._fit()
            self._history.add(self._standings)

    @property
    def _summary_every(self) -> int:
        """A summary grows with its run, so it is written more rarely."""
        return max(SUMMARY_EVERY, self._seen // 50)

    def _can_be_summarised(self) -> bool:
        """A bracket and a Swiss's rounds are made by their schedules, which need every result."""
        return not (self._builder.knockout or self._swiss)

    def _restore(self) -> bool:
        """Takes in the stored summary, and returns whether there was one."""
        kinds = [SummaryKind.PAGES] if self._for_pages else [SummaryKind.PAGES, SummaryKind.STANDINGS]
        rulings = len(self._builder.applied.rulings)
        summary = (
            self._store.summaries.load(self._run.id, kinds, rulings) if self._can_be_summarised() else None
        )
        if summary is None:
            return False
        self._seen = self._summarised = summary.matches
        self._serial = summary.serial
        self._builder.counts.restore(summary.state["counts"])
        if self._for_pages:
            self._history.restore(summary.state["history"])
            for bot, faults, gaps in summary.state["serials"]:
                self._serials[bot, faults].frombytes(gaps.cumsum(dtype="int64").tobytes())
        return True

    def _row(self, row: Row) -> dict[str, Any]:
        return {**row.as_json(), "label": _label(row)}

    def _line(self, row: Row) -> dict[str, Any]:
        return {
            "label": _label(row),
            "points": self._history.line(row, self._standings.matches),
        }


def report_of(store: Store, run_id: str) -> Report:
    """Counts a run's results in this process, which must not be a referee's. It blocks."""
    standings = LiveStandings(store, run_id, for_pages=False)
    while (report := standings.report()) is None:
        pass
    standings.save_summary_if_due()
    return report


def _bracket(builder: ReportBuilder) -> list[dict[str, Any]] | None:
    if (knockout := builder.knockout) is None:
        return None
    return [
        {
            **shown,
            "from": list(dict.fromkeys(s[0].index for s in table.sources if isinstance(s, tuple))),
            "byes": [source for source in table.sources if isinstance(source, str) and table.round > 1],
            "why": knockout.why_through(table, shown),
        }
        for shown, table in zip(builder.bracket(), knockout.tables, strict=True)
    ]


def _label(row: Row) -> str:
    """In a season most bots have several versions, so the one that plays goes by the name alone."""
    return f"{row.bot} ({row.version})" if row.retired else row.bot


def _meeting(met: int, share: float) -> dict[str, Any]:
    return {"met": met, "share": round(share, 4)}
