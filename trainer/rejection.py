"""Learning when to give no result, from trials in the runtime."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from sorigeul.export.blob import build_blob
from sorigeul.export.costs import COST_UNIT
from sorigeul.model.compiler import compile_sentences, default_network
from sorigeul.model.hmms import Floats, Ints, Model
from sorigeul.model.network import SymbolNetwork
from sorigeul.model.settings import Rejection
from sorigeul.model.spelling import Speller
from sorigeul.runtime_c._native import lib
from sorigeul.runtime_c.decoder import Decoder
from sorigeul.trainer.data.examples import Examples, Sentence
from sorigeul.trainer.data.outsiders import outsiders
from sorigeul.trainer.data.words import cut_phrases
from sorigeul.trainer.parallel import in_parallel
from sorigeul.trainer.recognition import words_of
from sorigeul.trainer.transcripts import Transcripts
from sorigeul.trainer.tuning import with_search

_PHRASES_A_GRAMMAR = 16
_MOST_GRAMMARS = 60
_MOST_KNOWN, _MOST_TRIALS = 2500, 3000
_PHRASE_WORDS = (1, 2, 1, 4, 1, 10)
_LEAST_PHRASE_FRAMES = 20  # nobody says a command as fast as the small words of a sentence
_RIDGE = 2e-3
_SPEECH_LEADS = 0.5, 15.0  # nats a frame over the pause: the least and most that count as clear
_UNCLEAR_SHARE = 0.1  # of the right readings
_NOISE_BITS = 11.0
"""Of odds, that 64 frames lose with no such lead. Trials cannot teach how common noise is."""
_NEVER_HELPS = (0, None), (0, None), (None, None), (None, 0), (None, 0)
"""The bounds of the weights: a lead cannot lower the odds, nor a lag raise them."""
_UNCLEAR = 5  # the evidence value whose weight is set, not learnt


class Strictness(NamedTuple):
    """The threshold is as high as the share allows, within its bounds."""

    rejected_share: float
    """Of the held-out inputs that are read rightly."""
    highest_threshold: float
    lowest_threshold: float = 0.0
    outsider_odds: float = 1.0
    """How many inputs are taken to be outside the grammar, for each that is in it."""


class _Trials(NamedTuple):
    evidence: Floats
    share: Floats
    """The best result's, among the sentences found."""
    inside: Ints
    right: Ints


def with_rejection(
    model: Model,
    known: Examples,
    noise: Sequence[Path],
    strictness: Strictness,
    rng: np.random.Generator,
) -> Model:
    """`known` are examples that it was not trained on, or as near to that as there are."""
    phrases = known.at_most(_MOST_KNOWN)
    if model.loops:
        phrases = cut_phrases(model, Transcripts(), phrases, _PHRASE_WORDS, 3, None)
        phrases = phrases.pick(np.flatnonzero(phrases.length >= _LEAST_PHRASE_FRAMES))
    noises = outsiders(model.front_end, noise, rng)
    contests = list(_contests(model, phrases, noises, rng))
    least, most = np.multiply(_SPEECH_LEADS, model.is_speech).tolist()
    trials = _try(replace(model, rejection=Rejection(clear_speech=most)), contests)
    inside = trials.inside == 1
    if not trials.right.any() or inside.all():
        return model
    # A lag builds up while the path does worse than halfway between the two kinds of input.
    # Outsiders that the pause took almost whole tell nothing of that.
    long = trials.evidence[:, 2] >= np.quantile(trials.evidence[inside, 2], 0.25)
    kinds = inside, ~inside & long if (~inside & long).any() else ~inside
    leads = [np.median(trials.evidence[kind, 0]) / COST_UNIT for kind in kinds]
    lags = (-float(np.mean(leads)),) * 2
    right = trials.evidence[trials.right == 1]
    # As evidence.c scales it.
    shortfalls = right[:, _UNCLEAR] / COST_UNIT * 8 / np.exp2(right[:, 2] / 128)
    clear = max(most - float(np.quantile(shortfalls, 1 - _UNCLEAR_SHARE)), least)
    rejection = Rejection(usual_lags=lags, clear_speech=clear)
    trials = _try(replace(model, rejection=rejection), contests)
    counted = (trials.right == 1) | (trials.inside == 0)
    unclear = -np.log(2) * _NOISE_BITS / (COST_UNIT * clear) if clear else 0.0
    values = trials.evidence[counted]
    # Where an input is one word or sign, its ending tells only how closely it was cut.
    bounds = [*_NEVER_HELPS, (None if model.loops else 0, 0)]
    bias, weights = _logistic_regression(
        np.delete(values, _UNCLEAR, 1), unclear * values[:, _UNCLEAR], trials.right[counted], bounds
    )
    bias, weights = bias - np.log(strictness.outsider_odds), np.insert(weights, _UNCLEAR, unclear)
    *bits, ending = (weights / np.log(2)).tolist()
    rejection = replace(
        rejection,
        bias=float(bias / np.log(2)),
        weights=tuple(bits),
        ending_weight=ending,
        rich_doubt=model.rejection.rich_doubt,  # set, not learnt: the trials' grammars are small
    )
    chances = expit(bias + trials.evidence @ weights)
    share, highest, lowest, _ = strictness
    confidences = (chances * trials.share)[trials.right == 1]
    threshold = np.clip(np.quantile(confidences, share, method="lower"), lowest, highest)
    return with_search(replace(model, rejection=rejection), threshold=round(float(threshold), 3))


def _contests(
    model: Model, phrases: Examples, noises: Examples, rng: np.random.Generator
) -> Iterator[tuple[SymbolNetwork, Examples, Sequence[bool]]]:
    """Grammars of a few phrases, each with inputs that are in it and as many that are not."""
    speller, phrases = Speller.of(model), phrases.at_most(_MOST_TRIALS)
    whole = default_network(model, speller)
    yield whole, noises, [False] * len(noises)
    if not model.is_speech:
        yield whole, phrases, [True] * len(phrases)
        return
    users: dict[Sentence, list[int]] = defaultdict(list)
    for index, item in enumerate(phrases.items):
        users[item.words].append(index)
    kinds = list(users)
    count = max(len(kinds) // _PHRASES_A_GRAMMAR, min(len(kinds), 2))
    for group in np.array_split(rng.permutation(len(kinds)), count)[:_MOST_GRAMMARS]:
        own = np.concatenate([users[kinds[kind]] for kind in group])
        others = rng.permutation(np.setdiff1d(np.arange(len(phrases)), own))[: len(own)]
        network = compile_sentences([kinds[kind] for kind in group], speller)
        yield (
            network,
            phrases.pick(np.append(own, others)),
            [True] * len(own) + [False] * len(others),
        )


def _try(model: Model, contests: list[tuple[SymbolNetwork, Examples, Sequence[bool]]]) -> _Trials:
    found = in_parallel(_try_grammar, [(model, *contest) for contest in contests])
    rows = np.array([row for rows in found for row in rows]).reshape(-1, lib.SG_EVIDENCE_VALUES + 3)
    return _Trials(rows[:, 3:], rows[:, 0], rows[:, 1].astype(int), rows[:, 2].astype(int))


def _try_grammar(
    model: Model, network: SymbolNetwork, examples: Examples, inside: Sequence[bool]
) -> list[list[float]]:
    decoder, rows = Decoder(build_blob(model, [network])), []
    for index, item in enumerate(examples.items):
        for best in decoder.decode_features(examples.frames_of(index)):
            right = inside[index] and words_of(decoder.blob, best) == item.words
            share = best.confidence_q15 / lib.SG_CONFIDENCE_ONE
            rows.append([share, inside[index], right, *decoder.evidence()])
    return rows


def _logistic_regression(
    values: Floats, offsets: Floats, positive: Ints, bounds: Sequence[tuple[int | None, int | None]]
) -> tuple[float, Floats]:
    centre, spread = values.mean(0), values.std(0) + 1
    inputs = np.column_stack([np.ones(len(values)), (values - centre) / spread])
    shares = 0.5 / np.bincount(positive)  # both kinds count alike
    signs, counts = 2 * positive - 1, shares[positive]

    def loss(weights: Floats) -> tuple[float, Floats]:
        margins = signs * (inputs @ weights + offsets)
        value = _RIDGE * weights @ weights / 2 - counts @ log_expit(margins)
        return float(value), _RIDGE * weights - (counts * signs * expit(-margins)) @ inputs

    found = minimize(loss, np.zeros(inputs.shape[1]), jac=True, bounds=[(None, None), *bounds]).x
    return float(found[0] - found[1:] @ (centre / spread)), found[1:] / spread
