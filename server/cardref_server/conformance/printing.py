"""A check's verdicts and thinking times, as text and as JSON."""

from __future__ import annotations

from collections import Counter
from statistics import median
from typing import Any

from cardref_server.conformance.examination import Report, Result, Verdict
from cardref_server.names import printable


def verdict_text(verdict: Verdict) -> str:
    result = verdict.result.upper() if verdict.result is Result.FAIL else verdict.result
    return printable(f"{result}  {verdict.name:25}  {verdict.detail}")


def summary_text(report: Report) -> str:
    counts = Counter(verdict.result for verdict in report.verdicts)
    tally = f"{counts[Result.PASS]} passed, {counts[Result.FAIL]} failed, {counts[Result.SKIP]} skipped."
    if not (seconds := report.seconds):
        return tally
    times = f"median {median(seconds) * 1000:.1f} ms, longest {max(seconds) * 1000:.1f} ms"
    return f"Thinking time over {len(seconds)} decisions, with the round trip: {times}.\n{tally}"


def report_json(report: Report) -> dict[str, Any]:
    seconds = report.seconds
    return {
        "passed": report.passed,
        "checks": [{"name": v.name, "result": v.result, "detail": v.detail} for v in report.verdicts],
        "decisions": len(seconds),
        "median_seconds": round(median(seconds), 6) if seconds else None,
        "longest_seconds": round(max(seconds), 6) if seconds else None,
    }
