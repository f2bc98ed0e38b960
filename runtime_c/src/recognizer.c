#include "compact.h"

#include "recognizer.h"

static void lay_out(sg_recognizer *recognizer, const sg_header *header, sg_arena *arena) {
    const void *front_end = sg_at(header, header->front_end);
    *recognizer = (sg_recognizer){.header = header, .threshold_q15 = header->search.threshold_q15};
    sg_take(arena, sizeof *recognizer);
    if (SG_HAS_AUDIO && header->input == SG_INPUT_AUDIO) {
        sg_audio_input audio = {0};
        recognizer->input.audio = sg_take(arena, sizeof audio);
        sg_audio_front_end_init(&audio.front_end, front_end, arena);
        if (recognizer->input.audio)
            *recognizer->input.audio = audio;
    } else {
        sg_ink_front_end_init(&recognizer->input.ink.front_end, front_end, arena);
    }
    sg_scorer_init(&recognizer->scorer, header, arena);
    if (sg_scorer_needs_neighbours(&recognizer->scorer))
        sg_window_init(&recognizer->window, recognizer->scorer.width, arena);
    sg_search_init(&recognizer->search, header, arena);
    sg_ranking_init(&recognizer->ranking, &header->search, arena);
}

size_t sg_arena_size(const sg_model *model) {
    sg_recognizer unused;
    sg_arena measure = {NULL, 0};
    if (model && model->blob)
        lay_out(&unused, model->blob, &measure);
    return measure.used;
}

sg_status sg_init(sg_recognizer **recognizer, const sg_model *model, void *arena, size_t size) {
    if (!recognizer)
        return SG_ERROR_ARGUMENT;
    *recognizer = NULL;
    if (!model || !model->blob || !arena)
        return SG_ERROR_ARGUMENT;
    if ((uintptr_t)arena % SG_ALIGNMENT)
        return SG_ERROR_ALIGNMENT;
    if (size < sg_arena_size(model))
        return SG_ERROR_ARENA_SIZE;
    lay_out(arena, model->blob, &(sg_arena){arena, 0});
    *recognizer = arena;
    return sg_set_grammar(*recognizer, 0);
}

sg_status sg_set_grammar(sg_recognizer *recognizer, unsigned grammar) {
    if (!recognizer || grammar >= recognizer->header->grammars.count)
        return SG_ERROR_ARGUMENT;
    const sg_hmm_section *hmms = sg_at(recognizer->header, recognizer->header->hmms);
    sg_choose_network(recognizer, sg_grammar_at(recognizer->header, grammar),
                      sg_at(hmms, hmms->steps));
    return SG_OK;
}

sg_status sg_set_threshold(sg_recognizer *recognizer, unsigned threshold_q15) {
    if (!recognizer || threshold_q15 > SG_CONFIDENCE_ONE)
        return SG_ERROR_ARGUMENT;
    recognizer->threshold_q15 = (uint16_t)threshold_q15;
    return SG_OK;
}

sg_status sg_set_word_sink(sg_recognizer *recognizer, sg_word_sink sink, void *context) {
    if (!recognizer)
        return SG_ERROR_ARGUMENT;
    recognizer->search.history.sink = sink;
    recognizer->search.history.sink_context = context;
    return SG_OK;
}

sg_status sg_check_input(const sg_recognizer *recognizer, unsigned input) {
    if (!recognizer)
        return SG_ERROR_ARGUMENT;
    if (recognizer->header->input != input)
        return SG_ERROR_INPUT_KIND;
    return recognizer->phase == SG_TAKING_INPUT ? SG_OK : SG_ERROR_CALL_ORDER;
}

sg_status sg_begin_input(sg_recognizer *recognizer, unsigned input) {
    const sg_status status = sg_check_input(recognizer, input);
    if (status != SG_OK && status != SG_ERROR_CALL_ORDER)
        return status;
    recognizer->search.steps = recognizer->steps;
    sg_search_start(&recognizer->search, recognizer->grammar);
    recognizer->evidence = (sg_evidence){0};
    recognizer->phase = SG_TAKING_INPUT;
    return SG_OK;
}

void sg_end_input(sg_recognizer *recognizer) {
    sg_search *search = &recognizer->search;
    const sg_path path = sg_search_end(search);
    recognizer->phase = SG_ENDED;
    recognizer->ranking.count = 0;
    if (path != SG_NO_PATH) {
        search->cost_q4 += sg_path_cost(path);
        recognizer->evidence.ending_q4 = (int32_t)sg_path_cost(path);
        if (SG_HAS_BACKGROUND && recognizer->header->has_background)
            sg_weigh(&recognizer->evidence, &recognizer->header->rejection, search->cost_q4, 0, 0,
                     false);
        sg_rank(&recognizer->ranking, &search->history, search->settings, path & SG_NODE_MASK);
    }
}
