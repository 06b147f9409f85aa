"""Tries each action in sampled worlds, plays each round out by first actions, and takes the best on average.

cardref match search_bot.py random random random --game uno-hearts --matches 10
"""

import time

import cardref

PLAYOUTS = 100


class Search(cardref.Bot):
    games = ("uno-hearts",)

    def on_start(self, match):
        self.knowledge = cardref.Knowledge(match)

    def choose(self, turn):
        self.knowledge.update(turn)
        if len(turn.legal) == 1:
            return turn.legal[0]
        deadline = time.monotonic() + (turn.clock.move_time / 2 if turn.clock else float("inf"))
        cost = dict.fromkeys(turn.legal, 0)
        for _ in range(max(PLAYOUTS // len(turn.legal), 1)):
            world = self.knowledge.sample(turn.rng)
            for action in turn.legal:
                state = world.copy()
                state.apply(action)
                while state.legal and state.round == world.round:
                    state.apply(state.legal[0])
                cost[action] += state.seats * state.scores[turn.match.seat] - sum(state.scores)
            if time.monotonic() > deadline:
                break
        return min(cost, key=cost.get)
