"""`cardref check`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from cardref_server.cli import options
from cardref_server.cli.running import show_output
from cardref_server.cli.second_opinion import on_scratch_referee
from cardref_server.conformance.examination import Verdict, examine
from cardref_server.conformance.printing import report_json, summary_text, verdict_text
from cardref_server.launch.program import find_program, split_name
from cardref_server.referee.settings import ClockSettings

_CLOCK = ClockSettings()


def command(
    bot: Annotated[str, typer.Argument(metavar="BOT", help=options.BOT_HELP)],
    move_time: options.MoveTime = _CLOCK.move_time,
    time_bank: options.TimeBank = _CLOCK.time_bank,
    startup_time: options.StartupTime = _CLOCK.startup_time,
    as_json: options.Json = False,
) -> None:
    """Test a bot against the protocol, and say how to mend what fails. The exit status is then 1."""
    clock = options.from_flags(
        ClockSettings, move_time=move_time, time_bank=time_bank, startup_time=startup_time
    )
    name, source = split_name(bot)
    program = find_program(source, Path.cwd())

    def show(verdict: Verdict) -> None:
        if not as_json:
            print(verdict_text(verdict), flush=True)
        show_output(verdict.output)

    report = on_scratch_referee(lambda arena: examine(arena, name, program, clock, show))
    print(json.dumps(report_json(report)) if as_json else summary_text(report))
    if not report.passed:
        raise typer.Exit(1)
