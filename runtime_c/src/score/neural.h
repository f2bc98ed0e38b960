/* A time-delay network over the frames. The first and last frames of an input stand for those
 * beyond them. */
#ifndef SG_NEURAL_H
#define SG_NEURAL_H

#include "../arena.h"
#include "../blob/blob.h"

typedef struct {
    const sg_neural_section *section;
    int16_t *frames;               /* of the step being filled */
    int16_t *rings;                /* each block's past steps */
    int16_t *taps;                 /* three steps of the stream, the latest last */
    int16_t *hidden;               /* after a step, what the states see */
    uint8_t oldest[SG_MAX_BLOCKS]; /* row of each ring */
    uint16_t delay;                /* frames from a step's first to the step that scores it */
    uint16_t waiting;              /* frames taken and not yet scored */
    uint16_t padding;              /* copies of the last frame that follow them */
    uint8_t filled;                /* frames of the step */
    bool started;
} sg_neural;

void sg_neural_init(sg_neural *net, const sg_neural_section *section, sg_arena *arena);

static inline void sg_neural_start(sg_neural *net) {
    net->waiting = net->padding = net->filled = 0;
    net->started = false;
}

/* Takes a frame, or NULL after the last while any is `waiting`. Returns for how many earlier
 * frames `hidden` now holds. */
unsigned sg_neural_take(sg_neural *net, const int16_t *features);

/* From 0 to SG_MAX_COST. */
uint32_t sg_neural_cost_q4(const sg_neural *net, unsigned state);
uint32_t sg_neural_background_q4(const sg_neural *net, unsigned states);

#endif
