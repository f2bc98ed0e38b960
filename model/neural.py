"""A time-delay network that scores the states of HMMs."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

ACTIVATION_UNIT = 256
"""The runtime's activations are Q8."""


@dataclass(frozen=True)
class Layer:
    weights: NDArray[np.float64]
    """(outputs, inputs)"""
    biases: NDArray[np.float64]


@dataclass(frozen=True)
class Block:
    """Reads three steps of the stream, `spacing` apart, through a ReLU, and adds to one of them."""

    spacing: int
    waits: bool
    """It adds to the middle one, and so looks ahead; if not, to the latest."""
    read: Layer
    add: Layer


@dataclass(frozen=True)
class NeuralNet:
    stride: int
    """Frames in a step. They all get the same scores."""
    centre: NDArray[np.float64]
    spread: NDArray[np.float64]
    first: Layer
    """From a step's standardized frames to the stream."""
    blocks: tuple[Block, ...]
    last: Layer
    """From the stream, through a ReLU, to what the states see."""
    scores: Layer
    """Each state's log likelihood up to a constant, and then the background's rows."""
    background_rows: int = 1
    """The highest of them predicts the best state's score."""

    @property
    def state_count(self) -> int:
        return len(self.scores.biases) - self.background_rows

    @property
    def layers(self) -> list[Layer]:
        inner = [layer for block in self.blocks for layer in (block.read, block.add)]
        return [self.first, *inner, self.last, self.scores]

    @property
    def state_scores(self) -> Layer:
        return self.scores_of(np.arange(self.state_count), False)

    @property
    def background(self) -> Layer:
        return self.scores_of(np.arange(0), True)

    def with_scores(self, states: Layer, background: Layer) -> NeuralNet:
        weights = np.vstack([states.weights, background.weights])
        scores = Layer(weights, np.append(states.biases, background.biases))
        return replace(self, scores=scores, background_rows=len(background.biases))

    def scores_of(self, states: NDArray[np.int64], with_background: bool) -> Layer:
        rows = np.append(states, range(-self.background_rows, 0)) if with_background else states
        return Layer(self.scores.weights[rows], self.scores.biases[rows])
