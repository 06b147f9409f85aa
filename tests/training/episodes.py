"""Plays single rounds from the middle of imagined matches, and records what the learner chose and gained.

The reward is the change in the chance of winning the match, scaled so that each round counts about equally.
"""

from dataclasses import dataclass, field
from random import Random

import numpy as np

from cardref import uno
from cardref_bots.expert import Expert
from cardref_bots.expert.hearts_features import hearts_chances
from cardref_bots.expert.uno_features import uno_chances
from cardref_bots.greedy import Greedy
from cardref_bots.random import Random as RandomBot
from tests.bots.table import Table, win_share


@dataclass
class Trace:
    """One seat's decisions in one round."""

    inputs: list = field(default_factory=list)
    picks: list = field(default_factory=list)
    situations: list = field(default_factory=list)
    """What the critic sees. It only steadies the learning, so it may look at hidden cards."""
    chances: list = field(default_factory=list)
    """Of winning the match, at each decision and then at the end of the round."""
    stake: float = 1.0


class Learner(Expert):
    """The expert, picking at random in proportion to the exponential of each score."""

    def __init__(self, policy, table, noise):
        self.policy, self.table, self.noise = policy, table, noise
        self.trace = Trace()

    def pick(self, choice):
        state, trace = self.table.state, self.trace
        inputs = choice.inputs().astype(np.float32)
        pick = int((self.policy.forward(inputs)[-1][:, 0] + self.noise.gumbel(size=len(inputs))).argmax())
        trace.inputs.append(inputs)
        trace.picks.append(pick)
        if isinstance(state, uno.State):
            trace.situations.append([*choice.table, *_uno_secrets(state)])
            trace.chances.append(0.0)
        else:
            trace.situations.append([*choice.table, *_hearts_secrets(state)])
            totals = [score + points for score, points in zip(state.scores, state.points, strict=True)]
            trace.chances.append(_chances(state, totals)[state.seat])
        return pick


def _uno_secrets(state):
    hand = state.hands[(state.seat + state.step) % state.seats]
    return [
        sum(card.color is None for card in hand),
        sum(card.kind is uno.Kind.WILD_DRAW_FOUR for card in hand),
        sum(card.points == 20 for card in hand) / 2,
        sum(card.points for card in hand) / 100,
        len({card.color for card in hand} - {None}) / 2,
    ]


def _hearts_secrets(state):
    led = state.trick[0].suit if state.trick else None
    best = max((play.card.number for play in state.trick if play.suit is led), default=0)
    own = [card.number for card in state.hands[state.seat] if card.suit is led]
    cost = sum(play.card.points if play.card.suit else play.card.number / 3 for play in state.trick)
    return [cost / 5, bool(led and own and min(own) > best), bool(led and not own), best / 12]


def _chances(state, totals):
    if isinstance(state, uno.State):
        return uno_chances(state.options, state.round, tuple(totals))
    return hearts_chances(state.options, state.round, totals)


def _stake(state, seat):
    """How far a typical round moves the seat's chance."""
    is_uno = isinstance(state, uno.State)
    if is_uno and state.options.max_rounds == 1:
        return 1 / state.seats**0.5 / 1.4
    step = 50 if is_uno else 8
    up, down = list(state.scores), list(state.scores)
    up[seat] += step
    down[seat] -= step
    return abs(_chances(state, up)[seat] - _chances(state, down)[seat]) / 2 + 0.03


def _uno_table(rng):
    seats = 2 if rng.random() < 0.8 else rng.choice((3, 3, 4, 4, 4, 5, 6, 8, 10))
    single = rng.random() < 0.5
    scoring = "lowest" if not single and rng.random() < 0.1 else "winner"
    options = {"max_rounds": 1 if single else 200, "scoring": scoring, "max_decisions": 600}
    table = Table.dealt("uno", seats, rng.getrandbits(62), **options)
    rival = rng.choices((Greedy, RandomBot, Learner), (5, 2, 3 if seats == 2 else 5))[0]
    if not single:
        middle = rng.uniform(0, 500)
        table.state.scores = tuple(int(min(middle * rng.uniform(0.6, 1.3), 499)) for _ in range(seats))
        table.history[:0] = [_past_draw_four(rng, seats, rival) for _ in range(int(middle / 40))]
    return table, rival


def _past_draw_four(rng, seats, rival):
    """Bots remember how these went, so a round in mid-match needs some behind it."""
    suspect = rng.randrange(seats)
    victim = (suspect + 1) % seats
    if rival is RandomBot or rng.random() < 0.7:
        return uno.Accepted(victim)
    return uno.Challenged(victim, suspect, rng.random() < 0.1, ())


def _hearts_table(rng):
    seats = 4 if rng.random() < 0.8 else rng.choice((2, 3, 3, 5, 5, 6, 7, 8))
    options = {}
    if rng.random() < 0.25:
        options = {
            "heart_lock": rng.choice(("yellow13", "any_point", "off")),
            "pass_three": rng.random() < 0.6,
            "shoot_the_moon": rng.random() < 0.4,
        }
    table = Table.dealt("uno-hearts", seats, rng.getrandbits(62), **options)
    rounds = rng.randrange(7)
    table.state.scores = tuple(
        min(int(rng.gammavariate(rounds, 6.5)), 59) if rounds else 0 for _ in range(seats)
    )
    return table, rng.choices((Greedy, RandomBot, Learner), (17, 1, 2))[0]


def play_round(game: str, policy, rng: Random, noise) -> list[Trace]:
    table, rival = _uno_table(rng) if game == "uno" else _hearts_table(rng)
    state = table.state
    state.deals_on = False
    own = rng.randrange(state.seats)
    bots = [
        Learner(policy, table, noise) if seat == own or rival is Learner else rival()
        for seat in range(state.seats)
    ]
    traces = {seat: bot.trace for seat, bot in enumerate(bots) if isinstance(bot, Learner)}
    for seat, trace in traces.items():
        trace.stake = _stake(state, seat)
    before = _chances(state, state.scores)
    table.play(bots)
    after = _chances(state, state.scores)
    for seat, trace in traces.items():
        end = win_share(state.ranks, seat) if state.ranks else after[seat]
        trace.chances.append(end - before[seat] if game == "uno" else end)
    return [trace for trace in traces.values() if trace.picks]
