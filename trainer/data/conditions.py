"""Copies of a recording as another speaker, room and microphone might have given it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soxr
from numpy.typing import NDArray
from scipy.signal import lfilter, oaconvolve

from sorigeul.corpus import read_audio
from sorigeul.model.settings import AudioSettings
from sorigeul.trainer.data.noises import Sound, piece_of, synthetic_noises

_SPEED = (0.88, 1.14)
_TRIMMED_SHARE, _PADDED_SHARE = 0.15, 0.5
_PAD_SECONDS = (0.1, 0.8)
_TRIM_DB = (19, 34)
_REVERBERATION_SECONDS = (0.1, 0.7)
_DIRECT_DB = (-2, 14)
_BACKGROUND_DB, _EVENT_DB, _HISS_DB = (7, 30), (3, 22), (30, 70)
_NOISY_PLACES = [(_BACKGROUND_DB,), (_BACKGROUND_DB, _EVENT_DB)] * 2 + [(_HISS_DB, (10, 35))]
_TEMPOS = (0.875, 1, 1, 1.125, 1.25, 1.375)  # commands are said faster than books are read
_TELEPHONE_SHARE = 0.16
_PEAK_DBFS = (-36, 2)
_LOUDNESS_SECONDS = 0.128


class Copy(NamedTuple):
    """Its sample n comes from the recording's sample (n + offset) * speed."""

    samples: NDArray[np.int16]
    speed: float
    offset: int


@dataclass(frozen=True)
class Conditions:
    rate: int
    noises: Sequence[Sound]
    hardness: float
    """The share of copies that get noise. Half as many get a room's echoes."""

    @classmethod
    def of(cls, rate: int, noise: Sequence[Path], rng: np.random.Generator) -> Conditions:
        """With no recorded noise, the copies are mostly clean, as their speakers' place was."""
        sounds = (read_audio(path, rate).astype(np.float32) for path in noise)
        recorded = [sound for sound in sounds if sound.any()]
        return cls(rate, [*recorded, *synthetic_noises(rate, rng)], 0.85 if recorded else 0.25)

    @property
    def is_hard(self) -> bool:
        return self.hardness > 0.5

    def copy(self, samples: NDArray[np.int16], rng: np.random.Generator) -> Copy:
        if len(samples) < self.rate * _LOUDNESS_SECONDS or not samples.any():
            return Copy(samples, 1.0, 0)
        sound, speed = samples.astype(np.float32), rng.uniform(*_SPEED)
        sound, offset = self._reframed(soxr.resample(sound - sound.mean(), speed, 1, "LQ"), rng)
        if rng.random() < self.hardness / 2:
            sound = in_some_room(sound, self.rate, rng)
        sound = _coloured(self._with_noise(sound, rng), rng)
        if self.rate > 8000 and rng.random() < _TELEPHONE_SHARE:
            sound = soxr.resample(soxr.resample(sound, self.rate, 8000), 8000, self.rate)
        gain = 32768 * _factor(rng.uniform(*_PEAK_DBFS)) / max(np.abs(sound).max(), 1e-9)
        return Copy(np.clip(np.rint(gain * sound), -32768, 32767).astype(np.int16), speed, offset)

    def _reframed(self, sound: Sound, rng: np.random.Generator) -> tuple[Sound, int]:
        """A button may cut close round the speech, or leave a wait on both sides."""
        chance = rng.random()
        if chance < _TRIMMED_SHARE:
            part = loud_part(sound, rng.uniform(*_TRIM_DB), self.rate)
            return sound[part], part.start
        if chance > 1 - _PADDED_SHARE:
            waits = (self.rate * rng.uniform(*_PAD_SECONDS, 2)).astype(int)
            return np.pad(sound, waits), -int(waits[0])
        return sound, 0

    def _with_noise(self, sound: Sound, rng: np.random.Generator) -> Sound:
        """Ratios are between the loudest moments, so that a clatter cannot drown a sentence."""
        ratios: Sequence[tuple[int, int]] = [_HISS_DB]
        if rng.random() < self.hardness:
            ratios = _NOISY_PLACES[rng.integers(len(_NOISY_PLACES))]
        loudness = self._loudness(sound)
        for ratio in ratios:
            noise = _coloured(piece_of(self.noises, len(sound), rng), rng)
            wanted = loudness / _factor(rng.uniform(*ratio))
            sound = sound + np.float32(wanted / max(self._loudness(noise), 1e-9)) * noise
        return sound

    def _loudness(self, sound: Sound) -> float:
        firsts = np.arange(0, len(sound), int(self.rate * _LOUDNESS_SECONDS))
        return float(np.sqrt(np.add.reduceat(sound * sound, firsts).max()))


def in_some_room(sound: Sound, rate: int, rng: np.random.Generator) -> Sound:
    """The room answers with the direct sound, and dull noise that falls by 60 dB."""
    length = int(rate * rng.uniform(*_REVERBERATION_SECONDS))
    tail = lfilter([1], [1, -rng.uniform(0, 0.6)], rng.normal(size=length))
    tail *= np.geomspace(1, 1e-3, length) * (np.arange(length) > rate // 400)
    tail[0] = np.linalg.norm(tail) * _factor(rng.uniform(*_DIRECT_DB))
    echoed = oaconvolve(sound, np.asarray(tail[: 2 * length // 3], np.float32))
    return np.asarray(echoed[: len(sound)], np.float32)


def loud_part(sound: Sound, decibels: float, rate: int) -> slice:
    """From the first sample within so many dB of the peak to the last, with 20 ms to spare."""
    sizes, margin = np.abs(sound), rate // 50
    loud = np.flatnonzero(sizes >= sizes.max() / _factor(decibels))
    return slice(max(int(loud[0]) - margin, 0), loud[-1] + margin)


def at_some_tempo(settings: AudioSettings, rng: np.random.Generator) -> AudioSettings:
    """Frames that are taken further apart are those of the same voice, speaking faster."""
    hop_ms = min(round(settings.hop_ms * rng.choice(_TEMPOS)), settings.window_ms)
    return replace(settings, hop_ms=hop_ms)


def _factor(decibels: float) -> float:
    return float(10 ** (decibels / 20))


def _coloured(sound: Sound, rng: np.random.Generator) -> Sound:
    taps = np.array([1, *rng.uniform(-0.4, 0.4, 2)], np.float32)
    return np.asarray(np.convolve(sound, taps)[: len(sound)], np.float32)
