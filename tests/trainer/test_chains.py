import numpy as np
import pytest

from sorigeul.trainer.trellis.chains import (
    STRETCH,
    Sequences,
    StateBigram,
    posteriors,
    stretch_times,
)

STATES, LANES = 30, 5


def sequences_and_starts(rng):
    states = np.repeat(rng.integers(STATES, size=200), rng.integers(1, 5, 200))
    # Half the pairs that occur are unknown to the bigram, and pass only by its leak.
    sequences = Sequences(states, StateBigram.of(states[: len(states) // 2], STATES))
    return sequences, rng.integers(1, len(states) - STRETCH - 1, LANES)


@pytest.mark.parametrize("seed", range(5))
def test_true_shares_are_those_of_a_full_pass_with_the_far_states_ruled_out(seed):
    rng = np.random.default_rng(seed)
    sequences, starts = sequences_and_starts(rng)
    scores = rng.normal(size=(STRETCH, STATES, LANES)).astype(np.float32)
    states, times = sequences.states, stretch_times(starts)
    near = [states[times + step][:, None] == np.arange(STATES)[:, None] for step in (-1, 0, 1)]
    allowed = np.exp(scores) * np.any(near, 0)
    expected = posteriors(sequences.bigram, allowed, states[starts - 1], states[starts + STRETCH])
    assert sequences.shares(starts, scores)[0] == pytest.approx(expected, abs=1e-4)


def test_held_scores_count_as_repeated_ones():
    rng = np.random.default_rng(0)
    sequences, starts = sequences_and_starts(rng)
    scores = rng.normal(size=(STRETCH // 2, STATES, LANES)).astype(np.float32)
    held, repeated = (
        sequences.shares(starts, scores, 2),
        sequences.shares(starts, scores.repeat(2, 0)),
    )
    assert np.array_equal(held, repeated)
