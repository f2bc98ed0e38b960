#include "validate.h"

static bool layer_valid(const sg_neural_section *net, uint32_t size, const sg_layer *layer,
                        uint32_t inputs, uint32_t outputs) {
    if (layer->inputs != inputs || inputs % SG_WEIGHT_GROUP ||
        !within(inputs, 1, SG_MAX_LAYER_INPUTS) || layer->shift > 30 ||
        layer->biases.count != outputs ||
        !within(outputs, 1, SG_MAX_STATES + SG_MAX_BACKGROUND_ROWS) ||
        layer->weights.count != inputs * outputs || !fits(layer->biases, 4, size) ||
        !fits(layer->weights, 1, size))
        return false;
    const int32_t *biases = sg_at(net, layer->biases);
    for (uint32_t i = 0; i < outputs; i++)
        if (biases[i] < -SG_MAX_BIAS || biases[i] > SG_MAX_BIAS)
            return false;
    return true;
}

bool sg_neural_valid(const sg_neural_section *net, uint32_t size, uint32_t features,
                     uint32_t states) {
    if (size < sizeof *net || !within(net->stride, 1, SG_MAX_STRIDE) ||
        net->scales.count != features || !fits(net->scales, sizeof(sg_feature_scale), size) ||
        net->blocks.count > SG_MAX_BLOCKS || !fits(net->blocks, sizeof(sg_block), size) ||
        net->first.inputs < net->stride * features)
        return false;
    const sg_feature_scale *scales = sg_at(net, net->scales);
    for (uint32_t i = 0; i < features; i++)
        if (scales[i].gain_q12 >= 4 << 12)
            return false;
    const uint32_t width = net->last.inputs;
    const sg_block *blocks = sg_at(net, net->blocks);
    for (const sg_block *block = blocks; block < blocks + net->blocks.count; block++)
        if (!within(block->spacing, 1, SG_MAX_SPACING) || block->waits > 1 ||
            !layer_valid(net, size, &block->read, 3 * width, block->add.inputs) ||
            !layer_valid(net, size, &block->add, block->add.inputs, width))
            return false;
    const uint32_t rows = net->costs.biases.count;
    return within(rows, states, states - 1 + SG_MAX_BACKGROUND_ROWS) &&
           layer_valid(net, size, &net->first, net->first.inputs, width) &&
           layer_valid(net, size, &net->last, width, net->costs.inputs) &&
           layer_valid(net, size, &net->costs, net->costs.inputs, rows);
}
