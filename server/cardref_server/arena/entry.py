"""Enters a tournament in the store, or finds the stored one that it carries on. Every call blocks."""

from __future__ import annotations

import unicodedata
from pathlib import Path

from cardref.games.spelling import unknown
from cardref_server.errors import CardrefError, NotFoundError, UsageError
from cardref_server.launch.fingerprint import fingerprint
from cardref_server.launch.program import find_program
from cardref_server.store import Store
from cardref_server.store.runs import RunState, StoredRun, new_secret
from cardref_server.tournament.changes import differences
from cardref_server.tournament.report import Report
from cardref_server.tournament.spec import Spec

KIND = "tournament"
_MOST_DIFFERENCES_SHOWN = 5

Fingerprints = dict[str, dict[str, str]]


def find(store: Store, name: str) -> StoredRun:
    name = unicodedata.normalize("NFC", name)
    if run := store.runs.named(KIND, name):
        return run
    raise NotFoundError(unknown("tournament", name, (run.name for run in store.runs.of_kind(KIND))))


def report(store: Store, run: StoredRun) -> Report:
    return Report.of(run.id, Spec.model_validate(run.spec), store.matches.results(run.id))


def check_bots(spec: Spec, directory: Path) -> Fingerprints:
    """Raises UsageError for a launched bot that is not there."""
    found = {}
    for name, bot in spec.bots.items():
        if not bot.remote:
            try:
                find_program(bot.run, directory)
                found[name] = fingerprint(bot.run, directory)
            except UsageError as error:
                raise UsageError(f"bots.{name}: {error}") from None
    return found


def enter(store: Store, spec: Spec, directory: Path, *, served: bool) -> StoredRun:
    """The run to play now. `cardref serve` carries on by itself those that are `served`.

    No other referee can enter it until `store.claims.release(spec.name)`, or until the store is closed.
    """
    store.claims.take(spec.name)
    try:
        return _enter(store, spec, directory, served)
    except BaseException:
        store.claims.release(spec.name)
        raise


def _enter(store: Store, spec: Spec, directory: Path, served: bool) -> StoredRun:
    fingerprints = check_bots(spec, directory)
    _check_tokens(store, spec)
    changes = {"spec": spec.model_dump(), "directory": str(directory), "served": served}
    run = store.runs.named(KIND, spec.name)
    if run is None:
        run = store.runs.create(KIND, spec.name, spec.model_dump(), str(directory))
        return store.runs.update(run, served=served, fingerprints=fingerprints)
    if run.state == RunState.CANCELLED:
        raise CardrefError(f"the tournament {spec.name} was cancelled: give the new one another name")
    if store.matches.count(run.id):
        check_unchanged(run, spec, fingerprints)
    else:
        # Nothing has counted yet, so a file or a bot that failed at the start may be mended.
        changes |= {"fingerprints": fingerprints, "secret": new_secret(spec.seed)}
    state = RunState.PAUSED if served and run.state == RunState.PAUSED else RunState.RUNNING
    return store.runs.update(run, **changes, state=state, attempt=run.attempt + 1)


def check_unchanged(run: StoredRun, spec: Spec, fingerprints: Fingerprints) -> None:
    found = differences(Spec.model_validate(run.spec), spec)
    if not found and not spec.open:  # A ladder takes in new versions.
        found = [
            f"bot {bot} has another {file}"
            for bot, files in run.fingerprints.items()
            for file, digest in files.items()
            if fingerprints[bot].get(file) != digest
        ]
    if found:
        more = len(found) - _MOST_DIFFERENCES_SHOWN
        listed = "; ".join(found[:_MOST_DIFFERENCES_SHOWN]) + (f"; and {more} more" if more > 0 else "")
        raise UsageError(
            f"the tournament {spec.name} has changed since it began ({listed}): "
            "undo that to resume it, or change its name to start another"
        )


def _check_tokens(store: Store, spec: Spec) -> None:
    registered = {bot.name for bot in store.tokens.bots()}
    for name, bot in spec.bots.items():
        if bot.remote and name not in registered:
            raise UsageError(
                f"bots.{name}: {store.database.name} has no token for it: run `cardref bot add {name}`"
            )
