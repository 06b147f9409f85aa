"""Proximal policy optimisation in NumPy, for a policy that scores each action of a decision on its own."""

from itertools import pairwise

import numpy as np

_CLIP = 0.2
_TRACE_DECAY = 0.8
_EPOCHS = 2
_MINIBATCH = 1024


class Model:
    """A network like the expert's, with what it takes to train it by Adam."""

    def __init__(self, layers):
        self.layers = [[np.asarray(part, np.float32) for part in layer] for layer in layers]
        self._moments = [[np.zeros((2, *part.shape), np.float32) for part in layer] for layer in self.layers]
        self._steps = 0

    @classmethod
    def fresh(cls, sizes, noise):
        layers = [[noise.normal(0, wide**-0.5, (wide, out)), np.zeros(out)] for wide, out in pairwise(sizes)]
        layers[-1][0] *= 0.1
        return cls(layers)

    def forward(self, inputs):
        """The values at every layer, inputs first."""
        values = [inputs]
        for weights, biases in self.layers[:-1]:
            values.append(np.maximum(values[-1] @ weights + biases, 0))
        weights, biases = self.layers[-1]
        return [*values, values[-1] @ weights + biases]

    def climb(self, values, slope, rate):
        """One step uphill, given the objective's slope at each output."""
        self._steps += 1
        rate *= (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        slope = slope[:, None].astype(np.float32)
        for layer, moments, below in zip(self.layers[::-1], self._moments[::-1], values[-2::-1], strict=True):
            gradients = below.T @ slope, slope.sum(0)
            if below is not values[0]:
                slope = slope @ layer[0].T * (below > 0)
            for part, (mean, square), gradient in zip(layer, moments, gradients, strict=True):
                mean += 0.1 * (gradient - mean)
                square += 0.001 * (gradient**2 - square)
                part += rate * mean / (np.sqrt(square) + 1e-6)


def _log_chances(scores, sizes):
    starts = np.cumsum(sizes) - sizes
    scores = scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)
    return scores - np.repeat(np.log(np.add.reduceat(np.exp(scores), starts)), sizes), starts


def _advantages(traces, values):
    """Generalised advantage estimates, and the mean gain of a round."""
    advantages, gains, start = [], [], 0
    for trace in traces:
        count = len(trace.picks)
        rewards = np.diff(trace.chances) / trace.stake
        own = values[start : start + count]
        surprises = (rewards + np.append(own[1:], 0) - own).tolist()
        for step in range(count - 2, -1, -1):
            surprises[step] += _TRACE_DECAY * surprises[step + 1]
        advantages += surprises
        gains.append(rewards.sum())
        start += count
    return np.array(advantages), np.mean(gains)


def improve(policy, critic, traces, rate, curiosity, noise):
    """Learns from a batch of rounds, and returns their mean gain. `curiosity` rewards varied play."""
    decisions = [inputs for trace in traces for inputs in trace.inputs]
    inputs, sizes = np.concatenate(decisions), np.array([len(rows) for rows in decisions])
    picks = np.array([pick for trace in traces for pick in trace.picks])
    situations = np.array([each for trace in traces for each in trace.situations], np.float32)
    values = critic.forward(situations)[-1][:, 0]
    advantages, gain = _advantages(traces, values)
    returns = values + advantages
    advantages = (advantages - advantages.mean()) / advantages.std()
    logs, firsts = _log_chances(policy.forward(inputs)[-1][:, 0], sizes)
    old_logs = logs[firsts + picks]

    for _ in range(_EPOCHS):
        for batch in np.array_split(noise.permutation(len(sizes)), max(len(sizes) // _MINIBATCH, 1)):
            counts = sizes[batch]
            rows = np.repeat(firsts[batch] - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
            layers = policy.forward(inputs[rows])
            logs, starts = _log_chances(layers[-1][:, 0], counts)
            chances, chosen, advantage = np.exp(logs), starts + picks[batch], advantages[batch]
            ratio = np.exp(logs[chosen] - old_logs[batch])
            push = advantage * ratio * (np.sign(advantage) * (ratio - 1) < _CLIP)
            entropy = -np.add.reduceat(chances * logs, starts)
            slope = -chances * (np.repeat(push, counts) + curiosity * (logs + np.repeat(entropy, counts)))
            slope[chosen] += push
            policy.climb(layers, slope / len(batch), rate)
            layers = critic.forward(situations[batch])
            critic.climb(layers, (returns[batch] - layers[-1][:, 0]) / len(batch), max(rate, 5e-4))
    return gain
