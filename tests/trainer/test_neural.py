import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from synthetic import drawings, jsgf, sing, write_drawings

import sorigeul
from sorigeul import Recognizer
from sorigeul.building import networks
from sorigeul.export.front_end import feature_extractor
from sorigeul.export.neural import neural_section
from sorigeul.model.grammar import parse_grammar
from sorigeul.model.hmms import StateRates
from sorigeul.model.neural import Layer
from sorigeul.model.storage import load_model
from sorigeul.runtime_c.decoder import Decoder
from sorigeul.runtime_c.features import hidden_features
from sorigeul.toolchain import TARGETS, run_on_target
from sorigeul.trainer import reference
from sorigeul.trainer.errors import TrainingError
from sorigeul.trainer.neural.background import fitted_background
from sorigeul.trainer.neural.module import SCORE_SCALE, Module, context_frames, untrained
from sorigeul.trainer.neural.muon import Muon
from sorigeul.trainer.neural.shapes import NetShape
from sorigeul.trainer.tuning import with_search

WITHOUT_TORCH = (
    "import sys; sys.modules['torch'] = None; from sorigeul.cli.main import main; main()"
)


@pytest.fixture(scope="module")
def neural(songs):
    options = {"scorer": "neural", "width": 32, "epochs": 2, "copies": 3, "mixtures": 2, "jobs": 1}
    sorigeul.train(songs / "train.tsv", songs / "neural.npz", **options)
    return songs / "neural.npz"


def with_background_rows(model, rows):
    net = model.neural
    background = Layer(net.background.weights[rows], net.background.biases[rows])
    return replace(model, neural=net.with_scores(net.state_scores, background))


def test_a_network_learns_to_recognize(songs, neural):
    recognizer = Recognizer(neural, threshold=0)
    assert sorigeul.evaluate(recognizer, songs / "test.tsv").accuracy == 1
    assert sorigeul.inspect(neural).scorer == "neural"


def test_a_network_learns_ink(shapes, tmp_path):
    corpus = write_drawings(tmp_path / "ink.jsonl", drawings(30, seed=1))
    model = sorigeul.train(corpus, scorer="neural", width=32, epochs=4, copies=3, jobs=1)
    assert sorigeul.evaluate(Recognizer(model, threshold=0), shapes / "test.jsonl").accuracy == 1


@pytest.mark.parametrize("shape", [(16, 48), (32, 16)])
def test_muon_moves_as_pytorchs_does_in_bfloat16(shape):
    rng = np.random.default_rng(0)
    start, *gradients = torch.from_numpy(rng.normal(size=(6, *shape))).float()
    ours, theirs = (torch.nn.Parameter(start.clone()) for _ in range(2))
    optimizers = (
        Muon([ours], 0.5),
        torch.optim.Muon([theirs], 0.1, 0.5, adjust_lr_fn="match_rms_adamw"),
    )
    for matrix, optimizer in zip((ours, theirs), optimizers, strict=True):
        optimizer.param_groups[0]["lr"] = 0.1
        for gradient in gradients:
            matrix.grad = gradient.clone()
            optimizer.step()
    assert (ours - theirs).norm() < 0.05 * (theirs - 0.95**5 * start).norm()


@pytest.mark.parametrize("stride", [1, 2, 3])
@pytest.mark.parametrize("length", [1, 2, 5, 40, 41])
def test_the_streaming_integers_follow_the_floating_network(stride, length):
    rng = np.random.default_rng(length)
    frames = rng.normal(0, 400, (length, 7)).astype(np.int16)
    shape, spread = NetShape(stride, 32, 16, (1, 3, 2), 2), rng.normal(0, 400, (99, 7))
    net = Module(untrained(shape, spread, 5, rng)).trained()
    before, after = context_frames(net)
    padded = frames.take(np.arange(-before, length + after + -length % stride), 0, mode="clip")
    logits = Module(net)(torch.from_numpy(padded.reshape(-1, 1, stride, 7))).detach().numpy()
    expected = SCORE_SCALE * logits[:, 0].repeat(stride, 0)[:length]

    (hidden,) = hidden_features(neural_section(net, np.arange(5), True), [frames])
    assert hidden / 256 @ net.scores.weights[:5].T == pytest.approx(expected, abs=0.03)
    assert expected.std() > 0.1


@pytest.mark.parametrize("rated", [False, True])
def test_the_runtime_scores_as_the_floating_trellis_does(neural, rated):
    rng, model = np.random.default_rng(0), with_search(load_model(neural), beam=400.0)
    if rated:
        rates = rng.integers(40, 100, model.state_count) / 64
        model = replace(with_background_rows(model, [0]), state_rates=StateRates(rates))
    song = sing(["do", "fa", "re"], rng)
    frames, gaps = feature_extractor(model.front_end).of_audio(song), []
    for words in ("do fa re", "do mi re"):
        grammar = parse_grammar(jsgf(words))
        (floating,) = reference.decode(model, networks(model, grammar=grammar)[0], [frames])
        found = Recognizer(model, grammar=grammar, threshold=0).recognize(song)
        gaps.append(found.score - floating.log_likelihood)
    assert gaps[0] == pytest.approx(gaps[1], abs=3)


def test_the_background_is_the_highest_of_its_rows(neural):
    model, song = load_model(neural), sing(["do", "fa", "re"], np.random.default_rng(0))
    rows = np.arange(model.neural.background_rows)

    def lead(chosen):
        recognizer = Recognizer(with_background_rows(model, chosen))
        decoder = Decoder(recognizer.blob)
        decoder.decode_features(feature_extractor(model.front_end).of_audio(song))
        return decoder.evidence()[0]

    assert lead(rows) == lead(rows[::-1]) < min(lead([row]) for row in rows)


def test_more_rows_predict_the_best_score_better_and_few_frames_hardly_move_them():
    rng = np.random.default_rng(0)
    hidden, unseen = np.maximum(rng.normal(size=(2, 4000, 16)), 0)
    scores = Layer(rng.normal(size=(40, 16)), rng.normal(size=40))

    def fitted(old, steps=hidden):
        return fitted_background(scores, old, torch.from_numpy(steps), rng)

    def miss(rows):
        best, predicted = ((unseen @ a.weights.T + a.biases).max(1) for a in (scores, rows))
        return np.abs(best - predicted).mean()

    one, many = (fitted(Layer(np.zeros((n, 16)), np.zeros(n))) for n in (1, 8))
    assert miss(many) < 0.8 * miss(one)
    assert miss(fitted(replace(many, biases=many.biases + 5), hidden[:60])) < 1.1 * miss(many)


def test_a_stream_keeps_its_times_across_utterances(neural):
    rng = np.random.default_rng(0)
    parts = [np.append(sing(["mi"], rng), rng.normal(0, 20, 32000)) for _ in range(6)]
    listener = Recognizer(neural, threshold=0).listen()
    results = listener.push(np.concatenate(parts).astype(np.int16)) + listener.end()
    assert [result.text for result in results] == ["mi"] * 6
    starts = np.cumsum([0, *map(len, parts[:-1])]) / 16000
    assert np.ptp([result.words[0].start for result in results] - starts) < 0.25


def test_adapting_changes_the_network_and_keeps_it_right(songs, neural):
    adapted = sorigeul.adapt(neural, songs / "test.tsv", jobs=1)
    assert not np.array_equal(adapted.neural.last.biases, load_model(neural).neural.last.biases)
    assert sorigeul.evaluate(Recognizer(adapted, threshold=0), songs / "train.tsv").accuracy > 0.95


def test_only_training_needs_torch(songs, neural, tmp_path):
    def run(*arguments):
        command = [sys.executable, "-c", WITHOUT_TORCH, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    assert run("export", neural, "-o", tmp_path / "m.sgm").returncode == 0
    assert "do" in run("recognize", neural, songs / "test.tsv", "--no-reject").stdout
    refused = run("train", songs / "train.tsv", "--scorer", "neural", "-o", tmp_path / "m.npz")
    assert (refused.returncode, "pip install torch" in refused.stderr) == (2, True)


@pytest.mark.parametrize(
    "options", [{"rates": "context"}, {"rate_order": 1}, {"skip_frames": 0.3}, {"width": 40}]
)
def test_what_a_network_cannot_do_is_refused(songs, options):
    with pytest.raises(TrainingError, match=r"order 0|multiple of 16"):
        sorigeul.train(songs / "train.tsv", scorer="neural", **options)


@pytest.mark.arm
@pytest.mark.parametrize("target", TARGETS)
def test_networks_are_bit_identical(neural, target):
    rng = np.random.default_rng(0)
    square = np.where(np.arange(4000) % 20 < 10, 32767, -32768).astype(np.int16)
    signals = [sing(["do", "re"], rng), rng.integers(-32768, 32768, 6000).astype(np.int16), square]
    recognizer = Recognizer(neural, nbest=5)
    expected = list(map(recognizer.decode, signals))
    assert expected[0]
    assert run_on_target(target, recognizer.blob.data, signals, nbest=5).results == expected
