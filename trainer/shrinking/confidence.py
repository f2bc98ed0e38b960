"""Keeping a shrunk model as ready to accept a result as the full one was."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sorigeul.export.costs import COST_UNIT
from sorigeul.model.hmms import Floats, Model

_QUANTILE = 0.2  # the doubtful inputs are those that a threshold decides


def with_matched_rejection(
    small: Model, full_evidence: Floats, evidence_of: Callable[[Model], Floats], trust: float
) -> Model:
    """Evidence has a row for each of some inputs in the grammar; its first value is the lead.

    The weights stay, because they were learnt on real input. Only the levels are moved, and
    by `trust` of what the inputs ask for.
    """
    if not (small.background and len(full_evidence) and len(before := evidence_of(small))):
        return small
    old = small.rejection
    lost = float(np.median(full_evidence[:, 0]) - np.median(before[:, 0])) / COST_UNIT

    def moved(share: float, bias: float) -> Model:
        lags = tuple(lag + share * lost for lag in old.usual_lags)
        return replace(small, rejection=replace(old, usual_lags=lags, bias=old.bias + share * bias))

    after = evidence_of(moved(1, 0))
    wanted, reached = (
        np.quantile(own @ old.all_weights, _QUANTILE) for own in (full_evidence, after)
    )
    return moved(trust, float(wanted - reached))
