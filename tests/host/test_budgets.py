import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from synthetic import jsgf, random_model

import sorigeul
from sorigeul import Ink, Sample
from sorigeul.building import build
from sorigeul.catalog import BUILTIN_FOLDER, open_model
from sorigeul.demonstration import SAMPLES
from sorigeul.fitting import BudgetError
from sorigeul.model.grammar import parse_grammar
from sorigeul.toolchain.footprints import footprint
from sorigeul.trainer.composer import compose
from sorigeul.trainer.data.outsiders import scribble
from sorigeul.trainer.shrinking.gaussians import merged
from sorigeul.trainer.shrinking.states import state_moments, tied

K = 1024


def export(*arguments):
    command = [sys.executable, "-m", "sorigeul", "export", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def accuracy(blob, corpus):
    return sorigeul.evaluate(sorigeul.Recognizer(blob, threshold=0), corpus).accuracy


def smallest(model, **options):
    with pytest.raises(BudgetError) as refusal:
        sorigeul.fit(model, target="cortex-m4", ram=1, flash=1, **options)
    return refusal.value.smallest


@pytest.fixture(scope="module")
def small_digits():
    return sorigeul.fit("digits", target="xscale", flash=20 * K)


@pytest.fixture(scope="module")
def small_commands():
    return sorigeul.fit("commands", target="cortex-m0", ram=8 * K, flash=64 * K)


def test_a_model_that_fits_is_unchanged(tmp_path):
    sizes = footprint(full := build("digits"), "cortex-m0")
    budgets = {"ram": sizes.ram_bytes, "flash": sizes.flash_bytes}
    found = sorigeul.fit("digits", tmp_path / "m.sgm", target="cortex-m0", **budgets)
    assert ((tmp_path / "m.sgm").read_bytes(), found.changes) == (full.data, ())


def test_the_budget_is_used_and_the_cost_is_told(small_digits, small_commands):
    assert 0.97 * 20 * K < small_digits.footprint.flash_bytes <= 20 * K
    assert 0.97 * 64 * K < small_commands.footprint.flash_bytes <= 64 * K
    for found in (small_digits, small_commands):
        assert 0.9 < found.agreement <= 1
        assert re.search(r"Gaussians [\d,]+ -> \d+.*\n.*synthetic", str(found))


def test_a_small_model_still_accepts_and_reads_its_samples(small_digits, small_commands):
    for name, found in [("digits", small_digits), ("commands", small_commands)]:
        recognizer = sorigeul.Recognizer(found.blob)
        assert sorigeul.evaluate(recognizer, BUILTIN_FOLDER / SAMPLES[name]).accuracy == 1


def test_scribbles_are_still_rejected(shapes):
    least, rng = smallest(shapes / "model.npz"), np.random.default_rng(0)
    found = sorigeul.fit(shapes / "model.npz", target="cortex-m4", flash=least.flash_bytes)
    recognizer = sorigeul.Recognizer(found.blob)
    assert found.changes
    assert sorigeul.evaluate(recognizer, shapes / "test.jsonl").accuracy >= 0.85
    assert sum(bool(recognizer.recognize([scribble(rng)]).text) for _ in range(100)) < 30


@pytest.mark.arm
def test_check_proves_the_budgets_and_the_instructions(small_digits, small_commands):
    recognizer, corpus = sorigeul.Recognizer(small_digits.blob), BUILTIN_FOLDER / SAMPLES["digits"]
    report = sorigeul.check(recognizer, corpus, "xscale", ram=4 * K, flash=20 * K)
    assert report.failures == ()
    assert report.instructions / report.samples < 200_000
    recognizer = sorigeul.Recognizer(small_commands.blob)
    corpus = BUILTIN_FOLDER / SAMPLES["commands"]
    assert sorigeul.check(recognizer, corpus, "cortex-m0", ram=8 * K, flash=64 * K).failures == ()


@pytest.mark.arm
@pytest.mark.parametrize("target", ["strongarm", "cortex-m55"])
def test_less_ram_takes_only_from_the_pools(target):
    found = sorigeul.fit("digits", target=target, ram=7 * K, nbest=4)
    assert "tokens" in found.changes[0]
    assert "Gaussians" not in found.changes[0]
    recognizer = sorigeul.Recognizer(found.blob, nbest=4)
    report = sorigeul.check(recognizer, BUILTIN_FOLDER / SAMPLES["digits"], target, ram=7 * K)
    assert report.failures == ()


def test_the_command_names_the_smallest_budget_and_that_works(songs, tmp_path):
    output = tmp_path / "m.sgm"
    given = songs / "model.npz", "-o", output, "--target", "cortex-m0"
    refused = export(*given, "--ram", "1K", "--flash", "1K")
    assert (refused.returncode, output.exists(), refused.stderr.count("\n")) == (2, False, 1)
    budget = refused.stderr.split("smallest budget is ")[1].split()
    done = export(*given, *budget, "--dev", songs / "test.tsv")
    assert re.search(r"On 6 dev samples: accuracy [\d.]+% -> [\d.]+%", done.stdout)
    sizes = footprint(open_model(output), "cortex-m0")
    assert [sizes.ram_bytes, sizes.flash_bytes] == [int(budget[1]), int(budget[3])]


def test_bad_requests_are_refused(tmp_path):
    refused = export("digits", "-o", tmp_path / "m.sgm", "--flash", "20K")
    assert (refused.returncode, "need a --target" in refused.stderr) == (2, True)
    with pytest.raises(ValueError, match="unknown target 'z80'"):
        sorigeul.fit("digits", target="z80")
    with pytest.raises(BudgetError, match="a blob cannot shrink"):
        sorigeul.fit(build("digits"), target="xscale", flash=20 * K)


def test_a_bundle_shrinks_both_its_models(songs, shapes):
    options = {"ink": shapes / "model.npz", "threshold": 0.25}
    flash = smallest(songs / "model.npz", **options).flash_bytes + 500
    found = sorigeul.fit(songs / "model.npz", target="cortex-m4", flash=flash, ram=8 * K, **options)
    assert found.footprint.fits(8 * K, flash)
    assert [change.split(":")[0] for change in found.changes] == ["Speech", "Ink"]
    assert [part.header.search.threshold_q15 for part in found.blob.parts] == [8192] * 2
    assert accuracy(found.blob, [songs / "test.tsv", shapes / "test.jsonl"]) > 0.85


def test_word_lists_follow_the_tied_states():
    grammar = parse_grammar(jsgf("<word>;\n<word> = <VOID>"), lists={"word": 4})
    full = build("en", grammar=grammar)
    flash = footprint(full, "cortex-m4").flash_bytes - len(full.data) * 9 // 10
    found = sorigeul.fit("en", target="cortex-m4", flash=flash, grammar=grammar)
    assert "states" in found.changes[0]
    recognizer = sorigeul.Recognizer(found.blob, threshold=0)
    recognizer.fill("word", {"go": "G OW", "right": "R AY T", "yes": "Y EH S", "up": "AH P"})
    assert sorigeul.evaluate(recognizer, BUILTIN_FOLDER / SAMPLES["commands"]).accuracy == 1


def test_rows_of_hangul_shrink():
    found = sorigeul.fit("hangul", target="cortex-m4", flash=64 * K, ram=10 * K, row=True)
    assert found.footprint.fits(10 * K, 64 * K)
    rng = np.random.default_rng(0)
    syllables = map(chr, 0xAC00 + rng.integers(11172, size=200))
    samples = [Sample(s, Ink(compose(s, rng).strokes), s, None) for s in syllables]
    assert accuracy(found.blob, samples) > accuracy("hangul", samples) - 0.1


def test_a_discrete_model_gives_up_only_pools(songs):
    model = sorigeul.train(songs / "train.tsv", scorer="discrete", rates="none", copies=0)
    full, least = footprint(build(model), "cortex-m4"), smallest(model)
    assert (least.flash_bytes, least.ram_bytes < full.ram_bytes) == (full.flash_bytes, True)
    found = sorigeul.fit(model, target="cortex-m4", ram=least.ram_bytes)
    assert accuracy(found.blob, songs / "test.tsv") == accuracy(build(model), songs / "test.tsv")


@pytest.mark.parametrize("seed", range(5))
def test_tying_and_merging_keep_the_moments(seed):
    rng = np.random.default_rng(seed)
    model = random_model(rng)
    old = model.mixtures
    weights = old.weights / np.bincount(old.owners, old.weights)[old.owners]
    model = replace(model, mixtures=replace(old, weights=weights))
    importance = rng.uniform(1, 5, model.state_count)
    small, totals = tied(model, importance, 3)
    count = int(rng.integers(3, len(weights)))
    fewer = merged(small.mixtures, totals, count)
    assert (small.state_count, len(fewer.weights)) == (3, count)
    for before, after in zip(state_moments(model.mixtures), state_moments(fewer), strict=True):
        assert np.allclose(importance @ before, totals @ after)
