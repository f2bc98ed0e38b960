"""Forward-backward over all sequences of states, for many stretches of frames at once.

The arrays are (frames, states, stretches), so that each arc is one vector operation.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sorigeul.model.hmms import Ints
from sorigeul.trainer.trellis.tables import Singles, compiled

STRETCH = 40
_POWER = 0.75  # a grammar will allow sequences that are rare in training
_LEAK = 1e-7  # of jumping to any state, so that no stretch is impossible


class StateBigram(NamedTuple):
    """Which state follows which, with what chance."""

    source: Ints
    target: Ints
    chance: Singles

    @classmethod
    def of(cls, states: Ints, count: int) -> StateBigram:
        """From alignments laid end to end; -1 is a frame with none."""
        return cls.of_parts([states], count)

    @classmethod
    def of_parts(cls, parts: Iterable[Ints], count: int) -> StateBigram:
        """Each part goes on from the one before it."""
        seen, last = Counter[int](), np.full(1, -1)
        for part in parts:
            states = np.append(last, part)
            pairs = (states[:-1] * count + states[1:])[(states[:-1] >= 0) & (states[1:] >= 0)]
            distinct, counts = np.unique(pairs, return_counts=True)
            seen.update(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))
            last = states[-1:]
        distinct, counts = np.array(sorted(seen.items()), np.int64).reshape(-1, 2).T
        source, target = np.divmod(distinct, count)
        chances = counts / np.bincount(source, counts)[source]
        return cls(source, target, (chances**_POWER).astype(np.float32))


class Sequences(NamedTuple):
    """The true state of each frame, and all that might have been."""

    states: Ints
    bigram: StateBigram
    boost: float = 0.2
    """Log odds given to a wrong state in each frame."""

    def shares(self, starts: Ints, scores: Singles, hold: int = 1) -> tuple[Singles, Singles]:
        """Each state's share of each frame, in the true sequences and in all.

        `scores` are log likelihoods, (steps, states, stretches), each for `hold` frames. A true
        sequence may change state a frame earlier or later than the alignment did.
        """
        near = self.states[np.add.outer(stretch_times(starts), [-1, 0, 1])]
        ends = self.states[starts - 1], self.states[starts + STRETCH]
        likelihoods = scores - scores.max(1, keepdims=True)
        np.exp(np.maximum(likelihoods, np.float32(-30), out=likelihoods), out=likelihoods)
        likelihoods = likelihoods.repeat(hold, 0)
        truth = posteriors_among(self.bigram, near, likelihoods, *ends)
        frame, lane, _ = np.indices(near.shape)
        likelihoods[frame, near, lane] *= np.exp(-self.boost)
        return truth, posteriors(self.bigram, likelihoods, *ends)


def stretch_times(starts: Ints) -> Ints:
    """(frames, stretches)"""
    return np.add.outer(np.arange(STRETCH), starts)


@compiled
def _spread(source: Ints, target: Ints, chance: Singles, values: Singles, out: Singles) -> None:
    out[:] = _LEAK
    for arc in range(len(chance)):
        start, end, factor = np.uint64(source[arc]), np.uint64(target[arc]), chance[arc]
        for lane in range(values.shape[1]):
            out[end, np.uint64(lane)] += factor * values[start, np.uint64(lane)]


@compiled
def _multiply_and_normalize(values: Singles, factors: Singles) -> None:
    sums = np.full(values.shape[1], 1e-30, np.float32)
    for state in range(len(values)):
        for lane in range(values.shape[1]):
            values[state, lane] *= factors[state, lane]
            sums[lane] += values[state, lane]
    sums = np.float32(1) / sums
    for state in range(len(values)):
        for lane in range(values.shape[1]):
            values[state, lane] *= sums[lane]


@compiled
def posteriors(bigram: StateBigram, likelihoods: Singles, first: Ints, last: Ints) -> Singles:
    """Each stretch comes out of state `first`, and goes on to state `last`."""
    frames, _, lanes = likelihoods.shape
    shares = np.empty_like(likelihoods)
    before, after = np.zeros_like(likelihoods[0]), np.zeros_like(likelihoods[0])
    for lane in range(lanes):
        before[first[lane], lane] = after[last[lane], lane] = 1
    for time in range(frames):
        _spread(bigram.source, bigram.target, bigram.chance, before, shares[time])
        _multiply_and_normalize(shares[time], likelihoods[time])
        before = shares[time]
    rest = np.empty_like(after)
    for time in range(frames - 1, -1, -1):
        _spread(bigram.target, bigram.source, bigram.chance, after, rest)
        _multiply_and_normalize(shares[time], rest)
        _multiply_and_normalize(rest, likelihoods[time])
        after, rest = rest, after
    return shares


@compiled
def posteriors_among(
    bigram: StateBigram, near: Ints, likelihoods: Singles, first: Ints, last: Ints
) -> Singles:
    """The same if only the few states `near`, (frames, stretches, any), are possible."""
    frames, lanes, width = near.shape
    arcs = np.searchsorted(bigram.source, np.arange(likelihoods.shape[1] + 1))
    shares = np.zeros(likelihoods.shape, np.float32)
    # Rows 0 and `frames` + 1 are the states before and after the stretch.
    states, counts = np.empty((frames + 2, width), np.int64), np.ones(frames + 2, np.int64)
    moves, forward = np.empty((frames + 2, width, width)), np.empty((frames + 2, width))
    for lane in range(lanes):
        states[0, 0], states[-1, 0], forward[0, 0] = first[lane], last[lane], 1
        for row in range(1, frames + 2):
            if row <= frames:
                counts[row] = _distinct(near[row - 1, lane], states[row])
            for new in range(counts[row]):
                state, forward[row, new] = states[row, new], 0
                heard = likelihoods[row - 1, state, lane] if row <= frames else 1
                for old in range(counts[row - 1]):
                    moves[row, old, new] = heard * _chance(
                        bigram, arcs, states[row - 1, old], state
                    )
                    forward[row, new] += forward[row - 1, old] * moves[row, old, new]
            total = forward[row, : counts[row]].sum()
            forward[row] /= total
            moves[row] /= total
        backward, before = np.ones(width), np.empty(width)
        for row in range(frames, 0, -1):
            for old in range(counts[row]):
                before[old] = 0
                for new in range(counts[row + 1]):
                    before[old] += moves[row + 1, old, new] * backward[new]
                shares[row - 1, states[row, old], lane] = forward[row, old] * before[old]
            backward, before = before, backward
    return shares


@compiled
def _distinct(values: Ints, out: Ints) -> int:
    count = 0
    for value in values:
        if value not in out[:count]:
            out[count] = value
            count += 1
    return count


@compiled
def _chance(bigram: StateBigram, arcs: Ints, source: int, target: int) -> float:
    for arc in range(arcs[source], arcs[source + 1]):
        if bigram.target[arc] == target:
            return float(bigram.chance[arc]) + _LEAK
    return _LEAK
