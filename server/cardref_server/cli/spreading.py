"""Reads --workers and --scheduler, and tells what went wrong on the workers."""

from __future__ import annotations

import sys
from importlib.util import find_spec

from cardref_server.arena.run import Run
from cardref_server.cli.running import show_output
from cardref_server.cluster.coordinator import Coordinator
from cardref_server.cluster.pool import LocalPool
from cardref_server.errors import UsageError
from cardref_server.tournament.spec import Spec

_LINES_SHOWN = 12


def coordinator_for(spec: Spec, workers: int | None, scheduler: str | None) -> Coordinator | None:
    if workers is None and scheduler is None:
        return None
    if workers is not None and scheduler is not None:
        raise UsageError("--workers is for this machine and --scheduler for a cluster: give one of them")
    if spec.has_remote_bots:
        raise UsageError(
            "workers play only launched bots, not remote ones or a ladder: leave out --workers or --scheduler"
        )
    if scheduler is None:
        return Coordinator(LocalPool(workers or 1))
    if find_spec("distributed") is None:
        raise UsageError("--scheduler needs Dask: install cardref with its extra `cluster`")
    from cardref_server.cluster.dask_pool import DaskPool  # Slow to load, and seldom needed.

    return Coordinator(DaskPool(scheduler))


def sum_up_workers(run: Run) -> None:
    if not isinstance(coordinator := run.workers, Coordinator):
        return
    for bot, restarts in coordinator.restarts.items():
        if reason := run.roster.withdrawn.get(bot):
            print(
                f"warning: bot {bot} was withdrawn and forfeited its other matches: {reason}", file=sys.stderr
            )
        elif restarts:
            print(
                f"warning: bot {bot} was restarted ({len(restarts)} in all): {restarts[0]}", file=sys.stderr
            )
        else:
            continue
        show_output("\n".join(coordinator.output(bot).decode(errors="replace").splitlines()[-_LINES_SHOWN:]))
