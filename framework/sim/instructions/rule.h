/* A rule accepts a family of instructions, and says what one thread computes for them. */
#ifndef CT_SIM_INSTRUCTIONS_RULE_H
#define CT_SIM_INSTRUCTIONS_RULE_H

#include "sim/form.h"
#include "sim/instructions/variant.h"

/* One thread's operands, or one half of each for a pair such as f16x2. */
typedef struct {
    const ct_sim_variant *variant;
    /* The sources in order, extended by their types' signs. A predicate is 0 or ~0. */
    uint64_t a, b, c, d;
    /* The carry flag, coming in and going out. */
    bool carry;
    /* The result for q in `p|q`. */
    bool second;
} ct_sim_values;

/* Bits beyond the destination's width are ignored. */
typedef uint64_t ct_sim_scalar(ct_sim_values *values);

typedef struct {
    /* NULL ends a list of rules. */
    const char *pattern;
    /* A word for each operand: a type; 1 or 2 for the opcode's first or second type; or `wide` for
     * twice the first. `*N` after it means N registers. A last word `carry` reads the flag. */
    const char *operands;
    ct_sim_scalar *scalar;
    ct_sim_flow flow;
    uint8_t controls;
    /* In place of `scalar`, where threads or registers trade bits. */
    ct_sim_operation *run;
} ct_sim_rule;

extern const ct_sim_rule ct_sim_integer_rules[], ct_sim_bit_rules[], ct_sim_move_rules[],
    ct_sim_comparison_rules[], ct_sim_float_rules[], ct_sim_approximate_rules[],
    ct_sim_conversion_rules[], ct_sim_matrix_rules[], ct_sim_video_rules[];

/* Every list above, and then NULL. */
extern const ct_sim_rule *const ct_sim_rules[];

/* Sets the counts in `spelling` to those that the rule asks for. */
void ct_sim_count_operands(const ct_sim_rule *rule, ct_sim_spelling *spelling);

#endif
