"""The referee's memory with many matches at once, and as the matches add up."""

from benchmarks.bench import peak_megabytes

FOUR = ["random"] * 4


def play(bench, *arguments):
    running = bench.cardref.start(*arguments, "--json")
    peak = peak_megabytes(running)
    report = running.json()
    return peak, report, sum(row["faults"] for row in report["standings"])


def run(bench):
    peak, report, faults = play(bench, "match", *FOUR, "--matches", 1600, "--concurrency", 1000)
    bench.report("1,000 matches at once", peak, "MB", under=200)
    assert report["decisions"] > 1_000_000
    bench.report(f"false timeouts in those {report['decisions']:,} decisions", faults, under=1)

    rounds = "match", *FOUR, "--option", "max_rounds=1", "--concurrency", 256
    few, _, _ = play(bench, *rounds, "--matches", 2000)
    many, report, faults = play(bench, *rounds, "--matches", 20_000)
    note = f"{few:.0f} MB, then {many:.0f} MB"
    bench.report("20,000 single rounds against 2,000", many / few, "x the memory", under=1.1, note=note)
    note = f"{report['decisions'] / report['seconds']:,.0f} decisions/s"
    bench.report(f"false timeouts in those {report['decisions']:,} decisions", faults, under=1, note=note)

    # Twice as many matches as have room, since the first may end before the last have begun.
    bots = "\n".join(f'bot{number} = "random"' for number in range(20))
    head = (
        'name = "wide"\nseats = 2\nmatches = 20000\nconcurrency = 1024\n[options]\nmax_rounds = 1\n[bots]\n'
    )
    peak, report, faults = play(bench, "tournament", "run", bench.cardref.write("wide.toml", head + bots))
    ((at_once,),) = bench.cardref.sql(
        "SELECT max(open) FROM (SELECT sum(step) OVER (ORDER BY time, step) AS open FROM"
        " (SELECT started_ms AS time, 1 AS step FROM matches WHERE run_id = ?1"
        " UNION ALL SELECT ended_ms, -1 FROM matches WHERE run_id = ?1))",
        report["run"],
    )
    bench.report("most matches at once among 20 bots", at_once, at_least=10_000, note=f"{peak:.0f} MB")
    bench.report("false timeouts in those", faults, under=1)
