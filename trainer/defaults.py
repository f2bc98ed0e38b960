"""The best known settings for each kind of model."""

from dataclasses import dataclass, field, replace

from sorigeul.model.hmms import WRITTEN_SPELLINGS, Spelling
from sorigeul.model.settings import AudioSettings, SearchSettings
from sorigeul.trainer.mmi import MmiSettings
from sorigeul.trainer.neural.shapes import NetShape
from sorigeul.trainer.options import CountMethod, RateKind, TrainingOptions
from sorigeul.trainer.rejection import Strictness

_INK_STRICTNESS = Strictness(0.018, 0.5)
_SAMPLES_OF_MANY_HANDS = 20_000


@dataclass(frozen=True)
class Defaults:
    states: int | CountMethod
    frames_a_state: float
    """For histogram counts."""
    mixtures: int
    floor_share: float
    """No variance falls below this share of its feature's variance over all frames."""
    durations: int
    search: SearchSettings
    """The stock settings, which tuning starts from."""
    mmi: MmiSettings
    rates: RateKind = "none"
    mmi_updates: int = 9
    stray_nats: float | None = None
    """How far under the sharpest possible Gaussian's peak a frame's log density may fall."""
    styles: int = 1
    least_beam: float = 0.0
    most_units: int = 4000
    tied_states: int = 16384
    prior_frames: float = 10.0
    """For which the average variance counts in each Gaussian."""
    frames_a_gaussian: float = 30.0
    """The fewest for which one is split off, not counting distorted copies."""
    gaussians: int = 65_000
    background: int = 4
    """The most Gaussians in it."""
    strictness: Strictness = _INK_STRICTNESS
    rich_doubt: float = 2.5
    """Bits that a large grammar takes off the odds, if the model is of running speech."""
    audio: AudioSettings = field(default_factory=AudioSettings)
    dimensions: int = 0
    contexts: bool = False
    frames_a_context: float = 400.0
    """The fewest for which a phone's state is split, counted in the same way."""
    net: NetShape | None = None
    epochs: int = 8


_SPEECH = Defaults(
    states="histogram",
    frames_a_state=1.6,
    mixtures=8,
    floor_share=0.05,
    durations=8,
    search=SearchSettings(beam=110.0, word_penalty=10.0, transition_scale=2.0, gaussians=800),
    mmi=MmiSettings(scale=0.03, boost=2.0, damping=1.5),
    mmi_updates=3,
    audio=AudioSettings(
        hop_ms=16, window_ms=32, suppression_db=8.0, awake_ms=400, lookahead=15, prior_frames=32
    ),
    dimensions=32,
    gaussians=3200,
    background=64,
    # Long sentences split their share over `a` and `an`, so the odds reject and not the threshold.
    strictness=Strictness(0.08, 0.15, 0.06, outsider_odds=3.0),
)
_PHONES = replace(_SPEECH, contexts=True, mixtures=32, tied_states=800, frames_a_gaussian=250.0)
_INK = Defaults(
    states="histogram",
    frames_a_state=2.0,
    mixtures=2,
    floor_share=0.3,
    durations=4,
    search=SearchSettings(beam=110.0, transition_scale=3.0, tokens=800),
    mmi=MmiSettings(damping=4.0, prior_frames=100.0),
    mmi_updates=6,
    stray_nats=25.0,
    styles=8,
    tied_states=1900,
)

DEFAULTS: dict[Spelling, Defaults] = {
    "words": replace(
        _SPEECH,
        search=replace(_SPEECH.search, beam=250.0),  # whole words stray further than phones
        strictness=Strictness(0.03, 0.35, 0.15),
    ),
    "phones": _PHONES,
    "english": _PHONES,
    # Its phones are short, and a few hours of talks teach contexts that commands do not have.
    "korean": replace(_PHONES, states=3, mixtures=16, frames_a_context=10_000.0),
    "korean27": _SPEECH,
    "characters": _INK,
    "hangul": replace(
        _INK,
        mixtures=1,
        floor_share=0.25,
        mmi=MmiSettings(rivals=5, damping=3.0, prior_frames=50.0),
        search=replace(_INK.search, beam=145.0, tokens=1170, frame_share=0.5),
        least_beam=145.0,  # composed syllables stray far less than written ones
        strictness=Strictness(0.001, 0.1),  # for the same reason
        stray_nats=None,
        styles=24,
        most_units=420,
    ),
}


def defaults_for(spelling: Spelling, options: TrainingOptions, samples: int = 0) -> Defaults:
    """For so many training samples, with what the user chose in their place."""
    defaults = DEFAULTS[spelling]
    if spelling == "characters" and samples >= _SAMPLES_OF_MANY_HANDS:
        defaults = replace(defaults, mixtures=4)
    if options.scorer == "discrete":
        search = replace(defaults.search, beam=60.0, word_penalty=10.0, transition_scale=1.0)
        mmi = MmiSettings(scale=0.2, boost=0.5)
        defaults = replace(defaults, mixtures=1, mmi_updates=0, stray_nats=None)
        defaults = replace(defaults, audio=AudioSettings(analysis="lpc"), frames_a_state=2.5)
        defaults = replace(defaults, dimensions=0, contexts=False)
        is_phones = spelling in ("phones", "english", "korean27")
        defaults = replace(defaults, search=search, mmi=mmi, states=3 if is_phones else "histogram")
    if options.scorer == "neural":
        defaults = _neural(defaults, spelling in WRITTEN_SPELLINGS, options.width)
    # Sounds last fewer frames, but have as many parts.
    frames_a_state = defaults.frames_a_state * (1 - options.skip_frames / 2)
    defaults = replace(defaults, frames_a_state=frames_a_state)
    if options.states in ("mle", "bic", "lm"):  # their units need every frame
        defaults = replace(defaults, search=replace(defaults.search, frame_share=1.0))
    if not options.mmi:
        defaults = replace(defaults, mmi_updates=0)
    # After MMI, rates have next to nothing left to gain, and their background rejects worse.
    is_plain = not (defaults.mmi_updates or defaults.net or spelling in WRITTEN_SPELLINGS)
    if options.rate_order or is_plain:
        defaults = replace(defaults, rates="state")
    if options.dimensions is not None and defaults.dimensions:
        defaults = replace(defaults, dimensions=options.dimensions)
    defaults = replace(defaults, contexts=defaults.contexts and options.contexts)
    names = ("states", "mixtures", "styles", "tied_states", "rates", "gaussians", "epochs")
    return replace(defaults, **{name: value for name in names if (value := getattr(options, name))})


def _neural(defaults: Defaults, is_ink: bool, width: int | None) -> Defaults:
    """The Gaussians only align, and the network does the work of a projection."""
    defaults = replace(defaults, mmi_updates=0, dimensions=0, background=1)
    if is_ink:
        return replace(defaults, net=NetShape(1, width or 48, width or 48, (1, 2, 4), 3))
    # The network's delay must fit in the steady sound that is heard before the front end sleeps.
    audio = replace(defaults.audio, prior_mean=(0,) * 16, awake_ms=560)
    width = width or 96
    inner, spacings = (width - 16, (1, 1, 2, 3, 2)) if width > 32 else (width, (1, 1, 2, 4))
    net = NetShape(2, width, inner, spacings, 3, width // 2)
    search = replace(defaults.search, transition_scale=1.0)
    defaults = replace(defaults, search=search, rich_doubt=1.0)
    return replace(defaults, audio=audio, net=net, gaussians=2000, tied_states=600)
