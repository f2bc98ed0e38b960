"""The settings that a model carries with it."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class AudioSettings:
    sample_rate: int = 16000
    """Hz: 8000 or 16000."""
    analysis: Literal["mel", "lpc"] = "mel"
    """LPC frames have no level and no second differences."""
    hop_ms: int = 10
    window_ms: int = 25
    bands: int = 24
    low_hz: float = 100.0
    high_hz: float = 7000.0
    """Capped a little under half the sample rate."""
    suppression_db: float = 0.0
    """What a mel band loses when it holds only noise."""
    awake_ms: int = 0
    """Of a steady sound, only this much gives frames; 0 for all of it."""
    lookahead: int = 24
    """Frames that the normalizer hears before it gives one out."""
    prior_frames: int = 50
    """Frames of speech that `prior_mean` counts for."""
    prior_mean: tuple[int, ...] = (0,) * 13
    """For each cepstrum, in the front end's units; the first is the least peak level."""
    projection: tuple[tuple[int, ...], ...] = ()
    """In 1/256: for each feature of a frame, its shares of three frames of cepstra."""


@dataclass(frozen=True)
class InkSettings:
    points: int = 192
    """Capacity of the buffer for one character."""
    steps: int = 12
    """Frames along a line as long as the character is large."""
    least_side: float = 1.0
    """A side at least this share of the other is stretched to match it."""
    air_share: float = 1.0
    """A move with the pen up counts for this share of its length,"""
    air_extra: float = 0.0
    """and this share of the character's size more."""
    grid: int = 24
    """Bitmap cells across the character."""
    block: int = 5
    """Cells across each of the nine blocks round a point."""


type FrontEnd = AudioSettings | InkSettings


@dataclass(frozen=True)
class SearchSettings:
    """Costs and beams are in nats."""

    beam: float = 150.0
    word_penalty: float = 0.0
    """For each spoken word that brings its sentence's end no nearer."""
    transition_scale: float = 1.0
    """Weight of transition and duration costs against those of the frames."""
    confidence_scale: float = 0.1
    """Log odds for each nat between two results."""
    threshold: float = 0.0
    """The least confidence that is accepted."""
    tokens: int = 768
    """The most states active at once."""
    results: int = 5
    """The best result and its alternatives."""
    frame_share: float = 1.0
    """Of the frames, that are searched, from 1/4 to 1; each counts for more. Gaussians only."""
    gaussians: int = 1200
    """Past so many in a frame, the states furthest behind take only their heaviest."""


@dataclass(frozen=True)
class Rejection:
    """The log odds, in bits, that an input is in the grammar. By default it surely is."""

    bias: float = 100.0
    weights: tuple[float, ...] = (0.0,) * 6
    """Of the runtime's evidence values but the last."""
    usual_lags: tuple[float, ...] = (0.0, 0.0)
    """Nats that a frame may lie behind the background unnoticed: in a word, and in a pause."""
    clear_speech: float = 0.0
    """Nats a frame by which words lead the pause if they are surely speech; 0 for ink."""
    rich_doubt: float = 0.0
    """Bits that a large speech grammar takes off, as it fits more talk."""
    ending_weight: float = 0.0
    """Of the last: the nats by which the result lay behind the best path when the input ended."""

    @property
    def all_weights(self) -> tuple[float, ...]:
        return (*self.weights, self.ending_weight)
