/* Adds instructions to the kernel. An instruction's address holds until the next is emitted. */
#ifndef CT_SIM_EMIT_H
#define CT_SIM_EMIT_H

#include "sim/decoder/rows.h"

enum { CT_SIM_MOST_COMPUTED_ROWS = 64 };

/* It has the guard, the place and the line of the decoder's statement. */
ct_sim_instruction *ct_sim_emit(ct_sim_decoder *decoder, ct_sim_kind kind, const uint32_t *rows,
                                unsigned destination_count, unsigned source_count);

/* An instruction that only computes, as its operands are added in order. */
typedef struct {
    ct_sim_form form;
    unsigned count, destination_count;
    uint32_t controls, sixteen_bit_sources, eight_bit_sources;
    uint32_t rows[CT_SIM_MOST_COMPUTED_ROWS];
} ct_sim_computation;

void ct_sim_add_row(ct_sim_computation *built, bool is_destination, uint32_t row);
void ct_sim_add_value(ct_sim_computation *built, size_t operand, ct_sim_value value);
ct_sim_instruction *ct_sim_emit_computation(ct_sim_decoder *decoder,
                                            const ct_sim_computation *built);

/* For an opcode that the simulator has, whose operands are one register each. */
ct_sim_instruction *ct_sim_emit_into(ct_sim_decoder *decoder, const char *opcode, ct_sim_value to,
                                     const ct_sim_value *sources, size_t count);
/* The same, and gives the result. */
ct_sim_value ct_sim_emit_form(ct_sim_decoder *decoder, const char *opcode,
                              const ct_sim_value *sources, size_t count);
#define CT_SIM_COMPUTED(decoder, opcode, ...)                        \
    ct_sim_emit_form(decoder, opcode, (ct_sim_value[]){__VA_ARGS__}, \
                     sizeof(ct_sim_value[]){__VA_ARGS__} / sizeof(ct_sim_value))

/* Of one row or two. */
void ct_sim_emit_copy(ct_sim_decoder *decoder, ct_sim_value to, ct_sim_value from, unsigned rows);

ct_sim_instruction *ct_sim_emit_exchange(ct_sim_decoder *decoder, ct_sim_exchange_kind kind,
                                         const uint32_t results[2], uint32_t mask,
                                         const uint32_t operands[3]);
/* Of the whole warp, with no operands. */
void ct_sim_emit_meeting(ct_sim_decoder *decoder, ct_sim_exchange_kind kind);

#endif
