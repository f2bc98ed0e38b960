"""A network's background: a few rows whose highest score predicts that of the best state."""

import numpy as np
import torch
from torch import Tensor

from sorigeul.model.neural import Layer

_BATCH, _MOST_STEPS, _RATE = 1024, 4000, 0.03
_LEAST_NEW_STEPS = 400
_STEPS_AT_ONCE = 20_000


def fitted_background(scores: Layer, old: Layer, hidden: Tensor, rng: np.random.Generator) -> Layer:
    """The less `hidden` there is, the nearer to `old`, unless that is a new network's zeros."""
    states = torch.tensor(np.column_stack([scores.weights, scores.biases])).float()
    rows = torch.tensor(np.column_stack([old.weights, old.biases])).float()
    inputs = torch.nn.functional.pad(hidden.float(), (0, 1), value=1)
    parts = [(some @ states.T).max(1) for some in torch.split(inputs, _STEPS_AT_ONCE)]
    best, winners = map(torch.cat, zip(*parts, strict=True))
    steps = min(len(inputs) // 64 + 1, _MOST_STEPS)
    rate = _RATE * steps / _MOST_STEPS
    if not rows.any():
        # Each starts between one plane through all the frames and a state that often wins.
        plane = torch.linalg.lstsq(inputs.double(), best.double(), driver="gelsd").solution.float()
        often = torch.bincount(winners, minlength=len(states)).argsort(descending=True, stable=True)
        chosen = often[np.linspace(0, len(states) // 4, len(rows)).astype(int)]
        rows, steps, rate = (plane + states[chosen]) / 2, max(steps, _LEAST_NEW_STEPS), _RATE
    rows[:, -1] += (best - (inputs @ rows.T).amax(1)).median()

    most = float(states[:, :-1].abs().max())  # a larger weight would cost the states a bit
    optimizer = torch.optim.Adam([rows.requires_grad_()])
    for step in range(steps):
        batch = torch.from_numpy(rng.integers(len(inputs), size=_BATCH))
        predicted = (inputs[batch] @ rows.T).amax(1)
        torch.autograd.backward(torch.nn.functional.smooth_l1_loss(predicted, best[batch]))
        optimizer.param_groups[0]["lr"] = rate * (1 - step / steps)
        optimizer.step()
        optimizer.zero_grad()
        rows.detach()[:, :-1].clamp_(-most, most)
    found = rows.detach().double().numpy()
    return Layer(found[:, :-1], found[:, -1])
