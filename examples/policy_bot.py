"""Plays two-player UNO with the policy that train_policy.py saved.

cardref match policy_bot.py random --matches 200 --option max_rounds=1
"""

from pathlib import Path

import numpy as np
from train_policy import features

import cardref
from cardref.rl import Encoder

WEIGHTS = np.load(Path(__file__).with_name("policy.npy"))


class Policy(cardref.Bot):
    games = ("uno",)

    def on_start(self, match):
        self.encoder = Encoder(match)

    def choose(self, turn):
        legal, rows = features(self.encoder.observe(turn))
        return self.encoder.action(legal[np.argmax(rows @ WEIGHTS)])
