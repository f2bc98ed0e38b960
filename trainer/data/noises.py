"""Noise to train with."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.signal import lfilter

type Sound = NDArray[np.float32]

_KINDS = 24
_SECONDS = 12
_KNOCKS_A_SECOND = (0.5, 5.0)
_RING_SECONDS = (0.004, 0.08)
_PARTIALS = 6


def synthetic_noises(rate: int, rng: np.random.Generator) -> list[Sound]:
    """Hums and hisses of many colours, and the knocks of hard things over more of them."""
    noises = []
    for kind in range(2 * _KINDS):
        noise = coloured_noise(rate * _SECONDS, rng)
        if kind % 2:
            noise = noise * 10 ** rng.uniform(-1.8, -0.7) + _clatter(rate, len(noise), rng)
        noises.append(noise.astype(np.float32))
    return noises


def piece_of(noises: Sequence[Sound], length: int, rng: np.random.Generator) -> Sound:
    """Every moment of the noises is as likely a start. One that ends is repeated."""
    ends = np.fromiter(map(len, noises), np.int64).cumsum()
    place = rng.integers(ends[-1])
    noise = noises[np.searchsorted(ends, place, "right")]
    first = noise[place % len(noise) :][:length]
    laps, rest = divmod(length - len(first), len(noise))
    return np.concatenate([first, *[noise] * laps, noise[:rest]])


def coloured_noise(length: int, rng: np.random.Generator) -> NDArray[np.float64]:
    bins = np.arange(length // 2 + 1) / length + 0.002
    bumps = np.interp(np.log(bins), np.linspace(-6, -0.7, 10), rng.normal(0, 0.5, 10))
    spectrum = bins ** rng.uniform(-1.2, 0) * np.exp(bumps + 2j * np.pi * rng.random(len(bins)))
    noise = np.fft.irfft(spectrum, length)
    return np.asarray(noise / noise.std(), np.float64)


def _clatter(rate: int, length: int, rng: np.random.Generator) -> NDArray[np.float64]:
    """Each knock is a burst of noise, and the few partials that it sets ringing."""
    clatter = np.zeros(length)
    for _ in range(int(_SECONDS * rng.uniform(*_KNOCKS_A_SECOND))):
        ring = rate * np.exp(rng.uniform(*np.log(_RING_SECONDS)))
        times = np.arange(int(6 * ring))
        partials = np.sin(np.outer(times, np.pi * rng.uniform(0.2, 1, _PARTIALS) ** 2))
        burst = lfilter([1], [1, -rng.uniform(0, 0.95)], rng.normal(size=len(times)))
        knock = partials @ rng.random(_PARTIALS) ** 2 + rng.uniform(0, 1.5) * burst / burst.std()
        start = rng.integers(length - len(times))
        clatter[start : start + len(times)] += rng.random() ** 2 * knock * np.exp(-times / ring)
    return clatter
