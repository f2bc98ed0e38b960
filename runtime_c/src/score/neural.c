#include "neural.h"

#include <string.h>

#include "../fixed_math.h"
#include "dot.h"
#include "matrix.h"

static int16_t *take_values(sg_arena *arena, uint32_t count) {
    return sg_take(arena, count * sizeof(int16_t));
}

void sg_neural_init(sg_neural *net, const sg_neural_section *section, sg_arena *arena) {
    const sg_block *blocks = sg_at(section, section->blocks);
    uint32_t past = 0, steps = 1, hidden = section->costs.inputs;
    for (const sg_block *block = blocks; block < blocks + section->blocks.count; block++) {
        past += 2 * block->spacing;
        steps += block->waits * block->spacing;
        hidden = hidden > block->add.inputs ? hidden : block->add.inputs;
    }
    *net = (sg_neural){.section = section, .delay = (uint16_t)(steps * section->stride)};
    net->frames = take_values(arena, section->first.inputs);
    net->rings = take_values(arena, past * section->last.inputs);
    net->taps = take_values(arena, 3 * section->last.inputs);
    net->hidden = take_values(arena, hidden);
    if (net->frames)
        memset(net->frames, 0, section->first.inputs * sizeof *net->frames);
}

/* Each output is clamped from `least` up, after any `base` is added to it. Before that it is
 * within 2^30 of products, 2^29 of bias and 2^14 of base. */
static SG_HOT void apply(const sg_neural_section *section, const sg_layer *layer,
                         const int16_t *inputs, const int16_t *base, int32_t least,
                         int16_t *outputs) {
    const int8_t *weights = sg_at(section, layer->weights);
    const int32_t *biases = sg_at(section, layer->biases);
    const unsigned count = layer->inputs, shift = layer->shift;
    const int32_t excess = sg_matrix_excess(inputs, count);
    for (unsigned i = 0; i < layer->biases.count; weights += SG_MATRIX_ROWS * count) {
        int32_t sums[SG_MATRIX_ROWS];
        sg_four_rows(weights, inputs, count, excess, sums);
        for (unsigned row = 0; row < SG_MATRIX_ROWS; row++, i++)
            outputs[i] =
                (int16_t)sg_clamp(((sums[row] + biases[i]) >> shift) + (base ? base[i] : 0), least,
                                  SG_MAX_ACTIVATION);
    }
}

static void step(sg_neural *net) {
    const sg_neural_section *section = net->section;
    const sg_block *block = sg_at(section, section->blocks);
    const unsigned width = section->last.inputs;
    const size_t bytes = width * sizeof(int16_t);
    int16_t *ring = net->rings, *middle = net->taps + width, *latest = middle + width;
    apply(section, &section->first, net->frames, NULL, -SG_MAX_ACTIVATION, latest);
    for (unsigned i = 0; i < section->blocks.count; i++, block++) {
        const unsigned rows = 2 * block->spacing, oldest = net->started ? net->oldest[i] : 0;
        for (unsigned row = 0; !net->started && row < rows; row++)
            memcpy(ring + row * width, latest, bytes);
        const unsigned between = oldest + block->spacing - (oldest < block->spacing ? 0 : rows);
        memcpy(net->taps, ring + oldest * width, bytes);
        memcpy(middle, ring + between * width, bytes);
        memcpy(ring + oldest * width, latest, bytes);
        net->oldest[i] = (uint8_t)(oldest + 1 < rows ? oldest + 1 : 0);
        ring += rows * width;
        apply(section, &block->read, net->taps, NULL, 0, net->hidden);
        apply(section, &block->add, net->hidden, block->waits ? middle : latest, -SG_MAX_ACTIVATION,
              latest);
    }
    apply(section, &section->last, latest, NULL, 0, net->hidden);
    net->started = true;
}

static int16_t *slot(const sg_neural *net, unsigned frame) {
    return net->frames + frame * net->section->scales.count;
}

/* Fills the slots from `first` on with the frame before them; the last is before the first. */
static void repeat_frame(sg_neural *net, unsigned first) {
    const sg_neural_section *section = net->section;
    const int16_t *frame = slot(net, (first ? first : section->stride) - 1);
    for (unsigned i = first; i < section->stride; i++)
        memmove(slot(net, i), frame, section->scales.count * sizeof *frame);
}

unsigned sg_neural_take(sg_neural *net, const int16_t *features) {
    const sg_neural_section *section = net->section;
    if (features) {
        const sg_feature_scale *scales = sg_at(section, section->scales);
        int16_t *levels_q8 = slot(net, net->filled++);
        for (unsigned i = 0; i < section->scales.count; i++) /* 17 bits times 14 */
            levels_q8[i] =
                (int16_t)sg_clamp(((features[i] - scales[i].centre) * scales[i].gain_q12) >> 12,
                                  -SG_MAX_ACTIVATION, SG_MAX_ACTIVATION);
        net->waiting++;
        if (!net->started) {
            repeat_frame(net, 1);
            step(net);
        }
        if (net->filled < section->stride)
            return 0;
    } else {
        repeat_frame(net, net->filled);
        net->padding = (uint16_t)(net->padding + section->stride - net->filled);
    }
    net->filled = 0;
    step(net);
    if (net->waiting + net->padding < net->delay)
        return 0;
    const unsigned count = net->waiting < section->stride ? net->waiting : section->stride;
    net->waiting = (uint16_t)(net->waiting - count);
    return count;
}

SG_HOT uint32_t sg_neural_cost_q4(const sg_neural *net, unsigned state) {
    const sg_layer *layer = &net->section->costs;
    const int8_t *weights = sg_at(net->section, layer->weights);
    const int32_t sum = ((const int32_t *)sg_at(net->section, layer->biases))[state] +
                        sg_dot(weights + state * layer->inputs, net->hidden, layer->inputs);
    return (uint32_t)sg_clamp(sum >> layer->shift, 0, SG_MAX_COST);
}

uint32_t sg_neural_background_q4(const sg_neural *net, unsigned states) {
    uint32_t least_q4 = SG_MAX_COST;
    for (unsigned row = states; row < net->section->costs.biases.count; row++) {
        const uint32_t cost_q4 = sg_neural_cost_q4(net, row);
        least_q4 = cost_q4 < least_q4 ? cost_q4 : least_q4;
    }
    return least_q4;
}
