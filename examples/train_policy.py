"""Trains a linear UNO policy by self-play with REINFORCE, and saves it for policy_bot.py.

python train_policy.py [EPISODES]
"""

import sys
from pathlib import Path

import numpy as np

from cardref import uno
from cardref.rl import Env

ACTIONS = uno.Action.all()
TRAITS = np.array(
    [
        [
            action.uno,
            *(action.verb == verb for verb in ("play", "catch", "challenge")),
            *(bool(action.card) and action.card.points == points for points in (20, 50)),
        ]
        for action in ACTIONS
    ]
)
COLORS = np.array([[action.color is color for color in uno.Color] for action in ACTIONS])


def features(observation):
    """The legal actions, and for each its traits and how many cards of its colour are in the hand."""
    legal = observation["action_mask"].nonzero()[0]
    held = observation["observation"][:52].reshape(4, 13).sum(axis=1)
    return legal, np.column_stack([TRAITS[legal], COLORS[legal] @ (held - held.mean())])


def train(episodes, rate=0.02):
    env = Env("uno", seats=2, max_rounds=1, max_decisions=100)
    rng = np.random.default_rng(0)
    weights = np.zeros(TRAITS.shape[1] + 1)
    for episode in range(episodes):
        env.reset(seed=episode)
        slopes = dict.fromkeys(env.agents, 0)
        for agent in env.agent_iter():
            observation, reward, done, _, _ = env.last()
            if done:
                # A beginner never goes out, so it is also paid for holding fewer cards than the other.
                own, other = observation["observation"][[234, 242]].astype(float)
                weights += rate * (reward + np.clip(other - own, -10, 10) / 10) * slopes[agent]
                env.step(None)
                continue
            legal, rows = features(observation)
            scores = rows @ weights
            pick = np.argmax(scores + rng.gumbel(size=len(legal)))
            odds = np.exp(scores - scores.max())
            slopes[agent] += rows[pick] - odds @ rows / odds.sum()
            env.step(legal[pick])
    return weights


if __name__ == "__main__":
    np.save(Path(__file__).with_name("policy.npy"), train(int(sys.argv[1]) if sys.argv[1:] else 3000))
