"""Runs the lines in order. After a failure the bot is started anew, so that one fault fails one line."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from cardref_server.arena.arena import Arena
from cardref_server.conformance.candidate import Candidate, FailedError
from cardref_server.conformance.lines import HELLO, Line, lines_after_hello
from cardref_server.launch.program import Program
from cardref_server.referee.settings import ClockSettings


class Result(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    SKIP = "skip"


@dataclass(frozen=True, slots=True)
class Verdict:
    name: str
    result: Result
    detail: str
    """What was checked, or the cause of the failure and its remedy, or why the line was skipped."""
    output: str = ""
    """What the bot printed during a line that it failed."""


@dataclass(frozen=True, slots=True)
class Report:
    verdicts: list[Verdict]
    seconds: list[float]
    """The time on the clock for each decision."""

    @property
    def passed(self) -> bool:
        return all(verdict.result is Result.PASS for verdict in self.verdicts)


async def examine(
    arena: Arena, name: str, program: Program, clock: ClockSettings, on_verdict: Callable[[Verdict], None]
) -> Report:
    """The arena must serve nobody else. A failed hello or restart ends the check."""
    bot = Candidate(arena, name, program, clock)
    verdicts: list[Verdict] = []
    passed: set[str] = set()

    def note(verdict: Verdict) -> None:
        verdicts.append(verdict)
        if verdict.result is Result.PASS:
            passed.add(verdict.name)
        on_verdict(verdict)

    try:
        note(await _judge(HELLO, bot))
        for line in lines_after_hello(bot.hellos[0].games, passed) if passed else ():
            if missing := [need for need in line.needs if need not in passed]:
                note(Verdict(line.name, Result.SKIP, f"it needs {missing[0]} to pass"))
                continue
            note(await _judge(line, bot))
            if not bot.hellos:
                break
    finally:
        await bot.stop()
    return Report(verdicts, bot.seconds)


async def _judge(line: Line, bot: Candidate) -> Verdict:
    bot.begin_line()
    remedy = ""
    try:
        if not bot.running:
            await bot.start()
        remedy = line.remedy
        remark = await line.run(bot)
    except FailedError as failure:
        remedy = failure.remedy or remedy
        detail = f"{failure.problem}; {remedy}" if remedy else failure.problem
        verdict = Verdict(line.name, Result.FAIL, detail, bot.output())
        await bot.stop()
        return verdict
    return Verdict(line.name, Result.PASS, f"{line.about}: {remark}" if remark else line.about)
