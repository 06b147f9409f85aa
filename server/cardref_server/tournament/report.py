"""All that is shown of a run's results: the standings and, for a knockout, the bracket."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from cardref_server.referee.results import MatchResult
from cardref_server.tournament.formats import schedule_for
from cardref_server.tournament.formats.knockout import Knockout
from cardref_server.tournament.spec import Spec
from cardref_server.tournament.standings import Standings, Tally


@dataclass(frozen=True, slots=True)
class Report:
    run: str
    name: str
    standings: Standings
    bracket: list[dict[str, Any]]
    """Empty unless it is a knockout."""

    @staticmethod
    def of(run: str, spec: Spec, results: Iterable[MatchResult]) -> Report:
        """Takes the results in the order stored."""
        tally, schedule = Tally(spec.bots), schedule_for(spec)
        knockout = schedule if isinstance(schedule, Knockout) else None
        for result in results:
            tally.add(result)
            if knockout:
                knockout.record(result)
        return Report(run, spec.name, tally.standings(), knockout.bracket() if knockout else [])

    def as_json(self) -> dict[str, Any]:
        bracket = {"bracket": self.bracket} if self.bracket else {}
        return {"run": self.run, "name": self.name, **self.standings.as_json(), **bracket}
