import json
import re

import numpy as np
import pytest
import soundfile
from elftools.elf.constants import P_FLAGS
from elftools.elf.elffile import ELFFile
from following import as_printed, blocks, need, printed_ram, printed_results, shell
from synthetic import jsgf, sing

import sorigeul
from sorigeul.catalog import BUILTIN_FOLDER
from sorigeul.model.grammar import parse_grammar
from sorigeul.packaging import write_example
from sorigeul.trainer.composer import compose

pytestmark = pytest.mark.arm

SUNG = "do {action=go} | re {action=stop} | mi {side=left} | fa {side=right}"


def copied(name, factory):
    need("make")
    folder = factory.mktemp("a user's folder")
    write_example(name, folder)
    return folder


def follow_readme(folder):
    (commands,) = blocks(folder / "README.md")
    return shell(commands, folder)


@pytest.fixture(scope="module")
def listener(songs, tmp_path_factory):
    folder, rng = copied("listener", tmp_path_factory), np.random.default_rng(0)
    assert "run the export command" in shell("make", folder, succeeds=False)
    grammar = parse_grammar(jsgf(SUNG))
    sorigeul.export_model(songs / "model.npz", folder / "rover", "c", grammar=grammar, threshold=0)
    pause = rng.normal(0, 30, 16000).astype(np.int16)
    parts = [part for word in ("mi", "do", "fa", "re") for part in (pause, sing([word], rng))]
    soundfile.write(folder / "it's sung.wav", np.concatenate(parts), 16000)
    return folder


@pytest.mark.parametrize("speed", ["", "SHIFT=8"])  # at 4 million a second, buffers must wait
def test_the_listener_obeys_each_order_and_loses_no_buffer(listener, speed):
    printed = shell(f'make run INPUT="it\'s sung.wav" {speed}', listener)
    obeyed = re.findall(r"^  (\w+ \w+)$", printed, re.MULTILINE)
    assert obeyed == ["wheels left", "motor on", "wheels right", "motor off"]
    assert "overruns 0;" in printed


def test_a_core_that_is_too_slow_counts_overruns(listener):
    printed = shell('make run INPUT="it\'s sung.wav" SHIFT=10', listener, succeeds=False)
    assert re.search(r"overruns [1-9]\d*; queue 16 of 16", printed)


def test_a_missing_recording_is_named(listener):
    assert "name a recording" in shell("make run", listener, succeeds=False)
    printed = shell("make run INPUT=none.wav", listener, succeeds=False)
    assert "none.wav" in printed
    assert "Traceback" not in printed


def test_the_pen_reads_digits_in_16_kb(tmp_path_factory):
    folder = copied("pen", tmp_path_factory)
    (folder / "ink.jsonl").write_bytes((BUILTIN_FOLDER / "synthetic-digits.jsonl").read_bytes())
    printed = follow_readme(folder)
    written = [sample.text for sample in sorigeul.read_samples(folder / "ink.jsonl")]
    assert [text for _, text, _ in printed_results(printed)] == written
    assert printed_ram(printed) <= 16 * 1024

    (folder / "more.c").write_text("char more[8192];")
    command = "make LDFLAGS='-mcpu=cortex-m0 -mthumb'"
    assert "region `RAM' overflowed" in shell(command, folder, succeeds=False)


def write_in_boxes(path, word):
    rng, strokes, boxes = np.random.default_rng(0), [], []
    for place, syllable in enumerate(word):
        own = compose(syllable, rng).strokes
        points = np.concatenate(own)
        scale = 90 / np.ptp(points, axis=0).max()
        strokes += [((s - points.min(0)) * scale + (100 * place + 5, 5)).tolist() for s in own]
        boxes.append([100 * place, 0, 100 * place + 100, 100])
    path.write_text(json.dumps({"strokes": strokes, "boxes": boxes}))


def test_the_organizer_takes_speech_and_hangul_in_64_kb(tmp_path_factory):
    folder = copied("organizer", tmp_path_factory)
    said, written = folder / "said.wav", folder / "written.json"
    soundfile.write(said, *soundfile.read(BUILTIN_FOLDER / "synthetic-go.flac", dtype="int16"))
    write_in_boxes(written, "연락처")
    grammar = folder / "agenda.jsgf"  # no built-in recording has one of its words
    grammar.write_text(grammar.read_text().replace("(contacts |", "(contacts | go |"))
    printed = follow_readme(folder)

    host = sorigeul.Recognizer("en", ink="hangul", grammar=grammar)
    assert printed_results(printed) == [
        as_printed("said", host.recognize(said)),
        as_printed("wrote", host.recognize(written)),
        as_printed("both", host.recognize_both(said, written)),
    ]
    assert "  open contacts\n" in shell("make run WRITTEN=written.json", folder)

    with (folder / "firmware.elf").open("rb") as file:
        segments = [
            s for s in ELFFile(file).iter_segments("PT_LOAD") if s["p_flags"] & P_FLAGS.PF_W
        ]
    ends = [s["p_vaddr"] + size for s in segments for size in (0, s["p_memsz"])]
    assert max(ends) - min(ends) == printed_ram(printed) <= 64 * 1024
