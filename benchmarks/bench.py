"""What each part of the benchmark is given: the command, the yardsticks, and the report."""

import random
import time

import psutil


def rate(play, seconds):
    """`play` does a little work and returns how many decisions it was."""
    decisions, start = 0, time.perf_counter()
    while (spent := time.perf_counter() - start) < seconds:
        decisions += play()
    return decisions / spent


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

    def race(self, what, play, baseline, *, at_least):
        """For work in this process. A shared machine's speed drifts, so the two take turns, 15 each."""
        rival = BASELINES[baseline]()
        pairs = [(rate(play, 0.15), rate(rival, 0.15)) for _ in range(15)]
        self._compare(what, pairs, baseline, at_least)

    def race_command(self, what, measure, *, at_least):
        """`measure` runs a command and returns its decisions a second. Seven runs take turns with rlcard."""
        rival = BASELINES["env.run"]()
        pairs, before = [], rate(rival, 4)
        for _ in range(7):
            ours, after = measure(), rate(rival, 4)
            pairs.append((ours, (before + after) / 2))
            before = after
        self._compare(what, pairs, "env.run", at_least)

    def _compare(self, what, pairs, baseline, at_least):
        """Reports the pair with the median ratio."""
        pairs = sorted(pairs, key=lambda pair: pair[0] / pair[1])
        ours, theirs = pairs[len(pairs) // 2]
        least, most = (a / b for a, b in (pairs[0], pairs[-1]))
        note = f"{ours:,.0f} against {theirs:,.0f} decisions/s; ratios from {least:.2f} to {most:.2f}"
        self.report(what, ours / theirs, f"x {baseline}", at_least=at_least, note=note)


def _rlcard_steps():
    """rlcard's raw game loop, with four players choosing at random."""
    from rlcard.games.uno.game import UnoGame

    game, choice = UnoGame(num_players=4), random.Random(1).choice

    def play():
        state, _ = game.init_game()
        decisions = 0
        while not game.is_over():
            state, _ = game.step(choice(state["legal_actions"]))
            decisions += 1
        return decisions

    return play


def _rlcard_runs():
    """rlcard's `env.run`, with its own random agents."""
    import rlcard
    from rlcard.agents.random_agent import RandomAgent

    env = rlcard.make("uno", config={"seed": 1})
    env.set_agents([RandomAgent(env.num_actions) for _ in range(env.num_players)])

    def play():
        before = env.timestep
        env.run(is_training=True)  # This mode does no more work than the other.
        return env.timestep - before

    return play


def _open_spiel_steps():
    """OpenSpiel's `crazy_eights` for four, at random. Its chance moves are timed, but not counted."""
    import pyspiel

    game, choice = pyspiel.load_game("crazy_eights", {"players": 4}), random.Random(1).choice

    def play():
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            # All of a chance node's outcomes are as likely, so the quicker `legal_actions` serves.
            decisions += not state.is_chance_node()
            state.apply_action(choice(state.legal_actions()))
        return decisions

    return play


BASELINES = {"game.step": _rlcard_steps, "env.run": _rlcard_runs, "OpenSpiel": _open_spiel_steps}
