"""What metrics cost: a tournament of short matches between four `random` processes, scraped every second."""

import statistics
import time
from contextlib import suppress
from http.client import HTTPException

from tests.harness.scraping import get
from tests.harness.tournaments import tournament_file


def rate_of(cardref, name, matches, scraped):
    """Decisions a second, from the first deal to the last result."""
    bots = dict.fromkeys("abcd", "random")
    text = tournament_file(bots, name=name, seats=4, matches=matches, concurrency=256, seed="1")
    flags = "--json", "--metrics", "127.0.0.1:0" if scraped else "off"
    running = cardref.start("tournament", "run", cardref.write("cup.toml", text), *flags)
    url = running.wait_for_log("listening")["metrics"] if scraped else None
    while running.process.poll() is None:
        if url:
            with suppress(OSError, HTTPException):  # It has just ended.
                get(url)
        time.sleep(1)
    span = "SELECT max(ended_ms) - min(started_ms) FROM matches JOIN runs ON run_id = runs.id WHERE name = ?"
    return 1000 * running.json()["decisions"] / cardref.sql(span, name)[0][0]


def run(bench, matches=4000, pairs=7):
    losses = []
    for pair in range(pairs):
        order = (False, True) if pair % 2 else (True, False)
        rates = {on: rate_of(bench.cardref, f"{pair}-{on}", matches, on) for on in order}
        losses.append(100 * (1 - rates[True] / rates[False]))
    note = f"from {min(losses):.1f} to {max(losses):.1f}"
    what = f"throughput lost to metrics, median of {pairs} pairs"
    bench.report(what, statistics.median(losses), "%", under=5, note=note)
