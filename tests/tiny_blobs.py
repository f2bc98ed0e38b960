"""The smallest blobs of every kind, with random numbers in them."""

from dataclasses import replace
from functools import cache

import numpy as np
from synthetic import jsgf

from sorigeul.export.blob import build_blob, seal
from sorigeul.model import hmms
from sorigeul.model.compiler import compile_grammar
from sorigeul.model.contexts import ContextTrees, symbol_in_context
from sorigeul.model.grammar import parse_grammar
from sorigeul.model.hangul import syllable_symbols
from sorigeul.model.neural import Block, Layer, NeuralNet
from sorigeul.model.settings import AudioSettings, InkSettings, Rejection, SearchSettings
from sorigeul.model.spelling import Speller
from sorigeul.runtime_c._native import ffi
from sorigeul.runtime_c.blob import Blob, Bundle
from sorigeul.trainer.estimation import chain_units

LOOP = "(a {x} | b {w=2} | c {y=1})+"
LISTS = "<p> {x} [a <q> | <p> {y}];\n<p> = <VOID>;\n<q> = b"
LPC = AudioSettings(1000, "lpc", window_ms=16, lookahead=4, awake_ms=120, prior_mean=(0, 0, 0))
MEL = replace(LPC, analysis="mel", bands=3, suppression_db=12.0, prior_mean=(0, 0))
INK = InkSettings(points=16, steps=3, grid=4, block=2)


def width_of(front_end):
    if isinstance(front_end, InkSettings):
        return 16
    cepstra = len(front_end.prior_mean)
    return len(front_end.projection) or (
        2 * cepstra - 2 if front_end.analysis == "lpc" else 3 * cepstra
    )


def tiny_model(front_end, symbols="abc", most_gaussians=3, **search):
    rng, width = np.random.default_rng(0), width_of(front_end)
    is_speech = isinstance(front_end, AudioSettings)
    names = [*symbols, hmms.PAUSE] if is_speech else list(symbols)
    lengths = np.resize([3, 1, 2], len(names)).tolist()
    states = sum(lengths)

    def mixtures(sizes):
        shape = sum(sizes), width
        means, variances = rng.normal(0, 100, shape), rng.uniform(200, 300, shape) ** 2
        return hmms.Mixtures(hmms.starts(sizes), 1 / np.repeat(sizes, sizes), means, variances)

    return hmms.Model(
        front_end,
        "words" if is_speech else "characters",
        chain_units(names, lengths),
        mixtures(np.resize([most_gaussians, 1], states).tolist()),
        hmms.Transitions(rng.uniform(0.2, 0.8, (states, 2)), rng.uniform(0.1, 0.4, states)),
        tuple(symbols),
        background=mixtures([1]),
        rejection=Rejection(
            1.0, (0.05, 0.0, 0.0, -0.1, -0.1, -0.01), (1.0, 1.0), 3.0 * is_speech, 1.0, -0.05
        ),
        search=SearchSettings(**{"results": 3, "tokens": 24, "threshold": 0.2, **search}),
    )


def blob_of(model, *rules, lists=None):
    grammars = [parse_grammar(jsgf(rule), lists=lists or {}) for rule in rules or [LOOP]]
    return build_blob(model, [compile_grammar(each, Speller.of(model)) for each in grammars])


def with_pools(blob, **sizes):
    data = bytearray(blob.data)
    for name, size in sizes.items():
        setattr(ffi.from_buffer("sg_header *", data).search, name, size)
    return Blob(seal(bytes(data)))


def _codebook(codes, width):
    centroids = np.random.default_rng(codes).normal(0, 300, (codes, width))
    return hmms.Codebook(centroids, np.full(width, 300.0))


def with_rates(model, by_state=True, by_class=True, order=2):
    rates = hmms.StateRates(np.resize([0.5, 1.5, 3.9], model.state_count), 1.0)
    classes = _codebook(3, 3 * min(width_of(model.front_end), 16))
    classes = hmms.ClassRates(classes, np.array([0.5, 1.0, 2.5]), np.array([2, 0, 1]))
    return replace(
        model,
        state_rates=rates if by_state else None,
        class_rates=classes if by_class else None,
        rate_order=order,
    )


def with_tables(model):
    codebook = _codebook(256, width_of(model.front_end) // 2)
    chances = np.random.default_rng(0).dirichlet(np.ones(256), (model.state_count, 2))
    return replace(model, discrete=hmms.DiscreteTables((codebook, codebook), chances))


def with_net(model, stride=2, size=16, rows=3):
    rng, width = np.random.default_rng(0), width_of(model.front_end)

    def layer(outputs, inputs):
        return Layer(rng.normal(0, 0.3, (outputs, inputs)), rng.normal(0, 0.3, outputs))

    blocks = tuple(Block(n, n == 1, layer(size, 3 * size), layer(size, size)) for n in (1, 2))
    first, last = layer(size, stride * width), layer(size, size)
    scores = layer(model.state_count + rows, size)
    net = NeuralNet(
        stride, np.zeros(width), np.full(width, 300.0), first, blocks, last, scores, rows
    )
    return replace(model, neural=net)


def _with_contexts(model):
    """The first state of `a` asks about both its neighbours."""
    trees = ContextTrees(
        tuple("abc"),
        first_roots=np.array([0, 3, 4, 6]),
        roots=np.array([0, ~1, ~2, ~3, ~4, ~5]),
        sides=np.array([0, 1]),
        answers=np.array([[0, 1, 0, 1], [1, 0, 0, 1]]),
        links=np.array([[~0, 1], [~3, ~4]]),
    )
    units = {
        hmms.Unit(symbol_in_context(phone, states), tuple(states))
        for number, phone in enumerate(trees.phones)
        for states in trees.states(number).reshape(16, -1).tolist()
    }
    return replace(
        model,
        spelling="phones",
        units=(*sorted(units, key=lambda unit: unit.symbol), model.units[-1]),
        lexicon={phone: ((phone,),) for phone in trees.phones},
        contexts=trees,
    )


def _loop(words):
    return f"({' | '.join(words)})+"


@cache
def tiny_blobs():
    """By name; one that starts with `audio`, `ink` or `lists` is a single blob."""
    speech, ink = tiny_model(LPC), tiny_model(INK)
    wide = replace(MEL, sample_rate=16000, hop_ms=17, window_ms=17, suppression_db=0.0)
    projection = np.random.default_rng(0).integers(-60, 60, (5, 18)).tolist()
    projected = replace(MEL, projection=tuple(map(tuple, projection)))
    jamo = sorted({symbol for syllable in "한하가" for symbol in syllable_symbols(syllable)})
    places = hmms.Placements({"a": (0.5, 0.5), "b": (0.9, 0.4)}, (0.1, 0.1))
    plain = replace(tiny_model(INK, most_gaussians=1), placements=places)
    many = [chr(0x4E00 + number) for number in range(520)]  # their states share cost slots
    crowd = tiny_model(LPC, many[:20], 1, tokens=99)
    capacities = {"p": 6, "q": 2}
    blobs = {
        "audio-lpc": blob_of(speech, LOOP, "a b [c]"),
        "audio-mel": blob_of(replace(tiny_model(wide), background=None)),
        "audio-projected": blob_of(tiny_model(projected)),
        "audio-thinned": blob_of(tiny_model(LPC, frame_share=0.5, gaussians=2, tokens=4)),
        "audio-cramped": with_pools(blob_of(speech, "(a | b | c | a b c)+"), exits=2, history=7),
        "audio-crowded": with_pools(
            blob_of(crowd, _loop(many[:20])), exits=33, history=90, results=32
        ),
        "audio-rates": blob_of(with_rates(speech)),
        "audio-classes": blob_of(with_rates(speech, by_state=False, order=0)),
        "audio-discrete": blob_of(with_tables(speech)),
        "audio-neural": blob_of(with_rates(with_net(speech), by_class=False, order=0)),
        "ink-one": blob_of(plain, "a | b | c"),
        "ink-row": blob_of(replace(ink, placements=places), LOOP, "ab {x} | c"),
        "ink-thinned": with_pools(blob_of(tiny_model(INK, frame_share=0.6)), exits=3, history=7),
        "ink-rates": blob_of(with_rates(tiny_model(INK, frame_share=0.6), by_class=False)),
        "ink-neural": blob_of(with_net(ink, stride=1)),
        "ink-hangul": blob_of(
            replace(tiny_model(INK, jamo), spelling="hangul"), "(한 | 하 | 가)+", "한"
        ),
        "lists-words": blob_of(speech, LISTS, lists=capacities),
        "lists-contexts": blob_of(_with_contexts(speech), LISTS, lists=capacities),
        "ink-folded": blob_of(tiny_model(INK, many, 1), _loop(many)),
    }
    return {**blobs, "bundle": Bundle.of(blobs["audio-lpc"], blobs["ink-one"])}
