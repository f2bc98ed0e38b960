/* With information rate n, a frame is K = ceil(n) vectors, and its cost in a state is
 * n (mean of their costs - the background's). The highest rate times the background's cost is
 * added to that in every state, which keeps it positive. */
#include "../compact.h"

#include "scorer.h"

#include <string.h>

#include "../fixed_math.h"

/* The vectors of one frame lie in runs of 1, 2, 3 and 4. */
static unsigned first_of_run(unsigned vectors) {
    return vectors * (vectors - 1) / 2;
}

void sg_scorer_init(sg_scorer *scorer, const sg_header *header, sg_arena *arena) {
    const sg_hmm_section *hmms = sg_at(header, header->hmms);
    scorer->header = header;
    scorer->states = (uint16_t)hmms->state_rows.count;
    scorer->width = (uint16_t)sg_frame_width(header->input, sg_at(header, header->front_end));
    int32_t levels = SG_MAX_FEATURES;
    if (SG_HAS_GAUSSIAN && header->scorer_kind == SG_SCORER_GAUSSIAN) {
        scorer->gaussians = sg_at(header, header->scorer);
        levels = header->rates.count ? levels : scorer->gaussians->dimensions;
    }
    if (SG_HAS_NEURAL && header->scorer_kind == SG_SCORER_NEURAL) {
        sg_neural measured;
        scorer->net = sg_take(arena, sizeof measured);
        sg_neural_init(scorer->net ? scorer->net : &measured, sg_at(header, header->scorer), arena);
        levels = 0;
    }
    if (SG_HAS_RATES && header->rates.count) {
        const sg_rate_section *rates = scorer->rates = sg_at(header, header->rates);
        if (rates->state_rates.count)
            scorer->state_rates_q6 = sg_at(rates, rates->state_rates);
        if (rates->taps.count)
            levels = SG_FRAME_VECTORS * scorer->gaussians->dimensions;
    }
    scorer->levels = sg_take(arena, (size_t)levels * sizeof *scorer->levels);
    const unsigned slots = 1u << SG_SLOT_BITS;
    const bool folds = SG_FOLDS_STATES && header->input == SG_INPUT_INK &&
                       header->parts & SG_PART_SENTENCES && scorer->states > slots &&
                       scorer->states <= (SG_UNSCORED >> SG_COST_BITS) * slots;
    scorer->slots = (uint16_t)(folds ? slots : scorer->states);
    scorer->slot_mask = (uint16_t)(folds ? slots - 1 : UINT16_MAX);
    scorer->costs_q4 = sg_take(arena, scorer->slots * sizeof *scorer->costs_q4);
    scorer->is_plain = scorer->gaussians &&
                       (!scorer->rates || (scorer->state_rates_q6 && !scorer->rates->taps.count));
    if (SG_HAS_GAUSSIAN && scorer->gaussians && scorer->levels)
        sg_mixtures_init(&scorer->mixtures, scorer->gaussians, scorer->levels);
}

static uint32_t plain_cost_q4(sg_scorer *scorer, unsigned state) {
    if (SG_HAS_NEURAL && scorer->net)
        return state < scorer->states ? sg_neural_cost_q4(scorer->net, state)
                                      : sg_neural_background_q4(scorer->net, state);
    if (SG_HAS_GAUSSIAN && (!SG_HAS_DISCRETE || scorer->gaussians))
        return sg_mixture_cost_q4(&scorer->mixtures, state);
    const unsigned row = state * 2 * SG_CODES;
    return (uint32_t)scorer->code_costs_q4[0][row] + scorer->code_costs_q4[1][row];
}

static void interpolate(sg_scorer *scorer, unsigned vectors) {
    const int16_t *before = scorer->features - scorer->width;
    const int16_t *after = scorer->features + scorer->width;
    for (unsigned vector = first_of_run(vectors); vector < first_of_run(vectors + 1); vector++) {
        const int16_t *tap_q12 =
            (const int16_t *)sg_at(scorer->rates, scorer->rates->taps) + 3 * vector;
        int16_t features[SG_MAX_FEATURES];
        for (unsigned i = 0; i < scorer->width; i++) /* three times 16 bits times 13 */
            features[i] = sg_saturate((before[i] * tap_q12[0] + scorer->features[i] * tap_q12[1] +
                                       after[i] * tap_q12[2] + 2048) >>
                                      12);
        sg_levels(scorer->gaussians, features,
                  scorer->levels + vector * scorer->gaussians->dimensions);
    }
    scorer->ready |= (uint8_t)(1u << vectors);
}

static uint32_t mean_cost_q4(sg_scorer *scorer, unsigned state, unsigned vectors) {
    if (!SG_HAS_GAUSSIAN || !scorer->rates->taps.count)
        return plain_cost_q4(scorer, state);
    if (!(scorer->ready >> vectors & 1))
        interpolate(scorer, vectors);
    uint32_t sum_q4 = 0;
    sg_mixtures *mixtures = &scorer->mixtures;
    for (unsigned vector = first_of_run(vectors); vector < first_of_run(vectors + 1); vector++) {
        mixtures->levels = scorer->levels + vector * scorer->gaussians->dimensions;
        mixtures->end = mixtures->levels + scorer->gaussians->dimensions;
        sum_q4 += sg_mixture_cost_q4(mixtures, state);
    }
    return sum_q4 / vectors;
}

uint32_t sg_score_state_q4(sg_scorer *scorer, unsigned state) {
    if (!SG_HAS_RATES || !scorer->rates)
        return plain_cost_q4(scorer, state);
    const int32_t rate_q6 =
        scorer->state_rates_q6 ? scorer->state_rates_q6[state] : scorer->frame_rate_q6;
    return sg_rated_q4(scorer, rate_q6, mean_cost_q4(scorer, state, (unsigned)(rate_q6 + 63) >> 6));
}

static bool classify(sg_scorer *scorer) {
    const sg_rate_section *rates = scorer->rates;
    const sg_gaussian_section *classes = sg_at(rates, rates->classes);
    const unsigned taken = classes->scales.count / 3;
    int16_t context[SG_MAX_FEATURES];
    for (int frame = -1; frame <= 1; frame++)
        memcpy(context + (unsigned)(frame + 1) * taken, scorer->features + frame * scorer->width,
               taken * sizeof *context);
    const sg_class_rate *found = sg_at(rates, rates->class_rates);
    found += sg_nearest(classes, context, scorer->levels);
    scorer->frame_rate_q6 = found->rate_q6;
    scorer->skipped = scorer->skipped < found->skips ? scorer->skipped + 1 : 0;
    return !scorer->skipped;
}

static void find_codes(sg_scorer *scorer) {
    const sg_discrete_section *discrete = sg_at(scorer->header, scorer->header->scorer);
    for (unsigned stream = 0; stream < 2; stream++) {
        const unsigned code =
            sg_nearest(sg_at(discrete, discrete->codebooks[stream]),
                       scorer->features + stream * scorer->width / 2, scorer->levels);
        scorer->code_costs_q4[stream] =
            (const uint8_t *)sg_at(discrete, discrete->costs) + stream * SG_CODES + code;
    }
}

static void score_background(sg_scorer *scorer) {
    const sg_rate_section *rates = SG_HAS_RATES ? scorer->rates : NULL;
    if (!rates) {
        scorer->background_q4 = (int32_t)plain_cost_q4(scorer, scorer->states);
        return;
    }
    const int32_t cost_q4 = (int32_t)mean_cost_q4(scorer, scorer->states, 1);
    if (scorer->state_rates_q6) {
        scorer->reference_q4 = sg_max(cost_q4 - rates->background_bonus_q4, 0);
        scorer->background_q4 = scorer->reference_q4 * rates->highest_rate_q6 >> 6;
    } else {
        scorer->background_q4 = cost_q4 * scorer->frame_rate_q6 >> 6;
    }
}

bool sg_scorer_set_frame(sg_scorer *scorer, const int16_t *features) {
    const sg_rate_section *rates = SG_HAS_RATES ? scorer->rates : NULL;
    scorer->features = features;
    scorer->mixtures.most_scored = UINT32_MAX;
    scorer->ready = 0;
    if (rates && rates->class_rates.count && !classify(scorer))
        return false;
    if (SG_HAS_DISCRETE && scorer->header->scorer_kind == SG_SCORER_DISCRETE)
        find_codes(scorer);
    else if (SG_HAS_GAUSSIAN && scorer->gaussians && (!rates || !rates->taps.count))
        sg_levels(scorer->gaussians, features, scorer->levels);
    if (SG_HAS_BACKGROUND && scorer->header->has_background)
        score_background(scorer);
    if (rates)
        scorer->lift_q10 = rates->highest_rate_q6 * scorer->reference_q4 + 32;
    scorer->mixtures.scored = 0;
    scorer->mixtures.most_scored = scorer->header->search.gaussians;
    memset(scorer->costs_q4, SG_UNSCORED & 0xFF, scorer->slots * sizeof *scorer->costs_q4);
    return true;
}
