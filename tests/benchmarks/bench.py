"""What each part of the benchmark is given: the command, rlcard's speeds in this run, and the report."""

import random
import statistics
import time
from functools import cached_property

import psutil


def median_rate(play, repeats=5, seconds=0.6):
    """`play` does a little work and returns how many decisions it was."""
    rates = []
    for _ in range(repeats):
        decisions, start = 0, time.perf_counter()
        while (spent := time.perf_counter() - start) < seconds:
            decisions += play()
        rates.append(decisions / spent)
    return statistics.median(rates)


def peak_megabytes(running):
    """The most that a started command's own process held, without its bots. Returns when it has ended."""
    process, peak = psutil.Process(running.pid), 0
    while running.process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.05)
    return peak / 1e6


class Bench:
    cardref = None
    """The `cardref` command, in a folder of this part's own."""

    def __init__(self):
        self.missed = []

    def report(self, what, value, unit="", *, at_least=None, under=None, note=""):
        target = ""
        if at_least is not None or under is not None:
            met = value >= at_least if under is None else value < under
            goal = f"at least {at_least:,g}" if under is None else f"under {under:,g}"
            target = f"{'met' if met else 'MISSED'}: {goal}"
            if not met:
                self.missed.append(what)
        figure = f"{value:,.0f}" if value >= 100 or value == int(value) else f"{value:.2f}"
        print(f"  {what:<56}{figure:>10} {unit:<14}{target:<22}{note}".rstrip(), flush=True)

    @cached_property
    def rlcard_step_rate(self):
        """Decisions a second in rlcard's raw game loop, with four players choosing at random."""
        from rlcard.games.uno.game import UnoGame

        game, choice = UnoGame(num_players=4), random.Random(1).choice

        def play():
            state, _ = game.init_game()
            decisions = 0
            while not game.is_over():
                state, _ = game.step(choice(state["legal_actions"]))
                decisions += 1
            return decisions

        rate = median_rate(play)
        self.report("rlcard's game.step loop", rate, "decisions/s")
        return rate

    @cached_property
    def rlcard_run_rate(self):
        """Decisions a second in rlcard's `env.run`, with its own random agents."""
        import rlcard
        from rlcard.agents.random_agent import RandomAgent

        env = rlcard.make("uno", config={"seed": 1})
        env.set_agents([RandomAgent(env.num_actions) for _ in range(env.num_players)])

        def play():
            before = env.timestep
            env.run(is_training=True)  # The quicker of its two modes.
            return env.timestep - before

        rate = median_rate(play)
        self.report("rlcard's env.run", rate, "decisions/s")
        return rate
