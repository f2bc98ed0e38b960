#include "../compact.h"

#include "blob.h"

#define ADLER_MODULUS 65521u
#define ADLER_RUN 5552u /* the most bytes that cannot overflow the sums; a multiple of 4 */

static uint32_t adler32(const uint8_t *bytes, uint32_t count) {
    uint32_t low = 1, high = 0;
    while (count) {
        uint32_t run = count < ADLER_RUN ? count : ADLER_RUN;
        count -= run;
        for (; run >= 4; run -= 4, bytes += 4) {
            high += low += bytes[0];
            high += low += bytes[1];
            high += low += bytes[2];
            high += low += bytes[3];
        }
        for (; run; run--)
            high += low += *bytes++;
        low %= ADLER_MODULUS;
        high %= ADLER_MODULUS;
    }
    return high << 16 | low;
}

#define PART(name) (SG_HAS_##name ? 0u : SG_PART_##name)
#define PARTS_LEFT_OUT                                                                             \
    (PART(AUDIO) | PART(INK) | PART(MEL) | PART(LPC) | PART(GAUSSIAN) | PART(DISCRETE) |           \
     PART(NEURAL) | PART(RATES) | PART(BACKGROUND) | PART(MIXTURES) | PART(SENTENCES))

sg_status sg_load(sg_model *model, const void *blob, size_t size) {
    const uint32_t checked_from = offsetof(sg_header, size);
    if (!model)
        return SG_ERROR_ARGUMENT;
    *model = (sg_model){0};
    if (!blob)
        return SG_ERROR_ARGUMENT;
    if ((uintptr_t)blob % SG_ALIGNMENT)
        return SG_ERROR_ALIGNMENT;

    const sg_header *header = blob;
    if (size < offsetof(sg_header, checksum) || header->magic != SG_MAGIC)
        return SG_ERROR_NOT_A_BLOB;
    if (!header->version || header->version > SG_BLOB_VERSION)
        return SG_ERROR_VERSION;
    if (size < sizeof *header || size < header->size)
        return SG_ERROR_TRUNCATED;
    if (header->size < sizeof *header ||
        header->checksum !=
            adler32((const uint8_t *)blob + checked_from, header->size - checked_from))
        return SG_ERROR_CHECKSUM;
    if (header->parts & PARTS_LEFT_OUT)
        return SG_ERROR_LEFT_OUT;
    if (!sg_sections_valid(header))
        return SG_ERROR_MALFORMED;

    model->blob = blob;
    model->grammar_count = (uint16_t)header->grammars.count;
    if (header->input == SG_INPUT_AUDIO) {
        const sg_audio_section *audio = sg_at(header, header->front_end);
        model->sample_rate = audio->sample_rate;
        model->frame_samples = audio->hop;
    }
    return SG_OK;
}

const char *sg_grammar_name(const sg_model *model, unsigned grammar) {
    if (!model || grammar >= model->grammar_count)
        return NULL;
    const sg_grammar_section *section = sg_grammar_at(model->blob, grammar);
    return (const char *)sg_at(section, section->strings) + section->name;
}
