/* The bytes of a neural scorer. */
#ifndef SG_NEURAL_FORMAT_H
#define SG_NEURAL_FORMAT_H

#include "span.h"

#define SG_WEIGHT_GROUP 16
#define SG_MAX_LAYER_INPUTS 512
#define SG_MAX_ACTIVATION 16383 /* Q8; so a row's products add to less than 2^30 */
#define SG_MAX_BIAS 536870912   /* 2^29 */
#define SG_MAX_BLOCKS 12
#define SG_MAX_SPACING 8
#define SG_MAX_STRIDE 4
#define SG_MAX_BACKGROUND_ROWS 128

/* output = (bias + weights . inputs) >> shift. The weights are a matrix as in format.h, except for
 * `costs`, whose rows are read one by one: in each group of such a row, bytes 2i and 2i + 1 are the
 * weights of inputs i and i + 8, which is how 16-bit lanes unpack fastest. */
typedef struct {
    uint32_t inputs; /* a multiple of SG_WEIGHT_GROUP */
    uint32_t shift;
    sg_span biases;  /* int32, for each output */
    sg_span weights; /* int8, `inputs` for each output */
} sg_layer;

/* Reads three steps of the stream, `spacing` apart, and adds to the middle one if it `waits`,
 * else to the latest. */
typedef struct {
    uint32_t spacing, waits;
    sg_layer read, add;
} sg_block;

/* A step is `stride` frames, which all get the same costs. Spans count from this section. */
typedef struct {
    uint32_t stride;
    uint32_t reserved;
    sg_span scales; /* sg_feature_scale for each feature; they give Q8 activations */
    sg_span blocks; /* sg_block */
    sg_layer first; /* from a step's frames to the stream */
    sg_layer last;  /* from the stream to what the states see */
    sg_layer costs; /* from that to each state's cost, Q4; the least of any further rows is the
                       background's */
} sg_neural_section;

#endif
