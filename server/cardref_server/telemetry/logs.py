"""Logs go to standard error, as JSON unless it is a terminal. Never log a seed, a token or a card."""

from __future__ import annotations

import sys
import traceback
from pathlib import Path

import structlog


def configure_logs(level: int) -> None:
    on_terminal = sys.stderr.isatty()
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="%H:%M:%S" if on_terminal else "iso", utc=not on_terminal),
            structlog.dev.ConsoleRenderer() if on_terminal else structlog.processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        # Looked up each time, so that lines appear above a progress bar that has taken the stream over.
        logger_factory=lambda *_: structlog.PrintLogger(sys.stderr),
    )


def whereabouts(error: BaseException) -> str:
    """An unexpected exception's kind and place, without its text, which could show a hand."""
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    return f"{type(error).__name__} at " + " < ".join(
        f"{Path(f.filename).name}:{f.lineno}" for f in reversed(frames)
    )
