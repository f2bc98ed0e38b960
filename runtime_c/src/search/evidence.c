#include "evidence.h"

#define MOST_FRAMES 4096 /* then old frames fade; with 2^17 a frame, the lead stays in 2^30 */
#define MOST_NATS 2000
#define PRIOR_FRAMES 4 /* of no lead, so that a word of one frame is no outlier */
/* In a frame, so that a click or the onset of the first word does not count as talk. */
#define MOST_PAUSE_LAG_Q4 (3 * 16)

void sg_weigh(sg_evidence *evidence, const sg_rejection *rejection, int64_t cost_q4,
              int32_t background_q4, int32_t frames, bool in_pause) {
    if (!SG_HAS_BACKGROUND)
        return;
    int32_t lead_q4 = background_q4 - (int32_t)(cost_q4 - evidence->cost_q4) +
                      frames * rejection->usual_lag_q4[in_pause];
    evidence->cost_q4 = cost_q4;
    if (SG_HAS_AUDIO && in_pause)
        lead_q4 = sg_max(lead_q4, -MOST_PAUSE_LAG_Q4);
    const int32_t lag_q4 = sg_clamp(evidence->lag_q4[in_pause] - lead_q4, 0, MOST_NATS << 4);
    evidence->lag_q4[in_pause] = lag_q4;
    evidence->worst_lag_q4[in_pause] = sg_max(evidence->worst_lag_q4[in_pause], lag_q4);
    if (in_pause)
        return;
    evidence->lead_q4 += lead_q4;
    evidence->frames += frames;
    if (evidence->frames >= MOST_FRAMES) {
        evidence->lead_q4 /= 2;
        evidence->speech_q4 /= 2;
        evidence->frames /= 2;
    }
}

void sg_evidence_values(const sg_evidence *evidence, const sg_rejection *rejection,
                        int32_t values[SG_EVIDENCE_VALUES]) {
    const int32_t frames = evidence->frames + PRIOR_FRAMES, log_q8 = sg_log2_q8((uint32_t)frames);
    values[0] = sg_clamp(evidence->lead_q4 / frames, -SG_MAX_COST, SG_MAX_COST);
    /* The mean lead is the surer, the greater the root of the frames: 2^7 times 2^-(7 - log / 2).
     */
    const int32_t root_q8 = (int32_t)sg_half_power_q15((uint32_t)(7 * 256 - log_q8 / 2));
    values[1] = sg_clamp(values[0] * root_q8 >> 11, -SG_MAX_COST, SG_MAX_COST);
    values[2] = log_q8 >> 2;
    values[3] = evidence->worst_lag_q4[0] >> 4;
    values[4] = evidence->worst_lag_q4[1] >> 4;
    const int32_t speech_q4 = SG_HAS_AUDIO ? evidence->speech_q4 / frames : 0;
    const int32_t unclear_q4 =
        sg_clamp(rejection->clear_speech_q4 - speech_q4, 0, 2 * SG_MOST_SPEECH_Q4);
    values[5] = sg_min(unclear_q4 * root_q8 >> 11, SG_MAX_COST);
    values[6] = evidence->ending_q4 >> 4;
}

uint32_t sg_in_grammar_q15(const sg_evidence *evidence, const sg_rejection *rejection,
                           uint32_t arcs) {
    if (!SG_HAS_BACKGROUND)
        return SG_CONFIDENCE_ONE;
    int32_t values[SG_EVIDENCE_VALUES], bits_q12 = rejection->bias_q8 * 16;
    if (SG_HAS_AUDIO) /* none of it up to 64 arcs, and all from 256 */
        bits_q12 -= rejection->rich_doubt_q4 * sg_clamp(sg_log2_q8(arcs) - 6 * 256, 0, 512) / 2;
    sg_evidence_values(evidence, rejection, values);
    bits_q12 +=
        values[SG_EVIDENCE_VALUES - 1] * rejection->ending_weight_q12; /* 12 bits times 15 */
    for (unsigned i = 0; i < SG_EVIDENCE_VALUES - 1; i++) /* six times 13 bits times 15 */
        bits_q12 += values[i] * rejection->weights_q12[i];
    const uint32_t lesser_odds_q15 = sg_half_power_q15((uint32_t)sg_abs(bits_q12) >> 4);
    const uint32_t greater_q15 = (1u << 30) / (SG_CONFIDENCE_ONE + lesser_odds_q15);
    return bits_q12 < 0 ? SG_CONFIDENCE_ONE - greater_q15 : greater_q15;
}
