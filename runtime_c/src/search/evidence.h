/* Whether the input is a sentence of the grammar at all.
 *
 * In each frame the best path is compared with the background, a model of any sound or ink. A path
 * that is forced through the wrong words falls behind it, over all or for a stretch. In a noise
 * all states fit about alike, so there it is told by how little its words gain over the pause.
 * And talk that keeps up with the start of some sentence seldom ends where that does. */
#ifndef SG_EVIDENCE_H
#define SG_EVIDENCE_H

#include "../blob/blob.h"
#include "../fixed_math.h"

#define SG_MOST_SPEECH_Q4 (16 * 16) /* that one frame counts for */

typedef struct {
    int64_t cost_q4;   /* of the search, when it was last looked at */
    int32_t lead_q4;   /* over the background and its usual lag, outside pauses */
    int32_t frames;    /* how many those are */
    int32_t speech_q4; /* their lead over the pause */
    int32_t lag_q4[2]; /* behind it since the path was last ahead: in words, and in pauses */
    int32_t worst_lag_q4[2];
    int32_t ending_q4; /* how far the result lay behind the best path when the input ended */
} sg_evidence;

/* Counts what the best path has cost since the last call, against `background_q4` for `frames`. */
void sg_weigh(sg_evidence *evidence, const sg_rejection *rejection, int64_t cost_q4,
              int32_t background_q4, int32_t frames, bool in_pause);

/* Before sg_weigh(), for a frame of a spoken word: what the pause would have cost. */
static SG_INLINE void sg_weigh_speech(sg_evidence *evidence, int64_t cost_q4, int32_t pause_q4) {
    const int32_t lead_q4 = pause_q4 - (int32_t)(cost_q4 - evidence->cost_q4);
    evidence->speech_q4 += sg_clamp(lead_q4, -SG_MOST_SPEECH_Q4, SG_MOST_SPEECH_Q4);
}

/* The values that `sg_rejection` weighs, each within 2^13. */
void sg_evidence_values(const sg_evidence *evidence, const sg_rejection *rejection,
                        int32_t values[SG_EVIDENCE_VALUES]);

/* For a grammar of so many arcs, above 0. */
uint32_t sg_in_grammar_q15(const sg_evidence *evidence, const sg_rejection *rejection,
                           uint32_t arcs);

#endif
