/* Sorigeul: speech and handwriting recognition in integer C99, with no heap and no globals.
 *
 *     sg_load(&model, blob, sizeof blob);                   once: validates the blob
 *     sg_init(&recognizer, &model, arena, sizeof arena);    once: sg_arena_size() bytes
 *     sg_audio_start(recognizer);                           or sg_ink_start()
 *     sg_audio_push(recognizer, samples, count);            any chunks give the same result
 *     sg_audio_end(recognizer);
 *     sg_get_result(recognizer, 0, &result, words, 8);
 *     sg_text(words, result.word_count, text, sizeof text);
 *
 * Recognizers may share a model. Each recognizer is used by one thread at a time. */
#ifndef SORIGEUL_H
#define SORIGEUL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SG_BLOB_VERSION 2       /* the latest blob format; this library reads earlier ones too */
#define SG_ALIGNMENT 8          /* bytes; of a blob and of an arena */
#define SG_CONFIDENCE_ONE 32768 /* a confidence or threshold of 1 in Q15 */

typedef enum {
    SG_OK = 0,
    SG_ERROR_ARGUMENT,
    SG_ERROR_ALIGNMENT,
    SG_ERROR_NOT_A_BLOB,
    SG_ERROR_VERSION,
    SG_ERROR_TRUNCATED,
    SG_ERROR_CHECKSUM,
    SG_ERROR_MALFORMED,
    SG_ERROR_ARENA_SIZE,
    SG_ERROR_INPUT_KIND,
    SG_ERROR_CALL_ORDER,
    SG_ERROR_BUFFER_SIZE,
    SG_NO_RESULT,
    SG_ENDPOINT,
    SG_ERROR_NO_LIST,
    SG_ERROR_PHONES,
    SG_ERROR_LIST_FULL,
    SG_ERROR_LEFT_OUT /* the blob needs a part that an SG_NO_* switch left out */
} sg_status;

/* One line of English for any status. */
const char *sg_status_message(sg_status status);

/* Models */

typedef struct {
    const void *blob;       /* read in place: it must outlive every recognizer */
    uint32_t sample_rate;   /* Hz of the audio to push; 0 for an ink model */
    uint16_t frame_samples; /* samples in a frame, the unit of word times; 0 for an ink model */
    uint16_t grammar_count; /* at least 1 */
} sg_model;

/* Validates a blob of at most `size` bytes. No later call checks it again. */
sg_status sg_load(sg_model *model, const void *blob, size_t size);

/* The name of a grammar, or NULL past the last one. */
const char *sg_grammar_name(const sg_model *model, unsigned grammar);

/* Recognizers */

typedef struct sg_recognizer sg_recognizer;

/* The exact bytes that sg_init() needs, whatever the grammar and the length of the input. */
size_t sg_arena_size(const sg_model *model);

/* Builds a recognizer inside `arena`, set to grammar 0 and the blob's threshold. */
sg_status sg_init(sg_recognizer **recognizer, const sg_model *model, void *arena, size_t size);

/* Chooses the grammar of the next input, and drops any input or result. A stream goes on. */
sg_status sg_set_grammar(sg_recognizer *recognizer, unsigned grammar);

/* Results below this confidence, 0 to SG_CONFIDENCE_ONE, are not accepted. */
sg_status sg_set_threshold(sg_recognizer *recognizer, unsigned threshold_q15);

/* Word lists: rules of a speech grammar that the device fills, as `export --list` declared them */

#define SG_MOST_ENTRY_BYTES 255

typedef struct sg_lists sg_lists;

/* Makes a copy of a grammar, with all its lists empty, in an aligned buffer. */
sg_status sg_lists_init(sg_lists **lists, const sg_model *model, unsigned grammar, void *buffer,
                        size_t size);

/* Adds a copy of `text` to the list of this name. `phones` has spaces between phones and a bar
 * between words: "AE N | L IY". The same text again adds a way to say it. An error changes nothing.
 * `text` may not lie in the lists, as a result's words do. A recognizer that uses the lists needs
 * sg_use_lists() again; until then its input and results give SG_ERROR_CALL_ORDER. */
sg_status sg_lists_add(sg_lists *lists, const sg_model *model, const char *name, const char *text,
                       const char *phones);

/* The bytes in use. They hold no pointer, so a copy of them in flash can be used, though not added
 * to. Unlike a blob they are trusted: only the blob that they belong to is checked. */
size_t sg_lists_size(const sg_lists *lists);

/* Like sg_set_grammar(), which chooses a grammar with its lists empty. Words point into `lists`. */
sg_status sg_use_lists(sg_recognizer *recognizer, const sg_lists *lists);

/* Speech: 16-bit mono samples at the model's rate. A start drops any input or result. */

sg_status sg_audio_start(sg_recognizer *recognizer);
sg_status sg_audio_push(sg_recognizer *recognizer, const int16_t *samples, size_t count);
sg_status sg_audio_end(sg_recognizer *recognizer);

/* In place of sg_audio_push(), for a stream of any length: when an utterance has ended, it stops
 * early and returns SG_ENDPOINT. Read the results, then go on with the samples not `taken`. */
sg_status sg_audio_listen(sg_recognizer *recognizer, const int16_t *samples, size_t count,
                          size_t *taken);

#define SG_USUAL_PAUSE_MS 600
#define SG_LEAST_PAUSE_MS 100
#define SG_MOST_PAUSE_MS 10000

/* The pause that ends an utterance. An unfinished sentence gets twice as long. */
sg_status sg_set_pause(sg_recognizer *recognizer, unsigned milliseconds);

/* Ink: any units and origin, the same unit on both axes, y growing downwards. */

typedef struct {
    int16_t x, y;
} sg_point;

typedef struct {
    int16_t left, top, right, bottom; /* left < right, top < bottom */
} sg_box;

/* With a `gap` above 0, and a grammar that takes more than one character, a character ends where
 * all later strokes lie more than `gap` units to its right. */
sg_status sg_ink_start(sg_recognizer *recognizer, uint16_t gap);

/* Adds points to the current stroke. */
sg_status sg_ink_push(sg_recognizer *recognizer, const sg_point *points, size_t count);

/* Ends the current stroke. */
sg_status sg_ink_lift(sg_recognizer *recognizer);

/* Ends the current character, if it has points. The next ones are written in `box`, whose height
 * and position tell c from C; NULL if there is none. */
sg_status sg_ink_next(sg_recognizer *recognizer, const sg_box *box);

sg_status sg_ink_end(sg_recognizer *recognizer);

/* Results */

typedef struct {
    const char *text;    /* UTF-8, in the blob */
    const char *tags;    /* name, NUL, value, NUL for each tag, then an empty name; in the blob */
    uint32_t start, end; /* frames or characters since the start, modulo 2^32; end exclusive */
    uint8_t joined;      /* 1 if no space comes before it: a character or jamo of a longer word */
} sg_word;

typedef struct {
    int32_t score_q4;        /* log likelihood, in 1/16 nat, up to a constant; saturates */
    uint32_t passed_words;   /* earlier words, which went to the word sink */
    uint16_t word_count;     /* words of this result after those */
    uint16_t confidence_q15; /* 0 to SG_CONFIDENCE_ONE */
    uint8_t accepted;        /* 1 if the best result reaches the threshold */
} sg_result;

/* Gives the result of the input that ended last: the best at `rank` 0, then its alternatives.
 * Returns SG_NO_RESULT past the last, or at 0 if no sentence of the grammar fits the input.
 * With too small a `capacity` it fills `result` only and returns SG_ERROR_BUFFER_SIZE. */
sg_status sg_get_result(sg_recognizer *recognizer, unsigned rank, sg_result *result, sg_word *words,
                        size_t capacity);

/* The same during an input: the words finished so far, which may still change. It has no
 * confidence, and is never accepted. */
sg_status sg_get_partial(sg_recognizer *recognizer, sg_result *result, sg_word *words,
                         size_t capacity);

/* When an input has more words than the arena can remember, the oldest become final and go to
 * this function, in order, during a push or an end. It must not call the recognizer. */
typedef void (*sg_word_sink)(void *context, const sg_word *word);
sg_status sg_set_word_sink(sg_recognizer *recognizer, sg_word_sink sink, void *context);

/* Both write UTF-8 and a NUL, cut at a whole character to fit `size` bytes, and return the
 * length that the whole text has. A slot that the words do not fill has length 0. */
size_t sg_text(const sg_word *words, size_t count, char *text, size_t size);
size_t sg_slot(const sg_word *words, size_t count, const char *name, char *text, size_t size);

/* Speech and pen together */

typedef struct {
    sg_model speech, ink;
} sg_bundle;

/* Validates what `export --ink` wrote. To change route, call sg_init() on the same arena. */
sg_status sg_load_bundle(sg_bundle *bundle, const void *bytes, size_t size);

/* The larger of the two models' arenas. */
size_t sg_bundle_arena_size(const sg_bundle *bundle);

#define SG_MOST_CANDIDATES 8

typedef struct {
    const sg_word *words;
    uint16_t word_count, confidence_q15;
} sg_candidate;

typedef struct {
    sg_candidate items[SG_MOST_CANDIDATES]; /* the best first */
    uint16_t threshold_q15;
    uint8_t count;
    uint8_t accepted; /* 1 if the best is */
} sg_candidates;

/* Keeps the last input's results, with all their words in `words`, so that they outlive the arena.
 * After SG_ERROR_BUFFER_SIZE the list holds those that fitted. */
sg_status sg_get_candidates(sg_recognizer *recognizer, sg_candidates *list, sg_word *words,
                            size_t capacity);

/* Ranks into a third list an item that was both said and written. Candidates agree if their slots
 * do or, with no slots, their text; the words are then those of `first`. The best is accepted if
 * either list's was, and it reaches both thresholds. A list's confidences add to 1 at most. */
sg_status sg_combine(const sg_candidates *first, const sg_candidates *second, sg_candidates *both);

#ifdef __cplusplus
}
#endif

#endif
