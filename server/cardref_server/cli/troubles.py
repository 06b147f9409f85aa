"""Tells a bot's author what went wrong in a run: the first fault of each kind, restarts and withdrawal."""

from __future__ import annotations

import sys

from cardref_server.arena.run import Run
from cardref_server.cli.running import show_output
from cardref_server.referee.record import FAULTS, IncidentKind, MatchRecord


class Troubles:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._told: set[tuple[str, IncidentKind]] = set()

    def note(self, record: MatchRecord) -> None:
        for incident in record.incidents:
            bot = record.bots[incident.seat]
            if incident.kind not in FAULTS or (bot, incident.kind) in self._told:
                continue
            self._told.add((bot, incident.kind))
            _warn(f"bot {bot} made a fault in match {record.id}, move {incident.move + 1}: {incident.detail}")
            if incident.kind is IncidentKind.BOT_ERROR:
                show_output(self._run.roster.entrants[bot].last_error.partition("\n")[2])

    def sum_up(self) -> None:
        withdrawn = self._run.roster.withdrawn
        if excluded := len(self._run.spec.excluded):
            _warn(f"broken bots were left out ({excluded} in all): `cardref logs NAME` has each one's report")
        for bot, supervisor in self._run.crew.supervisors.items():
            if bot in withdrawn:
                _warn(f"bot {bot} was withdrawn and forfeited its other matches: {withdrawn[bot]}")
            elif supervisor.restarts:
                _warn(
                    f"bot {bot} was restarted ({len(supervisor.restarts)} in all): {supervisor.restarts[0]}"
                )
            else:
                continue
            show_output("\n".join(supervisor.last_words().splitlines()[-12:]))


def _warn(message: str) -> None:
    print("warning:", message, file=sys.stderr)
