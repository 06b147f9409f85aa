"""Trains the expert's network for one game: `python -m tests.training uno WEIGHTS.json --rounds N`."""

import argparse
import json
from pathlib import Path
from random import Random

import numpy as np

from tests.training.episodes import play_round
from tests.training.ppo import Model, improve

HIDDEN = (48, 24)
BATCH = 1000


class _Indifferent:
    """Stands in for the policy in one round, which shows how many features there are."""

    def forward(self, inputs):
        return [np.zeros((len(inputs), 1))]


def train(game, rounds, seed, rate, start=None):
    """Yields the rounds played, the mean gain and the policy after each batch."""
    rng, noise = Random(f"training {seed}"), np.random.default_rng(seed)
    while not (probe := play_round(game, _Indifferent(), rng, noise)):
        pass
    policy = Model(start) if start else Model.fresh((probe[0].inputs[0].shape[1], *HIDDEN, 1), noise)
    critic = Model.fresh((len(probe[0].situations[0]), 64, 32, 1), noise)
    for played in range(0, rounds, BATCH):
        left = 1 - played / rounds
        count = min(BATCH, rounds - played)
        traces = [trace for _ in range(count) for trace in play_round(game, policy, rng, noise)]
        gain = improve(policy, critic, traces, rate * (0.03 + left), 0.015 * left, noise)
        yield played + count, gain, policy


def write(policy, path):
    """A line for each input's weights, to three places."""

    def line(numbers):
        return json.dumps([round(float(number), 3) for number in numbers], separators=(",", ":"))

    layers = [
        '{"weights": [\n' + ",\n".join(map(line, weights)) + '],\n"biases": ' + line(biases) + "}"
        for weights, biases in policy.layers
    ]
    path.write_text("[" + ",\n".join(layers) + "]\n", encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.training", description=__doc__)
    parser.add_argument("game", choices=("uno", "uno-hearts"))
    parser.add_argument("weights", type=Path, help="the file to write, after every batch")
    parser.add_argument("--rounds", type=int, required=True)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rate", type=float, default=0.002, help="the learning rate at the start")
    parser.add_argument("--start", type=Path, help="weights to go on from")
    args = parser.parse_args()
    start = args.start and [
        (layer["weights"], layer["biases"]) for layer in json.loads(args.start.read_bytes())
    ]
    for played, gain, policy in train(args.game, args.rounds, args.seed, args.rate, start):
        write(policy, args.weights)
        print(f"{played} rounds, mean gain {gain:+.3f}", flush=True)


if __name__ == "__main__":
    main()
