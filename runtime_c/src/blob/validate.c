#include "validate.h"

#include "../window.h"

static bool all_within(const void *section, sg_span span, int32_t least, int32_t most) {
    const int16_t *values = sg_at(section, span);
    for (uint32_t i = 0; i < span.count; i++)
        if (values[i] < least || values[i] > most)
            return false;
    return true;
}

static bool ascending(const void *section, sg_span span, uint32_t least_rise, uint32_t last) {
    const uint16_t *values = sg_at(section, span);
    for (uint32_t i = 1; i < span.count; i++)
        if (values[i] < values[i - 1] + least_rise)
            return false;
    return values[span.count - 1] <= last;
}

static bool mel_tables_valid(const sg_audio_section *audio, uint32_t size) {
    const uint32_t bands = audio->band_edges.count - 2;
    return within(bands, 1, SG_MAX_BANDS) && audio->dct.count == bands * audio->prior_mean.count &&
           audio->bin_rises.count == audio->fft_size / 2u && fits(audio->band_edges, 2, size) &&
           fits(audio->bin_rises, 1, size) && fits(audio->dct, 2, size) &&
           all_within(audio, audio->dct, -4096, 4096) &&
           all_within(audio, audio->band_edges, 1, SG_MAX_FFT / 2) &&
           ascending(audio, audio->band_edges, 0, audio->bin_rises.count);
}

static bool audio_valid(const sg_audio_section *audio, uint32_t size) {
    return size >= sizeof *audio && within(audio->sample_rate, 1000, 192000) &&
           (audio->fft_size == SG_MAX_FFT || audio->fft_size == SG_MAX_FFT / 2) &&
           within(audio->window.count, 2, audio->fft_size) &&
           within(audio->hop, 1, audio->window.count) &&
           within(audio->lookahead, SG_DELTA_REACH, 255) && audio->prior_frames &&
           within(audio->prior_mean.count, 1, SG_MAX_CEPSTRA) && fits(audio->window, 2, size) &&
           fits(audio->prior_mean, 2, size) && all_within(audio, audio->window, 0, 2047) &&
           sg_unprojected_width(audio) && audio->suppression_q8 <= 8 * 256 &&
           audio->projected <= SG_MAX_FEATURES &&
           audio->projection.count == (audio->projected + SG_MATRIX_ROWS - 1u) / SG_MATRIX_ROWS *
                                          SG_MATRIX_ROWS *
                                          sg_window_values(sg_unprojected_width(audio)) &&
           fits(audio->projection, 1, size) &&
           ((SG_HAS_LPC && audio->analysis == SG_ANALYSIS_LPC) ||
            (SG_HAS_MEL && audio->analysis == SG_ANALYSIS_MEL && mel_tables_valid(audio, size)));
}

static bool ink_valid(const sg_ink_section *ink, uint32_t size) {
    return size >= sizeof *ink && within(ink->points, 16, 4096) && within(ink->steps, 2, 64) &&
           within(ink->least_side_q8, 1, 256) && within(ink->air_share_q4, 1, 16) &&
           within(ink->grid, 1, 64) && within(ink->block, 1, ink->grid);
}

unsigned sg_front_end_features(unsigned input, const void *section, uint32_t size) {
    const bool valid = input == SG_INPUT_AUDIO
                           ? SG_HAS_AUDIO && audio_valid(section, size)
                           : SG_HAS_INK && input == SG_INPUT_INK && ink_valid(section, size);
    return valid ? sg_frame_width(input, section) : 0;
}

/* A higher mean would overflow a tuned kernel's squares. Terms are most of a blob, so they go two
 * at a time: a mean that is too high carries into the byte above it. */
static bool means_valid(const sg_gaussian_section *scorer) {
    const uint32_t *pair = sg_at(scorer, scorer->terms), *end = pair + scorer->terms.count / 2;
    uint32_t sums = 0;
    while (pair != end)
        sums |= (*pair++ & 0x00FF00FFu) + (255 - 2 * SG_FEATURE_LIMIT) * 0x00010001u;
    return !(sums & 0x01000100u);
}

static bool gaussians_valid(const sg_gaussian_section *scorer, uint32_t size, uint32_t features,
                            uint32_t states) {
    if (size < sizeof *scorer || scorer->dimensions % SG_DIMENSION_BLOCK ||
        !within(scorer->dimensions, features, SG_MAX_FEATURES) || scorer->shift > 12 ||
        scorer->most_cost_q4 > SG_MAX_COST || scorer->scales.count != features ||
        scorer->mixtures.count != states + 1 || scorer->constants.count > MAX_INDEX ||
        scorer->terms.count != scorer->constants.count * scorer->dimensions ||
        !fits(scorer->scales, sizeof(sg_feature_scale), size) || !fits(scorer->mixtures, 2, size) ||
        !fits(scorer->constants, 2, size) || !fits(scorer->terms, sizeof(sg_gaussian_term), size))
        return false;
    const sg_feature_scale *scales = sg_at(scorer, scorer->scales);
    for (uint32_t i = 0; i < features; i++)
        if (scales[i].gain_q12 >= 4 << 12)
            return false;
    return ascending(scorer, scorer->mixtures, 1, scorer->constants.count) && means_valid(scorer);
}

/* A codebook is a scorer of one Gaussian for each code. */
static bool codebook_valid(const void *section, sg_span span, uint32_t size, uint32_t features,
                           uint32_t codes) {
    if (!fits(span, 1, size))
        return false;
    const sg_gaussian_section *codebook = sg_at(section, span);
    return gaussians_valid(codebook, span.count, features, codes) &&
           codebook->constants.count == codes;
}

static bool discrete_valid(const sg_discrete_section *scorer, uint32_t size, uint32_t features,
                           uint32_t states) {
    return size >= sizeof *scorer && features % 2 == 0 && fits(scorer->costs, 1, size) &&
           scorer->costs.count == states * 2 * SG_CODES &&
           codebook_valid(scorer, scorer->codebooks[0], size, features / 2, SG_CODES) &&
           codebook_valid(scorer, scorer->codebooks[1], size, features / 2, SG_CODES);
}

static bool rates_valid(const sg_rate_section *rates, uint32_t size, uint32_t features,
                        uint32_t states, bool interpolates) {
    if (size < sizeof *rates || !fits(rates->taps, 2, size) || !fits(rates->state_rates, 1, size) ||
        !fits(rates->class_rates, sizeof(sg_class_rate), size) ||
        (rates->taps.count && !(interpolates && rates->taps.count == 3 * SG_FRAME_VECTORS)) ||
        !all_within(rates, rates->taps, -4096, 4096) ||
        (rates->state_rates.count ? rates->state_rates.count != states : !rates->class_rates.count))
        return false;
    const uint8_t *state_rates = sg_at(rates, rates->state_rates);
    for (uint32_t i = 0; i < rates->state_rates.count; i++)
        if (!within(state_rates[i], 1, rates->highest_rate_q6))
            return false;
    const sg_class_rate *class_rates = sg_at(rates, rates->class_rates);
    for (uint32_t i = 0; i < rates->class_rates.count; i++)
        if (!class_rates[i].rate_q6 || class_rates[i].skips == UINT8_MAX)
            return false;
    const uint32_t taken = features < SG_CONTEXT_FEATURES ? features : SG_CONTEXT_FEATURES;
    return !rates->class_rates.count ||
           codebook_valid(rates, rates->classes, size, 3 * taken, rates->class_rates.count);
}

static bool scoring_valid(const sg_header *header, uint32_t features, uint32_t states) {
    const bool gaussian = header->scorer_kind == SG_SCORER_GAUSSIAN;
    if (!gaussian && header->search.frame_share_q8 != 256)
        return false;
    if (SG_HAS_RATES && header->rates.count) {
        const sg_rate_section *rates = sg_at(header, header->rates);
        if (!rates_valid(rates, header->rates.count, features, states, gaussian) ||
            (rates->state_rates.count && !header->has_background) ||
            (rates->class_rates.count && header->scorer_kind == SG_SCORER_NEURAL))
            return false;
    }
    states += header->has_background != 0;
    const void *scorer = sg_at(header, header->scorer);
    if (header->scorer_kind == SG_SCORER_NEURAL)
        return SG_HAS_NEURAL && sg_neural_valid(scorer, header->scorer.count, features, states);
    return gaussian
               ? SG_HAS_GAUSSIAN && gaussians_valid(scorer, header->scorer.count, features, states)
               : SG_HAS_DISCRETE && header->scorer_kind == SG_SCORER_DISCRETE &&
                     discrete_valid(scorer, header->scorer.count, features, states);
}

static bool hmms_valid(const sg_hmm_section *hmms, uint32_t size) {
    if (size < sizeof *hmms || !within(hmms->durations, 1, SG_MAX_DURATIONS) ||
        !within(hmms->steps.count, 1, MAX_INDEX) ||
        !within(hmms->state_rows.count, 1, SG_MAX_STATES) || !fits(hmms->steps, 2, size) ||
        !fits(hmms->state_rows, 1, size) || !fits(hmms->rows, 1, size))
        return false;
    const uint16_t *steps = sg_at(hmms, hmms->steps);
    for (uint32_t i = 0; i < hmms->steps.count; i++) {
        const uint32_t ahead = steps[i] & SG_STEP_AHEAD_MASK;
        if ((uint32_t)steps[i] >> SG_STEP_STATE_SHIFT >= hmms->state_rows.count || ahead > 2 ||
            i + ahead >= hmms->steps.count)
            return false;
    }
    const uint8_t *state_rows = sg_at(hmms, hmms->state_rows);
    for (uint32_t i = 0; i < hmms->state_rows.count; i++)
        if ((state_rows[i] + 1u) * (1 + 2 * hmms->durations) > hmms->rows.count)
            return false;
    return true;
}

static bool search_valid(const sg_search_settings *search) {
    return within(search->beam_q4, 1, SG_MAX_COST) && search->tokens && search->exits &&
           within(search->frame_share_q8, 1, 256) &&
           within(search->history, 2u * search->exits + 1, SG_MAX_HISTORY) &&
           within(search->results, 1, SG_MAX_RESULTS) && search->threshold_q15 <= SG_CONFIDENCE_ONE;
}

bool sg_sections_valid(const sg_header *header) {
    const uint32_t size = header->size;
    if (!search_valid(&header->search) || !fits(header->rates, 1, size) ||
        !fits(header->front_end, 1, size) || !fits(header->scorer, 1, size) ||
        !fits(header->hmms, 1, size) || !fits(header->grammars, sizeof(sg_span), size) ||
        !within(header->grammars.count, 1, MAX_INDEX))
        return false;

    const unsigned features = sg_front_end_features(header->input, sg_at(header, header->front_end),
                                                    header->front_end.count);
    const sg_hmm_section *hmms = sg_at(header, header->hmms);
    if (!features || !hmms_valid(hmms, header->hmms.count) ||
        !scoring_valid(header, features, hmms->state_rows.count))
        return false;

    const sg_span *grammars = sg_at(header, header->grammars);
    for (uint32_t i = 0; i < header->grammars.count; i++)
        if (!fits(grammars[i], 1, size) ||
            !sg_grammar_valid(sg_at(header, grammars[i]), grammars[i].count, header->input,
                              hmms->steps.count))
            return false;
    return true;
}
