"""The built-in English models: python recipes/english.py NAME CORPORA LARGE

LARGE holds LibriSpeech, speechocean762, AudioMNIST and ESC-10, each in a folder of that name.
Build en-neural first, as it finds the word times in what the others are trained on.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from english_data import DIGITS, Split, books, cut_digits, joined, phrases, recorded, spoken_digits
from english_noises import scenes
from joblib import parallel_config
from shipping import credits_for, destination, save_compactly

import sorigeul
from sorigeul.catalog import open_model
from sorigeul.corpus import Sample, find_audio
from sorigeul.model.hmms import Model
from sorigeul.model.settings import Rejection
from sorigeul.trainer.adaptation import examples_for
from sorigeul.trainer.defaults import DEFAULTS
from sorigeul.trainer.options import TrainingOptions
from sorigeul.trainer.rejection import with_rejection
from sorigeul.trainer.tuning import with_search
lazy from sorigeul.trainer.neural.learning import Schedule, teach

OPTIONS: dict[str, dict[str, Any]] = {
    "en": {"gaussians": 3400, "tied_states": 700, "copies": 2},
    "en-tiny": {
        "scorer": "neural",
        "width": 32,
        "tied_states": 300,
        "gaussians": 1200,
        "copies": 0,
        "epochs": 5,
    },
    "en-neural": {"scorer": "neural", "copies": 1, "epochs": 11},
}
SEARCH: dict[str, dict[str, Any]] = {
    "en": {"transition_scale": 2.0},
    "en-tiny": {"transition_scale": 2.0, "tokens": 480},  # leaves room for the stack in 16 KB
    "en-neural": {"transition_scale": 2.0},
}
OUTSIDER_ODDS = {"en": 6.0, "en-tiny": 10.0, "en-neural": 6.0}
"""At which about a tenth of held-out short phrases pass for one of sixteen others."""
RICH_DOUBTS = {"en": 1.0, "en-tiny": 0.0, "en-neural": 0.0}
"""The fewest bits at which under 3% of such phrases pass for a sentence of a large grammar."""
WORDS = [*DIGITS, "yes", "no", "on", "off", "up", "down", "left", "right", "stop", "go"]
SETS = ("librispeech", "speechocean", "commands", "an4", "noise", "esc", "cmudict")


def trained(name: str, data: Split, noise: list[Path]) -> Model:
    model = sorigeul.train(data.train, dev=data.dev, language="en", noise=noise, **OPTIONS[name])
    return replace(model, vocabulary=tuple(sorted(WORDS)))


def taught_further(model: Model, data: Split, noise: list[Path], schedule: Schedule) -> Model:
    rng = np.random.default_rng(schedule.epochs)
    examples = examples_for(model, data.train, TrainingOptions(copies=0), rng)
    assert model.neural
    return teach(model, model.neural, examples, noise, schedule, rng)


def finished(name: str, model: Model, dev: list[Sample], noise: list[Path]) -> Model:
    rng = np.random.default_rng(1)
    model = with_search(model, **SEARCH[name])
    model = replace(model, rejection=Rejection(rich_doubt=RICH_DOUBTS[name]))
    known = examples_for(model, dev, TrainingOptions(copies=1, noise=noise), rng)
    strictness = DEFAULTS["english"].strictness._replace(outsider_odds=OUTSIDER_ODDS[name])
    model = with_rejection(model, known, noise, strictness, rng)
    return replace(model, notes=credits_for(*SETS, *["audiomnist"] * (name == "en-neural")))


def built(name: str, corpora: Path, large: Path, scratch: Path) -> Model:
    noise = [*find_audio(corpora / "noise" / "train"), *find_audio(large / "ESC-10")]
    more_noise = noise + scenes(noise, [Path(str(s.source)) for s in books(large).train], scratch)
    if name == "en-neural":
        data = recorded(corpora, large, ["train", "test"])
        model = trained(name, data, noise)
        data = joined(data, spoken_digits(large, scratch), phrases(model, large, scratch))
        model = taught_further(model, data, noise, Schedule(5, 0.003, sequences_from=0.6))
        model = taught_further(model, data, more_noise, Schedule(6, 0.0025, sequences_from=0.5))
    else:
        aligner = open_model("en-neural")
        assert isinstance(aligner, Model)
        short = phrases(aligner, large, scratch), cut_digits(aligner, corpora, large, scratch)
        data = joined(recorded(corpora, large, ["train"]), *short)
        model = trained(name, data, more_noise)
    return finished(name, model, data.dev, more_noise)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Rebuild a built-in English model.")
    parser.add_argument("name", choices=OPTIONS)
    parser.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    parser.add_argument("large", type=Path, help="the folder that holds the large sets")
    given = parser.parse_args()
    output = destination(given.name)
    with TemporaryDirectory() as folder, parallel_config("threading", n_jobs=-1):
        save_compactly(built(given.name, given.corpora, given.large, Path(folder)), output)
