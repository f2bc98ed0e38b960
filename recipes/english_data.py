"""What the built-in English models are trained on."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from sorigeul import Sample, read_samples
from sorigeul.corpus import find_audio, read_audio
from sorigeul.model.hmms import Model
from sorigeul.model.settings import AudioSettings
from sorigeul.trainer.adaptation import examples_for
from sorigeul.trainer.data.conditions import loud_part
from sorigeul.trainer.data.words import cut_phrases
from sorigeul.trainer.neural.lessons import with_every_frame
from sorigeul.trainer.options import TrainingOptions
from sorigeul.trainer.transcripts import Transcripts

RATE = 16000
LIBRISPEECH = ("train-clean-5", "dev-clean", "test-clean", "test-other")
AN4_REPEATS = 3  # it has the letters and numbers that books lack
DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
DIGIT_TAKES = 8  # of AudioMNIST's 50; more would teach that a short word is a digit
MOST_CUTS = 14_000
TRIMMED_SHARE, TRIM_DB = 0.5, (20, 35)
TELEPHONE_SHARE = 0.3


class Split(NamedTuple):
    train: list[Sample]
    dev: list[Sample]


class Cuts(NamedTuple):
    words: tuple[int, ...]
    most_alike: int
    least_seconds: float
    """Shorter ones are slurred."""
    vocabulary: Sequence[str] | None = None


type Sounds = list[tuple[Sample, NDArray[np.int16]]]

PHRASES, CUT_DIGITS = Cuts((1, 1, 2, 1, 3), 3, 0.45), Cuts((1,), 400, 0.25, DIGITS)


def books(large: Path) -> Split:
    found = [s for part in LIBRISPEECH for s in read_samples(large / "LibriSpeech" / part)]
    train, dev = _by_speaker(found, 14)
    return Split(train, dev[::4])


def recorded(corpora: Path, large: Path, ocean_parts: Sequence[str]) -> Split:
    train, dev = books(large)
    train += [s for part in ocean_parts for s in read_samples(large / "speechocean762" / part)]
    train += read_samples(corpora / "commands" / "train.tsv")
    train += AN4_REPEATS * read_samples(corpora / "an4" / "train.tsv")
    dev += read_samples(corpora / "commands" / "dev.tsv")[::2]
    return Split(train, dev + read_samples(corpora / "an4" / "dev.tsv"))


def phrases(aligner: Model, large: Path, folder: Path) -> Split:
    """Cut from the books, as new files in `folder`.

    A command is over before the front end has learnt the voice and the noise. Whole sentences show
    that only in their first word.
    """
    rng = np.random.default_rng(0)
    train, dev = (_cut(aligner, read[::2], PHRASES, rng) for read in books(large))
    return _stored(train, dev[::3], folder / "phrases", rng)


def cut_digits(aligner: Model, corpora: Path, large: Path, folder: Path) -> Split:
    """The same from the sets whose speakers count."""
    rng, ocean = np.random.default_rng(0), read_samples(large / "speechocean762" / "train")
    an4 = Split(*(read_samples(corpora / "an4" / f"{part}.tsv") for part in Split._fields))
    train, dev = (_cut(aligner, some, CUT_DIGITS, rng) for some in (an4.train + ocean, an4.dev))
    return _stored(AN4_REPEATS * train, dev, folder / "digits", rng)


def spoken_digits(large: Path, folder: Path) -> Split:
    train, dev = (
        [(sample, read_audio(str(sample.source), RATE)) for sample in part]
        for part in _by_speaker(_digits(large), 10)
    )
    return _stored(train, dev[::3], folder / "digits", np.random.default_rng(0))


def joined(*splits: Split) -> Split:
    return Split(*([*part for part in parts] for parts in zip(*splits, strict=True)))


def _by_speaker(samples: Sequence[Sample], one_in: int) -> Split:
    held_out = set(sorted({sample.speaker or "" for sample in samples})[::one_in])
    return Split(
        [sample for sample in samples if sample.speaker not in held_out],
        [sample for sample in samples if sample.speaker in held_out],
    )


def _digits(large: Path) -> list[Sample]:
    """AudioMNIST names its files DIGIT_SPEAKER_TAKE.wav."""
    found = []
    for path in sorted(find_audio(large / "AudioMNIST" / "data")):
        digit, speaker, take = path.stem.split("_")
        if int(take) < DIGIT_TAKES:
            found.append(Sample(path.stem, path, DIGITS[int(digit)], speaker))
    return found


def _cut(
    aligner: Model, sentences: Sequence[Sample], cuts: Cuts, rng: np.random.Generator
) -> Sounds:
    settings = aligner.front_end
    assert isinstance(settings, AudioSettings)
    hop = RATE * settings.hop_ms // 1000
    examples = examples_for(aligner, sentences, TrainingOptions(copies=0), rng)
    examples = with_every_frame(examples, settings)
    cut = cut_phrases(
        aligner, Transcripts(), examples, cuts.words, cuts.most_alike, cuts.vocabulary
    )
    cut = cut.pick(np.flatnonzero(cut.length * hop >= cuts.least_seconds * RATE))
    cut, found = cut.at_most(MOST_CUTS), []
    sources = np.searchsorted(examples.first, cut.first, "right") - 1
    for source in np.unique(sources):
        sample = sentences[source]
        sound = read_audio(str(sample.source), RATE)
        for index in np.flatnonzero(sources == source).tolist():
            first = cut.first[index] - examples.first[source]
            own = sound[first * hop : (first + cut.length[index] + 1) * hop].copy()
            found.append((replace(sample, text=" ".join(cut.items[index].words)), own))
    return found


def _stored(train: Sounds, dev: Sounds, folder: Path, rng: np.random.Generator) -> Split:
    """Some as a button or a telephone would leave them."""
    folder.mkdir()
    samples = []
    for number, (sample, sound) in enumerate(train + dev):
        loud = loud_part(sound.astype(np.float32), rng.uniform(*TRIM_DB), RATE)
        kept = sound[loud] if rng.random() < TRIMMED_SHARE else sound
        rate = RATE // 2 if rng.random() < TELEPHONE_SHARE else RATE
        path = folder / f"{folder.name}-{number}.wav"
        soundfile.write(path, soxr.resample(kept, RATE, rate), rate)
        samples.append(replace(sample, id=path.stem, source=path))
    return Split(samples[: len(train)], samples[len(train) :])
