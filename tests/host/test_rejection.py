from dataclasses import replace

import numpy as np
import pytest
from synthetic import draw, jsgf, sing

import sorigeul
from sorigeul import Recognizer
from sorigeul.catalog import BUILTIN_FOLDER, open_model
from sorigeul.model.grammar import parse_grammar
from sorigeul.model.settings import Rejection
from sorigeul.trainer.data.noises import synthetic_noises
from sorigeul.trainer.data.outsiders import scribble
from sorigeul.trainer.tuning import with_search


def accepted(recognizer, inputs):
    return np.mean([bool(recognizer.recognize(source).text) for source in inputs])


def test_words_outside_the_grammar_give_no_result(songs):
    rng, grammar = np.random.default_rng(0), parse_grammar(jsgf("do | re"))
    inside, outside = ([sing([word], rng) for _ in range(20)] for word in ("re", "mi"))
    recognizer = Recognizer(songs / "model.npz", grammar=grammar)
    assert (accepted(recognizer, inside), accepted(recognizer, outside)) == (1, 0)


def test_the_threshold_can_be_set(shapes):
    ink = [np.array([[9, 9], [7, 0], [5, 9], [2, 0], [0, 9]])]
    rejected, forced = (
        Recognizer(shapes / "model.npz", threshold=t).recognize(ink) for t in (None, 0)
    )
    assert (rejected.text, rejected.alternatives[0].text) == ("", forced.text)
    assert forced.text


def test_one_wrong_word_spoils_a_sentence(songs):
    rng, grammar = np.random.default_rng(0), parse_grammar(jsgf("do re do re do"))
    recognizer = Recognizer(songs / "model.npz", grammar=grammar)
    right, wrong = (sing(["do", "re", word, "re", "do"], rng) for word in ("do", "mi"))
    assert recognizer.recognize(right).confidence > 0.9
    assert recognizer.recognize(wrong).text == ""


def test_a_sentence_that_breaks_off_loses_by_its_ending():
    model = with_search(open_model("en"), beam=500.0)
    model = replace(model, rejection=Rejection(bias=5.0, ending_weight=-0.2))
    whole, broken = (
        Recognizer(model, grammar=parse_grammar(jsgf(rule)), threshold=0).recognize(
            BUILTIN_FOLDER / "synthetic-go.flac"
        )
        for rule in ("go", "go east")
    )
    assert (whole.text, broken.text) == ("go", "go east")
    assert broken.confidence < 0.1 < 0.8 < whole.confidence


@pytest.mark.parametrize("model", ["commands", "en", "en-tiny", "en-neural"])
def test_noise_gives_no_result(model):
    noises = synthetic_noises(16000, np.random.default_rng(99))
    assert accepted(Recognizer(model), [n[:24000] / np.abs(n).max() / 2 for n in noises]) < 0.1


def test_scribbles_give_no_result(shapes):
    rng, recognizer = np.random.default_rng(99), sorigeul.Recognizer(shapes / "model.npz")
    assert accepted(recognizer, [[scribble(rng)] for _ in range(100)]) < 0.1
    assert accepted(recognizer, [draw(label, rng) for label in "OLZH" * 25]) > 0.95


def test_a_large_grammar_needs_more_evidence():
    model, said = open_model("en"), BUILTIN_FOLDER / "synthetic-yes.flac"
    trusting = replace(model, rejection=replace(model.rejection, rich_doubt=0.0))
    numbers = " | ".join(f"{number} thousand" for number in range(100, 200))
    for rule, is_large in [("yes | no", False), (f"yes | {numbers}", True)]:
        wary, usual = (
            Recognizer(each, grammar=parse_grammar(jsgf(rule))).recognize(said).confidence
            for each in (model, trusting)
        )
        assert (wary < usual, wary == usual) == (is_large, not is_large)
