/* The bytes of a blob. The exporter fills these same structures, so they are declared once.
 *
 * All is little-endian and has no hidden padding. A cost is a negative log probability. */
#ifndef SG_FORMAT_H
#define SG_FORMAT_H

#include "grammar_format.h"
#include "neural_format.h"

#define SG_MAGIC 0x1A4D4753 /* "SGM", then the byte that stops a text dump */

/* Header */

#define SG_INPUT_AUDIO 0
#define SG_INPUT_INK 1
#define SG_SCORER_GAUSSIAN 0
#define SG_SCORER_DISCRETE 1
#define SG_SCORER_NEURAL 2

/* The parts of the runtime that a blob may need */
#define SG_PART_AUDIO 1
#define SG_PART_INK 2
#define SG_PART_MEL 4
#define SG_PART_LPC 8
#define SG_PART_GAUSSIAN 16
#define SG_PART_DISCRETE 32
#define SG_PART_NEURAL 64
#define SG_PART_RATES 128
#define SG_PART_BACKGROUND 256
#define SG_PART_MIXTURES 512   /* a state with more than one Gaussian */
#define SG_PART_SENTENCES 1024 /* a path through more than one unit */

#define SG_MAX_COST 8191 /* Q4; of a beam, an arc, an ending or a state in one frame */
#define SG_MAX_HISTORY 8192
#define SG_MAX_RESULTS 32

typedef struct {
    uint16_t beam_q4;              /* paths further behind the best are dropped */
    uint16_t tokens;               /* states active at once */
    uint16_t exits;                /* units that may end in one frame */
    uint16_t history;              /* remembered word ends; more than twice `exits` */
    uint16_t results;              /* the best and its alternatives */
    uint16_t confidence_scale_q16; /* bits of odds for each 1/16 nat between two results */
    uint16_t threshold_q15;
    uint16_t frame_share_q8; /* of the frames, that are searched; 1 to 256 */
    uint16_t gaussians;      /* past so many in a frame, a state takes only its first */
} sg_search_settings;

#define SG_EVIDENCE_VALUES 7

/* The bits of odds that an input is in the grammar are the bias plus the weighted values of
 * search/evidence.c. */
typedef struct {
    int16_t ending_weight_q12; /* of the last value; 0 in format 1 */
    int16_t bias_q8;
    int16_t weights_q12[SG_EVIDENCE_VALUES - 1];
    int16_t usual_lag_q4[2]; /* behind the background in a frame: of a word, and of a pause */
    uint8_t clear_speech_q4; /* a mean lead over the pause that leaves no doubt */
    uint8_t rich_doubt_q4;   /* bits that a large grammar takes off, as it fits more talk */
} sg_rejection;

typedef struct {
    uint32_t magic;
    uint32_t version;
    uint32_t checksum; /* Adler-32 of all that follows it */
    uint32_t size;     /* bytes in the blob */
    uint16_t input;    /* SG_INPUT_* */
    uint8_t scorer_kind;
    uint8_t has_background; /* 1 if the scorer has one more state, for any frame */
    uint32_t parts;         /* SG_PART_* */
    sg_search_settings search;
    sg_rejection rejection; /* used only with a background */
    sg_span front_end;      /* bytes of an sg_audio_section or sg_ink_section */
    sg_span scorer;         /* bytes of an sg_gaussian_, sg_discrete_ or sg_neural_section */
    sg_span rates;          /* bytes of an sg_rate_section, or none */
    sg_span hmms;           /* bytes of an sg_hmm_section */
    sg_span grammars;       /* sg_span, each the bytes of an sg_grammar_section */
} sg_header;

/* A matrix is int8 in tiles of 4 rows and 8 columns, padded with zeros; the tiles of four rows
 * follow each other. Byte 16p + 2c + r of a tile is its row 2p + r and column c. Even rows are
 * unsigned, and have 128 added. */
#define SG_MATRIX_ROWS 4
#define SG_MATRIX_COLUMNS 8

/* Front ends */

#define SG_MAX_FEATURES 48
#define SG_MAX_BANDS 32
#define SG_MAX_CEPSTRA 16
#define SG_MAX_FFT 512
#define SG_DELTA_REACH 4  /* frames on each side that the second differences read */
#define SG_ANALYSIS_MEL 0 /* a frame is the cepstra and their first and second differences */
#define SG_ANALYSIS_LPC 1 /* a frame is the cepstra but the first, and their first differences */

typedef struct {
    uint32_t sample_rate;    /* Hz */
    uint16_t hop;            /* samples between frames */
    uint16_t fft_size;       /* 256 or 512 */
    uint16_t lookahead;      /* frames that the normalizer hears early; at least SG_DELTA_REACH */
    uint16_t prior_frames;   /* how many frames of speech the prior mean counts for */
    uint16_t analysis;       /* SG_ANALYSIS_*; LPC has none of the three mel tables */
    uint16_t projected;      /* features in a frame after the projection; 0 if there is none */
    uint16_t suppression_q8; /* bits that a band of only noise loses, up to 8; 0 for none */
    uint16_t floor_rise_q8;  /* the most that a noise floor rises in a frame */
    uint32_t awake_hops;     /* of a steady sound, only so many give frames; 0 for all */
    sg_span window;          /* int16, Q11, 0 to 2047 */
    sg_span band_edges;      /* uint16: first bin past each corner of the triangles; bands + 2 */
    sg_span bin_rises;       /* uint8, Q7, for each bin: its share in the band that rises over it */
    sg_span dct;             /* int16, Q12, -4096 to 4096: cepstra rows of bands */
    sg_span prior_mean;      /* int16, Q8, for each cepstrum; the first is the least peak level */
    sg_span projection;      /* a matrix, Q8: `projected` rows over a frame and its neighbours */
} sg_audio_section;

#define SG_INK_FEATURES 16

typedef struct {
    uint16_t points;        /* capacity of the buffer for one character; at least 16 */
    uint16_t steps;         /* frames along a line as long as the character is large; 2 to 64 */
    uint16_t least_side_q8; /* a side at least this share of the other is stretched to match it */
    uint8_t air_share_q4; /* a move with the pen up counts for this share of its length, 1 to 16, */
    uint8_t air_extra_q8; /* and this share of the character's size more */
    uint8_t grid;         /* bitmap cells across the character; 1 to 64 */
    uint8_t block;        /* cells across each of the nine blocks round a point */
} sg_ink_section;

/* Scorer */

#define SG_FEATURE_LIMIT 90 /* so that a squared difference of two levels fits 16 signed bits */
#define SG_DIMENSION_BLOCK 8

/* level = SG_FEATURE_LIMIT + clamp((feature - centre) * gain), from 0 to twice the limit. */
typedef struct {
    int16_t centre;
    uint16_t gain_q12; /* below 4 */
} sg_feature_scale;

typedef struct {
    uint8_t mean;   /* a level, so at most twice SG_FEATURE_LIMIT */
    uint8_t weight; /* 2^shift * 16 / (2 variance) */
} sg_gaussian_term;

typedef struct {
    uint32_t most_cost_q4; /* of a state in a frame; up to SG_MAX_COST */
    uint16_t dimensions;   /* features, rounded up to SG_DIMENSION_BLOCK */
    uint16_t shift;
    sg_span scales;    /* sg_feature_scale for each feature */
    sg_span mixtures;  /* uint16: each state's first Gaussian, then the count of all */
    sg_span constants; /* uint16, Q4, for each Gaussian: its cost at its mean */
    sg_span terms;     /* sg_gaussian_term: `dimensions` for each Gaussian */
} sg_gaussian_section;

#define SG_CODES 256

/* Each half of a frame's features is a stream, and has a codebook. */
typedef struct {
    sg_span codebooks[2]; /* bytes of an sg_gaussian_section of SG_CODES Gaussians */
    sg_span costs;        /* uint8, Q4: for each state and stream, of each code */
} sg_discrete_section;

/* Information rates, from 1/64 to below 4 */

#define SG_FRAME_VECTORS 10    /* a frame as 1, 2, 3 and 4 vectors */
#define SG_CONTEXT_FEATURES 16 /* the most that a class looks at in each of three frames */

typedef struct {
    uint8_t rate_q6;
    uint8_t skips; /* the frame is skipped unless this many before it were */
} sg_class_rate;

/* State rates need a background; beside them, classes only skip. */
typedef struct {
    uint8_t highest_rate_q6; /* of the states */
    uint8_t reserved;
    uint16_t background_bonus_q4; /* taken off the background's cost */
    sg_span taps;        /* int16, Q12, within 1: each vector's share of three frames; or none */
    sg_span state_rates; /* uint8, Q6, for each state; or none */
    sg_span classes;     /* bytes of an sg_gaussian_section over three frames; or none */
    sg_span class_rates; /* sg_class_rate for each of its Gaussians */
} sg_rate_section;

/* HMMs */

#define SG_MAX_STATES 16384
#define SG_MAX_DURATIONS 8
#define SG_STEP_STATE_SHIFT 2
#define SG_STEP_AHEAD_MASK 3

/* A unit is a run of steps. A step is a state << 2, plus the steps after it in its unit, up to 2.
 * A row is what a skip costs beyond leaving, then the costs of staying and of leaving after
 * 1, 2, ... `durations` or more frames in the state. */
typedef struct {
    uint32_t durations;
    sg_span steps;      /* uint16 */
    sg_span state_rows; /* uint8 for each state */
    sg_span rows;       /* uint8, Q3: 1 + 2 * durations for each row */
} sg_hmm_section;

#endif
