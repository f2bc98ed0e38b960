"""Training from end to end."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
from threadpoolctl import threadpool_limits

from sorigeul.corpus import Sample
from sorigeul.model.contexts import phone_of
from sorigeul.model.errors import name_some
from sorigeul.model.grammar import Token
from sorigeul.model.hmms import ClassRates, Model
from sorigeul.model.settings import AudioSettings
from sorigeul.model.spelling import Speller
from sorigeul.trainer.background import against_scribbles, with_background
from sorigeul.trainer.checkpoints import NOT_KEPT, Checkpoints
from sorigeul.trainer.data.examples import Examples
from sorigeul.trainer.data.task import Task, prepare
from sorigeul.trainer.data.words import cut_phrases
from sorigeul.trainer.defaults import Defaults, defaults_for
from sorigeul.trainer.discrete import made_discrete
from sorigeul.trainer.durations import with_durations
from sorigeul.trainer.errors import TrainingError
from sorigeul.trainer.estimation import Smoothing, baum_welch
from sorigeul.trainer.fingerprints import fingerprint
from sorigeul.trainer.growth import PASSES_A_SIZE, TREE_FRAMES, Growth
from sorigeul.trainer.lattice_free import lattice_free_updates
from sorigeul.trainer.mmi import mmi_updates
from sorigeul.trainer.neural.shapes import NetShape
from sorigeul.trainer.options import TrainingOptions
from sorigeul.trainer.parallel import on_this_machine
from sorigeul.trainer.placements import placements
from sorigeul.trainer.progress import log, track
from sorigeul.trainer.projection import learn_projection, projected
from sorigeul.trainer.rates.learning import best_rates, with_even_rates
from sorigeul.trainer.rates.skipping import skipping_classes, without_skipped
from sorigeul.trainer.rejection import Strictness, with_rejection
from sorigeul.trainer.structure.design import design, find_units
from sorigeul.trainer.structure.segments import Segments, segments_along
from sorigeul.trainer.transcripts import Transcripts
from sorigeul.trainer.trellis.passes import alignments
from sorigeul.trainer.tuning import dev_loss, tune, tune_confidence, tune_word_penalty, with_search
from sorigeul.trainer.workspace import Workspace
lazy from sorigeul.trainer.neural.learning import Schedule, teach
lazy from sorigeul.trainer.neural.module import untrained

_MOST_DEV = 2500
_LESSON_FRAMES = 600_000
_BACKGROUND_FRAMES = 300_000
_LENIENT = Strictness(0.0, 0.05)


def train(
    samples: Sequence[Sample],
    dev: Sequence[Sample],
    options: TrainingOptions,
    workspace: Workspace | None = None,
) -> Model:
    """A workspace holds the frames and the finished stages."""
    name = fingerprint(samples, dev, options)  # before any file is read
    # BLAS threads would make sums depend on the machine, and the matrices here are small.
    with threadpool_limits(1):
        task = prepare(samples, dev, options, np.random.default_rng(options.seed), workspace)
        kept = Checkpoints(workspace.folder("stages", name) if workspace else None)
        training = Training(task, options, kept).projected()
        del task  # its frames are not needed beside the projected ones
        if options.skip_frames:
            # The model learns from the frames that are left, as if there were no others.
            plain = training.with_options(replace(options, mixtures=None))
            skipping = kept.stage("skipping", plain.skipping)
            left = replace(
                training.task, examples=without_skipped(training.task.examples, skipping)
            )
            model = Training(left, options, kept.within("skipped")).run()
            model = replace(model, class_rates=skipping)
        else:
            model = training.run()
    return model if model.spelling == "hangul" else replace(model, placements=placements(samples))


class Training:
    """Finds the units of a task once. Each stage after that can be run again with other options."""

    def __init__(self, task: Task, options: TrainingOptions, kept: Checkpoints = NOT_KEPT) -> None:
        self.task, self.options, self.kept = task, options, kept
        defaults = self.defaults
        if defaults.states == "position" and task.spelling != "hangul":
            raise TrainingError("state counts by position are for Hangul syllables in ink")
        if not task.training.length.any():
            raise TrainingError("every recording is shorter than one frame")
        self.smoothing = self._smoothing()
        find = partial(find_units, task, defaults, self.smoothing, self._rng(0))
        self.base, self.segments = kept.stage("units", find)
        self.transcripts = Transcripts()
        self.training = self._spellable(task.training)
        self.dev = self._spellable(task.dev).at_most(_MOST_DEV)

    @property
    def defaults(self) -> Defaults:
        return defaults_for(self.task.spelling, self.options, self.task.sample_count)

    def with_options(self, options: TrainingOptions) -> Training:
        """The same examples and units."""
        other = copy(self)
        other.options, other.kept = options, self.kept.within(fingerprint(options))
        other.base = replace(self.base, search=other.defaults.search)
        return other

    def projected(self) -> Training:
        """The same with a learnt projection, if the options call for one."""
        task, defaults = self.task, replace(self.defaults, states="histogram")
        if not (defaults.dimensions and isinstance(task.front_end, AudioSettings)):
            return self
        front_end, segments = self.kept.stage(
            "projection", partial(self._projection, task.front_end, defaults)
        )
        examples = self.kept.examples("projected", partial(projected, task.examples, front_end))
        examples = replace(task.examples, frames=examples.frames)

        other = copy(self)
        other.task = replace(task, front_end=front_end, examples=examples)
        other.smoothing, other.base = other._smoothing(), replace(self.base, front_end=front_end)
        other.training = replace(self.training, frames=examples.frames)
        other.dev = replace(self.dev, frames=examples.frames)
        other.segments = segments
        return other

    def run(self) -> Model:
        stage = self.kept.stage
        likeliest = stage("likeliest", self.likeliest)
        if self.defaults.net:
            model, updates = stage("taught", partial(self.taught, likeliest, self.defaults.net)), 0
        else:
            model, updates = stage("discriminated", partial(self.discriminated, likeliest))
        model = stage("rated", partial(self.rated, model))
        model = stage("finished", partial(self.finished, model))
        is_composed = all(item.symbol_ends for item in self.dev.items)
        if self.defaults.net or self.task.dev_given or is_composed:
            return model
        return stage("whole", partial(self._with_held_out, model, likeliest, updates))

    def _with_held_out(self, model: Model, likeliest: Model, updates: int) -> Model:
        log.info("Training again with the held-out samples")
        kept = self.kept.within("again")
        keeps_states = model.state_rates or model.class_rates or self.defaults.states == "lm"
        if keeps_states or self.task.spelling != "characters":
            everything = self._spellable(self.task.examples)

            def estimated() -> Model:
                work = self.transcripts.work(likeliest, everything)
                return baum_welch(likeliest, work, self.smoothing, PASSES_A_SIZE)[0]

            again = self._mmi(kept.stage("likeliest", estimated), everything, updates, kept)[-1]
            return replace(
                model, units=again.units, mixtures=again.mixtures, discrete=again.discrete
            )
        # From the start, because the held-out writers may have styles of their own.
        whole = Training(self.task.with_none_held_out(), self.options, kept)
        again = kept.stage("likeliest", whole.likeliest)
        again = whole._mmi(again, whole.training, updates, kept)[-1]
        again = whole.with_background(whole._with_durations(again))
        return whole.against_scribbles(
            replace(again, search=model.search, rejection=model.rejection)
        )

    def likeliest(self) -> Model:
        """The maximum-likelihood model."""
        defaults, dev = self.defaults, self.dev
        if defaults.states == "lm" and not dev:
            log.warning("LM counts need held-out samples: using histogram counts")
            defaults = replace(defaults, states="histogram")
        growth = self._growth(defaults)
        model, rng = self.kept.stage(
            "states", lambda: (growth.in_context(self._designed(defaults)), growth.rng)
        )
        model = replace(growth, rng=rng).grown(model)
        if self.options.scorer == "discrete":
            model = made_discrete(model, self.training.frames, self._rng(2))
            work = self.transcripts.work(model, self.training)
            model, _ = baum_welch(model, work, self.smoothing, 2 * PASSES_A_SIZE)
        return tune_word_penalty(model, dev) if dev and not self.task.is_large else model

    def discriminated(self, model: Model) -> tuple[Model, int]:
        """After as many MMI updates as are best on held-out samples, and their number."""
        models = self._mmi(model, self.training, self.defaults.mmi_updates, self.kept)
        best = len(models) - 1
        if self.dev and best:
            dev = self.contests(model, self.dev)
            best = int(np.argmin([dev_loss(self._contestant(model), dev) for model in models]))
        return self.with_background(models[best]), best

    def with_background(self, model: Model, for_rates: bool = False) -> Model:
        size = min(self.defaults.background, max(model.gaussian_count // 12, 4))
        some = self.training.thinned(_BACKGROUND_FRAMES)
        return with_background(model, some, size, self.smoothing, self._rng(6), for_rates)

    def against_scribbles(self, model: Model) -> Model:
        """Rates need their background as it is, and composed Hangul is too unlike the real."""
        if (
            self.task.spelling != "characters"
            or model.state_rates
            or model.discrete
            or model.neural
        ):
            return model
        return against_scribbles(model, self.training, self._rng(9))

    def taught(self, model: Model, shape: NetShape) -> Model:
        """With a network in the place of its Gaussians."""
        rng, schedule = self._rng(8), Schedule(self.defaults.epochs)
        if not self.options.mmi:
            schedule = replace(schedule, sequences_from=1.0)
        if self.defaults.rates != "none":  # their training would add the rows up
            shape = replace(shape, background_rows=1)
        net = untrained(shape, self.training.frames, model.state_count, rng)
        with on_this_machine():
            model = teach(model, net, self.training, self.options.noise, schedule, rng, self.kept)
        return self.with_background(replace(model, least_density=None))

    def rated(self, model: Model) -> Model:
        kind, options = self.defaults.rates, self.options
        if kind == "none":
            return model
        if self.dev:
            plain = self._contestant(model)
            even = self.with_background(plain, for_rates=True) if kind == "state" else plain
            even = with_even_rates(even, self.training, kind, options.rate_order, self._rng(3))
            examples, dev = self.lessons(model), self.contests(model, self.dev)
            best = best_rates(
                plain, even, self.transcripts, examples, dev, self.defaults.mmi, options.rate_method
            )
            if best is not plain:
                return replace(best, loops=model.loops)
        log.info("No held-out gain from information rates: the model has none")
        return model

    def finished(self, model: Model) -> Model:
        """With durations, tuned, and able to reject."""
        model = self._with_durations(model)
        if self.dev:
            dev, contestant = self.contests(model, self.dev), self._contestant(model)
            if self.task.is_large:
                # Single words would choose a narrow beam and stiff durations, which lose sentences.
                tuned = tune_confidence(with_search(contestant, transition_scale=1.0), dev)
            else:
                tuned = tune(contestant, dev, self.defaults.least_beam)
            model = replace(tuned, loops=model.loops)
        log.info("Learning what to reject")
        model = self.against_scribbles(model)
        # With nothing held out, the distorted copies are the nearest thing to new input.
        known = self._spellable(self.task.held_out if self.dev else self.task.examples)
        strictness = self.defaults.strictness if self.dev else _LENIENT
        model = with_rejection(model, known, self.options.noise, strictness, self._rng(7))
        doubt = self.defaults.rich_doubt * self.task.is_large
        return replace(model, rejection=replace(model.rejection, rich_doubt=doubt))

    def skipping(self) -> ClassRates:
        model, share = self.likeliest(), self.options.skip_frames
        log.info("Finding the frames to skip")
        given = self._contestant(model), self.transcripts, self.lessons(model), self.defaults.mmi
        return skipping_classes(*given, share, self._rng(4))

    def lessons(self, model: Model) -> Examples:
        """What is recognized to find the rivals that rates learn from."""
        examples = self.task.sample(self.training, _LESSON_FRAMES)
        if self.task.is_large or not self.task.loops:
            return self.contests(model, examples)
        return cut_phrases(model, self.transcripts, examples, (2,), len(examples), model.vocabulary)

    def contests(self, model: Model, examples: Examples) -> Examples:
        """What is recognized to tune."""
        if not (self.task.is_large and examples):
            return examples
        words = cut_phrases(model, self.transcripts, examples, (1,), 5, model.vocabulary)
        return words.at_most(_MOST_DEV)

    def _projection(
        self, plain: AudioSettings, defaults: Defaults
    ) -> tuple[AudioSettings, Segments]:
        model = self._growth(defaults).in_context(self._designed(defaults))
        log.info("Learning the projection")
        some = self.task.sample(self.training, TREE_FRAMES)
        work, states, parts = self.transcripts.work(model, some), [], []
        for part, path in alignments(model, work):
            states.append(path.state.astype(np.int32))
            parts.append(segments_along(model, work, part, path))
        front_end = learn_projection(plain, some, np.concatenate(states), defaults.dimensions)
        # This alignment is better than the flat start's, if it has every unit.
        found, symbols = Segments.joined(parts), self.segments.symbols
        names = map(phone_of, found.symbols) if model.contexts else found.symbols
        unit = np.array([symbols.index(name) for name in names])[found.unit]
        if len(np.unique(unit)) < len(symbols):
            return front_end, self.segments
        return front_end, replace(found, unit=unit, symbols=symbols)

    def _contestant(self, model: Model) -> Model:
        """The model that recognizes those."""
        return replace(model, loops=False) if self.task.is_large else model

    def _designed(self, defaults: Defaults) -> Model:
        dev = self.dev
        if defaults.states == "lm" and self.task.is_large:
            dev = self.contests(self._designed(replace(defaults, states="histogram")), dev)
        return design(self.task, dev, self.base, self.segments, defaults, self.smoothing)

    def _growth(self, defaults: Defaults) -> Growth:
        given = self.task, self.training, self.transcripts, self.smoothing
        return Growth(*given, defaults, self._rng(1))

    def _smoothing(self) -> Smoothing:
        defaults = self.defaults
        return Smoothing.of(self.task.examples.frames, defaults.floor_share, defaults.prior_frames)

    def _rng(self, stage: int) -> np.random.Generator:
        return np.random.default_rng([self.options.seed, stage])

    def _spellable(self, examples: Examples) -> Examples:
        speller = Speller(self.task.spelling, set(self.segments.symbols), self.task.lexicon)
        words = {word for item in examples.items for word in item.words}
        unknown = {word for word in words if not speller.ways(Token(word))}
        if unknown:
            log.warning(
                f"Leaving out samples with words that have no model: {name_some(sorted(unknown))}"
            )
        return examples.where([unknown.isdisjoint(item.words) for item in examples.items])

    def _with_durations(self, model: Model) -> Model:
        if not self.options.durations:
            return model
        work = self.transcripts.work(model, self.task.sample(self.training, TREE_FRAMES))
        return with_durations(model, work, self.defaults.durations)

    def _mmi(
        self, model: Model, examples: Examples, updates: int, kept: Checkpoints
    ) -> list[Model]:
        """The model before the updates, and after each."""
        if not updates:
            return [model]
        if not self.task.is_speech:
            given = model, self.transcripts, examples, self.smoothing, self.defaults.mmi
            models = islice(mmi_updates(*given), updates)
            return [model, *kept.stage("mmi", lambda: list(track(models, "MMI", updates)))]
        done: list[Model] = kept.load("mmi") or []
        if left := updates - len(done):
            work, rng = self.transcripts.work(model, examples), self._rng(5)
            rounds = lattice_free_updates(model, work, self.smoothing, updates, rng, tuple(done))
            for updated in track(rounds, "MMI", left):
                done.append(updated)
                kept.save("mmi", done)
        return [model, *done]
