"""What a model from a file must satisfy before anything computes with it."""

from typing import get_args

import numpy as np

from sorigeul.model.contexts import ContextTrees
from sorigeul.model.hmms import Mixtures, Model, Spelling
from sorigeul.model.neural import NeuralNet


def check_sound(model: Model) -> Model:
    """Raises ValueError, naming the first bad part."""
    transitions, states = model.transitions, model.state_count
    chances = np.append(transitions.stay, transitions.skip)
    tables, by_state, by_class = model.discrete, model.state_rates, model.class_rates
    demands = {
        "spelling": model.spelling in get_args(Spelling),
        "units": all(
            u.states and 0 <= min(u.states) <= max(u.states) < states for u in model.units
        ),
        "Gaussians": _mixtures_sound(model.mixtures, states),
        "transitions": transitions.stay.shape[:-1] == (states,)
        and ((chances > 0) & (chances < 1)).all(),
        "discrete tables": not tables
        or (len(tables.chances) == states and (tables.chances > 0).all()),
        "state rates": not by_state
        or (by_state.rates.shape == (states,) and model.background is not None),
        "background": not model.background or _mixtures_sound(model.background, 1),
        "context trees": not model.contexts or _trees_sound(model.contexts),
        "network": not model.neural or _net_sound(model.neural, states),
        "class rates": not by_class or by_class.rates.shape == by_class.skips.shape,
    }
    for name, met in demands.items():
        if not met:
            raise ValueError(f"bad {name}")
    return model


def _mixtures_sound(mixtures: Mixtures, states: int) -> bool:
    gaussians = len(mixtures.weights)
    return bool(
        mixtures.first.shape == (states + 1,)
        and (mixtures.first[0], mixtures.first[-1]) == (0, gaussians)
        and (np.diff(mixtures.first) > 0).all()
        and mixtures.means.shape == mixtures.variances.shape
        and mixtures.means.shape[:-1] == (gaussians,)
        and all(np.isfinite(array).all() for array in vars(mixtures).values())
        and min(mixtures.variances.min(), mixtures.weights.min()) > 0
    )


def _trees_sound(trees: ContextTrees) -> bool:
    nodes, links = len(trees.sides), trees.links
    return bool(
        trees.first_roots.shape == (len(trees.phones) + 1,)
        and (np.diff(trees.first_roots) > 0).all()
        and (trees.first_roots[0], trees.first_roots[-1]) == (0, len(trees.roots))
        and trees.answers.shape == (nodes, len(trees.phones) + 1)
        and np.isin(trees.answers, (0, 1)).all()
        and links.shape == (nodes, 2)
        and ((links < 0) | (links > np.arange(nodes)[:, None])).all()
        and np.append(links, trees.roots).max() < nodes
    )


def _net_sound(net: NeuralNet, states: int) -> bool:
    """The runtime checks that the layers fit each other."""
    return bool(
        net.state_count == states
        and net.background_rows > 0
        and net.centre.shape == net.spread.shape
        and np.isfinite(net.centre).all()
        and (net.spread > 0).all()
        and all(layer.weights.shape[:-1] == layer.biases.shape for layer in net.layers)
        and all(np.isfinite(part).all() for layer in net.layers for part in vars(layer).values())
    )
