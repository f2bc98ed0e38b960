"""A model and its networks as one blob."""

import zlib
from collections.abc import Sequence

import numpy as np

from sorigeul.export.costs import COST_UNIT, quantize_cost
from sorigeul.export.front_end import front_end_section, input_kind
from sorigeul.export.grammars import grammar_section
from sorigeul.export.hmms import hmm_section
from sorigeul.export.layout import Section, check_limit, records
from sorigeul.export.pools import is_one_character, pool_sizes
from sorigeul.export.scoring import rate_section, scorer_kind, scorer_section
from sorigeul.export.thinning import SHARE_UNIT, frame_share, thinned_transitions
from sorigeul.model.hmms import Model, starts
from sorigeul.model.network import Network, Realizer, SymbolNetwork
from sorigeul.model.rates import scored_mixtures
from sorigeul.model.settings import AudioSettings
from sorigeul.runtime_c._native import ffi, lib
from sorigeul.runtime_c.decoder import Blob


def quantize_threshold(threshold: float) -> int:
    if not 0 <= threshold <= 1:
        raise ValueError(f"the threshold is {threshold}, but must be from 0 to 1")
    return round(threshold * int(lib.SG_CONFIDENCE_ONE))


def build_blob(model: Model, grammars: Sequence[SymbolNetwork]) -> Blob:
    """Only the units and states that the grammars use go into it."""
    search = model.search
    check_limit(search.results, lib.SG_MAX_RESULTS, "results")
    networks = list(map(Realizer(model.units, search.word_penalty), grammars))
    used = np.unique(np.concatenate([network.unit for network in networks]))
    chains = [model.units[unit].states for unit in used]
    states = np.unique(np.concatenate(chains))
    if any(network.list_uses for network in networks):
        states = np.arange(model.state_count)
    first_steps = np.zeros(len(model.units), np.int64)
    first_steps[used] = starts([len(chain) for chain in chains])[:-1]

    blob = Section("sg_header")
    front_end = blob.add(front_end_section(model.front_end))
    scorer = blob.add(scorer_section(model, states))
    rates = blob.add(rate_section(model, states))
    hmms = blob.add(
        hmm_section(
            [np.searchsorted(states, chain) for chain in chains],
            thinned_transitions(model).of_states(states),
            search.transition_scale,
        )
    )
    sections = [grammar_section(model, network, first_steps) for network in networks]
    offsets, sizes = np.transpose([blob.add(section) for section in sections])
    bits_per_step = search.confidence_scale / np.log(2) / COST_UNIT
    data = blob.pack(
        magic=lib.SG_MAGIC,
        version=lib.SG_BLOB_VERSION,
        input=input_kind(model.front_end),
        scorer_kind=scorer_kind(model),
        parts=_parts(model, networks),
        search={
            "beam_q4": int(quantize_cost(search.beam)),
            "results": search.results,
            "frame_share_q8": round(SHARE_UNIT * frame_share(model)),
            "gaussians": int(np.clip(search.gaussians, 1, 0xFFFF)),
            "confidence_scale_q16": round(65536 * bits_per_step),
            "threshold_q15": quantize_threshold(search.threshold),
            **pool_sizes(model, networks),
        },
        has_background=model.background is not None,
        rejection={
            "ending_weight_q12": _int16(4096 * model.rejection.ending_weight),
            "bias_q8": _int16(256 * model.rejection.bias),
            "weights_q12": [_int16(4096 * weight) for weight in model.rejection.weights],
            "usual_lag_q4": [_int16(COST_UNIT * lag) for lag in model.rejection.usual_lags],
            "clear_speech_q4": _uint8(COST_UNIT * model.rejection.clear_speech),
            "rich_doubt_q4": _uint8(16 * model.rejection.rich_doubt),
        },
        front_end=front_end,
        scorer=scorer,
        rates=rates,
        hmms=hmms,
        grammars=blob.add(records("sg_span", offset=offsets, count=sizes)),
    )
    return Blob(seal(data))


def _parts(model: Model, networks: Sequence[Network]) -> int:
    is_gaussian = scorer_kind(model) == lib.SG_SCORER_GAUSSIAN
    analysis = model.front_end.analysis if isinstance(model.front_end, AudioSettings) else None
    mixtures = scored_mixtures(model, np.arange(model.state_count))
    needs = {
        lib.SG_PART_AUDIO: model.is_speech,
        lib.SG_PART_INK: not model.is_speech,
        lib.SG_PART_MEL: analysis == "mel",
        lib.SG_PART_LPC: analysis == "lpc",
        lib.SG_PART_GAUSSIAN: is_gaussian,
        lib.SG_PART_DISCRETE: model.discrete,
        lib.SG_PART_NEURAL: model.neural,
        lib.SG_PART_RATES: model.state_rates or model.class_rates,
        lib.SG_PART_BACKGROUND: model.background,
        lib.SG_PART_MIXTURES: is_gaussian and np.diff(mixtures.first).max() > 1,
        lib.SG_PART_SENTENCES: not all(map(is_one_character, networks)),
    }
    return int(sum(part for part, needed in needs.items() if needed))


def _uint8(value: float) -> int:
    return min(max(round(value), 0), 255)


def _int16(value: float) -> int:
    return int(np.clip(round(value), -0x7FFF, 0x7FFF))


def seal(data: bytes) -> bytes:
    """Fill in a blob's size and checksum."""
    sealed = bytearray(data)
    header = ffi.from_buffer("sg_header *", sealed)
    header.size = len(sealed)
    header.checksum = zlib.adler32(sealed[ffi.offsetof("sg_header", "size") :])
    return bytes(sealed)


def with_threshold(blob: Blob, threshold: float) -> Blob:
    data = bytearray(blob.data)
    ffi.from_buffer("sg_header *", data).search.threshold_q15 = quantize_threshold(threshold)
    return Blob(seal(bytes(data)))
