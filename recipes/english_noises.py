"""Synthetic scenes of everyday noise, for the built-in English models to learn in.

A model that has heard few kinds of knock, rustle and squeak takes the others for words.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import soundfile
import soxr
from english_data import RATE
from numpy.typing import NDArray
from scipy.signal import iirpeak, lfilter

from sorigeul.corpus import read_audio
from sorigeul.trainer.data.conditions import in_some_room
from sorigeul.trainer.data.noises import coloured_noise, piece_of

type Wave = NDArray[np.floating]

SCENES, SCENE_SECONDS = 1500, 6
EVENTS_A_SECOND, EVENT_DB, BED_DB = (0.5, 6.0), (-20, 0), (-30, 0)
BABBLE_SHARE, TALKERS, TALKER_RECORDINGS = 0.2, (3, 9), 200
ROOM_SHARE = 0.7


def scenes(recordings: Sequence[Path], speech: Sequence[Path], folder: Path) -> list[Path]:
    """New files in `folder`: events, strewn over a recorded noise or over babble."""
    composer = _Composer(recordings, speech[:: len(speech) // TALKER_RECORDINGS + 1])
    paths = [folder / f"scene-{number}.wav" for number in range(SCENES)]
    for path in paths:
        soundfile.write(path, _at_level(composer.scene(), -1), RATE)
    return paths


class _Composer:
    def __init__(self, recordings: Sequence[Path], speech: Sequence[Path]) -> None:
        self.rng = np.random.default_rng(0)
        self.recorded, self.talk = (
            [_at_level(read_audio(path, RATE).astype(np.float32), 0) for path in paths]
            for paths in (recordings, speech)
        )

    def scene(self) -> Wave:
        rng, length = self.rng, SCENE_SECONDS * RATE
        if rng.random() < BABBLE_SHARE:
            voices = [self._piece(self.talk, length, 1.2) for _ in range(rng.integers(*TALKERS))]
            bed = np.sum(voices, 0)
        else:
            bed = self._piece(self.recorded, length, 2)
        scene = _at_level(bed, rng.uniform(*BED_DB))
        kinds: list[Callable[[], Wave]] = 2 * [self._knock, self._rustle, self._excerpt]
        kinds += [self._squeak, self._rattle]
        for _ in range(int(SCENE_SECONDS * self._between(*EVENTS_A_SECOND))):
            event = _at_level(kinds[rng.integers(len(kinds))](), rng.uniform(*EVENT_DB))
            _add(scene, event, int(rng.integers(length)))
        return in_some_room(scene, RATE, rng) if rng.random() < ROOM_SHARE else scene

    def _knock(self) -> Wave:
        """From a thud to a ringing glass: partials that die away, the higher ones sooner."""
        rng, ring, lowest = self.rng, self._between(0.004, 0.25), self._between(70, 3000)
        times = np.arange(int(5 * ring * RATE), dtype=np.float32) / RATE
        pitches = self._some_between(lowest, 7800, int(rng.integers(2, 10)))
        decays = (pitches / lowest) ** rng.uniform(0, 0.8) / ring
        partials = np.sin(np.outer(2 * np.pi * pitches, times)) * np.exp(-np.outer(decays, times))
        burst = self._hiss(len(times)) * np.exp(-times / self._between(0.002, 0.05))
        return np.asarray(rng.random(len(pitches)) ** 2 @ partials + self._between(0.1, 5) * burst)

    def _rattle(self) -> Wave:
        """One knock again and again, as things bounce, tick and creak."""
        rng, knock, gap = self.rng, self._knock(), self._between(0.012, 0.25)
        rattle = np.zeros(int(RATE * self._between(0.15, 1.2)))
        gaps = gap * rng.lognormal(0, rng.uniform(0.02, 0.6), int(len(rattle) / RATE / gap) + 1)
        for start in (RATE * (gaps.cumsum() - gaps[0])).astype(int):
            _add(rattle, rng.uniform(0.3, 1) * knock, start)
        return rattle * self._swell(len(rattle))

    def _rustle(self) -> Wave:
        """Paper, cloth, water and scraping: a hiss in grains."""
        length = int(RATE * self._between(0.05, 1.5))
        grains = self._wandering(length, self._between(5, 400), self.rng.uniform(0.2, 1.5))
        return self._hiss(length) * np.exp(grains) * self._swell(length)

    def _squeak(self) -> Wave:
        """Hinges, drops and beeps. They are higher than most voices."""
        rng, length = self.rng, int(RATE * self._between(0.03, 0.8))
        glide = self._wandering(length, self._between(2, 30), self._between(0.002, 0.3))
        pitch = self._between(350, 4000) * np.exp(glide)
        orders = np.arange(1, int(np.clip(RATE / 2 / pitch.max(), 1, 8)) + 1)
        harmonics = np.sin(np.outer(orders, 2 * np.pi * pitch.cumsum() / RATE))
        return np.asarray(rng.random(len(orders)) ** 3 @ harmonics * self._swell(length))

    def _excerpt(self) -> Wave:
        length = int(RATE * self._between(0.1, 1.5))
        return self._piece(self.recorded, length, 2.5) * self._swell(length)

    def _piece(self, sounds: Sequence[Wave], length: int, most_speed: float) -> Wave:
        speed = self._between(1 / most_speed, most_speed)
        piece = piece_of(sounds, int(speed * length) + 4, self.rng)
        return np.asarray(soxr.resample(piece, speed, 1, "LQ")[:length])

    def _hiss(self, length: int) -> Wave:
        hiss = coloured_noise(1 << length.bit_length(), self.rng)[:length]
        for pitch in self._some_between(150, 7000, int(self.rng.integers(4))):
            ringing = lfilter(*iirpeak(pitch, self._between(2, 30), RATE), hiss)
            hiss = hiss + self._between(0.5, 5) * hiss.std() / ringing.std() * ringing
        return hiss / hiss.std()

    def _swell(self, length: int) -> Wave:
        peak = self.rng.random() ** 2
        return np.interp(np.linspace(0, 1, length), [0, peak, 1], [0, 1, 0]) ** self._between(
            0.2, 3
        )

    def _wandering(self, length: int, turns_a_second: float, spread: float) -> Wave:
        turns = self.rng.normal(0, spread, int(turns_a_second * length / RATE) + 2)
        return np.interp(np.linspace(0, len(turns) - 1, length), np.arange(len(turns)), turns)

    def _between(self, least: float, most: float) -> float:
        return float(self._some_between(least, most, 1)[0])

    def _some_between(self, least: float, most: float, count: int) -> Wave:
        """Evenly on a log scale."""
        return np.exp(self.rng.uniform(np.log(least), np.log(most), count))


def _add(scene: Wave, event: Wave, start: int) -> None:
    part = scene[start : start + len(event)]
    part += event[: len(part)]


def _at_level(sound: Wave, peak_db: float) -> Wave:
    return sound * np.float32(10 ** (peak_db / 20) / np.abs(sound).max(initial=1e-9))
