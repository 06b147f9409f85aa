"""Scores actions from their features, with the weights that `python -m tests.training` writes."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass(slots=True)
class Choice:
    """A decision in numbers."""

    table: Sequence[float]
    """The features that all its actions share."""
    actions: Sequence[Any]
    rows: Sequence[Sequence[float]]
    """The features of each action."""

    def inputs(self) -> Array:
        inputs = np.empty((len(self.rows), len(self.table) + len(self.rows[0])))
        inputs[:, : len(self.table)] = self.table
        inputs[:, len(self.table) :] = self.rows
        return inputs


@dataclass(slots=True)
class Network:
    """Layers of weights and biases, with a rectifier between each and the next."""

    layers: list[tuple[Array, Array]]

    def scores(self, choice: Choice) -> Array:
        values = choice.inputs()
        for weights, biases in self.layers[:-1]:
            values = np.maximum(values @ weights + biases, 0.0)
        weights, biases = self.layers[-1]
        return (values @ weights + biases)[:, 0]


def trained(game: str) -> Network:
    layers = json.loads((files("cardref_bots.expert") / f"{game}.json").read_bytes())
    return Network([(np.array(layer["weights"]), np.array(layer["biases"])) for layer in layers])
