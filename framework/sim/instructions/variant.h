/* What an opcode's types and modifiers say, in a form that an operation can test quickly. */
#ifndef CT_SIM_INSTRUCTIONS_VARIANT_H
#define CT_SIM_INSTRUCTIONS_VARIANT_H

#include "sim/instructions/number.h"

#include <stddef.h>

/* A type of PTX. */
typedef struct {
    const char *name;
    /* As in ct_sim_type. */
    char kind;
    /* Of one value, and how many of them a register holds: 16 and 2 for f16x2. */
    uint8_t bits, count;
    /* NULL for an integer. */
    const ct_sim_format *format;
} ct_sim_element;

/* NULL if the word is no type. */
const ct_sim_element *ct_sim_find_element(const char *word, size_t length);

/* An opcode's name counts as one of its words, so that `min` and `max` can share a function. */
typedef enum {
    CT_SIM_FTZ = 1 << 0,
    CT_SIM_SAT = 1 << 1,
    CT_SIM_SATFINITE = 1 << 2,
    CT_SIM_RELU = 1 << 3,
    CT_SIM_KEEPS_NAN = 1 << 4,
    CT_SIM_XORSIGN = 1 << 5,
    /* .rni, .rzi, .rmi and .rpi. */
    CT_SIM_TO_INTEGER = 1 << 6,
    CT_SIM_HI = 1 << 7,
    CT_SIM_WIDE = 1 << 8,
    CT_SIM_CC = 1 << 9,
    CT_SIM_CLAMP = 1 << 10,
    CT_SIM_LEFT = 1 << 11,
    CT_SIM_SHIFTAMT = 1 << 12,
    CT_SIM_AND = 1 << 13,
    CT_SIM_OR = 1 << 14,
    CT_SIM_XOR = 1 << 15,
    CT_SIM_MAX = 1 << 16,
    CT_SIM_SUB = 1 << 17,
    CT_SIM_ADD = 1 << 18,
    CT_SIM_SPARSE = 1 << 19
} ct_sim_flag;

/* How two values compare. A comparison is the set of outcomes for which it holds. */
enum { CT_SIM_LESS = 1, CT_SIM_EQUAL = 2, CT_SIM_GREATER = 4, CT_SIM_UNORDERED = 8 };

typedef struct {
    /* In the order written. */
    const ct_sim_element *types[4];
    uint32_t flags;
    ct_sim_rounding rounding;
    /* The outcomes of a comparison, the classes of `testp`, or the four selectors of a mode of
     * `prmt`. */
    uint64_t choice;
    /* The shape of a matrix product, and whether its factors are held by columns. */
    int m, n, k;
    bool is_by_columns[2];
} ct_sim_variant;

/* Passes over words that change no result, such as `sync`. */
ct_sim_variant ct_sim_read_variant(const char *opcode);

/* Gives the next number, from 0, to a variant that lasts for ever. An operation's `detail` is one.
 */
uint32_t ct_sim_number_variant(const ct_sim_variant *variant);
const ct_sim_variant *ct_sim_variant_of(uint32_t detail);

static inline bool ct_sim_has(const ct_sim_variant *variant, uint32_t flags)
{
    return (variant->flags & flags) != 0;
}

#endif
