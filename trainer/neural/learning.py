"""Training a network: frame by frame, then by sequences, and at last with rounded weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from joblib import effective_n_jobs
from torch import Tensor

from sorigeul.model.hmms import Ints, Model
from sorigeul.model.neural import NeuralNet
from sorigeul.trainer.checkpoints import NOT_KEPT, Checkpoints
from sorigeul.trainer.data.examples import Examples
from sorigeul.trainer.neural.background import fitted_background
from sorigeul.trainer.neural.lessons import Lesson, lessons, state_classes
from sorigeul.trainer.neural.module import Module, context_frames
from sorigeul.trainer.neural.muon import Muon
from sorigeul.trainer.progress import log, track
from sorigeul.trainer.trellis.chains import STRETCH, Sequences, StateBigram

_CHUNKS, _STRETCHES = 32, 5  # in a batch, and in a chunk
_CHUNK_FRAMES = _STRETCHES * STRETCH
_PASSES = 4  # over each lesson
_WARMING, _STEADY, _ROUNDED_FROM = 0.01, 0.2, 0.9  # shares of the training
_DECAY = 0.05
_SEQUENCE_SCALE = 0.5  # of logits; neighbouring frames say much the same
_FRAME_SHARE = 0.15  # of the frames' own loss, beside that of the sequences
_DRIFT_SHARE = 0.002
_MOST_BACKGROUND_BATCHES = 100


@dataclass(frozen=True)
class Schedule:
    epochs: int
    rate: float = 0.005
    sequences_from: float = 0.75
    """The share of the training that goes frame by frame."""


def teach(
    model: Model,
    net: NeuralNet,
    examples: Examples,
    noise: Sequence[Path],
    schedule: Schedule,
    rng: np.random.Generator,
    kept: Checkpoints = NOT_KEPT,
) -> Model:
    """`model` aligns the examples, and is given back with the trained network."""
    torch.set_num_threads(effective_n_jobs(None))
    learner, epochs = _Learner(net, schedule), schedule.epochs
    stream = lessons(model, examples, noise, context_frames(net), rng)
    parts: list[Any] = [learner.module, *learner.optimizers]
    seeds: Any = rng.bit_generator.seed_seq
    done, hidden = 0, None
    if saved := kept.load("epoch"):
        done, states, hidden, spawned, drawn = saved
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
        # Lessons draw from `rng` before the first, and after that only spawn from it.
        rng.spawn(spawned - seeds.n_children_spawned)
        stream = chain(iter([next(stream)]), stream)  # a spent iterator lets its lesson go
        rng.bit_generator.state = drawn
    for epoch in track(range(done, epochs), "Training the network"):
        lesson = next(stream)
        loss = learner.study(lesson, epoch / epochs, 1 / epochs, rng)
        hidden = learner.hidden_sample(lesson) if epoch + 1 == epochs else None
        del lesson  # before the next is made
        states = [part.state_dict() for part in parts]
        draws = seeds.n_children_spawned, rng.bit_generator.state
        kept.save("epoch", (epoch + 1, states, hidden, *draws))
        log.debug(f"Epoch {epoch + 1} of {epochs}: {loss:.3f} nats a frame")
    net = learner.module.trained()
    scores = net.scores_of(state_classes(model), False)
    assert hidden is not None
    background = fitted_background(scores, net.background, hidden, rng)
    return replace(model, neural=net.with_scores(scores, background))


def _even_starts(lesson: Lesson, batches: int) -> Ints:
    """Of the chunks of so many batches."""
    return np.linspace(0, len(lesson.states), batches * _CHUNKS, endpoint=False).astype(np.int64)


class _Learner:
    def __init__(self, net: NeuralNet, schedule: Schedule) -> None:
        self.schedule, self.stride, self.context = schedule, net.stride, context_frames(net)
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.module = Module(net).to(self.device)
        first, *hidden, scores = self.module.weights
        self.optimizers = [
            Muon(hidden, _DECAY),
            torch.optim.AdamW([first, scores, *self.module.biases], betas=(0.9, 0.98), fused=True),
        ]
        self.is_bf16_fast = (
            torch.cuda.is_bf16_supported()
            if torch.cuda.is_available()
            else bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        )

    def study(self, lesson: Lesson, done: float, share: float, rng: np.random.Generator) -> float:
        """Takes the training from `done` on by `share`; returns the mean loss of a frame."""
        states, length = self.module.net.state_count, _CHUNK_FRAMES
        counts = np.bincount(lesson.states[lesson.counted], minlength=states) + 1
        priors = self._tensor(np.log(counts / counts.sum())).float()
        bigram = StateBigram.of(np.where(lesson.counted, lesson.states, -1), states)
        # The lesson is a ring, so that chunks need not fit between its ends.
        sequences = Sequences(np.resize(lesson.states, len(lesson.states) + length + 1), bigram)
        batches = -(-len(lesson.states) // (_CHUNKS * length))
        spread = _even_starts(lesson, batches)
        moved = [rng.permutation(spread + rng.integers(length)) for _ in range(_PASSES)]
        all_starts = np.reshape(moved, (-1, _CHUNKS)) % len(lesson.states)

        total = 0.0
        for number, starts in enumerate(all_starts):
            progress = done + share * (number + 0.5) / len(all_starts)
            self.module.rounds_weights = progress > _ROUNDED_FROM
            by_sequence = sequences if progress > self.schedule.sequences_from else None
            total += self._find_gradient(lesson, starts, priors, by_sequence)
            self._update(min(progress / _WARMING, 1, (1 - progress) / (1 - _STEADY)))
        return total / len(all_starts)

    def hidden_sample(self, lesson: Lesson) -> Tensor:
        """What the states see, in steps from all over the lesson."""
        batches = min(len(lesson.states) // (_CHUNKS * _CHUNK_FRAMES) + 1, _MOST_BACKGROUND_BATCHES)
        starts = _even_starts(lesson, batches)
        with torch.no_grad():
            parts = [
                self.module.hidden(self._chunks(lesson, s)[0]) for s in np.split(starts, batches)
            ]
        return torch.cat(parts).flatten(0, 1).cpu()

    def _chunks(self, lesson: Lesson, starts: Ints) -> tuple[Tensor, Ints]:
        """Their frames with context, and the places of those that get scores."""
        before, after = self.context
        times = np.arange(-before, _CHUNK_FRAMES + after).reshape(-1, 1, self.stride)
        times = times + starts[:, None]
        own = times[before // self.stride :][: _CHUNK_FRAMES // self.stride]
        return self._tensor(lesson.frames.take(times, 0, mode="wrap")), own

    def _find_gradient(
        self, lesson: Lesson, starts: Ints, priors: Tensor, sequences: Sequences | None
    ) -> float:
        frames, own = self._chunks(lesson, starts)
        with torch.autocast(self.device.type, torch.bfloat16, self.is_bf16_fast):
            outputs = self.module(frames)
        truth = self._tensor(lesson.states.take(own, mode="wrap"))
        counted = self._tensor(lesson.counted.take(own, mode="wrap")).float()

        # The gradient is written out, as automatic differentiation takes three times the passes.
        with torch.no_grad():
            logits, weight = outputs.float(), counted.sum(2, keepdim=True)
            chances = (logits + priors).softmax(2)
            right = chances.gather(2, truth).clamp(1e-20).log()
            drift = ((logits.gather(2, truth) + priors[truth] - right) * counted).sum(2, True)
            gradient = chances.mul_(weight + _DRIFT_SHARE * drift).scatter_add_(2, truth, -counted)
            if sequences:
                gradient.mul_(_FRAME_SHARE)
                gradient += self._sequence_gradient(logits, starts, sequences) * weight
        outputs.backward(gradient.to(outputs.dtype) / counted.numel())
        return -float((right * counted).sum() / counted.sum().clamp(1))

    def _sequence_gradient(self, logits: Tensor, starts: Ints, sequences: Sequences) -> Tensor:
        """Of lattice-free MMI, for one frame of each step."""
        scores = (_SEQUENCE_SCALE * logits).transpose(1, 2).contiguous().cpu().numpy()
        found = []
        for number, steps in enumerate(np.split(scores, _STRETCHES)):
            truth, others = sequences.shares(starts + number * STRETCH, steps, self.stride)
            others -= truth
            found.append(others.reshape(len(steps), -1, *steps.shape[1:]).mean(1))
        return self._tensor(np.concatenate(found)).transpose(1, 2)

    def _update(self, share_of_rate: float) -> None:
        torch.nn.utils.clip_grad_norm_(self.module.parameters(), 1.0)
        for optimizer in self.optimizers:
            optimizer.param_groups[0]["lr"] = self.schedule.rate * share_of_rate
            optimizer.step()
            optimizer.zero_grad()

    def _tensor(self, values: np.ndarray) -> Tensor:
        return torch.from_numpy(values).to(self.device)
