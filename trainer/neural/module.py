"""The network in PyTorch, made from a model's and turned back into one."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from sorigeul.export.neural import LEAST_SPREAD, weight_bits
from sorigeul.model.neural import Block, Layer, NeuralNet
from sorigeul.trainer.estimation import moments
from sorigeul.trainer.neural.shapes import NetShape
from sorigeul.trainer.trellis.tables import Frames

SCORE_SCALE = 2.0
"""Nats of a score for each of a logit. It gives scores the range that Gaussians have."""


def untrained(shape: NetShape, frames: Frames, states: int, rng: np.random.Generator) -> NeuralNet:
    def layer(outputs: int, inputs: int, gain: float = 1.0) -> Layer:
        return Layer(rng.normal(0, gain / np.sqrt(inputs), (outputs, inputs)), np.zeros(outputs))

    (mean, variance), width, inner = moments(frames), shape.width, shape.inner
    blocks = tuple(
        Block(spacing, i < shape.waiting_blocks, layer(inner, 3 * width), layer(width, inner, 0.3))
        for i, spacing in enumerate(shape.spacings)
    )
    net = NeuralNet(
        shape.stride,
        np.rint(mean),
        np.maximum(np.sqrt(variance), LEAST_SPREAD),
        layer(width, shape.stride * len(mean)),
        blocks,
        layer(width, width),
        layer(states + shape.background_rows, width, 0.3),
        shape.background_rows,
    )
    net.scores.weights[states:] = 0
    return net


def context_frames(net: NeuralNet) -> tuple[int, int]:
    """How many a step's scores depend on, before its own and after them."""
    after = sum(block.spacing for block in net.blocks if block.waits)
    return net.stride * (2 * sum(b.spacing for b in net.blocks) - after), net.stride * after


class Module(nn.Module):
    def __init__(self, net: NeuralNet) -> None:
        super().__init__()
        self.net, self.rounds_weights = net, False
        hidden, scores = net.layers[:-1], net.state_scores
        layers = [*hidden, Layer(scores.weights / SCORE_SCALE, scores.biases / SCORE_SCALE)]
        self.weights = nn.ParameterList(torch.tensor(a.weights).float() for a in layers)
        self.biases = nn.ParameterList(torch.tensor(a.biases).float() for a in layers)
        self.centre = nn.Buffer(torch.tensor(net.centre).float())
        self.spread = nn.Buffer(torch.tensor(net.spread).float())

    def forward(self, frames: Tensor) -> Tensor:
        """From (steps, chunks, stride, features) to logits for the steps that have context."""
        return self._layer(-1, self.hidden(frames))

    def hidden(self, frames: Tensor) -> Tensor:
        """What the states see."""
        stream = self._layer(0, ((frames - self.centre) / self.spread).flatten(2))
        for number, block in enumerate(self.net.blocks):
            gap = block.spacing
            taps = stream[: -2 * gap], stream[gap:-gap], stream[2 * gap :]
            inner = self._layer(1 + 2 * number, torch.cat(taps, 2)).relu()
            stream = taps[1 if block.waits else 2] + self._layer(2 + 2 * number, inner)
        return self._layer(-2, stream).relu()

    def trained(self) -> NeuralNet:
        """With the background that it had before."""
        first, *inner, last, scores = (
            Layer(*(part.detach().cpu().double().numpy() for part in (_rounded(weights), biases)))
            for weights, biases in zip(self.weights, self.biases, strict=True)
        )
        blocks = tuple(
            replace(block, read=read, add=add)
            for block, read, add in zip(self.net.blocks, inner[::2], inner[1::2], strict=True)
        )
        scores = Layer(SCORE_SCALE * scores.weights, SCORE_SCALE * scores.biases)
        net = replace(self.net, first=first, blocks=blocks, last=last)
        return net.with_scores(scores, self.net.background)

    def _layer(self, number: int, inputs: Tensor) -> Tensor:
        weights = self.weights[number]
        if self.rounds_weights:  # the gradient passes as if nothing were rounded
            weights = weights + (_rounded(weights) - weights).detach()
        return nn.functional.linear(inputs, weights, self.biases[number])


def _rounded(weights: Tensor) -> Tensor:
    unit = 2.0 ** weight_bits(float(weights.detach().abs().max()))
    return (weights * unit).round() / unit
