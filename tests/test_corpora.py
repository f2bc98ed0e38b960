"""Floors on real test sets. The benchmarks give the figures themselves."""

import pytest

import sorigeul
from sorigeul import Recognizer
from sorigeul.model.grammar import Grammar


@pytest.mark.parametrize(
    ("model", "corpus", "alphabet", "least"),
    [
        ("commands", "commands/test.tsv", "", 0.92),
        ("digits", "pendigits/test.jsonl.gz", "", 0.99),
        ("digits", "pendigits/pendigits-orig.tes", "", 0.99),
        ("hangul", "hangul/all.jsonl", "", 0.92),
        ("latin", "letters/test.jsonl.gz", "abcdefghijklmnopqrstuvwxyz", 0.8),
    ],
)
def test_built_in_models(corpora, model, corpus, alphabet, least):
    grammar = Grammar.one_of(alphabet, "set") if alphabet else None
    recognizer = Recognizer(model, grammar=grammar, threshold=0)
    assert sorigeul.evaluate(recognizer, corpora / corpus).accuracy >= least


@pytest.mark.parametrize(
    ("model", "corpus", "least"),
    [
        ("en", "coffee", 0.82),
        ("en", "fsdd", 0.73),
        ("en-tiny", "coffee", 0.88),
        ("en-neural", "coffee", 0.94),
    ],
)
def test_typed_grammars_with_rejection(corpora, model, corpus, least):
    recognizer = Recognizer(model, grammar=next((corpora / corpus).glob("*.jsgf")))
    assert sorigeul.evaluate(recognizer, corpora / corpus / "test.tsv").accuracy >= least


@pytest.mark.arm
def test_hangul_fits_a_cortex_m0(corpora):
    samples = sorigeul.read_samples(corpora / "hangul/all.jsonl")[::10]
    report = sorigeul.check(Recognizer("hangul"), samples, "cortex-m0", ram=16 * 1024)
    assert report.failures == ()
    assert report.model_bytes <= 96 * 1024


@pytest.mark.arm
def test_an4_from_training_to_xscale(corpora):
    an4 = corpora / "an4"
    model = sorigeul.train(an4 / "train.tsv", dev=an4 / "dev.tsv", lexicon=an4 / "lexicon.dict")
    recognizer = Recognizer(model, grammar=an4 / "loop.jsgf", threshold=0)
    assert sorigeul.evaluate(recognizer, an4 / "test.tsv").word_error_rate <= 0.105
    report = sorigeul.check(recognizer, an4 / "test.tsv", "xscale", ram=32 * 1024)
    assert report.failures == ()
    assert report.instructions <= 15e6 * report.audio_seconds
